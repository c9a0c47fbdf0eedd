import os

import pytest

os.environ["ROS_PYTHON_CHECK_FIELDS"] = "1"  # here, and in the nodes that the tests start
pytest.importorskip("rclpy", reason="needs ROS 2: run under scripts/with-ros")
