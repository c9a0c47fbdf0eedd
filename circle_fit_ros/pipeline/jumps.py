"""Holds back scans whose stamps have jumped, until later scans say what the jump was."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from enum import Enum, auto

from circle_fit_ros.frames.clock import RESTART_JUMP, SECOND, Jump
from circle_fit_ros.pipeline.inputs import Arrival, SensorKey
from circle_fit_ros.pipeline.sensor import Sensor

# Scans in a row that keep to the new time. The first scan of a replay is evidence by itself.
CONFIRMING_SCANS = {Jump.BACK: 4, Jump.AHEAD: 4, Jump.TO_START: 2}
LONGEST_WAIT = 3.0  # seconds, for a slower sensor to show whether its stamps have jumped too
MAX_HELD = 200  # scans of one sensor
OVERDUE = 1.5  # periods after which a sensor is taken to be silent


class Cause(Enum):
    """What lay behind the stamps of some scans."""

    NOTHING = auto()  # no jump, or a gap in the recording
    WILD_STAMP = auto()
    CLOCK_SET = auto()  # this sensor's alone
    NEW_LAP = auto()


Ruling = tuple[Cause, list[Arrival]]


@dataclass(slots=True)
class Run:
    """One sensor's scans since its stamps jumped."""

    jump: Jump
    arrivals: list[Arrival] = field(default_factory=list)

    def is_continued_by(self, stamp: int, sensor: Sensor) -> bool:
        """Whether a stamp follows the held ones better than it follows those before the jump."""
        period, last = sensor.clock.period, self.arrivals[-1].stamp
        as_before = sensor.clock.stamp + (len(self.arrivals) + 1) * period
        return stamp >= last - RESTART_JUMP and abs(stamp - last - period) < abs(stamp - as_before)


class JumpGate:
    """Sees each scan first. `sensors` are those of the current lap."""

    def __init__(self, sensors: Mapping[SensorKey, Sensor]) -> None:
        self._sensors = sensors
        self._runs: dict[SensorKey, Run] = {}

    def take(self, arrival: Arrival) -> list[Ruling]:
        """The scans that may go on, in order: perhaps earlier ones, and perhaps not this."""
        key, rulings = arrival.key, []
        sensor, run = self._sensors.get(key), self._runs.get(key)
        if sensor is None:
            return [(Cause.NOTHING, [arrival])]
        if run and not run.is_continued_by(arrival.stamp, sensor):
            rulings.append((Cause.WILD_STAMP, self._runs.pop(key).arrivals))
            run = None
        if run is None:
            jump = sensor.clock.jump(arrival.stamp, arrival.content, arrival.now)
            if jump is None:
                return [*rulings, (Cause.NOTHING, [arrival])]
            run = self._runs[key] = Run(jump)
        run.arrivals.append(arrival)
        if len(run.arrivals) >= CONFIRMING_SCANS[run.jump]:
            rulings += self._rule(key, patient=len(run.arrivals) < MAX_HELD)
        return rulings

    def flush(self) -> list[Ruling]:
        """Rules on what is still held, when no more scans will come."""
        rulings: list[Ruling] = []
        for key in sorted(self._runs, key=lambda key: -len(self._runs[key].arrivals)):
            if key in self._runs and key in self._sensors and len(self._runs[key].arrivals) > 1:
                rulings += self._rule(key, patient=False)
            elif key in self._runs:
                rulings.append((Cause.WILD_STAMP, self._runs.pop(key).arrivals))
        return rulings

    def clear(self) -> None:
        self._runs.clear()

    def _rule(self, key: SensorKey, patient: bool) -> list[Ruling]:
        """Decides whether a lasting jump is one sensor's or everybody's, if that can be told."""
        run = self._runs[key]
        first, last = run.arrivals[0], run.arrivals[-1]
        # Sensors whose clocks were set just now may have been the first to show the same jump.
        others = [
            sensor.clock
            for other, sensor in self._sensors.items()
            if other not in self._runs and first.now - sensor.clock_set_at > LONGEST_WAIT
        ]
        # A scan from before the jump may still slip in behind the first one after it.
        if any(clock.stamp and clock.arrival > run.arrivals[1].now for clock in others):
            return [(Cause.CLOCK_SET, self._runs.pop(key).arrivals)]
        waited = (last.stamp - first.stamp) / SECOND
        if patient and waited < LONGEST_WAIT:
            for clock in others:
                if first.now - clock.arrival + waited < OVERDUE * clock.period / SECOND:
                    return []
        ahead = run.jump is Jump.AHEAD
        alike = [
            other
            for other, each in self._runs.items()
            if (each.jump is Jump.AHEAD) == ahead and other in self._sensors
        ]
        held = [arrival for other in alike for arrival in self._runs.pop(other).arrivals]
        held.sort(key=lambda arrival: arrival.number)
        if ahead:
            return [(Cause.NOTHING, held)]
        strays: list[Ruling] = [(Cause.WILD_STAMP, each.arrivals) for each in self._runs.values()]
        self._runs.clear()
        return [*strays, (Cause.NEW_LAP, held)]
