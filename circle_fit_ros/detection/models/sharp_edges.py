"""The last step for a true circle: its sharp ends by quadrature, and what they teach."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from circle_fit_ros.detection.models.arc import Arc
    from circle_fit_ros.detection.models.edge import Edge
    from circle_fit_ros.detection.models.silhouette import Silhouette, overhang, tangent_range
    from circle_fit_ros.detection.segments.ends import MIXED, End
    from circle_fit_ros.detection.segments.segment import Segment
    from circle_fit_ros.geometry.gaussian import Gaussian
else:
    from cython.cimports.circle_fit_ros.detection.models.silhouette import overhang, tangent_range
    from cython.cimports.circle_fit_ros.detection.segments.ends import MIXED


class SharpEdges:
    """The outline looked `swelling` (rad) wider than the inner ranges say, if it has a variance."""

    swelling: float
    swelling_variance: float

    def __init__(self) -> None:
        self.inner, self.edge, self.silhouette = Arc(), Edge(), Silhouette()

    def polish(
        self,
        segment: "Segment",
        circle: "Gaussian",
        near: "Gaussian",
        smear: float,
        lower_sharp: bool,
        upper_sharp: bool,
    ) -> bool:
        """Improve a circle that was linearised about `near`, and say whether that could be done."""
        lower = lower_sharp and self.edge.locate(segment.lower, circle)
        upper = upper_sharp and self.edge.locate(segment.upper, circle)
        if not (lower or upper):
            return False
        self.inner.fit(segment, segment.start + lower, segment.stop - upper, near, smear)
        self.swelling = self.swelling_variance = 0
        if lower_sharp:
            self.compare(segment.lower, near)
        if upper_sharp:
            self.compare(segment.upper, near)
        self.add(
            segment, segment.lower, lower and self.edge.locate(segment.lower, circle), near, smear
        )
        self.add(
            segment, segment.upper, upper and self.edge.locate(segment.upper, circle), near, smear
        )
        circle.assign(self.inner.circle)
        return True

    def compare(self, end: "End", near: "Gaussian") -> None:
        """Note how far out one edge lies from where the inner ranges put it."""
        if end.kind == MIXED:
            return
        inner, distance = self.inner.circle, tangent_range(end, near)
        variance = inner.variance_along(end.outward_x, end.outward_y, 1)
        # The ranges alone put an edge too far in, by about its variance over the radius.
        edge = (overhang(end, inner) + variance / near.radius) / distance
        swelling, variance = end.gap / 2 - edge, variance / distance**2 + end.edge_variance()
        if self.swelling_variance == 0:
            self.swelling, self.swelling_variance = swelling, variance
        else:
            # The two edges share the error of the radius, so the second only steadies the first.
            self.swelling = (self.swelling + swelling) / 2
            self.swelling_variance = (self.swelling_variance + variance) / 3

    def add(
        self, segment: "Segment", end: "End", located: bool, near: "Gaussian", smear: float
    ) -> None:
        """Update the inner circle with one end. A range behind the tangent is no hit on it."""
        behind = segment.samples.ranges[end.index] - tangent_range(end, near)
        if located and behind < 2 * segment.noise:
            self.edge.integrate(segment, end, self.inner.circle, near, smear)
        else:
            self.silhouette.apply(segment, end, self.inner.circle, near, 0)
