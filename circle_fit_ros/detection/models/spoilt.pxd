from circle_fit_ros.detection.segments.profile cimport Profile

cdef double POSTS, TUBES, LARGEST_POST, POST_BEND, TILT, NOTCH

cdef double cloth(Profile profile, double radius, double off_centre) noexcept
cdef double glare(Profile profile, double radius) noexcept
cdef double rarity(double radius) noexcept
