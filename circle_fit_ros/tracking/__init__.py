"""From circles in one scan to landmarks and movers in a fixed frame. No ROS needed."""
