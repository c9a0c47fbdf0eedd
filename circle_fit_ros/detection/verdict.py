"""One comparison of all models: how probable each kind of thing is, and so why not a circle."""

from typing import TYPE_CHECKING

from circle_fit_ros.config import Config
from circle_fit_ros.detection.models.catalogue import all_models

if TYPE_CHECKING:
    from math import erf, sqrt

    from circle_fit_ros.detection import reasons
    from circle_fit_ros.detection.models.fit import CORNER, FLAT, ROUND, Fit, Model
    from circle_fit_ros.detection.models.shared import add_shared_errors
    from circle_fit_ros.detection.priors import Priors
    from circle_fit_ros.detection.segments.samples import Samples
    from circle_fit_ros.detection.segments.segment import Segment
    from circle_fit_ros.detection.sensor.model import SensorModel
    from circle_fit_ros.geometry.gaussian import Gaussian
else:
    from cython.cimports.circle_fit_ros.detection import reasons
    from cython.cimports.circle_fit_ros.detection.models.fit import CORNER, FLAT, ROUND
    from cython.cimports.circle_fit_ros.detection.models.shared import add_shared_errors
    from cython.cimports.libc.math import erf, sqrt

# A circle fits any three samples. It takes another, and an open end or one more, to test it.
FEWEST_SAMPLES = 4
# A round fit this much less likely than its rivals is not worth weighing.
HOPELESS = 1e-3
# A radius that is off by more than this share of it, or of 0.1 m if that is more, misleads.
USEFUL_SHARE = 0.4


class Verdict:
    """The probabilities of the kinds sum to 1: `probability` is that of a wanted circle.

    `winner` is the likeliest round model, and `reason` names the likeliest other kind.
    """

    probability: float
    unsized: float
    other_size: float
    flat: float
    corner: float
    clutter: float
    reason: int

    def __init__(self, config: Config) -> None:
        models = all_models()
        self.round_models = [model for model in models if model.fit.kind == ROUND]
        self.rivals = [model for model in models if model.fit.kind != ROUND]
        self.winner: Model | None = None
        self.circle, self.second, self.belief = Gaussian(), Gaussian(), Gaussian()
        self.priors = Priors(config)
        self.min_range, self.max_range = config.min_range, config.max_range or float("inf")
        self.min_intensity, self.min_probability = config.min_intensity, config.min_probability

    def screen_span(self, samples: "Samples", start: int, stop: int, known: bool) -> int:
        """The reason to pass over a span at a glance, or ACCEPTED. Brightness may be `known`."""
        if stop - start < (1 if known else 2 if self.priors.stated else FEWEST_SAMPLES):
            return reasons.FEW_BEAMS
        # Trails make a span deeper than its object, but hardly wider.
        angle = samples.bearings[stop - 1] - samples.bearings[start]
        if angle * samples.ranges[(start + stop) // 2] > 3 * self.priors.largest + 0.1:
            return reasons.TOO_WIDE
        return reasons.ACCEPTED

    def screen(self, segment: "Segment", sensor: "SensorModel") -> int:
        """The reason not to compare models on a segment, or ACCEPTED."""
        fewest = FEWEST_SAMPLES if segment.open_ends() else FEWEST_SAMPLES + 1
        # A thing that stands clear needs fewer beams if it is a reflector, or its size is known.
        if segment.open_ends() == 2:
            bright = segment.bright or self.min_intensity > 0
            fewest = 1 if bright else 2 if self.priors.stated else fewest
        if segment.count < fewest:
            return reasons.FEW_BEAMS
        if segment.samples.apart(segment.start, segment.stop - 1) > 2.2 * self.priors.largest + 0.1:
            return reasons.TOO_WIDE
        reason = self.filter(segment)
        # Most samples lie on walls, which bulge far less than the largest circle would.
        if reason == reasons.ACCEPTED and segment.is_flatter_than(2 * self.priors.largest, sensor):
            return reasons.IS_FLAT
        return reason

    def filter(self, segment: "Segment") -> int:
        """The user's own reason not to want a segment, or ACCEPTED."""
        if not segment.intensity >= self.min_intensity:
            return reasons.TOO_DIM
        if not self.min_range <= segment.distance <= self.max_range:
            return reasons.OUT_OF_RANGE
        return reasons.ACCEPTED

    def judge(self, segment: "Segment", sensor: "SensorModel") -> None:
        """Compare the models on a measured segment."""
        self.probability = self.other_size = self.flat = self.corner = self.clutter = 0.0
        self.best = self.second_best = 0.0
        self.winner, self.pierced, candidates = None, False, False
        for model in self.round_models:
            model.explain(segment, sensor, self.priors.largest)
            candidates = candidates or model.fit.evidence > 0
            self.pierced = self.pierced or model.fit.pierced
        if not candidates and segment.profile.is_explained(segment.profile.line_misfit):
            self.flat = 1  # most segments, so they are spared the comparison
        else:
            for model in self.rivals:
                model.explain(segment, sensor, self.priors.largest)
                self.weigh_rival(model.fit)
            for model in self.round_models:
                self.weigh_round(model, segment, sensor)
        self.normalise()
        self.reason = self.explain(segment)

    def weigh_rival(self, fit: "Fit") -> None:
        if not fit.evidence > 0:
            return
        if fit.kind == FLAT:
            self.flat += fit.evidence
        elif fit.kind == CORNER:
            self.corner += fit.evidence
        else:
            self.clutter += fit.evidence

    def weigh_round(self, model: "Model", segment: "Segment", sensor: "SensorModel") -> None:
        rivals = self.flat + self.corner + self.clutter + self.probability
        if not model.fit.evidence * self.priors.most(segment) > HOPELESS * rivals:
            return
        self.believe(model.fit, segment, sensor)
        if not self.belief.is_sound():
            return
        wanted = model.fit.evidence * self.priors.wanted
        self.probability += wanted
        self.other_size += model.fit.evidence * self.priors.unwanted
        if wanted > self.best:
            self.second.assign(self.circle)
            self.circle.assign(self.belief)
            self.winner, self.best, self.second_best = model, wanted, self.best
        elif wanted > self.second_best:
            self.second.assign(self.belief)
            self.second_best = wanted

    def believe(self, fit: "Fit", segment: "Segment", sensor: "SensorModel") -> None:
        """Set `belief` to a fit's circle, with the shared errors and the priors."""
        self.belief.assign(fit.circle)
        add_shared_errors(self.belief, segment, sensor)
        self.priors.apply(self.belief, segment, sensor)

    def normalise(self) -> None:
        total = self.probability + self.other_size + self.flat + self.corner + self.clutter + 1e-300
        self.other_size, self.flat = self.other_size / total, self.flat / total
        self.corner, self.clutter = self.corner / total, self.clutter / total
        round_, sized = self.probability / total, 1.0
        if self.winner is not None:
            sigmas = USEFUL_SHARE * max(self.circle.radius, 0.1) / sqrt(self.circle.rr)
            sized = erf(sigmas / sqrt(2.0)) if sigmas < 5 else 1.0
        self.probability, self.unsized = round_ * sized, round_ * (1 - sized)

    def explain(self, segment: "Segment") -> int:
        """ACCEPTED, or the likeliest other kind, in the words that say most about the segment."""
        if self.probability >= self.min_probability and self.probability > 0:
            return reasons.ACCEPTED
        rival, profile = max(self.flat, self.corner, self.clutter), segment.profile
        if max(self.other_size, self.unsized) > rival:
            return reasons.WRONG_RADIUS if self.other_size > self.unsized else reasons.SHORT_ARC
        if self.pierced:
            return reasons.SEEN_THROUGH
        curved = not profile.is_explained(profile.line_misfit)
        if curved and profile.bend > 0 and segment.is_embedded():
            return reasons.BUMP
        if curved and profile.bend < 0 and profile.is_explained(profile.parabola_misfit):
            return reasons.CONCAVE
        if rival == self.flat:
            return reasons.IS_FLAT
        return reasons.IS_CORNER if rival == self.corner else reasons.IRREGULAR

    def refine(self, segment: "Segment", sensor: "SensorModel") -> "Gaussian":
        """The winner's polished circle, with room in its covariance for the runner-up."""
        assert self.winner is not None
        self.winner.polish(segment, sensor)
        self.believe(self.winner.fit, segment, sensor)
        if self.belief.is_sound() and self.priors.admits(self.belief.radius):
            self.circle.assign(self.belief)
        self.circle.allow_for(self.second, self.second_best / (self.best + self.second_best))
        return self.circle
