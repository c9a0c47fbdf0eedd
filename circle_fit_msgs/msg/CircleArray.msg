# The circles of one laser scan, or the tracks after it. Published for every scan, even if empty.

# The scan's stamp, and the frame that the circles are in.
std_msgs/Header header

Circle[] circles
