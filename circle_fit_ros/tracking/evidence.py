"""Gathers the evidence that an object is round, view by view."""

from __future__ import annotations

from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from math import atan2, exp, fabs, hypot, isfinite, log, pi, remainder, sqrt

    from circle_fit_ros.detection.results import Detection
    from circle_fit_ros.tracking.estimate import Estimate
    from circle_fit_ros.tracking.outline import Outline
    from circle_fit_ros.tracking.swelling import Swelling
    from circle_fit_ros.tracking.view import View
    from circle_fit_ros.tracking.viewer import Viewer
else:
    from cython.cimports.libc.math import (
        atan2,
        exp,
        fabs,
        hypot,
        isfinite,
        log,
        pi,
        remainder,
        sqrt,
    )

SUREST = 1e-3  # no scan is taken to be nearer than this to either certainty
SHARED_BY_VIEWS = 0.8  # of what misleads the detector about a face, such as its gloss
MISS_LOG_ODDS = -5.0  # of a face in plain view that gave not even a doubtful circle
MISS_WEIGHT = 1.0 / 3  # of such a scan against a detection, since a fit can fail by chance
PARTIAL_SAY = 0.3  # of a face that is partly hidden, whose low odds only mean that little shows
STRAY_WIDTH = 0.25  # of the radius, more than a square or an oval differs from its mean
NOTABLE_SWELLING = 0.0005  # rad
MAX_VIEWS = 48
SIDES = 36.0  # into which the directions around an object are counted
NO_VIEW = View(Swelling(), 0, 0)


class Evidence:
    """`log_odds` is the result: what the faces say, plus what the outline says.

    `support` counts its detections, the `parts` among them as less than one, and `sides` the
    directions that they came from. `turned` is the angle by which the frame has turned since.
    """

    def __init__(self) -> None:
        self.views: list[View] = []
        self.view = NO_VIEW
        self.outline = Outline()
        self.log_odds = self.support = self.parts = self.turned = 0.0
        self.lesson = self.lesson_precision = self.fitted_angle = 0.0
        self.widths = self.fitted = self.sides = 0
        self.sides_seen = 0  # a bit for each
        self.taught: Swelling | None = None

    def see(
        self, detection: Detection, viewer: Viewer, place: Estimate, clear: bool, still: bool
    ) -> None:
        """Takes in a detection of the object. A mover may turn, so its width says nothing."""
        direction = atan2(viewer.y - place.y, viewer.x - place.x) - self.turned
        distance = hypot(detection.x, detection.y)
        swelling = viewer.swelling_of(detection)
        self.look_from(swelling, direction, distance)
        # A width that is far off is that of a fragment, or of two things together.
        excess = detection.half_width - swelling.angle * distance - place.radius
        allowed = STRAY_WIDTH * place.radius + 2 * sqrt(detection.var_half_width + place.rr)
        whole = clear and isfinite(allowed) and fabs(excess) < allowed
        log_odds = log_odds_of(detection.probability)
        # Among leaves, a poor fit is likely of a fragment even if it seems whole.
        share = 1 - self.spoilt() * (1 - detection.probability)
        share = share if whole else PARTIAL_SAY * detection.probability
        self.view.add_face(log_odds, detection.beam_count, max(share, SUREST), 1)
        self.support += 1.0 if whole else detection.probability / 2
        self.parts += not whole
        if still and whole:
            self.view.add_width(detection, direction, distance, viewer.reckoning.rest == 0)
            self.widths += 1
            # One more width seldom matters, so the fits thin out as the widths add up.
            learnt = fabs(swelling.angle - self.fitted_angle) > NOTABLE_SWELLING
            if self.view.widths == 1 or self.widths > 1.25 * self.fitted or learnt:
                self.refit()
                self.teach(swelling)
        self.weigh()

    def refit(self) -> None:
        self.outline.fit(self.views, self.spoilt())
        self.fitted, self.fitted_angle = self.widths, self.view.swelling.angle

    def spoilt(self) -> float:
        """The share of its detections that showed no whole outline."""
        return self.parts / (self.parts + self.widths + 1)

    def miss(self, viewer: Viewer, x: float, y: float, beams: float) -> None:
        """Takes in a scan whose beams struck the object in plain view, and found no circle."""
        direction = atan2(viewer.y - y, viewer.x - x) - self.turned
        self.look_from(self.view.swelling, direction, hypot(viewer.x - x, viewer.y - y))
        self.view.add_face(MISS_LOG_ODDS, beams, 1, MISS_WEIGHT)
        self.weigh()

    def look_from(self, swelling: Swelling, direction: float, distance: float) -> None:
        """Makes that the present view."""
        weakest = self.view
        if self.view.holds(swelling, direction, distance):
            return
        for view in self.views:
            if view.holds(swelling, direction, distance):
                self.view = view
                return
            if view.say() < weakest.say():
                weakest = view
        if len(self.views) == MAX_VIEWS:
            self.views.remove(weakest)
        self.view = View(swelling, direction, distance)
        side, number = 1, int((remainder(direction, 2 * pi) / (2 * pi) + 0.5) * SIDES)
        side <<= number
        self.sides += not self.sides_seen & side
        self.sides_seen |= side
        self.views.append(self.view)

    def weigh(self) -> None:
        total = says = squares = 0.0
        for view in self.views:
            total, says = total + view.say() * view.log_odds, says + view.say()
            squares += view.say() ** 2
        if says > 0:
            views = min(says * says / squares, float(self.sides))
            independent = views / (1 + SHARED_BY_VIEWS * (views - 1))
            self.log_odds = independent * total / says + self.outline.log_odds

    def teach(self, swelling: Swelling) -> None:
        """Tells the sensor how this outline swells, in place of what it told before."""
        slope = swelling.angle + self.outline.swelling
        if self.taught is not None:
            self.taught.learn(self.lesson, -self.lesson_precision)
        self.taught, self.lesson = swelling, slope
        self.lesson_precision = self.outline.swelling_precision * self.probability() ** 2
        swelling.learn(self.lesson, self.lesson_precision)

    def is_known_to(self, viewer: Viewer) -> bool:
        """Whether that sensor's beams have ever struck it."""
        for view in self.views:
            if view.swelling is viewer.dull or view.swelling is viewer.bright:
                return True
        return False

    def probability(self) -> float:
        return 1 / (1 + exp(-max(self.log_odds, -100.0)))


def log_odds_of(probability: float) -> float:
    probability = min(max(probability, SUREST), 1 - SUREST)
    return log(probability / (1 - probability))
