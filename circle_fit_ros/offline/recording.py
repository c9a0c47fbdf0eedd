"""A recording as the command sees it: the scans or clouds of some topics, and the transforms."""

from collections.abc import Generator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any, Protocol

from circle_fit_ros.offline.bag import Bag, find_bags
from circle_fit_ros.offline.errors import CommandError, DamageError
from circle_fit_ros.offline.merge import Repeats, merged
from circle_fit_ros.offline.storage import ZSTD_MAGIC, Record, zstd
from circle_fit_ros.offline.topics import (
    SENSOR_KINDS,
    Kind,
    absolute,
    only_topic,
    sensor_topics,
    transform_topics,
)
from circle_fit_ros.offline.typestore import LASER_SCAN, POINT_CLOUD, TF_MESSAGE, TYPES
from circle_fit_ros.offline.window import WHOLE, Window

Message = tuple[int, Kind, str, Any]  # time of recording in nanoseconds, kind, topic, message
Messages = Generator[Message, None, None]

_TYPE_OF = {
    Kind.SCAN: LASER_SCAN,
    Kind.CLOUD: POINT_CLOUD,
    Kind.TF: TF_MESSAGE,
    Kind.TF_STATIC: TF_MESSAGE,
}


class Recording(Protocol):
    name: str
    files: list[Path]
    sensors: dict[str, Kind]  # every topic of scans or clouds
    damage: list[str]  # why `messages` could not give everything
    repeats: int  # scans that were passed over, since another bag had just given them

    @property
    def start(self) -> int:
        """The time of recording of the first message, in nanoseconds."""

    @property
    def progress(self) -> float:
        """The share that has been read, from 0 to 1."""

    def only_topic(self) -> str:
        """The topic to read if none is named. Raises CommandError if there is a choice."""

    def messages(self, topics: Sequence[str], transforms: bool, window: Window = WHOLE) -> Messages:
        """These topics, and the transforms if asked for. Each bag ends at a damaged spot."""


class Bags:
    """One bag or several, as one recording."""

    def __init__(self, *paths: Path) -> None:
        found = {each.resolve(): each for path in sorted(paths) for each in find_bags(path)}
        self.name = str(min(paths)) + (f" and {len(paths) - 1:,} more" if len(paths) > 1 else "")
        self.files = [*found]
        self.damage: list[str] = []
        self.repeats = 0
        self._bags: list[Bag] = []
        self._open: list[Bag] = []
        self._finished = 0
        self._unreadable: list[str] = []
        for path in found.values():
            try:
                self._bags.append(Bag(path))
                self.files += self._bags[-1].files
            except CommandError as error:
                # A recorder that lost power leaves an empty file among the good ones.
                if len(found) == 1 or path.suffix not in (".bag", ".active"):
                    raise
                self._unreadable.append(str(error))
        if not self._bags:
            raise CommandError(self._unreadable[0])
        self._channels = {channel for bag in self._bags for channel in bag.channels}
        self.sensors = sensor_topics(self._channels)
        if not self.sensors:
            holds = ", ".join(sorted(f"{topic} ({name})" for topic, name, _ in self._channels))
            where = next((f"{bag.flaw}, and" for bag in self._bags if bag.flaw), self.name)
            raise CommandError(
                f"{where} has no LaserScan or PointCloud2 topic; it holds {holds or 'nothing'}"
            )

    @property
    def start(self) -> int:
        return min((bag.start for bag in self._bags if bag.start is not None), default=0)

    @property
    def progress(self) -> float:
        return (self._finished + sum(bag.progress for bag in self._open)) / len(self._bags)

    def only_topic(self) -> str:
        try:
            return only_topic(self.sensors, self._is_silent)
        except CommandError as error:
            raise CommandError(f"{self.name} {error}") from None

    def messages(self, topics: Sequence[str], transforms: bool, window: Window = WHOLE) -> Messages:
        kinds = {topic: self.sensors[topic] for topic in topics}
        if transforms:
            kinds |= transform_topics(self._channels, topics)
        repeats = Repeats() if len(self._bags) > 1 else None
        self.damage, self.repeats = list(self._unreadable), 0
        self._open, self._finished = [], 0

        def read(bag: Bag) -> Messages:
            own = {each.topic: absolute(each.topic) for each in bag.channels}
            own = {spelling: topic for spelling, topic in own.items() if topic in kinds}

            def decode(record: Record) -> Message | None:
                time, channel, data = record
                topic = own[channel.topic]
                kind = kinds[topic]
                if not window.wants(time, kind):
                    return None
                if repeats and kind in SENSOR_KINDS and repeats.is_repeat(bag, time, topic, data):
                    self.repeats += 1
                    return None
                return time, kind, topic, _deserialize(data, _TYPE_OF[kind], channel.encoding)

            self._open.append(bag)
            try:
                yield from bag.read(own, window.last, decode)
            except DamageError as error:
                self.damage.append(str(error))
            self._open.remove(bag)
            self._finished += 1

        if len(self._bags) == 1:
            return read(self._bags[0])
        return merged((bag.start or 0, read(bag)) for bag in self._bags)

    def _is_silent(self, topic: str) -> bool:
        with closing(self.messages([topic], transforms=False)) as scans:
            return next(scans, None) is None


def _deserialize(data: bytes, name: str, encoding: str) -> Any:
    if encoding == "ros1":
        return TYPES.deserialize_cdr(TYPES.ros1_to_cdr(data, name), name)
    if encoding != "cdr":
        raise CommandError(f"the messages are encoded as {encoding}, not as ROS encodes them")
    if data.startswith(ZSTD_MAGIC):  # Recorded with `--compression-mode message`.
        data = zstd.decompress(data)
    return TYPES.deserialize_cdr(data, name)
