"""rosbag2's sqlite3 files, from Foxy onward: https://sqlite.org/fileformat.html"""

import os
import shutil
import sqlite3
from collections.abc import Collection, Iterator
from pathlib import Path

from circle_fit_ros.offline.storage.base import Channel, Record, Storage

_TABLE_LEAF = b"\x0d"  # The first byte of a page that holds rows.


class SqliteFile(Storage):
    MAGIC = b"SQLite format 3\0"

    def __init__(self, path: Path, scratch: Path) -> None:
        """Anything that would have SQLite write beside `path` is done to a copy in `scratch`."""
        with path.open("rb") as file:
            header = file.read(32)
        page_size = int.from_bytes(header[16:18], "big")
        self._page_size = 65536 if page_size == 1 else page_size
        self._pages = path.stat().st_size // self._page_size
        self._copy = scratch / "copy"
        # A recorder that was killed leaves its last messages in a write-ahead log.
        log = Path(f"{path}-wal")
        if log.exists() and log.stat().st_size:
            shutil.copyfile(log, f"{self._copy}-wal")
            self._database = sqlite3.connect(shutil.copyfile(path, self._copy))
        elif self._pages < int.from_bytes(header[28:32], "big"):
            self.flaw = "is truncated"
            shutil.copyfile(path, self._copy)
            os.truncate(self._copy, self._pages * self._page_size)  # Half a page reads as zeros.
            self._database = sqlite3.connect(self._copy)
            self._database.execute("PRAGMA writable_schema = ON")  # Accepts a short file, too.
        else:
            self._database = sqlite3.connect(f"{path.resolve().as_uri()}?immutable=1", uri=True)
        rows = self._database.execute("SELECT id, name, type, serialization_format FROM topics")
        self.channels = {number: Channel(*channel) for number, *channel in rows}

    def close(self) -> None:
        self._database.close()

    def records(self, topics: Collection[str]) -> Iterator[Record]:
        wanted = [number for number, channel in self.channels.items() if channel.topic in topics]
        query = (
            "SELECT id, timestamp, topic_id, data FROM messages"
            f" WHERE topic_id IN ({', '.join('?' * len(wanted))})"
        )
        if self.flaw:
            for _ in self._each_leaf():
                rows = self._database.execute(f"{query} AND typeof(data) = 'blob'", wanted)
                yield from ((time, self.channels[number], data) for _, time, number, data in rows)
        else:
            (last,) = self._database.execute("SELECT max(id) FROM messages").fetchone()
            rows = self._database.execute(f"{query} ORDER BY timestamp", wanted)
            for row, time, number, data in rows:
                self.progress = row / last
                yield time, self.channels[number], data

    def _each_leaf(self) -> Iterator[None]:
        """Make each page of rows in turn the whole of `messages`.

        The pages that lead to the first rows may lie megabytes later, and so beyond a cut.
        """
        with self._copy.open("rb", buffering=0) as file:
            for page in range(1, self._pages + 1):
                self.progress = page / self._pages
                file.seek((page - 1) * self._page_size)
                if file.read(1) == _TABLE_LEAF:
                    update = "UPDATE sqlite_master SET rootpage = ? WHERE name = 'messages'"
                    self._database.execute(update, [page])
                    self._database.execute("PRAGMA writable_schema = RESET")
                    self._database.execute("PRAGMA writable_schema = ON")
                    yield
