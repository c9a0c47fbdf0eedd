# Every parameter of circle_fit_node, at its default. Copy this file and change what you need.
# `/**` matches the node under any name and namespace.
/**:
  ros__parameters:
    # LaserScan topics to read. [a list of names]
    scan_topics: ["scan"]

    # PointCloud2 topics to read. [a list of names]
    # cloud_topics: []

    # Ignore a cloud's points below this z, in target_frame if set and else in its own. [-10000 to
    # 10000 m]
    min_height: -10000.0

    # Ignore a cloud's points above this z. [-10000 to 10000 m]
    max_height: 10000.0

    # Refine each Hyper fit by its Bayesian posterior.
    refine: true

    # Smallest radius to report. [0 to 100 m]
    min_radius: 0.02

    # Largest radius to report. [0.001 to 100 m]
    max_radius: 0.5

    # Radius of the objects sought, if known; 0 for any in the range. [0 to 100 m]
    expected_radius: 0.0

    # Standard deviation of the true radius, as a fraction of expected_radius. [0.001 to 1]
    radius_tolerance: 0.1

    # Ignore objects whose face is nearer. [0 to 10000 m]
    min_range: 0.0

    # Ignore objects whose face is farther; 0 for no limit. [0 to 10000 m]
    max_range: 0.0

    # Report only objects at least this bright, in the driver's units; 0 for all. [0 to 1e+12]
    min_intensity: 0.0

    # Least probability of being a circle. Raise it for fewer false circles, lower it for fewer
    # misses. [0 to 1]
    min_probability: 0.5

    # Standard deviation of a range; 0 estimates it from the scans. [0 to 1 m]
    range_noise: 0.0

    # Frame to publish in; empty for the scan's own.
    target_frame: ""

    # How long a scan waits for its transform before it is dropped. [0 to 10 s]
    transform_timeout: 1.0

    # Whether the ranges run with time (forward) or against it (reverse); unknown learns it while
    # the robot turns. [unknown, forward, reverse]
    sweep_direction: "unknown"

    # The moment of the sweep that the stamp marks. While sweep_direction is unknown, start leaves
    # it to be learnt. [start, middle, end]
    stamp_marks: "start"

    # Follow circles from scan to scan, on circles/tracked.
    track: false

    # Most tracks to publish; the longest unseen go first. [1 to 1e+06]
    max_tracks: 500

    # CSV file of known posts to localise on; empty for none.
    landmark_map: ""

    # Where base_frame starts on the map, as x, y, yaw; empty to search for it. [a list of numbers]
    # initial_pose: []

    # Frame of landmark_map, and of the pose.
    map_frame: "map"

    # Frame of the odometry that carries the pose along.
    odom_frame: "odom"

    # Frame whose pose is published.
    base_frame: "base_link"

    # Publish the transform from map_frame to odom_frame.
    publish_tf: false

    # A dock's posts in its own frame, as x1, y1, x2, y2, ...; empty for no dock. [a list of
    # numbers]
    # dock_posts: []

    # Process scans; false stops the work until it is set back.
    enabled: true
