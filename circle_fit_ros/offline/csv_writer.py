"""The CSV file. docs/bags.md fixes its format: columns may be added at the end, and no more."""

import re
from functools import lru_cache
from pathlib import Path

import orjson

from circle_fit_ros.pipeline import Result

HEADER = (
    b"stamp,frame,id,x,y,radius,probability,z,vx,vy,rmse,arc_start,arc_span,beam_count,refined,"
    b"var_x,cov_xy,cov_xr,var_y,cov_yr,var_r,last_seen\n"
)
# What a spreadsheet would run, or turn into a number, a truth value or a date.
_NOT_TEXT = re.compile(
    r"(?!/?[^\W\d]).|(true|false)\s*$|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\W*\d",
    re.IGNORECASE | re.DOTALL,
)


def seconds(stamp: int) -> bytes:
    """A time in nanoseconds as exact decimal seconds."""
    return b"-" + seconds(-stamp) if stamp < 0 else b"%d.%09d" % divmod(stamp, 1_000_000_000)


@lru_cache(maxsize=64)
def text_cell(text: str) -> bytes:
    if _NOT_TEXT.match(text):
        text = f"'{text}"
    if re.search(r"[^\w/'.-]", text):
        text = '"{}"'.format(text.replace('"', '""'))
    return text.encode()


class CsvWriter:
    def __init__(self, path: Path) -> None:
        self._file = path.open("wb")
        self._file.write(HEADER)

    def add(self, result: Result) -> None:
        stamp = seconds(result.stamp)
        start = b"%b,%b," % (stamp, text_cell(result.frame))
        for circle in result.circles if result.tracks is None else result.tracks:
            var_x, cov_xy, cov_xr, _, var_y, cov_yr, _, _, var_r = circle.covariance
            numbers = (
                circle.id, circle.x, circle.y, circle.radius, circle.probability, circle.z,
                circle.vx, circle.vy, circle.rmse, circle.arc_start, circle.arc_span,
                circle.beam_count, int(circle.refined), var_x, cov_xy, cov_xr, var_y, cov_yr, var_r,
            )  # fmt: skip
            # The same exact digits as repr, which would take about as long as the detection.
            cells = orjson.dumps(numbers, option=orjson.OPT_SERIALIZE_NUMPY)[1:-1]
            seen = stamp if circle.last_seen == result.stamp else seconds(circle.last_seen)
            self._file.write(b"%b%b,%b\n" % (start, cells, seen))

    def close(self) -> None:
        self._file.close()
