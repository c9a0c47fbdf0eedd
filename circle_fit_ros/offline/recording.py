"""A recording as the command sees it: the scans of one topic, and the transforms."""

import re
from collections.abc import Generator
from contextlib import closing
from enum import Enum
from pathlib import Path
from typing import Any, Protocol

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from circle_fit_ros.offline.errors import CommandError, DamageError
from circle_fit_ros.offline.storage import ZSTD_MAGIC, Channel, Storage, open_storage, zstd
from circle_fit_ros.offline.typestore import LASER_SCAN, TF_MESSAGE, TYPES

_SCAN_TYPES = (LASER_SCAN, "sensor_msgs/LaserScan")
_TF_TYPES = (TF_MESSAGE, "tf2_msgs/TFMessage", "tf/tfMessage")
STORAGE_FILE = re.compile(r".*\.(db3|mcap)(\.zstd)?")


class Kind(Enum):
    SCAN = "scan"
    TF = "tf"
    TF_STATIC = "tf_static"


Message = tuple[int, Kind, Any]  # The time of recording in nanoseconds comes first.


class Recording(Protocol):
    name: str
    topic: str
    files: list[Path]

    @property
    def progress(self) -> float:
        """The share that has been read, from 0 to 1."""

    def messages(self, transforms: bool) -> Generator[Message, None, None]:
        """The scans, and the transforms if asked for. Raises DamageError at a damaged spot."""


class Bag:
    """A ROS 1 bag, a rosbag2 folder or one of its files."""

    def __init__(self, path: Path, topic: str | None = None) -> None:
        self.name = str(path)
        self._flaw = ""
        self._channels: set[Channel] = set()
        self._reading: tuple[int, Storage] | None = None
        if not path.exists():
            raise CommandError(f"{path} does not exist")
        folder = path.parent if path.name == "metadata.yaml" else path
        self._parts = self._list_folder(folder) if folder.is_dir() else [path]
        self.files = [*self._parts, folder / "metadata.yaml"]
        if not self._channels:
            self._survey()
        self.topic = self._choose_topic(topic)

    @property
    def progress(self) -> float:
        if self._reading is None:
            return 0.0
        done, storage = self._reading
        return (done + storage.progress) / len(self._parts)

    def messages(self, transforms: bool) -> Generator[Message, None, None]:
        kinds = {self.topic: Kind.SCAN, **(self._transform_topics() if transforms else {})}
        yield from self._decode(kinds)
        if self._flaw:
            raise DamageError(self._flaw)

    def _list_folder(self, folder: Path) -> list[Path]:
        try:
            metadata = YAML(typ="safe").load(folder / "metadata.yaml")
            contents = metadata["rosbag2_bagfile_information"]
            topics = [entry["topic_metadata"] for entry in contents["topics_with_message_count"]]
            self._channels = {
                Channel(topic["name"], topic["type"], topic["serialization_format"])
                for topic in topics
            }
            # Foxy writes the folder's name before each file's.
            parts = [folder / Path(name).name for name in contents["relative_file_paths"]]
        except (FileNotFoundError, YAMLError, LookupError, TypeError, ValueError):
            parts = []
        if not parts:
            self._flaw = f"{folder} has no valid metadata.yaml (`ros2 bag reindex` repairs it)"
            parts = [path for path in folder.iterdir() if STORAGE_FILE.fullmatch(path.name)]
            parts.sort(key=lambda path: (len(path.name.partition(".")[0]), path.name))
        if not parts:
            raise CommandError(f"{folder} is not a bag: it holds no .db3 or .mcap file")
        return parts

    def _survey(self) -> None:
        for part in self._parts:
            try:
                with open_storage(part) as storage:
                    self._channels.update(storage.channels.values())
                    if storage.flaw:
                        self._flaw = f"{part} {storage.flaw}"
            except CommandError:
                if not self._channels:
                    raise
                return  # `messages` reports it, after what the earlier files hold.

    def _choose_topic(self, asked: str | None) -> str:
        topics = sorted(
            {channel.topic for channel in self._channels if channel.type in _SCAN_TYPES}
        )
        if not topics:
            found = ", ".join(sorted(f"{topic} ({name})" for topic, name, _ in self._channels))
            where = f"{self._flaw}, and" if self._flaw else self.name
            raise CommandError(f"{where} has no LaserScan topic; it holds {found or 'nothing'}")
        listing = ", ".join(topics)
        if asked is not None:
            topics = [topic for topic in topics if topic.lstrip("/") == asked.lstrip("/")]
            if not topics:
                raise CommandError(f"{self.name} has no LaserScan topic {asked}; it has {listing}")
            return asked if asked in topics else topics[0]
        if len(topics) > 1:
            topics = [topic for topic in topics if not self._is_silent(topic)] or topics[:1]
        if len(topics) > 1:
            raise CommandError(
                f"{self.name} has several LaserScan topics; choose one with --topic: {listing}"
            )
        return topics[0]

    def _is_silent(self, topic: str) -> bool:
        with closing(self._decode({topic: Kind.SCAN})) as scans:
            try:
                return next(scans, None) is None
            except DamageError:
                return False

    def _transform_topics(self) -> dict[str, Kind]:
        """The TF of the scan's namespace and those above it; failing that, the bag's only TF."""
        spaces: dict[str, dict[str, Kind]] = {}
        for topic, name, _ in self._channels:
            space, _, last = f"/{topic.lstrip('/')}".rpartition("/")
            if name in _TF_TYPES and last in (Kind.TF.value, Kind.TF_STATIC.value):
                spaces.setdefault(space, {})[topic] = Kind(last)
        own = [space for space in spaces if f"/{self.topic.lstrip('/')}".startswith(f"{space}/")]
        chosen = own if len(spaces) > 1 else list(spaces)
        return {topic: kind for space in chosen for topic, kind in spaces[space].items()}

    def _decode(self, kinds: dict[str, Kind]) -> Generator[Message, None, None]:
        for done, part in enumerate(self._parts):
            if not part.is_file():
                raise DamageError(f"{part} is missing")
            with open_storage(part) as storage:
                self._reading = done, storage
                try:
                    for time, channel, data in storage.records(kinds):
                        kind = kinds[channel.topic]
                        name = LASER_SCAN if kind is Kind.SCAN else TF_MESSAGE
                        yield time, kind, _deserialize(data, name, channel.encoding)
                except Exception:
                    if not storage.flaw:  # Otherwise the flaw is the cause, and this a symptom.
                        raise
                if storage.flaw:
                    raise DamageError(f"{part} {storage.flaw}")


def _deserialize(data: bytes, name: str, encoding: str) -> Any:
    if encoding == "ros1":
        return TYPES.deserialize_cdr(TYPES.ros1_to_cdr(data, name), name)
    if encoding != "cdr":
        raise CommandError(f"the messages are encoded as {encoding}, not as ROS encodes them")
    if data.startswith(ZSTD_MAGIC):  # Recorded with `--compression-mode message`.
        data = zstd.decompress(data)
    return TYPES.deserialize_cdr(data, name)
