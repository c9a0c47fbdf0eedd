from circle_fit_ros.detection.segments.segment cimport Segment
from circle_fit_ros.detection.sensor.model cimport SensorModel
from circle_fit_ros.geometry.gaussian cimport Gaussian

cdef double RANGE_OFFSET, BINNING, REFLECTOR_SWELLING

cdef void add_shared_errors(Gaussian circle, Segment segment, SensorModel sensor) noexcept
