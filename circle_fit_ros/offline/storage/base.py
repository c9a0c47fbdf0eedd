"""What every container offers."""

import sys
from collections.abc import Collection, Iterator
from typing import NamedTuple

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

__all__ = ["ZSTD_MAGIC", "Channel", "Record", "Storage", "zstd"]

ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"


class Channel(NamedTuple):
    topic: str
    type: str
    encoding: str


Record = tuple[int, Channel, bytes]  # The time of recording in nanoseconds comes first.


class Storage:
    """One open file."""

    channels: dict[int, Channel]
    progress = 0.0  # The share of the file that `records` has passed.
    flaw = ""  # Why the file cannot be complete, as the end of a sentence that names it.

    def start(self) -> int | None:
        """The time of the first message on any topic, if there is one."""
        topics = {channel.topic for channel in self.channels.values()}
        return next((time for time, _, _ in self.records(topics)), None)

    def records(self, topics: Collection[str]) -> Iterator[Record]:
        """The messages on these topics, in order of time unless the index is lost."""
        raise NotImplementedError
