"""What ROS 1 bags and MCAP files share: records in compressed chunks, and an index at the end."""

import bz2
import heapq
import io
import itertools
from collections.abc import Collection, Iterator
from contextlib import suppress
from typing import BinaryIO

import lz4.frame

from circle_fit_ros.offline.storage.base import Channel, Record, Storage, zstd

_DECOMPRESSORS = {
    "bz2": bz2.BZ2Decompressor,
    "lz4": lz4.frame.LZ4FrameDecompressor,
    "zstd": zstd.ZstdDecompressor,
}


def decompress(data: bytes, compression: str) -> bytes:
    """A chunk's records; of a chunk that was cut short, as many bytes as can be had."""
    if compression in ("", "none"):
        return data
    return bytes(_DECOMPRESSORS[compression]().decompress(data))


def whole(data: bytes, size: int) -> bytes:
    if len(data) != size:
        raise EOFError("a record is incomplete")
    return data


class ChunkedFile(Storage):
    MAGIC: bytes
    UNINDEXED: str  # The flaw of a file whose end is missing.

    def __init__(self, file: BinaryIO) -> None:
        self.channels: dict[int, Channel] = {}
        self._chunks: list[tuple[int, int]] = []  # The earliest time in each, and its offset.
        self._file = file
        self._size = file.seek(0, io.SEEK_END)
        try:
            self._read_index()
            self._indexed = bool(self._chunks and self.channels)
        except Exception:  # Whatever is wrong with the index, the data may be sound.
            self.flaw = self.UNINDEXED
            self._indexed = False
        if not self._indexed:
            with suppress(Exception):  # Only to learn the channels; `records` reports the damage.
                self._skim(len(self.MAGIC))

    def start(self) -> int | None:
        return min(self._chunks)[0] if self._indexed else super().start()

    def records(self, topics: Collection[str]) -> Iterator[Record]:
        if self._indexed:
            return self._merge_chunks(topics)
        return (record for record in self._walk(len(self.MAGIC)) if record[1].topic in topics)

    def _read_index(self) -> None:
        """Fill `channels` and `_chunks`, or raise if the file was not closed properly."""
        raise NotImplementedError

    def _read_record(self, stream: BinaryIO) -> Iterator[Record]:
        """Read one record: note a channel or an index entry, yield a message or a chunk's."""
        raise NotImplementedError

    def _read(self, stream: BinaryIO, size: int) -> bytes:
        # A file allocates what is asked for, and a damaged length can ask for exabytes.
        return stream.read(min(size, self._size) if stream is self._file else size)

    def _unchunk(self, data: bytes) -> Iterator[Record]:
        stream = io.BytesIO(data)
        while stream.tell() < len(data):
            yield from self._read_record(stream)

    def _walk(self, offset: int) -> Iterator[Record]:
        self._file.seek(offset)
        while (offset := self._file.tell()) < self._size:
            self.progress = offset / self._size
            yield from self._read_record(self._file)

    def _skim(self, offset: int) -> None:
        for _ in self._walk(offset):
            pass

    def _merge_chunks(self, topics: Collection[str]) -> Iterator[Record]:
        """Chunks may overlap in time, so a message waits until none to come can be earlier."""
        waiting: list[tuple[int, int, Record]] = []
        arrival = itertools.count()
        damage = None
        try:
            for done, (earliest, offset) in enumerate(sorted(self._chunks), start=1):
                self.progress = done / len(self._chunks)
                while waiting and waiting[0][0] <= earliest:
                    yield heapq.heappop(waiting)[2]
                self._file.seek(offset)
                for record in self._read_record(self._file):
                    if record[1].topic in topics:
                        heapq.heappush(waiting, (record[0], next(arrival), record))
        except Exception as error:
            damage = error
        yield from (record for _, _, record in sorted(waiting))
        if damage:
            raise damage
