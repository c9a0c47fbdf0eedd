"""Stamps, numbers and text as the cells of a CSV file."""

import re
from functools import lru_cache

import orjson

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


def number_cells(*numbers: float) -> bytes:
    """The same exact digits as repr, which would take about as long as the detection."""
    return orjson.dumps(numbers, option=orjson.OPT_SERIALIZE_NUMPY)[1:-1].replace(b"null", b"")
