"""rosbag2's sqlite3 files, from Foxy onward."""

import os
import shutil
import sqlite3
from collections.abc import Collection, Iterator
from pathlib import Path

from circle_fit_ros.offline.storage.base import Channel, Record, Storage


class SqliteFile(Storage):
    MAGIC = b"SQLite format 3\0"

    def __init__(self, path: Path, scratch: Path) -> None:
        """Anything that would have SQLite write beside `path` is done to a copy in `scratch`."""
        with path.open("rb") as file:
            header = file.read(32)
        page_size = int.from_bytes(header[16:18], "big")
        page_size = 65536 if page_size == 1 else page_size
        pages = path.stat().st_size // page_size
        if pages < int.from_bytes(header[28:32], "big"):
            self.flaw = "is truncated"
        # A recorder that was killed leaves its last messages in a write-ahead log.
        log = Path(f"{path}-wal")
        has_log = log.exists() and log.stat().st_size > 0
        if self.flaw or has_log:
            copy = shutil.copyfile(path, scratch / "copy")
            os.truncate(copy, pages * page_size)  # SQLite would pad half a page with zeros.
            if has_log:
                shutil.copyfile(log, f"{copy}-wal")
            self._database = sqlite3.connect(copy)
        else:
            self._database = sqlite3.connect(f"{path.resolve().as_uri()}?immutable=1", uri=True)
        self._database.execute("PRAGMA writable_schema = ON")  # Accepts a file that is too short.
        rows = self._database.execute("SELECT id, name, type, serialization_format FROM topics")
        self.channels = {number: Channel(*channel) for number, *channel in rows}

    def close(self) -> None:
        self._database.close()

    def records(self, topics: Collection[str]) -> Iterator[Record]:
        wanted = [number for number, channel in self.channels.items() if channel.topic in topics]
        # In a truncated file, the index and the last row may be among the missing pages.
        order, last = "id", float("inf")
        if not self.flaw:
            order, (last,) = (
                "timestamp",
                next(self._database.execute("SELECT max(id) FROM messages")),
            )
        rows = self._database.execute(
            f"SELECT id, timestamp, topic_id, data FROM messages"
            f" WHERE topic_id IN ({', '.join('?' * len(wanted))}) ORDER BY {order}",
            wanted,
        )
        for row, time, number, data in rows:
            self.progress = row / last
            yield time, self.channels[number], data
