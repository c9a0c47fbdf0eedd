"""A circle whose face keeps to its shape, truly or roughly: its arc and its silhouette."""

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from math import fabs, sqrt

    from circle_fit_ros.detection.models.arc import Arc
    from circle_fit_ros.detection.models.fit import ROUND, Fit, Model
    from circle_fit_ros.detection.models.sharp_edges import SharpEdges
    from circle_fit_ros.detection.models.silhouette import Silhouette, piercing_odds
    from circle_fit_ros.detection.models.surface import (
        OUT_OF_ROUND,
        TRUE_SHARE,
        rough_surface,
        roughness,
        true_surface,
        usual_relief,
    )
    from circle_fit_ros.detection.segments.segment import Segment
    from circle_fit_ros.detection.sensor.model import SensorModel
    from circle_fit_ros.geometry.gaussian import Gaussian
    from circle_fit_ros.geometry.hyper import FITTED, HyperFit
else:
    from cython.cimports.circle_fit_ros.detection.models.fit import ROUND, Model
    from cython.cimports.circle_fit_ros.detection.models.silhouette import piercing_odds
    from cython.cimports.circle_fit_ros.detection.models.surface import (
        OUT_OF_ROUND,
        TRUE_SHARE,
        rough_surface,
        roughness,
        true_surface,
        usual_relief,
    )
    from cython.cimports.circle_fit_ros.geometry.hyper import FITTED
    from cython.cimports.libc.math import fabs, sqrt

# A step shorter than this many sigmas is the last.
CONVERGED = 0.7
MAX_STEPS = 4
# A round face seldom departs from its circle by more than this many times the usual relief.
ROUGHEST = 1.3


class Circle(Model):
    """Gauss-Newton steps from the Hyper fit. `near` is the circle that they have reached.

    `smooth` and `rough` are the posteriors for the two kinds of surface.
    """

    def __init__(self) -> None:
        self.fit, self.hyper, self.arc, self.edges = Fit(ROUND), HyperFit(), Arc(), SharpEdges()
        self.near, self.smooth, self.rough = Gaussian(), Gaussian(), Gaussian()
        self.lower, self.upper = Silhouette(), Silhouette()

    def explain(self, segment: "Segment", sensor: "SensorModel", largest: float) -> None:
        fit, arc, profile = self.fit, self.arc, segment.profile
        fit.evidence, fit.pierced = 0.0, False
        if not (could_be_round(segment, largest) and self.begin(segment, largest)):
            return
        ends = 0.0
        self.smear = beam_smear(segment, sensor)
        for _ in range(MAX_STEPS):
            arc.fit(segment, segment.start, segment.stop, self.near, self.smear * self.near.radius)
            excess = (arc.misfit - profile.fine) / profile.modes
            ends = self.bound(segment, self.smooth, max(excess / 2, 1.0), 0)
            if self.advance(self.smooth, largest):
                break
        self.true_evidence = TRUE_SHARE * true_surface(profile, arc.misfit) * ends
        self.lower_sharp, self.upper_sharp = self.lower.sharp, self.upper.sharp

        overrun = self.lower.overrun or self.upper.overrun
        self.weigh_rough(segment)
        self.combine()

        odds = piercing_odds(segment, segment.lower, fit.circle)
        odds *= piercing_odds(segment, segment.upper, fit.circle)
        fit.evidence = arc.volume * (self.true_evidence + self.rough_evidence) / odds
        is_arc = profile.is_explained(arc.misfit) and not profile.is_explained(profile.line_misfit)
        fit.pierced = is_arc and (overrun or odds > 1)

    def weigh_rough(self, segment: "Segment") -> None:
        """Set the posterior and evidence of a surface with relief, whose edges stray too."""
        profile, misfit, radius = segment.profile, self.arc.misfit, self.near.radius
        stretch = roughness(profile, misfit, 3, usual_relief(radius))
        stray = sqrt((stretch - 1) * profile.unit + (OUT_OF_ROUND * radius / 2) ** 2)
        ends = self.bound(segment, self.rough, stretch, stray)
        add_ovalness(self.rough, 1e9)
        shape = rough_surface(profile, misfit, 3, usual_relief(radius))
        self.rough_evidence = (1 - TRUE_SHARE) * shape * ends
        if self.rough_evidence > 10 * self.true_evidence:
            self.rough_evidence *= self.roundness(segment)

    def roundness(self, segment: "Segment") -> float:
        """The chance that a face as far from the rough circle as this one is still a round thing's.

        Student's tails alone would let a wall with a step pass for a very rough trunk.
        """
        ruler, circle = self.hyper, self.rough
        ruler.x, ruler.y, ruler.radius = circle.x, circle.y, circle.radius
        ruler.measure(segment.samples.points, segment.start, segment.stop)
        excess = (
            max(ruler.rmse**2 - segment.noise**2, 0.0)
            / (ROUGHEST * usual_relief(circle.radius)) ** 2
        )
        return 1 / (1 + excess * excess * excess)

    def begin(self, segment: "Segment", largest: float) -> bool:
        """Start from the Hyper fit, or from the outline where noise has led Hyper astray."""
        samples, hyper, near = segment.samples, self.hyper, self.near
        middle = (segment.start + segment.stop) // 2
        usable = hyper.solve(samples.points, segment.start, segment.stop) == FITTED
        depth = hyper.x * samples.directions[middle, 0] + hyper.y * samples.directions[middle, 1]
        usable = usable and depth > samples.ranges[middle] and hyper.radius < 2 * largest
        if segment.open_ends() == 2:
            segment.outline(near, 0, 0)
            # The radius as sure as the bend, against how far the outline is from it.
            doubt = 2 * near.radius**2 * sqrt(segment.profile.bend_variance)
            if not usable or hyper.radius < near.radius + 3 * doubt:
                return True
        near.x, near.y, near.radius = hyper.x, hyper.y, hyper.radius
        return usable

    def bound(self, segment: "Segment", belief: "Gaussian", stretch: float, relief: float) -> float:
        """Set a belief from the widened arc and both ends, and return the ends' evidence."""
        belief.assign(self.arc.circle)
        belief.scale(stretch)
        lower = self.lower.apply(segment, segment.lower, belief, self.near, relief)
        return lower * self.upper.apply(segment, segment.upper, belief, self.near, relief)

    def advance(self, goal: "Gaussian", largest: float) -> bool:
        """Move `near` toward a posterior, and say whether that was the last step."""
        near = self.near
        dx, dy, dr = goal.x - near.x, goal.y - near.y, goal.radius - near.radius
        # The linear model holds while the circle moves by a fraction of its size.
        share = min(1.0, 0.5 * near.radius / (max(fabs(dx), fabs(dy), fabs(dr)) + 1e-300))
        near.x, near.y = near.x + share * dx, near.y + share * dy
        near.radius += share * dr
        limit = CONVERGED * CONVERGED
        small = dr * dr < limit * goal.rr and dx * dx + dy * dy < limit * (goal.xx + goal.yy)
        return (share == 1 and small) or near.radius > 2 * largest

    def is_true(self) -> bool:
        """Whether to size it as a true surface. That is the sharper guess, so it wins near ties."""
        return self.true_evidence > self.rough_evidence / 2

    def combine(self) -> None:
        """The likelier surface gives the circle, and the other widens its covariance."""
        circle, total = self.fit.circle, self.true_evidence + self.rough_evidence + 1e-300
        if self.is_true():
            circle.assign(self.smooth)
            # An oval passes for a true circle while the difference is within the noise.
            add_ovalness(circle, 1.5 * circle.rr)
            circle.allow_for(self.rough, self.rough_evidence / total)
        else:
            circle.assign(self.rough)
            circle.allow_for(self.smooth, self.true_evidence / total)

    def polish(self, segment: "Segment", sensor: "SensorModel") -> None:
        """Replace the linearised sharp ends of a true surface with their integrals."""
        self.fit.swelling_variance = 0
        if not self.is_true():
            return
        edges = self.edges
        if edges.polish(
            segment,
            self.smooth,
            self.near,
            self.smear * self.near.radius,
            self.lower_sharp,
            self.upper_sharp,
        ):
            self.fit.swelling, self.fit.swelling_variance = edges.swelling, edges.swelling_variance
            self.combine()


def add_ovalness(circle: "Gaussian", most: float) -> None:
    """One view of an oval does not give its mean radius, nor how far back its centre lies.

    The radius gets an error with a variance of at `most` that.
    """
    distance = sqrt(circle.x**2 + circle.y**2)
    x, y = circle.x / distance, circle.y / distance
    variance = min((OUT_OF_ROUND * circle.radius) ** 2, most)
    circle.accumulate(1.5 * x, 1.5 * y, 1, variance)
    circle.accumulate(x, y, 0, variance / 2)
    circle.accumulate(-y, x, 0, variance / 4)


def could_be_round(segment: "Segment", largest: float) -> bool:
    """Whether the face may bend as much as a circle of the sizes wanted, or of its width, would."""
    profile = segment.profile
    doubt, secant = sqrt(profile.bend_variance), sqrt(1 + profile.slope**2)
    # Without both edges, only the bend tells the size.
    if segment.open_ends() < 2 and profile.bend < doubt:
        return False
    curvature = 2 * (profile.bend + 2 * doubt) / (secant * secant * secant)
    widest = 2 * largest
    if profile.bend < doubt or (segment.lower.is_seen() and segment.upper.is_seen()):
        widest = min(widest, 2.5 * segment.half_width)
    return segment.count >= 3 and curvature * widest > 1


def beam_smear(segment: "Segment", sensor: "SensorModel") -> float:
    """The beam's width at the segment (m). A sensor with no noise is a simulator, with none."""
    return min(sensor.footprint.width * segment.distance, 10 * segment.noise)
