"""The files of a bag, as streams of serialized messages.

rosbags decodes the messages, but its readers refuse a file that was cut short and hold a ROS 1
bag's whole index in memory, so the three containers are walked here.
"""

import errno
import sqlite3
import struct
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

from rosbags.rosbag1 import ReaderError
from rosbags.serde import SerdeError

from circle_fit_ros.offline.errors import CommandError, DamageError
from circle_fit_ros.offline.storage.base import ZSTD_MAGIC, Channel, Record, Storage, zstd
from circle_fit_ros.offline.storage.mcap import McapFile
from circle_fit_ros.offline.storage.ros1 import Ros1File
from circle_fit_ros.offline.storage.sqlite import SqliteFile

__all__ = ["ZSTD_MAGIC", "Channel", "Record", "Storage", "open_storage", "zstd"]

# What the parsers and decompressors raise for bytes that make no sense; lz4's is RuntimeError.
_SYMPTOMS = (
    ArithmeticError,
    EOFError,
    LookupError,
    MemoryError,
    OSError,
    ReaderError,
    RuntimeError,
    SerdeError,
    TypeError,
    ValueError,
    sqlite3.DatabaseError,
    struct.error,
    zstd.ZstdError,
)


@contextmanager
def open_storage(path: Path) -> Iterator[Storage]:
    """Open one file, known by its first bytes. Symptoms of damage become a DamageError."""
    with path.open("rb") as file:
        magic = file.read(16)
    try:
        with ExitStack() as stack:
            scratch = Path(stack.enter_context(TemporaryDirectory(prefix="circle-fit-")))
            readable = path
            if magic.startswith(ZSTD_MAGIC):
                readable = scratch / "unpacked"
                magic = _unpack(path, readable)
            storage: Storage
            if magic.startswith(Ros1File.MAGIC):
                storage = Ros1File(stack.enter_context(readable.open("rb")))
            elif magic.startswith(McapFile.MAGIC):
                storage = McapFile(stack.enter_context(readable.open("rb")))
            elif magic.startswith(SqliteFile.MAGIC):
                storage = stack.enter_context(closing(SqliteFile(readable, scratch)))
            else:
                raise CommandError(f"{path} {_why_unknown(magic)}")
            yield storage
    except CommandError:
        raise
    except _SYMPTOMS as error:
        if isinstance(error, OSError) and error.errno == errno.ENOSPC:
            raise CommandError(
                f"no room for a copy of {path}; set TMPDIR to a larger disk"
            ) from None
        raise DamageError(f"{path} is damaged ({error})") from error


def _unpack(packed: Path, target: Path) -> bytes:
    """Decompress as much of a file as there is, and return the start of the result."""
    with zstd.open(packed) as source, target.open("w+b") as file:
        try:
            while block := source.read1():
                file.write(block)
        except EOFError:  # The container inside finds its own end missing.
            if not file.tell():
                raise
        file.seek(0)
        return file.read(16)


def _why_unknown(magic: bytes) -> str:
    if not magic:
        return "is empty"
    if magic.startswith(b"#ROS"):
        return "is a ROS 1 bag older than format 2.0; convert it with `rosbag fix`"
    return "is not a bag: expected a ROS 1 .bag, a rosbag2 folder, a .db3 or an .mcap file"
