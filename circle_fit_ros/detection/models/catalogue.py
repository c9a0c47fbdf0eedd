"""The models that the verdict compares."""

from circle_fit_ros.detection.models.circle import Circle
from circle_fit_ros.detection.models.clutter import Clutter
from circle_fit_ros.detection.models.corner import Corner
from circle_fit_ros.detection.models.fit import Model
from circle_fit_ros.detection.models.line import Line
from circle_fit_ros.detection.models.post import Post


def all_models() -> list[Model]:
    return [
        Circle(),
        Post(partly_hidden=False),
        Post(partly_hidden=True),
        Line(),
        Corner(),
        Clutter(),
    ]
