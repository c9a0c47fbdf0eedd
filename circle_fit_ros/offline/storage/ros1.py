"""ROS 1 bags, format 2.0: http://wiki.ros.org/Bags/Format/2.0"""

from collections.abc import Iterator
from typing import BinaryIO

from rosbags.rosbag1.reader import Header, RecordType, read_uint32

from circle_fit_ros.offline.storage.base import Channel, Record
from circle_fit_ros.offline.storage.chunked import ChunkedFile, decompress, whole

_INDEX_ENTRY_SIZE = 12


class Ros1File(ChunkedFile):
    MAGIC = b"#ROSBAG V2.0\n"
    UNINDEXED = "is truncated or unindexed (`rosbag reindex` repairs it)"

    def _read_index(self) -> None:
        self._file.seek(len(self.MAGIC))
        header = Header.read(self._file, RecordType.BAGHEADER)
        if not (index := header.get_uint64("index_pos")):
            raise EOFError("the recorder did not close the bag")
        self._skim(index)
        if len(self._chunks) != header.get_uint32("chunk_count"):
            raise EOFError("the index is incomplete")

    def _read_record(self, stream: BinaryIO) -> Iterator[Record]:
        header = Header.read(stream)
        kind = header.get_uint8("op")
        if kind == RecordType.CONNECTION:
            name = Header.read(stream).get_string("type")
            channel = Channel(header.get_string("topic"), name, "ros1")
            self.channels[header.get_uint32("conn")] = channel
            return
        size = read_uint32(stream)
        if kind == RecordType.IDXDATA:  # Early recorders stated a wrong size.
            size = _INDEX_ENTRY_SIZE * header.get_uint32("count")
        data = self._read(stream, size)
        if kind == RecordType.CHUNK:
            data = decompress(data, header.get_string("compression"))
            yield from self._unchunk(data)
            whole(data, header.get_uint32("size"))
            return
        whole(data, size)
        if kind == RecordType.MSGDATA:
            yield header.get_time("time"), self.channels[header.get_uint32("conn")], data
        elif kind == RecordType.CHUNK_INFO:
            self._chunks.append((header.get_time("start_time"), header.get_uint64("chunk_pos")))
