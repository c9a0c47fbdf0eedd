"""One bag, as a stream of messages, and the bags that a path stands for."""

import re
from collections.abc import Callable, Collection, Generator
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TypeVar

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from circle_fit_ros.offline.errors import CommandError, DamageError
from circle_fit_ros.offline.storage import Channel, Record, Storage, open_storage

Item = TypeVar("Item")

STORAGE_FILE = re.compile(r".*\.(db3|mcap)(\.zstd)?")
# Not hidden files, such as macOS leaves on a memory stick.
_ROS1_FILE = re.compile(r"[^.].*\.bag(\.active)?", re.IGNORECASE)
_METADATA = "metadata.yaml"


def find_bags(path: Path) -> list[Path]:
    """The bag at `path` or, if that is a folder of bags, those."""
    if not path.exists():
        raise CommandError(f"{path} does not exist")
    if path.name == _METADATA:
        return [path.parent]
    if not path.is_dir() or (path / _METADATA).exists():
        return [path]
    inside = sorted(path.iterdir())
    names = {each.name for each in inside}
    # `rosbag reindex` and `rosbag compress` keep the original beside their result.
    originals = {
        name for name in names if ".orig." in name and name.replace(".orig.", ".") in names
    }
    ros1 = [each for each in inside if _ROS1_FILE.fullmatch(each.name) and each.is_file()]
    ros2 = [each for each in inside if (each / _METADATA).is_file()]
    if ros1:
        return [each for each in ros1 if each.name not in originals]
    return [path] if any(map(STORAGE_FILE.fullmatch, names)) or not ros2 else ros2


class Bag:
    """A ROS 1 bag, a rosbag2 folder or one of its files."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.flaw = ""
        self.channels: set[Channel] = set()
        self._reading: tuple[int, Storage] | None = None
        self._parts = self._list_folder(path) if path.is_dir() else [path]
        self.files = [*self._parts, path / _METADATA]
        if not self.channels:
            self._survey()

    @cached_property
    def start(self) -> int | None:
        """The time of recording of the first message, in nanoseconds, if there is one."""
        for part in self._parts:
            # `read` reports the damage.
            with suppress(CommandError, OSError), open_storage(part) as storage:
                if (time := storage.start()) is not None:
                    return time
        return None

    @property
    def progress(self) -> float:
        if self._reading is None:
            return 0.0
        done, storage = self._reading
        return (done + storage.progress) / len(self._parts)

    def read(
        self, topics: Collection[str], last: float, decode: Callable[[Record], Item | None]
    ) -> Generator[Item, None, None]:
        """What `decode` keeps of these topics, up to a time. Raises DamageError at damage."""
        for done, part in enumerate(self._parts):
            if not part.is_file():
                raise DamageError(f"{part} is missing")
            with open_storage(part) as storage:
                self._reading = done, storage
                try:
                    for record in storage.records(topics):
                        if record[0] > last:
                            return
                        if item := decode(record):
                            yield item
                except Exception:
                    if not storage.flaw:  # Otherwise the flaw is the cause, and this a symptom.
                        raise
                if storage.flaw:
                    raise DamageError(f"{part} {storage.flaw}")
        if self.flaw:
            raise DamageError(self.flaw)

    def _list_folder(self, folder: Path) -> list[Path]:
        try:
            metadata = YAML(typ="safe").load(folder / _METADATA)
            contents = metadata["rosbag2_bagfile_information"]
            topics = [entry["topic_metadata"] for entry in contents["topics_with_message_count"]]
            self.channels = {
                Channel(topic["name"], topic["type"], topic["serialization_format"])
                for topic in topics
            }
            # Foxy writes the folder's name before each file's.
            parts = [folder / Path(name).name for name in contents["relative_file_paths"]]
        except (FileNotFoundError, YAMLError, LookupError, TypeError, ValueError):
            parts = []
        if not parts:
            self.flaw = f"{folder} has no valid metadata.yaml (`ros2 bag reindex` repairs it)"
            parts = [path for path in folder.iterdir() if STORAGE_FILE.fullmatch(path.name)]
            parts.sort(key=lambda path: (len(path.name.partition(".")[0]), path.name))
        if not parts:
            raise CommandError(f"{folder} is not a bag: it holds no .bag, .db3 or .mcap file")
        return parts

    def _survey(self) -> None:
        for part in self._parts:
            try:
                with open_storage(part) as storage:
                    self.channels.update(storage.channels.values())
                    if storage.flaw:
                        self.flaw = f"{part} {storage.flaw}"
            except CommandError:
                if not self.channels:
                    raise
                return  # `read` reports it, after what the earlier files hold.
