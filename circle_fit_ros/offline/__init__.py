"""The `circle-fit` command: the node's pipeline over a recording, with no ROS installed."""
