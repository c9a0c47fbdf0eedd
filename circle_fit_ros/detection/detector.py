"""Scan in, circles out."""

from typing import TYPE_CHECKING

import numpy as np

from circle_fit_ros.config import Config
from circle_fit_ros.detection.reasons import NAMES
from circle_fit_ros.detection.results import Rejection
from circle_fit_ros.detection.silhouette import END_NAMES

if TYPE_CHECKING:
    from circle_fit_ros.detection import reasons
    from circle_fit_ros.detection.arc import MIN_SAMPLES, Arc
    from circle_fit_ros.detection.noise import NoiseModel
    from circle_fit_ros.detection.posterior import Posterior
    from circle_fit_ros.detection.refinement import Refinement
    from circle_fit_ros.detection.repeats import Repeats
    from circle_fit_ros.detection.report import Report
    from circle_fit_ros.detection.results import Detection
    from circle_fit_ros.detection.samples import Samples
    from circle_fit_ros.detection.scan import Scan
    from circle_fit_ros.detection.segmentation import Segmenter
    from circle_fit_ros.detection.verdict import Verdict
else:
    from cython.cimports.circle_fit_ros.detection import reasons
    from cython.cimports.circle_fit_ros.detection.arc import MIN_SAMPLES

# A segment may be this much wider than the largest circle, plus this (m) for mixed returns.
WIDTH_SLACK, TRAILS = 1.1, 0.1


class Detector:
    """Finds circles in the scans of one sensor, and learns its noise and beam width from them.

    Use one detector for each sensor, and from one thread at a time.
    """

    def __init__(self, config: Config | None = None) -> None:
        self.samples, self.noise = Samples(), NoiseModel()
        self.repeats = Repeats(self.samples, self.noise)
        self.segmenter = Segmenter(self.samples, self.noise)
        self.arc = Arc(self.segmenter)
        self.refinement = Refinement(self.arc)
        self.posterior = Posterior(self.arc, self.refinement)
        self.verdict, self.report = Verdict(self.arc, self.refinement), Report(self.arc)
        self.counts = np.zeros(len(NAMES), np.intp)
        self.configure(config or Config())

    def configure(self, config: Config) -> None:
        """Change the settings, and keep what has been learnt."""
        self.config = config
        self.refine, self.min_probability = config.refine, config.min_probability
        self.min_range, self.max_range = config.min_range, config.max_range or np.inf
        self.noise.fixed = config.range_noise
        self.segmenter.max_radius = config.max_radius
        self.segmenter.brightness.minimum = config.min_intensity
        self.verdict.configure(config)

    def detect(self, scan: "Scan") -> list["Detection"]:
        """The circles in a scan, counter-clockwise.

        Raises ScanError if `min_intensity` is set and the scan has no intensities.
        """
        if scan is None:
            raise TypeError("detect() needs a Scan, not None")
        segmenter = self.segmenter
        segmenter.count = 0
        segmenter.brightness.load(scan)
        self.samples.load(scan, self.repeats.lag())
        if self.noise.learn(self.samples):
            self.repeats.learn()
        self.arc.footprint.update(self.samples.increment)
        segmenter.split()
        self.report.circles = []
        for i in range(segmenter.count):
            if segmenter.outcomes[i] == reasons.ACCEPTED:
                segmenter.outcomes[i] = self.examine(segmenter.starts[i], segmenter.stops[i])
            self.counts[segmenter.outcomes[i]] += 1
        return self.report.circles

    def examine(self, start: int, stop: int) -> int:
        """Report a segment as a circle, or return the reason not to."""
        if stop - start < MIN_SAMPLES:
            return reasons.FEW_BEAMS
        arc, verdict = self.arc, self.verdict
        if self.samples.apart(start, stop - 1) > WIDTH_SLACK * 2 * verdict.prior.largest + TRAILS:
            return reasons.TOO_WIDE
        arc.select(start, stop)
        if not self.min_range <= arc.distance <= self.max_range:
            return reasons.OUT_OF_RANGE
        verdict.judge()
        if not (verdict.probability >= self.min_probability and verdict.probability > 0):
            return verdict.reason
        circle, refinement = verdict.best, self.refinement
        if not self.refine:
            if not refinement.hyper_agrees(circle):
                return reasons.SHORT_ARC
            circle = self.report.from_hyper(refinement.hyper, verdict.rough)
        elif circle is refinement.posterior:
            self.posterior.finish(verdict.probability)
        if not circle.is_sound():
            return reasons.SHORT_ARC
        if not verdict.prior.admits(circle.radius):
            return reasons.WRONG_RADIUS
        self.report.add(circle, verdict.probability, self.refine, verdict.prior)
        return reasons.ACCEPTED

    def doubtful(self) -> list["Detection"]:
        """The last scan's circles that fell short of `min_probability`, down to 0.02."""
        sure, least, self.report.circles = self.report.circles, self.min_probability, []
        self.min_probability, segmenter = 0.02, self.segmenter
        for i in range(segmenter.count):
            if segmenter.outcomes[i] not in (reasons.ACCEPTED, reasons.TOO_DIM):
                self.examine(segmenter.starts[i], segmenter.stops[i])
        doubtful, self.report.circles, self.min_probability = self.report.circles, sure, least
        return doubtful

    def rejections(self) -> list[Rejection]:
        """The segments of the last scan that were not reported, each with the reason."""
        segmenter, arc, points = self.segmenter, self.arc, np.asarray(self.samples.points)
        rejected = []
        for i in range(segmenter.count):
            if segmenter.outcomes[i] != reasons.ACCEPTED:
                start, stop = segmenter.starts[i], segmenter.stops[i]
                arc.select(start, stop)
                ends = END_NAMES[arc.lower.kind], END_NAMES[arc.upper.kind]
                reason = NAMES[segmenter.outcomes[i]]
                rejected.append(Rejection(reason, points[start:stop].copy(), ends))
        return rejected

    def rejection_counts(self) -> dict[str, int]:
        """How many segments each reason has rejected, over all scans so far."""
        return {NAMES[i]: self.counts[i] for i in range(1, len(NAMES)) if self.counts[i]}

    def noise_at(self, distance: float) -> float:
        """The standard deviation of a range at this distance, as estimated so far."""
        return self.noise.at(distance)
