"""Which of a recording's topics to read. A topic is known with or without its leading slash."""

from collections.abc import Callable, Collection, Iterable
from enum import Enum

from circle_fit_ros.offline.errors import CommandError
from circle_fit_ros.offline.storage import Channel
from circle_fit_ros.offline.typestore import LASER_SCAN, POINT_CLOUD, TF_MESSAGE


class Kind(Enum):
    SCAN = "scan"
    CLOUD = "cloud"
    TF = "tf"
    TF_STATIC = "tf_static"


SENSOR_KINDS = (Kind.SCAN, Kind.CLOUD)
_SENSOR_TYPES = {
    LASER_SCAN: Kind.SCAN,
    "sensor_msgs/LaserScan": Kind.SCAN,
    POINT_CLOUD: Kind.CLOUD,
    "sensor_msgs/PointCloud2": Kind.CLOUD,
}
_TF_TYPES = (TF_MESSAGE, "tf2_msgs/TFMessage", "tf/tfMessage")


def absolute(topic: str) -> str:
    return f"/{topic.lstrip('/')}"


def sensor_topics(channels: Iterable[Channel]) -> dict[str, Kind]:
    return {
        absolute(topic): _SENSOR_TYPES[name]
        for topic, name, _ in sorted(channels)
        if name in _SENSOR_TYPES
    }


def only_topic(sensors: dict[str, Kind], is_silent: Callable[[str], bool]) -> str:
    """The one LaserScan topic that has messages or, if none has, the one PointCloud2 topic."""
    if len(sensors) > 1:
        for kind, name in (Kind.SCAN, "LaserScan"), (Kind.CLOUD, "PointCloud2"):
            heard = [topic for topic in sensors if sensors[topic] is kind and not is_silent(topic)]
            if len(heard) > 1:
                raise CommandError(
                    f"has several {name} topics; choose one, or each that you want, "
                    f"with --topic: {', '.join(heard)}"
                )
            if heard:
                return heard[0]
    return next(iter(sensors))


def transform_topics(channels: Iterable[Channel], sensors: Collection[str]) -> dict[str, Kind]:
    """The TF of the sensors' namespaces and those above; failing that, the only TF there is."""
    spaces: dict[str, dict[str, Kind]] = {}
    for topic, name, _ in channels:
        space, _, last = absolute(topic).rpartition("/")
        if name in _TF_TYPES and last in (Kind.TF.value, Kind.TF_STATIC.value):
            spaces.setdefault(space, {})[absolute(topic)] = Kind(last)
    own = [space for space in spaces if any(topic.startswith(f"{space}/") for topic in sensors)]
    chosen = own if len(spaces) > 1 else list(spaces)
    return {topic: kind for space in chosen for topic, kind in spaces[space].items()}
