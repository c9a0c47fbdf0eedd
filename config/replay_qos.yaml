# For `ros2 bag play --qos-profile-overrides-path`. A bag that recorded no QoS would play these
# topics as volatile, and RViz would not hear them.
/tf_static: &latched
  history: keep_last
  depth: 100
  reliability: reliable
  durability: transient_local
/circles/map: *latched
