"""Scan in, circles out."""

from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from circle_fit_ros.config import Config
from circle_fit_ros.detection.reasons import NAMES
from circle_fit_ros.detection.remedies import remedy
from circle_fit_ros.detection.results import Rejection
from circle_fit_ros.detection.segments.ends import END_NAMES

if TYPE_CHECKING:
    from circle_fit_ros.detection import reasons
    from circle_fit_ros.detection.plain import PlainFit
    from circle_fit_ros.detection.report import Report, overlap
    from circle_fit_ros.detection.results import Detection
    from circle_fit_ros.detection.scan import Scan
    from circle_fit_ros.detection.segments.brightness import Brightness
    from circle_fit_ros.detection.segments.cuts import Cuts
    from circle_fit_ros.detection.segments.ends import MIXED
    from circle_fit_ros.detection.segments.samples import Samples
    from circle_fit_ros.detection.segments.segment import Segment
    from circle_fit_ros.detection.sensor.model import SensorModel
    from circle_fit_ros.detection.verdict import Verdict
else:
    from cython.cimports.circle_fit_ros.detection import reasons
    from cython.cimports.circle_fit_ros.detection.report import overlap
    from cython.cimports.circle_fit_ros.detection.segments.ends import MIXED

# Only a circle with these odds, and this many samples, teaches the sensor model.
CLEAR_ODDS, CLEAR_SAMPLES = 8.1, 6
# A circle less probable than this is not even doubtful.
LEAST_PROBABILITY = 0.02


class Detector:
    """Finds circles in the scans of one sensor, and learns its noise and beam width from them.

    Use one detector for each sensor, and from one thread at a time.
    """

    def __init__(self, config: Config | None = None) -> None:
        self.sensor, self.samples, self.brightness = SensorModel(), Samples(), Brightness()
        self.cuts, self.segment = Cuts(), Segment()
        self.plain, self.report = PlainFit(), Report()
        self.counts, self.outcomes = np.zeros(len(NAMES), np.intp), np.zeros(0, np.intp)
        self.probabilities = np.zeros(0)
        self.circles: list[Detection] = []
        self.configure(config or Config())

    def configure(self, config: Config) -> None:
        """Change the settings, and keep what has been learnt."""
        self.config, self.refine, self.verdict = config, config.refine, Verdict(config)
        # For the best circle of a segment that is of no size wanted.
        largest = min(max(4 * config.max_radius, 1), 100)
        self.any_size = Verdict(
            replace(config, min_radius=0, max_radius=largest, expected_radius=0)
        )
        self.sensor.noise.fixed = config.range_noise

    def detect(self, scan: "Scan") -> list["Detection"]:
        """The circles in a scan, counter-clockwise.

        Raises ScanError if `min_intensity` is set and the scan has no intensities.
        """
        if scan is None:
            raise TypeError("detect() needs a Scan, not None")
        sensor, samples, cuts, verdict = self.sensor, self.samples, self.cuts, self.verdict
        cuts.count, self.circles = 0, []
        sensor.read(scan, samples)
        self.brightness.load(scan, samples, verdict.min_intensity)
        cuts.cut(samples, self.brightness, sensor, verdict.priors.largest, verdict.priors.sought)
        if cuts.count > len(self.outcomes):
            self.outcomes = np.zeros(2 * cuts.count, np.intp)
            self.probabilities = np.zeros(2 * cuts.count)
        for span in range(cuts.count):
            self.outcomes[span] = self.examine(span)
            self.counts[self.outcomes[span]] += 1
        sensor.learn()
        return self.circles

    def examine(self, span: int) -> int:
        """Report a span as a circle, or return the reason not to."""
        verdict, start, stop = self.verdict, self.cuts.starts[span], self.cuts.stops[span]
        self.probabilities[span] = 0
        reason = verdict.screen_span(self.samples, start, stop, self.brightness.known)
        if reason != reasons.ACCEPTED:
            return reason
        segment = self.select(span)
        reason = verdict.screen(segment, self.sensor)
        if reason != reasons.ACCEPTED:
            return reason
        segment.measure(self.sensor)
        verdict.judge(segment, self.sensor)
        self.probabilities[span] = verdict.probability
        if verdict.reason != reasons.ACCEPTED:
            self.note_square()
            return verdict.reason
        circle = self.best_circle(verdict, self.refine)
        if circle is None:
            return reasons.SHORT_ARC
        self.report.add(self.circles, circle, verdict.priors)
        self.note(circle)
        return reasons.ACCEPTED

    def select(self, span: int) -> "Segment":
        cuts = self.cuts
        self.segment.select(
            self.samples, self.sensor, cuts.starts[span], cuts.stops[span], cuts.faded[span]
        )
        self.segment.light(self.brightness)
        return self.segment

    def best_circle(self, verdict: "Verdict", refine: bool) -> "Detection | None":
        """The circle of the segment just judged, if it has one."""
        segment = self.segment
        if verdict.winner is None:
            return None
        if refine:
            belief = verdict.refine(segment, self.sensor)
        elif self.plain.fit(segment, verdict.circle):
            belief = self.plain.circle
        else:
            return None
        if not verdict.priors.admits(belief.radius):
            return None
        circle = self.report.describe(segment, belief, verdict.probability, refine)
        circle.bright = segment.bright or verdict.priors.selects_bright
        return circle

    def note(self, circle: "Detection") -> None:
        """Keep what a clear circle teaches, for the end of the scan."""
        segment, winner = self.segment, self.verdict.winner
        if winner is None or segment.count < CLEAR_SAMPLES:
            return
        # Without the favour that its size already has, or a mistake would feed itself.
        favour = self.sensor.sizes.favour(circle.radius)
        if circle.probability < CLEAR_ODDS * favour * (1 - circle.probability):
            return
        self.sensor.sizes.note(circle.radius, False)
        if segment.lower.could_mix():
            self.sensor.footprint.note_edge(circle.radius, segment.lower.kind == MIXED)
        if segment.upper.could_mix():
            self.sensor.footprint.note_edge(circle.radius, segment.upper.kind == MIXED)
        fit = winner.fit
        if self.refine and fit.swelling_variance > 0 and not segment.bright:
            self.sensor.footprint.note(
                circle.radius, segment.distance, fit.swelling, fit.swelling_variance
            )

    def note_square(self) -> None:
        segment, corner = self.segment, self.verdict.corner
        if segment.open_ends() == 2 and corner > CLEAR_ODDS / 2 * (1 - corner):
            self.sensor.sizes.note(segment.half_width, True)

    def reconsider(self, span: int, verdict: "Verdict", refine: bool) -> "Detection | None":
        """The best circle of a span that was not reported, whatever stood against it."""
        segment = self.select(span)
        segment.measure(self.sensor)
        verdict.judge(segment, self.sensor)
        if verdict is self.verdict and self.probabilities[span] > 0:
            verdict.probability = self.probabilities[span]  # as it was before learning
        return self.best_circle(verdict, refine)

    def doubtful(self) -> list["Detection"]:
        """The last scan's circles that were too improbable or had too few beams to be reported.

        They are for a tracker or a map, which have other evidence to go on.
        """
        doubtful: list[Detection] = []
        for span in range(self.cuts.count):
            circle = (
                self.reconsider(span, self.verdict, self.refine) if self.has_hope(span) else None
            )
            if (
                circle is not None
                and circle.probability >= LEAST_PROBABILITY
                and not self.is_reported(circle)
            ):
                self.report.add(doubtful, circle, self.verdict.priors)
        return doubtful

    def has_hope(self, span: int) -> bool:
        """Whether a span was not reported, but came near or was only too small to judge."""
        outcome: int = self.outcomes[span]
        if outcome == reasons.FEW_BEAMS:
            segment = self.select(span)
            return segment.open_ends() == 2 and self.verdict.filter(segment) == reasons.ACCEPTED
        probability: float = self.probabilities[span]
        return probability >= LEAST_PROBABILITY and outcome != reasons.ACCEPTED

    def is_reported(self, circle: "Detection") -> bool:
        for other in self.circles:  # noqa: SIM110 (a generator would not be compiled)
            if overlap(other, circle):
                return True
        return False

    def rejections(self) -> list[Rejection]:
        """The segments of the last scan that were not reported, each with the reason."""
        spans = range(self.cuts.count)
        return [self.rejection(span) for span in spans if self.outcomes[span] != reasons.ACCEPTED]

    def rejection(self, span: int) -> Rejection:
        reason, segment = self.outcomes[span], self.segment
        unwanted = reason == reasons.TOO_WIDE or reason == reasons.WRONG_RADIUS
        circle = self.reconsider(span, self.any_size if unwanted else self.verdict, True)
        if circle is not None and not circle.probability >= 1e-3:
            circle = None
        few, changes = reason == reasons.FEW_BEAMS, ""
        if circle is not None and not (few and (segment.count < 2 or segment.open_ends() < 2)):
            changes = remedy(self.config, circle, segment.distance, segment.intensity, few)
        return Rejection(
            NAMES[reason],
            np.array(self.samples.points[segment.start : segment.stop]),
            (END_NAMES[segment.lower.kind], END_NAMES[segment.upper.kind]),
            np.array(self.samples.beam[segment.start : segment.stop]),
            circle,
            changes,
        )

    def rejection_counts(self) -> dict[str, int]:
        """How many segments each reason has rejected, over all scans so far."""
        return {NAMES[i]: self.counts[i] for i in range(1, len(NAMES)) if self.counts[i]}

    def noise_at(self, distance: float) -> float:
        """The standard deviation of a range at this distance, as estimated so far."""
        return self.sensor.noise.at(distance)
