from circle_fit_ros.detection.models.fit cimport Fit, Model
from circle_fit_ros.detection.segments.ends cimport End
from circle_fit_ros.detection.segments.profile cimport Profile
from circle_fit_ros.detection.segments.segment cimport Segment
from circle_fit_ros.detection.sensor.model cimport SensorModel

cdef double POSTS, LARGEST_POST, TUBES, LARGEST_TUBE, BULGE, BULGE_DOUBT
cdef double DEPTH_ERROR, GLARE_TILT, NOTCH, TILT, POST_RELIEF, OUTLINE_ERROR
cdef double HIDDEN_POSTS, STRIDE, UNSEEN

cdef class Post(Model):
    cdef bint partly_hidden

    cpdef void explain(self, Segment segment, SensorModel sensor, double largest) except *
    cdef double face(
        self, Segment segment, SensorModel sensor, bint more_lower, bint more_upper
    ) noexcept

cdef double cloth(Profile profile, double radius, double off_centre) noexcept
cdef double glare(Profile profile, double radius) noexcept
cdef double rarity(double oversize) noexcept
cdef double stops(Segment segment, End end) noexcept
