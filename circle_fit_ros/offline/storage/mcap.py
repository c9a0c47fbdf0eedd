"""MCAP files: https://mcap.dev/spec"""

import io
import struct
import zlib
from collections.abc import Iterator
from typing import BinaryIO

from circle_fit_ros.offline.storage.base import Channel, Record
from circle_fit_ros.offline.storage.chunked import ChunkedFile, decompress, whole

_INVALID, _FOOTER, _SCHEMA, _CHANNEL, _MESSAGE, _CHUNK, _CHUNK_INDEX = 0, 2, 3, 4, 5, 6, 8

_RECORD_HEAD = struct.Struct("<BQ")  # kind, size
_MESSAGE_HEAD = struct.Struct("<H4xQ8x")  # channel, time of recording
_CHUNK_HEAD = struct.Struct("<16xQI")  # size and checksum when decompressed
_CHUNK_ENTRY = struct.Struct("<Q8xQ")  # earliest time, offset
_FILE_END = struct.Struct("<Q12x8s")  # offset of the summary, magic


def _number(stream: BinaryIO, size: int) -> int:
    return int.from_bytes(whole(stream.read(size), size), "little")


def _text(stream: BinaryIO) -> str:
    return stream.read(_number(stream, 4)).decode()


class McapFile(ChunkedFile):
    MAGIC = b"\x89MCAP0\r\n"
    UNINDEXED = "is truncated or unindexed (`mcap recover` repairs it)"

    def __init__(self, file: BinaryIO) -> None:
        self._types: dict[int, str] = {}
        super().__init__(file)

    def _read_index(self) -> None:
        self._file.seek(-_FILE_END.size, io.SEEK_END)
        summary, magic = _FILE_END.unpack(self._file.read())
        if magic != self.MAGIC:
            raise EOFError("the recorder did not close the file")
        if summary:
            self._skim(summary)

    def _read_record(self, stream: BinaryIO) -> Iterator[Record]:
        kind, size = _RECORD_HEAD.unpack(whole(stream.read(9), _RECORD_HEAD.size))
        data = self._read(stream, size)
        if kind == _CHUNK:
            yield from self._read_chunk(data, complete=len(data) == size)
        whole(data, size)
        if kind == _MESSAGE:
            number, time = _MESSAGE_HEAD.unpack_from(data)
            yield time, self.channels[number], data[_MESSAGE_HEAD.size :]
        elif kind == _SCHEMA:
            fields = io.BytesIO(data)
            number = _number(fields, 2)
            self._types[number] = _text(fields)
        elif kind == _CHANNEL:
            fields = io.BytesIO(data)
            number, name = _number(fields, 2), self._types.get(_number(fields, 2), "")
            self.channels[number] = Channel(_text(fields), name, _text(fields))
        elif kind == _CHUNK_INDEX:
            self._chunks.append(_CHUNK_ENTRY.unpack_from(data))
        elif kind == _FOOTER:
            whole(stream.read(len(self.MAGIC) + 1), len(self.MAGIC))
        elif kind == _INVALID:
            raise ValueError("a record is blank")

    def _read_chunk(self, chunk: bytes, complete: bool) -> Iterator[Record]:
        fields = io.BytesIO(chunk)
        size, checksum = _CHUNK_HEAD.unpack(fields.read(_CHUNK_HEAD.size))
        compression = _text(fields)
        data = decompress(fields.read(_number(fields, 8)), compression)
        if complete and (len(data) != size or (checksum and zlib.crc32(data) != checksum)):
            raise ValueError("a chunk fails its checksum")
        return self._unchunk(data)
