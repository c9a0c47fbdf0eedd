"""Reads a map of posts from CSV, as `--landmarks` writes it or as a spreadsheet saves it."""

from __future__ import annotations

import csv
import math
import re
from collections.abc import Iterator
from itertools import islice
from os import PathLike
from pathlib import Path

import numpy as np

from circle_fit_ros.localisation.landmarks import LandmarkMap

LEAST_POSTS, MOST_POSTS = 3, 10_000
MOST_BYTES = 10_000_000
FARTHEST = 1e8  # m; past any grid on Earth
WIDEST = 5.0  # m; a larger radius is one in other units
LARGEST_ID = 2**32 - 1  # Circle.id is a uint32
DELIMITERS = ",;\t|"
NUMBERS = ("x", "y", "radius", "sd_x", "sd_y", "sd_radius")
UNITS = {"": 1.0, "m": 1.0, "cm": 0.01, "mm": 0.001}
HEADING = re.compile(
    rf"#?\s*(id|lap|{'|'.join(NUMBERS)})(?:[\s_]*[(\[]\s*(\w+)\s*[)\]]|[\s_]+([cm]?m))?"
)
# A first cell that makes its row a comment or a spreadsheet's summary. "#7" is an id.
NO_POST = re.compile(r"#(?!\d+$|[A-Z/0]+[!?]$|N/A$).*|```.*|(?i:total|sum|average|mean):?")
THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")

Row = tuple[int, list[str]]  # the number of its line, and its cells


class MapError(ValueError):
    """A map file that cannot be used."""


def read_map(path: str | PathLike[str]) -> LandmarkMap:
    """The posts of a file with columns x and y, and optionally id and radius.

    Raises MapError, which names the file, the line and the cause.
    """
    try:
        with Path(path).expanduser().open(encoding="utf-8-sig", errors="replace") as file:
            text = file.read(MOST_BYTES + 1)
        if len(text) > MOST_BYTES:
            raise MapError(f"it is over the limit of {MOST_BYTES // 10**6} MB")
        if "\0" in text:
            raise MapError("it is not UTF-8 text; save it as CSV UTF-8")
        return _parse(text.splitlines(keepends=True))
    except OSError as error:
        raise MapError(f"landmark_map {path}: {error.strerror}") from None
    except (MapError, csv.Error) as error:
        raise MapError(f"landmark_map {path}: {error}") from None


def _parse(lines: list[str]) -> LandmarkMap:
    start, delimiter, header = _find_header(lines)
    columns = _columns(start, header)
    rows = list(islice(_rows(lines, start, delimiter, header), MOST_POSTS + 1))
    if len(rows) > MOST_POSTS:
        raise MapError(f"it lists more than {MOST_POSTS:,} posts")
    if len(rows) < LEAST_POSTS:
        raise MapError(f"it lists {len(rows)} posts, and a map needs {LEAST_POSTS} or more")
    cells = {
        name: [(line, row[index]) for line, row in rows] for name, (index, _) in columns.items()
    }
    if len({cell for _, cell in cells.pop("lap", [])}) > 1:
        raise MapError("its lap column holds several laps of a recording; keep the rows of one")
    names = cells.pop("id", [(line, "") for line, _ in rows])
    _check_decimal_marks([cell for column in cells.values() for cell in column], delimiter)
    values = {name: np.zeros(len(rows)) for name in NUMBERS}
    for name, column in cells.items():
        values[name] = np.array([_number(name, *cell, columns[name][1]) for cell in column])
    centres = np.column_stack([values["x"], values["y"]])
    places = zip(rows, map(tuple, centres.tolist()), strict=True)
    _check_distinct([(line, f"the place {place}", place) for (line, _), place in places])
    ids, labels = _ids(names)
    sigmas = np.hypot(values["sd_x"], values["sd_y"]) / math.sqrt(2)
    return LandmarkMap(ids, labels, centres, values["radius"], sigmas, values["sd_radius"])


def _heading(cell: str) -> re.Match[str] | None:
    return HEADING.fullmatch(cell.strip().lower())


def _find_header(lines: list[str]) -> tuple[int, str, list[str]]:
    """The first line that names x and y: its number, its delimiter and its cells."""
    for number, line in enumerate(lines[:MOST_POSTS], 1):
        for delimiter in DELIMITERS:
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
            if {"x", "y"} <= {match[1] for match in map(_heading, cells) if match}:
                return number, delimiter, [cell.strip() for cell in cells]
    raise MapError("no line names the columns x and y; begin with a header such as id,x,y,radius")


def _columns(line: int, header: list[str]) -> dict[str, tuple[int, float]]:
    """The index of each known column, and its unit in metres."""
    columns = {}
    for index, cell in enumerate(header):
        if match := _heading(cell):
            name, unit = match[1], match[2] or match[3] or ""
            if name in columns:
                raise MapError(f"line {line}: there are two columns named {name}")
            if unit not in UNITS:
                raise MapError(f"line {line}: the unit of {cell!r} must be m, cm or mm")
            columns[name] = index, UNITS[unit]
    return columns


def _rows(lines: list[str], start: int, delimiter: str, header: list[str]) -> Iterator[Row]:
    """The rows after the header, each as wide as it, without those that hold no post."""
    reader = csv.reader(lines[start:], delimiter=delimiter, skipinitialspace=True)
    width = max(index for index, cell in enumerate(header) if cell) + 1
    for row in reader:
        line, cells = start + reader.line_num, [" ".join(cell.split()) for cell in row]
        if not any(cells) or NO_POST.fullmatch(next(filter(None, cells))) or cells == header:
            continue
        if any(cells[width:]):
            hint = "; with decimal commas, put semicolons between cells" * (delimiter == ",")
            raise MapError(f"line {line}: it has more cells than the header has names{hint}")
        yield line, cells + [""] * (width - len(cells))


def _check_decimal_marks(cells: list[tuple[int, str]], delimiter: str) -> None:
    """Refuses a number such as 1,234 where its mark might be one for thousands."""
    certain = {
        mark for _, cell in cells for mark in ".," if mark in cell and not THOUSANDS.fullmatch(cell)
    }
    doubted = {
        ",": "." in certain or (delimiter != ";" and "," not in certain),
        ".": "," in certain,
    }
    for line, cell in cells:
        if THOUSANDS.fullmatch(cell) and doubted[cell[-4]]:
            raise MapError(
                f"line {line}: {cell!r} may have a decimal mark or one for thousands; "
                "write decimal points throughout, and nothing between thousands"
            )


def _number(name: str, line: int, cell: str, unit: float) -> float:
    is_place = name in ("x", "y")
    if not cell and not is_place:
        return 0.0
    try:
        value = float(cell.replace(",", ".").replace("\N{MINUS SIGN}", "-")) * unit
    except ValueError:
        raise MapError(f"line {line}: {name} must be a plain number, not {cell!r}") from None
    low, high = (-FARTHEST, FARTHEST) if is_place else (0, WIDEST)
    if not low <= value <= high:
        raise MapError(f"line {line}: {name} must be between {low:g} and {high:g} m, not {cell!r}")
    return value


def _ids(cells: list[tuple[int, str]]) -> tuple[list[int], list[str]]:
    """The ids and names. Unless every id is a whole number, the posts are numbered in order."""
    wholes = [re.fullmatch(r"(\d{1,10})([.,]0+)?", name) for _, name in cells]
    ids = [int(match[1]) for match in wholes if match]
    if len(ids) == len(cells) and max(ids) <= LARGEST_ID:
        cells = [(line, str(number)) for (line, _), number in zip(cells, ids, strict=True)]
    else:
        ids = list(range(1, len(cells) + 1))
    _check_distinct([(line, f"the id {name!r}", name) for line, name in cells if name])
    return ids, [name or str(number) for (_, name), number in zip(cells, ids, strict=True)]


def _check_distinct(entries: list[tuple[int, str, object]]) -> None:
    first: dict[object, int] = {}
    for line, description, key in entries:
        if first.setdefault(key, line) != line:
            raise MapError(f"line {line}: {description} is already on line {first[key]}")
