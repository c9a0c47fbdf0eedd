"""The circles seen lately, carried along by the odometry, for when one scan shows too few."""

from __future__ import annotations

from operator import methodcaller
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from math import cos, fabs, hypot, sin, sqrt

    from circle_fit_ros.localisation.errors import SURVEY
    from circle_fit_ros.localisation.view import Spot, View
else:
    from cython.cimports.circle_fit_ros.localisation.errors import SURVEY
    from cython.cimports.circle_fit_ros.localisation.view import Spot, View
    from cython.cimports.libc.math import cos, fabs, hypot, sin, sqrt

MAX_MARKS = 80
DRIFT = 0.02  # the odometry's error, in metres or radians for each
VEER = 0.003  # rad for each metre
VAGUEST = 0.8  # m of drift, at which a mark is forgotten
OLDEST = 60.0  # s
SAME = 12.0  # the chi-square within which a circle is a mark seen again
SKEW = 0.3  # of the motion during a sweep of unknown order, as a standard deviation
UNKNOWN_SPEED, UNKNOWN_SPIN = 0.5, 0.2  # m/s and rad/s, without odometry


class Mark:
    """A thing seen `spot.hits` times, last `age` seconds ago, and since moved by some `drift`.

    The robot's motion during that sweep, (sweep_x, sweep_y) at the thing, is not allowed for yet.
    Not knowing it or the order of the beams adds the variance `blur`.
    """

    spot: Spot
    drift: float
    age: float
    sweep_x: float
    sweep_y: float
    blur: float

    def place(self, seen: Spot, view: View) -> None:
        step = view.step
        spot = copied(seen)
        spot.straighten(step.vx, step.vy, step.spin, seen.lag)
        spot.gate_along, spot.gate_across = seen.var_along + SURVEY**2, seen.var_across + SURVEY**2
        self.spot = spot
        self.sweep_x = view.untimed * (step.vx - step.spin * spot.y)
        self.sweep_y = view.untimed * (step.vy + step.spin * spot.x)
        swept = hypot(self.sweep_x, self.sweep_y)
        if step.odom is None:
            swept = view.duration * hypot(UNKNOWN_SPEED, UNKNOWN_SPIN * seen.range)
        self.blur, self.drift, self.age = (SKEW * swept) ** 2, 0, 0

    def credit(self) -> float:
        """How likely it is to be a round thing that stands still, roughly."""
        return self.spot.probability * self.spot.hits / (self.spot.hits + 2.0)

    def variance(self) -> float:
        return (self.spot.gate_along + self.spot.gate_across) / 2 + self.drift**2 + self.blur

    def worth(self) -> float:
        return self.credit() / sqrt(self.variance())

    def frozen(self, order: int | None) -> Spot:
        """A spot that stays as it is now, with the mark's `credit` as its probability.

        `order` is a guess: 1 if the beams run with time, -1 if against it, 0 if all at once.
        """
        spot, variance = copied(self.spot), self.drift**2
        if order is None:
            variance += self.blur
        else:
            spot.x += order * spot.phase * self.sweep_x
            spot.y += order * spot.phase * self.sweep_y
        spot.gate_along += variance
        spot.gate_across += variance
        spot.probability = self.credit()
        return spot


class Sketch:
    """Marks in the body's frame. A thing counts once however often it is seen."""

    def __init__(self) -> None:
        self.marks: list[Mark] = []

    def add(self, view: View) -> None:
        self.marks = [] if view.step.odom is None else self.carried(view)
        known = len(self.marks)
        for seen in view.spots:
            new = Mark.__new__(Mark)
            new.place(seen, view)
            nearest, least = -1, SAME
            for index in range(known):
                old = self.marks[index]
                apart = (old.spot.x - new.spot.x) ** 2 + (old.spot.y - new.spot.y) ** 2
                misfit = apart / (old.variance() + new.variance())
                if misfit < least and old.age > 0:
                    nearest, least = index, misfit
            if nearest < 0:
                self.marks.append(new)
            else:
                old, self.marks[nearest] = self.marks[nearest], new
                new.spot.hits += old.spot.hits
                change = (seen.probability - old.spot.probability) / new.spot.hits
                new.spot.probability = old.spot.probability + change
        if len(self.marks) > MAX_MARKS:
            self.marks = self.best(MAX_MARKS)

    def best(self, count: int) -> list[Mark]:
        return sorted(self.marks, key=methodcaller("worth"), reverse=True)[:count]

    def carried(self, view: View) -> list[Mark]:
        """The marks as seen from the new pose, without those that are too old or plainly gone."""
        step, kept = view.step, []
        c, s, metres = cos(step.turn), sin(step.turn), hypot(step.dx, step.dy)
        for mark in self.marks:
            spot = mark.spot
            x, y = spot.x - step.dx, spot.y - step.dy
            spot.x, spot.y = c * x + s * y, c * y - s * x
            spot.ux, spot.uy = c * spot.ux + s * spot.uy, c * spot.uy - s * spot.ux
            along, aside = mark.sweep_x, mark.sweep_y
            mark.sweep_x, mark.sweep_y = c * along + s * aside, c * aside - s * along
            turned = DRIFT * fabs(step.turn) + VEER * metres
            mark.drift += hypot(DRIFT * metres, turned * hypot(x, y))
            mark.age += max(step.seconds, 1e-9)
            gone = view.is_empty(spot.x, spot.y, spot.radius, 2 * sqrt(mark.variance()), True)
            if mark.drift < VAGUEST and mark.age < OLDEST and not gone:
                kept.append(mark)
        return kept


def copied(spot: Spot) -> Spot:
    """What matching needs of a spot."""
    twin = Spot.__new__(Spot)
    twin.x, twin.y, twin.raw_x, twin.raw_y = spot.x, spot.y, spot.raw_x, spot.raw_y
    twin.ux, twin.uy, twin.range, twin.hits = spot.ux, spot.uy, spot.range, spot.hits
    twin.radius, twin.var_radius, twin.probability = spot.radius, spot.var_radius, spot.probability
    twin.gate_along, twin.gate_across, twin.phase = spot.gate_along, spot.gate_across, spot.phase
    return twin
