"""The circles seen lately, carried along by the odometry, for when one scan shows too few."""

from __future__ import annotations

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
    """A thing seen `spot.hits` times, last `age` seconds ago, and since moved by some `drift`."""

    spot: Spot
    drift: float
    age: float

    def credit(self) -> float:
        """How likely it is to be a round thing that stands still, roughly."""
        return self.spot.probability * self.spot.hits / (self.spot.hits + 2.0)

    def variance(self) -> float:
        return (self.spot.gate_along + self.spot.gate_across) / 2 + self.drift**2

    def worth(self) -> float:
        return self.credit() / sqrt(self.variance())

    def frozen(self) -> Spot:
        """A spot that stays as it is now, with the mark's `credit` as its probability."""
        spot = copied(self.spot)
        spot.gate_along += self.drift**2
        spot.gate_across += self.drift**2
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
            spot = prepared(seen, view)
            nearest, least = None, SAME
            for index in range(known):
                mark = self.marks[index]
                variance = mark.variance() + (spot.gate_along + spot.gate_across) / 2
                misfit = ((mark.spot.x - spot.x) ** 2 + (mark.spot.y - spot.y) ** 2) / variance
                if misfit < least and mark.age > 0:
                    nearest, least = mark, misfit
            if nearest is None:
                nearest = Mark()
                self.marks.append(nearest)
            else:
                spot.hits = nearest.spot.hits + 1
                change = spot.probability - nearest.spot.probability
                spot.probability = nearest.spot.probability + change / spot.hits
            nearest.spot, nearest.drift, nearest.age = spot, 0, 0
        if len(self.marks) > MAX_MARKS:
            self.marks = self.best(MAX_MARKS)

    def best(self, count: int) -> list[Mark]:
        return sorted(self.marks, key=Mark.worth, reverse=True)[:count]

    def carried(self, view: View) -> list[Mark]:
        """The marks as seen from the new pose, without those that are too old or plainly gone."""
        step, kept = view.step, []
        c, s, metres = cos(step.turn), sin(step.turn), hypot(step.dx, step.dy)
        for mark in self.marks:
            spot = mark.spot
            x, y = spot.x - step.dx, spot.y - step.dy
            spot.x, spot.y = c * x + s * y, c * y - s * x
            spot.ux, spot.uy = c * spot.ux + s * spot.uy, c * spot.uy - s * spot.ux
            turned = DRIFT * fabs(step.turn) + VEER * metres
            mark.drift += hypot(DRIFT * metres, turned * hypot(x, y))
            mark.age += max(step.seconds, 1e-9)
            gone = view.is_empty(spot.x, spot.y, spot.radius, 2 * sqrt(mark.variance()), True)
            if mark.drift < VAGUEST and mark.age < OLDEST and not gone:
                kept.append(mark)
        return kept


def prepared(seen: Spot, view: View) -> Spot:
    """A copy that is ready for matching when nothing is known of the pose or the map's errors."""
    spot, step = copied(seen), view.step
    spot.straighten(step.vx, step.vy, step.spin, seen.lag)
    skew = view.untimed**2 * spot.squared_speed(step.vx, step.vy, step.spin)
    if step.odom is None:
        skew = view.duration**2 * (UNKNOWN_SPEED**2 + (UNKNOWN_SPIN * seen.range) ** 2)
    blur = SURVEY**2 + SKEW**2 * skew
    spot.gate_along, spot.gate_across = seen.var_along + blur, seen.var_across + blur
    return spot


def copied(spot: Spot) -> Spot:
    """What matching needs of a spot."""
    twin = Spot.__new__(Spot)
    twin.x, twin.y, twin.raw_x, twin.raw_y = spot.x, spot.y, spot.raw_x, spot.raw_y
    twin.ux, twin.uy, twin.range, twin.hits = spot.ux, spot.uy, spot.range, spot.hits
    twin.radius, twin.var_radius, twin.probability = spot.radius, spot.var_radius, spot.probability
    twin.gate_along, twin.gate_across = spot.gate_along, spot.gate_across
    return twin
