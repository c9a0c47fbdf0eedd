"""How probable it is that an arc is a circle of the size wanted, and if not, why."""

from typing import TYPE_CHECKING

from circle_fit_ros.config import Config

if TYPE_CHECKING:
    from math import exp, fabs, log, sqrt

    from circle_fit_ros.detection import reasons
    from circle_fit_ros.detection.arc import Arc
    from circle_fit_ros.detection.belief import Belief
    from circle_fit_ros.detection.post import Post
    from circle_fit_ros.detection.prior import RadiusPrior
    from circle_fit_ros.detection.refinement import Refinement
    from circle_fit_ros.detection.rivals import Rivals
    from circle_fit_ros.detection.silhouette import End
else:
    from cython.cimports.circle_fit_ros.detection import reasons
    from cython.cimports.libc.math import exp, fabs, log, sqrt

# A round thing may depart from its circle by about this much (m), plus this share of its radius.
RELIEF, RELIEF_SHARE = 0.008, 0.03
# The odds against a solid circle from each beam that passes through it.
PIERCING_ODDS = 20.0
# A user who sets min_intensity says that bright things are likely to be the ones sought.
BRIGHT_ODDS = 10.0
# A radius whose sigma is this share of it is as likely to mislead as to help.
USEFUL_ERROR = 0.35
# Further steps do not make up a deficit this large in log evidence.
HOPELESS = 12.0
MAX_STEPS = 10
NOTHING = -1e300


class Verdict:
    """Sums the odds against a circle, and names the strongest objection in `reason`."""

    probability: float
    against: float
    strongest: float
    rough: float
    unwanted: float
    reason: int

    def __init__(self, arc: "Arc") -> None:
        self.arc = arc
        self.refinement, self.post, self.rivals = Refinement(arc), Post(arc), Rivals(arc)
        self.best = self.refinement.posterior

    def configure(self, config: Config) -> None:
        self.prior = RadiusPrior(config)
        self.refinement.prior = self.prior
        self.log_favour = log(BRIGHT_ODDS) if config.min_intensity else 0.0

    def judge(self) -> None:
        arc, rivals = self.arc, self.rivals
        self.probability = self.against = self.strongest = 0.0
        self.reason = reasons.FLAT
        circle = self.roundness(NOTHING)
        if circle == NOTHING:
            return
        rivals.measure()
        self.weigh(reasons.FLAT, exp(min(rivals.line() - circle, 600.0)))
        self.weigh(reasons.CORNER, exp(min(rivals.corner() - circle, 600.0)))
        self.weigh(reasons.WRONG_RADIUS, self.unwanted)
        best = self.best
        relief = (
            (self.rough - 1)
            * arc.noise**2
            / (RELIEF + RELIEF_SHARE * best.radius + arc.noise / 2) ** 2
        )
        self.weigh(reasons.IRREGULAR, 0.2 * relief * relief)
        self.weigh(reasons.SHORT_ARC, (best.rr / (USEFUL_ERROR * best.radius) ** 2) ** 3)
        pierced = min(self.piercing(arc.lower) + self.piercing(arc.upper), 20)
        if pierced:
            self.weigh(reasons.SEEN_THROUGH, (self.against + 0.005) * PIERCING_ODDS**pierced)
        self.probability = 1 / (1 + self.against) if self.against >= 0 else 0.0

    def roundness(self, to_beat: float) -> float:
        """The log evidence for a circle, true or flattened. Sets `best` to the likelier."""
        refinement, post = self.refinement, self.post
        evidence = NOTHING
        if refinement.begin():
            for _ in range(MAX_STEPS):
                if refinement.step():
                    break
            evidence = refinement.log_shape + log(refinement.wanted + 1e-100)
            self.best, self.rough = refinement.posterior, refinement.rough
            self.unwanted = self.prior.unwanted / (refinement.wanted + 1e-100)
        elif refinement.concave:
            self.reason = reasons.CONCAVE
        if post.fit(self.prior):
            flattened = post.log_shape + log(post.wanted + 1e-100)
            if flattened > evidence:
                self.best, self.rough = post.posterior, post.rough
                self.unwanted = post.unwanted / (post.wanted + 1e-100)
            evidence = max(evidence, flattened) + log(1 + exp(-fabs(evidence - flattened)))
        return evidence + self.log_favour

    def weigh(self, reason: int, odds: float) -> None:
        self.against += odds
        if odds > self.strongest:
            self.strongest, self.reason = odds, reason

    def piercing(self, end: "End") -> int:
        """How many beams beside the arc pass clean through the circle."""
        arc, samples, circle = self.arc, self.arc.samples, self.best
        count, index = 0, end.neighbour
        for _ in range(samples.count):
            if index < 0:
                break
            cos, sin = samples.cos[index], samples.sin[index]
            along, aside = cos * circle.x + sin * circle.y, cos * circle.y - sin * circle.x
            inside = circle.radius - fabs(aside) - arc.spacing / 2
            if inside < 0 or along < 0:
                break
            doubt = 2.5 * sqrt(circle.variance_along(-end.side * sin, end.side * cos, 1))
            if inside < doubt:
                break
            depth = samples.ranges[index] - along + sqrt(circle.radius**2 - aside**2)
            if depth > 4 * arc.noise * sqrt(self.rough) + 3 * doubt + RELIEF:
                count += 1
            index = samples.beside(index, end.side)
        return count

    def estimate(self) -> "Belief":
        """The full posterior of an accepted arc."""
        if self.best is self.refinement.posterior:
            self.refinement.integrate_edges()
        return self.best

    def hyper_agrees(self) -> bool:
        """Whether the plain Hyper fit is in range, and is the circle that was judged."""
        hyper, best = self.refinement.hyper, self.best
        apart = sqrt((hyper.x - best.x) ** 2 + (hyper.y - best.y) ** 2)
        in_range = self.prior.smallest <= hyper.radius <= self.prior.largest
        return self.refinement.fitted and in_range and apart < max(0.3 * best.radius, 0.03)
