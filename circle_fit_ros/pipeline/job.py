"""One scan on its way through the stages, which may have to pause for transforms."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, auto
from typing import TYPE_CHECKING

from circle_fit_ros.pipeline.inputs import Arrival
from circle_fit_ros.pipeline.results import Skip
from circle_fit_ros.pipeline.sensor import Findings, Sensor

if TYPE_CHECKING:
    from circle_fit_ros.pipeline.navigation import Guidance


class Wait(Enum):
    """Who has to wait for a scan's transforms."""

    ALONE = auto()
    WITH_LATER_SCANS = auto()  # of the same sensor, which need newer ones still


@dataclass(slots=True, eq=False)
class Job:
    """`time` is the scan's on its sensor's clock, which was `ahead` of the others; nanoseconds."""

    arrival: Arrival
    sensor: Sensor
    time: int
    ahead: int
    findings: Findings | None = None
    moment: int | None = None
    """Its stamp on the clock of the transforms."""
    settled: bool = True
    """False if it may have been taken at either of two moments, from different places."""
    guidance: Guidance | None = None

    def skip(self, cause: str, detail: str) -> Skip:
        return Skip(self.arrival.stamp, cause, detail, self.sensor.topic)
