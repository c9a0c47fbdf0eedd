# A circle in the x-y plane of the CircleArray's frame: one scan's detection, or a track.

# A track's number: above 0, and the same for as long as the track lives. 0 for a detection.
# On circles/matched, the id of the map's post.
uint32 id

# Centre, in metres. z is the height of the scan plane there: 0 in the scan's own frame.
geometry_msgs/Point center

# Radius, in metres.
float64 radius

# Covariance of (center.x, center.y, radius), row-major, in square metres.
float64[9] covariance

# A track's velocity relative to the frame, in metres a second. Zero for a detection.
geometry_msgs/Vector3 velocity

# Probability, 0 to 1, that the object is round: see docs/model.md. A track's gathers all its views.
float64 probability

# The fields from here to `refined` describe one detection; for a track, its latest.

# Root-mean-square distance from the returns to the circle, in metres.
float64 rmse

# The visible arc, in radians about the centre. It starts at arc_start, measured from the
# frame's x axis, and runs counter-clockwise for arc_span, which is never negative.
float64 arc_start
float64 arc_span

# Number of returns that the circle was fitted to.
uint32 beam_count

# True for the Bayesian refinement's estimate, false for the plain Hyper fit.
bool refined

# Stamp of the latest scan that showed the circle. Older than the header's for a hidden track.
builtin_interfaces/Time last_seen
