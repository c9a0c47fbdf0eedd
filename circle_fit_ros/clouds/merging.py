"""Makes one circle of those that the slices of a cloud give for one upright thing."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from math import atan2, fabs, hypot, pi

    from circle_fit_ros.detection.results import Detection
    from circle_fit_ros.geometry.gaussian import Gaussian
else:
    from cython.cimports.libc.math import atan2, fabs, hypot, pi

WHOLE = 0.7  # of the most beams in any slice; with fewer, the slice has cut a piece off the arc
MARGIN = 0.05  # m around a circle, within which a return is of the same thing
DEMOTED = 0.9  # of min_probability: the most for a thing that is round in too few of its slices


class Stack:
    """The circles at one place. Doubtful ones give its geometry only if there is no sure one."""

    def __init__(self, first: Detection, sure: bool) -> None:
        self.first, self.sure = first, sure
        self.circles: list[Detection] = []
        self.probabilities: dict[int, float] = {}  # by slice

    def holds(self, circle: Detection) -> bool:
        reach = max(circle.radius, self.first.radius, MARGIN)
        return (circle.x - self.first.x) ** 2 + (circle.y - self.first.y) ** 2 < reach**2

    def probability(self, ranges: NDArray[np.float32], least: float) -> float:
        """The median over the slices in which something stands here, round or not.

        The slices show one shape from one side, so agreement among them adds no evidence.
        """
        circle, bins = self.first, ranges.shape[1]
        middle = int((atan2(circle.y, circle.x) + pi) / (2 * pi) * bins) + bins
        distance, votes = hypot(circle.x, circle.y), []
        for row in range(len(ranges)):
            vote = self.probabilities.get(row, 0.0)
            there = vote >= least
            for step in range(-1, 2):
                if fabs(ranges[row, (middle + step) % bins] - distance) < circle.radius + MARGIN:
                    there = True
            if there:
                votes.append(vote)
        if not self.sure and len(votes) < min(2, len(ranges)):
            return 0.0  # neither round nor tall: a lid, an edge or a leaf
        votes = sorted(votes or self.probabilities.values())
        median: float = votes[len(votes) // 2]
        return median or min(sum(self.probabilities.values()) / len(votes), DEMOTED * least)

    def fuse(self) -> Detection:
        """The fullest circle, moved to the mean of the whole ones."""
        best = self.first
        for circle in self.circles:
            if circle.beam_count > best.beam_count:
                best = circle
        whole = []
        for circle in self.circles:
            if circle.beam_count >= WHOLE * best.beam_count:
                whole.append(circle)
        fused, other, count = Gaussian.__new__(Gaussian), Gaussian.__new__(Gaussian), len(whole)
        precision = width = 0.0
        # Slices share the surface and the sensor's errors, so this is covariance intersection.
        for index in range(count):
            circle, weight = whole[index], 1.0 / (index + 1)
            other.read(circle)
            if index:
                fused.fuse(other, 1 - weight, weight)
            else:
                fused.assign(other)
            if circle.var_half_width > 0:
                precision += 1 / circle.var_half_width
                width += circle.half_width / circle.var_half_width
        # A cone or a leaning trunk differs from slice to slice, and the mean is unsure by that.
        for circle in whole:
            dx, dy, dr = circle.x - fused.x, circle.y - fused.y, circle.radius - fused.radius
            fused.accumulate(dx, dy, dr, 1.0 / (count * count))
        fused.write(best)
        if precision > 0:
            best.half_width, best.var_half_width = width / precision, count / precision
        return best


def stack_for(stacks: list[Stack], circle: Detection, sure: bool) -> Stack:
    for stack in stacks:
        if stack.holds(circle):
            return stack
    stack = Stack(circle, sure)
    stacks.append(stack)
    return stack


def merge(
    sure: list[list[Detection]],
    doubtful: list[list[Detection]],
    ranges: NDArray[np.float32],
    least: float,
) -> tuple[list[Detection], list[Detection]]:
    """The cloud's circles from `least` probability up, and the rest, given each slice's."""
    stacks: list[Stack] = []
    for are_sure, slices in ((True, sure), (False, doubtful)):
        for row, circles in enumerate(slices):
            for circle in circles:
                stack = stack_for(stacks, circle, are_sure)
                stack.probabilities[row] = max(circle.probability, stack.probabilities.get(row, 0))
                if stack.sure == are_sure:
                    stack.circles.append(circle)
    reported: list[Detection] = []
    others: list[Detection] = []
    for stack in stacks:
        probability = stack.probability(ranges, least)
        if probability > 0:
            circle = stack.fuse()
            circle.probability = probability
            (reported if stack.sure and probability >= least else others).append(circle)
    return reported, others
