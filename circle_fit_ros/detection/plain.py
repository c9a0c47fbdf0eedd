"""The result with `refine` off: the Hyper fit of a segment, and its first-order covariance."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from math import sqrt

    from circle_fit_ros.detection.segments.segment import Segment
    from circle_fit_ros.geometry.gaussian import Gaussian
    from circle_fit_ros.geometry.hyper import FITTED, HyperFit
else:
    from cython.cimports.circle_fit_ros.geometry.hyper import FITTED
    from cython.cimports.libc.math import sqrt


class PlainFit:
    def __init__(self) -> None:
        self.hyper, self.circle, self.inverse = HyperFit(), Gaussian(), Gaussian()

    def fit(self, segment: "Segment", judged: "Gaussian") -> bool:
        """Set `circle`, and say whether it is about the circle that was `judged`."""
        samples, hyper, circle, inverse = segment.samples, self.hyper, self.circle, self.inverse
        if segment.count < 3 or hyper.solve(samples.points, segment.start, segment.stop) != FITTED:
            return False
        apart = sqrt((hyper.x - judged.x) ** 2 + (hyper.y - judged.y) ** 2)
        if not apart < 0.3 * max(judged.radius, 0.1):
            return False
        hyper.measure(samples.points, segment.start, segment.stop)
        inverse.clear()
        circle.clear()
        per_radius, noise = 1 / hyper.radius, max(segment.noise, hyper.rmse) ** 2
        for i in range(segment.start, segment.stop):
            x = (samples.points[i, 0] - hyper.x) * per_radius
            y = (samples.points[i, 1] - hyper.y) * per_radius
            # Noise lies along the beam, so only its share along the radius counts.
            facing = (x * samples.directions[i, 0] + y * samples.directions[i, 1]) ** 2
            inverse.accumulate(x, y, 1, 1)
            circle.accumulate(
                x, y, 1, noise * (facing + noise * per_radius**2 / 2) + segment.sway**2
            )
        inverse.invert()
        circle.sandwich(inverse)
        circle.x, circle.y, circle.radius = hyper.x, hyper.y, hyper.radius
        return circle.is_sound()
