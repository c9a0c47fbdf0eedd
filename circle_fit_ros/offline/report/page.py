"""Collects what the report shows, and fills in its template."""

import math
from collections import Counter
from pathlib import Path
from typing import NamedTuple

import numpy as np
from jinja2 import Environment, PackageLoader, StrictUndefined

from circle_fit_ros.config import PARAMETERS, Config
from circle_fit_ros.offline.csv_writer import seconds
from circle_fit_ros.offline.report.plots import SIDE, Points, View, histogram, ticks
from circle_fit_ros.offline.report.samples import MAX_TRAILS, EvenSample, Trails
from circle_fit_ros.offline.summary import Summary
from circle_fit_ros.pipeline import Circle, Result

MAX_SCANS = 40
MAX_POINTS = 1200  # of a scan; also of its rejected segments
MAX_CIRCLES = 60  # of a scan
MAP_POINTS = 12_000
ROUTE_POINTS = 500


class Snapshot(NamedTuple):
    """One scan, in the frame of its circles."""

    number: int
    stamp: str
    frame: str
    sensor: tuple[float, float]
    returns: Points
    rejected: dict[str, Points]  # by reason
    circles: list[Circle]
    view: View


class Report:
    def __init__(self, config: Config) -> None:
        self._config = config
        self._scans: EvenSample[Result] = EvenSample(MAX_SCANS)
        self._route: EvenSample[tuple[float, float]] = EvenSample(ROUTE_POINTS)
        self._trails = Trails()
        self._radii: Counter[int] = Counter()
        self._map_frame: str | None = None

    def add(self, result: Result) -> None:
        self._scans.add(result)
        self._radii.update(round(1000 * circle.radius) for circle in result.circles)
        # Without a target frame, several sensors on one topic have no map in common.
        if self._map_frame in (None, result.frame):
            self._map_frame = result.frame
            self._route.add(_sensor(result))
            self._trails.add(result.tracks or [], result.restarted)

    def write(self, path: Path, summary: Summary) -> None:
        scans = [
            _snapshot(1 + index * self._scans.stride, result)
            for index, result in enumerate(self._scans.items)
        ]
        mapped = [scan for scan in scans if scan.frame == self._map_frame]
        returns = _thin(np.vstack([scan.returns for scan in mapped]), MAP_POINTS)
        trails = self._trails.longest()
        sightings = [circle for scan in mapped for circle in scan.circles]
        circles = [trail.latest for trail in trails] if self._config.track else sightings
        visited = [place for trail in trails for place in trail.path.items]
        templates = Environment(
            loader=PackageLoader(__package__, "."),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        templates.globals.update(SIDE=SIDE, MAX_TRAILS=MAX_TRAILS, ticks=ticks, hypot=math.hypot)
        page = templates.get_template("report.html").render(
            summary=summary,
            config=self._config,
            parameters=PARAMETERS,
            scans=scans,
            frame=self._map_frame,
            view=View(returns, circles, self._route.items + visited),
            returns=returns,
            route=self._route.items,
            trails=trails,
            circles=circles,
            radii=histogram(self._radii) if self._radii else None,
            reasons=dict(summary.statistics.rejections.most_common()),
        )
        path.write_text(page, encoding="utf-8", errors="backslashreplace")


def _snapshot(number: int, result: Result) -> Snapshot:
    def placed(points: Points) -> Points:
        points = _thin(points, MAX_POINTS, of=len(everything))
        if result.pose is None:
            return points
        return np.reshape([result.pose.apply(x, y, 0)[:2] for x, y in points.tolist()], (-1, 2))

    everything = result.scan.points()
    segments: dict[str, list[Points]] = {}
    for rejection in result.rejections:
        segments.setdefault(rejection.reason, []).append(rejection.points)
    rejected = {reason: placed(np.vstack(points)) for reason, points in segments.items()}
    returns, sensor, circles = placed(everything), _sensor(result), result.circles[:MAX_CIRCLES]
    view = View(returns, circles, sensor)
    stamp = seconds(result.stamp).decode()
    return Snapshot(number, stamp, result.frame, sensor, returns, rejected, circles, view)


def _sensor(result: Result) -> tuple[float, float]:
    return (result.pose.x, result.pose.y) if result.pose else (0.0, 0.0)


def _thin(points: Points, most: int, of: int = 0) -> Points:
    """Evenly, so that `most` would be left of them, or of a whole of which they are part."""
    return points[:: math.ceil(max(of, len(points), 1) / most)]
