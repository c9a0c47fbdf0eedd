"""A scan's detections in the frame of the output."""

from __future__ import annotations

from typing import TYPE_CHECKING

from circle_fit_ros.tracking.circle import Circle

if TYPE_CHECKING:
    from circle_fit_ros.detection.results import Detection
    from circle_fit_ros.frames.sweep import Sweep, arc_start_in
    from circle_fit_ros.tracking.estimate import Estimate
else:
    from cython.cimports.circle_fit_ros.frames.sweep import arc_start_in


class Sighting:
    """`estimate`, `z` and `arc_start` are in the output's frame, and `detection` in the scan's."""

    detection: Detection
    estimate: Estimate
    z: float
    arc_start: float
    stamp: int

    def publish(
        self, estimate: Estimate, track_id: int, vx: float, vy: float, probability: float
    ) -> Circle:
        """The circle at `estimate`, last seen as this."""
        xy, xr, yr, seen = estimate.xy, estimate.xr, estimate.yr, self.detection
        covariance = (estimate.xx, xy, xr, xy, estimate.yy, yr, xr, yr, estimate.rr)
        fields = (
            track_id, estimate.x, estimate.y, self.z, estimate.radius, covariance, vx, vy,
            probability, seen.rmse, self.arc_start, seen.arc_span, seen.beam_count,
            seen.refined, self.stamp,
        )  # fmt: skip
        return tuple.__new__(Circle, fields)  # Circle(*fields) would run in the interpreter


def sight(sweep: Sweep, detection: Detection) -> Sighting:
    estimate, sighting = Estimate.__new__(Estimate), Sighting.__new__(Sighting)
    estimate.read(detection)
    sighting.detection, sighting.estimate = detection, estimate
    sighting.arc_start, sighting.stamp = detection.arc_start, sweep.stamp
    if sweep.located:
        sharp = estimate.trace()
        pose = sweep.place(estimate, detection)
        estimate.blur = 1 - sharp / estimate.trace() if estimate.trace() > sharp else 0.0
        _, _, sighting.z = pose.apply(detection.x, detection.y, 0)
        sighting.arc_start = arc_start_in(pose, detection)
    return sighting


def sightings(sweep: Sweep, detections: list[Detection]) -> list[Sighting]:
    """The detections in the target frame if the sweep is located, or else in the scan's."""
    return [sight(sweep, detection) for detection in detections]


def published(sightings: list[Sighting]) -> list[Circle]:
    return [each.publish(each.estimate, 0, 0, 0, each.detection.probability) for each in sightings]
