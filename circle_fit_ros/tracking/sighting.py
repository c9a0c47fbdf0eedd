"""A scan's detections in the frame of the output."""

from circle_fit_ros.detection.results import Detection
from circle_fit_ros.frames.sweep import Sweep, published
from circle_fit_ros.tracking.estimate import Sighting

__all__ = ["Sighting", "published", "sightings"]


def sightings(sweep: Sweep, detections: list[Detection]) -> list[Sighting]:
    """The detections in the target frame if the sweep is located, or else in the scan's."""
    return sweep.sightings(detections)
