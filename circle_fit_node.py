"""The nodes' entry points. They stand outside the package so that they run before NumPy loads."""

import importlib
import os
import signal
import sys

ADVICE = {
    "circle_fit_msgs": """\
circle_fit_node needs the circle_fit_msgs package, which is not built or not sourced.
colcon does not look inside circle_fit_ros for it, so link it. In your workspace, run:

    ln -s circle_fit_ros/circle_fit_msgs src/circle_fit_msgs
    colcon build --packages-up-to circle_fit_ros
    source install/setup.bash""",
    "rclpy": """\
This program needs ROS 2, and rclpy was not found. Source ROS 2 and your workspace first.
Without ROS 2, a clone of circle_fit_ros can run it with: scripts/with-ros circle_fit_node""",
}


def start(module: str) -> None:
    """Run a module's `main` on one core, or say what is missing."""
    # Held until the node is up, so that a signal during the imports leaves no traceback.
    signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT, signal.SIGTERM})
    # BLAS starts a spinning thread for each core as it loads, and nothing here gains from them.
    os.environ["OPENBLAS_NUM_THREADS"] = os.environ["OMP_NUM_THREADS"] = "1"
    try:
        import rclpy  # noqa: F401  (first, since without it the messages cannot be built either)

        program = importlib.import_module(module)
    except ImportError as error:
        if advice := ADVICE.get((error.name or "").partition(".")[0]):
            sys.exit(advice)
        raise
    program.main()


def main() -> None:
    start("circle_fit_ros.ros.node")


def simulated_lidar() -> None:
    start("circle_fit_ros.ros.simulated_lidar")


def replay_conductor() -> None:
    start("circle_fit_ros.ros.conductor")
