"""The CSV files. docs/bags.md fixes their formats: columns may be added at the end, and no more."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

from circle_fit_ros.offline.cells import number_cells, seconds, text_cell
from circle_fit_ros.pipeline import Circle, Result
from circle_fit_ros.tracking.results import Landmark

if TYPE_CHECKING:
    from circle_fit_ros.localisation.results import PlanarPose

_POSE_COLUMNS = b"stamp,x,y,yaw,var_x,cov_xy,cov_xyaw,var_y,cov_yyaw,var_yaw"


class CsvWriter:
    """A file with some rows for each result."""

    HEADER: bytes

    def __init__(self, path: Path) -> None:
        self._file = path.open("wb")
        self._file.write(self.HEADER + b"\n")

    def add(self, result: Result) -> None:
        raise NotImplementedError

    def close(self) -> None:
        self._file.close()


class CircleWriter(CsvWriter):
    """A row for each circle or, with tracks, for each that a scan changes."""

    HEADER = (
        b"stamp,frame,id,x,y,radius,probability,z,vx,vy,rmse,arc_start,arc_span,beam_count,refined,"
        b"var_x,cov_xy,cov_xr,var_y,cov_yr,var_r,last_seen,lap,ended"
    )

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._published: dict[int, Circle] = {}

    def add(self, result: Result) -> None:
        if (tracked := result.tracked) is None:
            self._write(result, result.circles, ended=False)
            return
        if result.restarted:
            self._published.clear()
        self._write(result, tracked.changed, ended=False)
        self._published.update((track.id, track) for track in tracked.changed)
        # A moving track has a row after every scan, so its end shows without one.
        ended = filter(None, (self._published.pop(number, None) for number in tracked.ended))
        if still := [track for track in ended if not (track.vx or track.vy)]:
            self._write(result, still, ended=True)

    def _write(self, result: Result, circles: list[Circle], ended: bool) -> None:
        stamp = seconds(result.stamp)
        start, end = b"%b,%b," % (stamp, text_cell(result.frame)), b"%d,%d\n" % (result.lap, ended)
        for circle in circles:
            var_x, cov_xy, cov_xr, _, var_y, cov_yr, _, _, var_r = circle.covariance
            cells = number_cells(
                circle.id, circle.x, circle.y, circle.radius, circle.probability, circle.z,
                circle.vx, circle.vy, circle.rmse, circle.arc_start, circle.arc_span,
                circle.beam_count, int(circle.refined), var_x, cov_xy, cov_xr, var_y, cov_yr, var_r,
            )  # fmt: skip
            seen = stamp if circle.last_seen == result.stamp else seconds(circle.last_seen)
            self._file.write(b"%b%b,%b,%b" % (start, cells, seen, end))


class PoseWriter(CsvWriter):
    """A row for each scan after which the robot's pose is known."""

    HEADER = _POSE_COLUMNS + b",landmarks,landmark_ids,residual,state,frame,child_frame,lap"

    def add(self, result: Result) -> None:
        if (fix := result.fix) and fix.pose:
            cells = (
                _pose_cells(fix.stamp, fix.pose),
                b"%d" % len(fix.matched),
                b" ".join(b"%d" % circle.id for circle in fix.matched),
                number_cells(fix.residual),
                *map(text_cell, (fix.state, fix.frame, fix.child_frame)),
            )
            self._file.write(b"%b,%d\n" % (b",".join(cells), result.lap))


class DockWriter(CsvWriter):
    """A row for each scan that shows the dock."""

    HEADER = _POSE_COLUMNS + b",frame,lap"

    def add(self, result: Result) -> None:
        if dock := result.dock:
            cells = _pose_cells(dock.stamp, dock.pose), text_cell(dock.frame), result.lap
            self._file.write(b"%b,%b,%d\n" % cells)


def _pose_cells(stamp: int, pose: PlanarPose) -> bytes:
    triangle = (pose.covariance[index] for index in (0, 1, 2, 4, 5, 8))
    return b"%b,%b" % (seconds(stamp), number_cells(pose.x, pose.y, pose.yaw, *triangle))


def write_inventory(path: Path, frame: str, inventory: dict[int, list[Landmark]]) -> None:
    """A row for each landmark of each lap."""
    with path.open("wb") as file:
        file.write(
            b"id,x,y,radius,sd_x,sd_y,sd_radius,probability,detections,viewpoints,z,"
            b"min_radius,max_radius,first_seen,last_seen,frame,lap\n"
        )
        for lap, landmarks in inventory.items():
            for each in landmarks:
                cells = number_cells(
                    each.id, each.x, each.y, each.radius, each.sd_x, each.sd_y, each.sd_radius,
                    each.probability, each.detections, each.viewpoints, each.z,
                    each.min_radius, each.max_radius,
                )  # fmt: skip
                seen = seconds(each.first_seen), seconds(each.last_seen)
                file.write(b"%b,%b,%b,%b,%d\n" % (cells, *seen, text_cell(frame), lap))
