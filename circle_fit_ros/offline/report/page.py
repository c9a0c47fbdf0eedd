"""Collects what the report shows, and fills in its template."""

from __future__ import annotations

import itertools
import math
from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined

from circle_fit_ros.config import PARAMETERS
from circle_fit_ros.offline.job import Job
from circle_fit_ros.offline.options import shown
from circle_fit_ros.offline.report.plots import SIDE, View, discs, histogram, thin, ticks
from circle_fit_ros.offline.report.samples import MAX_TRAILS, EvenSample, Trails
from circle_fit_ros.offline.report.snapshot import Snapshot, sensor_place, snapshot
from circle_fit_ros.offline.summary import Summary
from circle_fit_ros.pipeline import Pipeline, Result

if TYPE_CHECKING:
    from circle_fit_ros.offline.report.journey import Journey

MAX_SCANS = 40
MAP_POINTS = 12_000
ROUTE_POINTS = 500


@dataclass
class Lap:
    """In seconds into the recording."""

    start: float
    end: float
    scans: int = 0


class Report:
    def __init__(self, job: Job, pipeline: Pipeline) -> None:
        self._config, self._origin = job.config, job.recording.start
        self._pipeline = pipeline
        # By topic, since every second scan of two lidars that take turns would be one lidar's.
        share = max(MAX_SCANS // len(job.topics), 2)
        self._scans: dict[str, EvenSample[tuple[int, Result]]] = {
            topic: EvenSample(share) for topic in job.topics
        }
        self._count = 0
        self._explained_from = math.inf  # Scans recorded from this time on have their rejections.
        self._laps: dict[int, Lap] = {}
        self._route: EvenSample[tuple[int, tuple[float, float]]] = EvenSample(ROUTE_POINTS)
        self._trails = Trails()
        self._radii: Counter[int] = Counter()
        self._first: Result | None = None
        self._journey: Journey | None = None
        if pipeline.landmarks:
            from circle_fit_ros.offline.report import journey

            self._journey = journey.Journey(pipeline.landmarks)

    def prepare(self, time: int) -> None:
        """Asks for rejections only while a scan is due to be shown, since they are costly."""
        due = not self._count or any(each.seen and each.is_due for each in self._scans.values())
        if due != self._pipeline.explain:
            self._pipeline.explain, self._explained_from = due, time if due else math.inf

    def add(self, result: Result) -> None:
        self._count += 1
        elapsed = (result.message.recorded - self._origin) / 1e9
        lap = self._laps.get(result.lap) or self._laps.setdefault(result.lap, Lap(elapsed, elapsed))
        lap.end, lap.scans = elapsed, lap.scans + 1
        explained = result.rejections or result.message.recorded >= self._explained_from
        self._scans[result.topic].add((self._count, result) if explained else None)
        self._radii.update([round(1000 * circle.radius) for circle in result.circles])
        if self._journey and result.fix:
            self._journey.add(elapsed, result.lap, result.fix)
        self._first = first = self._first or result
        if (result.topic, result.scan_frame) == (first.topic, first.scan_frame):
            self._route.add((result.lap, sensor_place(result)))
        # Without a target frame, several sensors have no map in common.
        if result.tracked and result.frame == first.frame:
            self._trails.add(result.lap, result.tracked.changed, result.tracked.ended)

    def write(self, path: Path, summary: Summary) -> None:
        sampled = sorted(item for sample in self._scans.values() for item in sample.items)
        scans = [snapshot(number, result, self._origin) for number, result in sampled]
        templates = Environment(
            loader=PackageLoader(__package__, "."),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        reasons = dict(summary.statistics.rejections.most_common())
        templates.globals.update(
            SIDE=SIDE, ticks=ticks, hypot=math.hypot, shown=shown, reasons=reasons
        )
        page = templates.get_template("report.html").render(
            summary=summary,
            config=self._config,
            parameters=PARAMETERS,
            scans=scans,
            laps=self._laps,
            journey=self._journey,
            radii=histogram(self._radii) if self._radii else None,
            **self._map(scans, summary),
        )
        path.write_text(page, encoding="utf-8", errors="backslashreplace")

    def _map(self, scans: list[Snapshot], summary: Summary) -> dict[str, Any]:
        assert self._first
        frame = self._first.frame
        mapped = [scan for scan in scans if scan.result.frame == frame]
        returns = thin(
            np.vstack([np.empty((0, 2)), *(each.returns for each in mapped)]), MAP_POINTS
        )
        inventory = summary.inventory if len(summary.frames) == 1 else None
        landmarks = [(lap, each) for lap, listed in (inventory or {}).items() for each in listed]
        sightings = [each for scan in mapped for each in scan.circles if inventory is None]
        trails = self._trails.longest()
        routes = [
            [place for _, place in stretch]
            for _, stretch in itertools.groupby(self._route.items, lambda item: item[0])
        ]
        places = [*itertools.chain(*routes, *(trail.path.items for trail in trails))]
        return {
            "frame": frame,
            "view": View(returns, discs(sightings) + discs(each for _, each in landmarks), places),
            "returns": returns,
            "routes": routes,
            "trails": trails,
            "MAX_TRAILS": MAX_TRAILS,
            "sightings": sightings,
            "landmarks": None if inventory is None else landmarks,
        }
