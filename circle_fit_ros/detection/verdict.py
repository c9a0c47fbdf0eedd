"""How probable it is that an arc is a circle of the size wanted, and if not, why."""

from typing import TYPE_CHECKING

from circle_fit_ros.config import Config

if TYPE_CHECKING:
    from math import exp

    from circle_fit_ros.detection import objections, reasons
    from circle_fit_ros.detection.arc import Arc
    from circle_fit_ros.detection.familiar import FamiliarSizes
    from circle_fit_ros.detection.post import Post
    from circle_fit_ros.detection.prior import RadiusPrior
    from circle_fit_ros.detection.refinement import Refinement
    from circle_fit_ros.detection.rivals import Rivals
    from circle_fit_ros.geometry.gaussian import NOTHING
else:
    from cython.cimports.circle_fit_ros.detection import objections, reasons
    from cython.cimports.circle_fit_ros.geometry.gaussian import NOTHING
    from cython.cimports.libc.math import exp

# The odds against a solid circle from each beam that passes through it.
PIERCING_ODDS = 20.0
# A user who sets min_intensity says that bright things are likely to be the ones sought.
BRIGHT_ODDS = 10.0
# Beyond these odds, either way, an arc is clear.
CLEAR_ODDS = 300.0
# Beyond these, nothing more is worked out.
HOPELESS_ODDS = 1000.0
# Where its shape has this much evidence beside the rivals', a post is sized as a true circle.
TRUE_TO_SHAPE = 0.3
# A circle fits any three samples. It takes two more, or open ends, to put it to a test.
FEWEST_FACTS = 5


class Verdict:
    """Sums the odds against the `best` circle, and names the strongest objection in `reason`."""

    probability: float
    against: float
    strongest: float
    rough: float
    reason: int

    def __init__(self, arc: "Arc", refinement: "Refinement") -> None:
        self.arc, self.refinement = arc, refinement
        self.best = self.refinement.posterior
        self.post, self.rivals, self.familiar = Post(arc), Rivals(arc), FamiliarSizes()

    def configure(self, config: Config) -> None:
        self.prior = RadiusPrior(config)
        self.refinement.prior = self.prior
        self.favour = BRIGHT_ODDS if config.min_intensity else 1.0

    def judge(self) -> None:
        self.probability = self.against = self.strongest = 0.0
        self.reason = reasons.FEW_BEAMS
        arc = self.arc
        if arc.stop - arc.start + arc.open_ends() < FEWEST_FACTS:
            return
        if not self.weigh_rivals():
            return
        clear = self.against < 1 / CLEAR_ODDS
        if not clear and self.against < CLEAR_ODDS and self.prior.expected == 0:
            span = self.prior.largest - self.prior.smallest
            self.against /= self.familiar.favour(self.best, span)
        if self.against < HOPELESS_ODDS:
            self.weigh_objections()
        if clear and self.against < 2 / CLEAR_ODDS:
            self.familiar.remember(self.best.radius)
        self.probability = 1 / (1 + self.against) if self.against >= 0 else 0.0

    def weigh_rivals(self) -> bool:
        """Set `best`, if any circle fits, and weigh the other shapes and sizes against it."""
        refinement, rivals = self.refinement, self.rivals
        shape, wanted, unwanted = NOTHING, 0.0, 0.0
        self.reason = refinement.converge()
        if self.reason == reasons.ACCEPTED:
            self.reason = reasons.FLAT
            shape, wanted, unwanted = refinement.log_shape, refinement.wanted, self.prior.unwanted
        could_be_post = self.post.outline()
        if shape == NOTHING and not could_be_post:
            return False
        line = rivals.line()
        post = self.post.odds(self.prior, rivals.whole) if could_be_post else 0.0
        best_hope = post + max(wanted, 1.0) * exp(min(shape - line, 0.0))
        if self.favour * best_hope < 1 / HOPELESS_ODDS:
            return False

        corner = rivals.corner()
        top = max(shape, line, corner)
        shape, line, corner = exp(shape - top), exp(line - top), exp(corner - top)
        circle, other_size = shape * wanted, shape * unwanted
        # A flattened face also passes for a larger circle, but then its edges do not fit that.
        others = line + corner + (0.0 if refinement.is_clean() else other_size)
        self.best, self.rough = refinement.posterior, refinement.rough
        if circle < min(post, TRUE_TO_SHAPE) * others:
            self.best, self.rough = self.post.posterior, self.post.rough
        evidence = circle + post * others + 1e-300
        self.weigh(reasons.FLAT, line / (self.favour * evidence))
        self.weigh(reasons.CORNER, corner / (self.favour * evidence))
        self.weigh(reasons.WRONG_RADIUS, other_size / evidence)
        return True

    def weigh_objections(self) -> None:
        arc, best = self.arc, self.best
        self.weigh(reasons.IRREGULAR, objections.irregular(arc, best, self.rough))
        self.weigh(reasons.SHORT_ARC, objections.unsized(best))
        if best is self.refinement.posterior:
            self.weigh(reasons.FLAT, objections.warped(arc, best) / self.favour)
            self.weigh(reasons.BUMP, objections.embedded(arc, best) / self.favour)
        if arc.stop - arc.start + arc.lower.bounds + arc.upper.bounds < FEWEST_FACTS:
            self.weigh(reasons.FEW_BEAMS, CLEAR_ODDS)
        pierced = objections.piercing(arc, arc.lower, best, self.rough)
        pierced += objections.piercing(arc, arc.upper, best, self.rough)
        if pierced:
            odds = (self.against + 1 / CLEAR_ODDS) * PIERCING_ODDS**pierced
            self.weigh(reasons.SEEN_THROUGH, odds)

    def weigh(self, reason: int, odds: float) -> None:
        self.against += odds
        if odds > self.strongest:
            self.strongest, self.reason = odds, reason
