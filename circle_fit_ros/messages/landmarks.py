"""The posts of a map as markers for RViz."""

from typing import TYPE_CHECKING, Any

import numpy as np

from circle_fit_ros.messages.canvas import SPHERE_LIST, Canvas, Style
from circle_fit_ros.messages.labels import GAP, LETTER_WIDTH, LIFT, text_style
from circle_fit_ros.messages.parts import Lookup

if TYPE_CHECKING:
    from circle_fit_ros.localisation.landmarks import LandmarkMap

COLOR = (0.95, 0.4, 0.9, 1.0)
NAME = text_style("names", COLOR)
DOT = 0.06  # m across
DOT_LIFT = 0.4  # m, so that from above a dot shows on the circle that a low lidar found there
MOST_NAMED = 500  # posts; RViz lays each label out anew for every frame


def draw_map(lookup: Lookup, landmarks: "LandmarkMap | None", frame: str) -> Any:
    """A dot on each post, and its name to the left, where the circles' labels seldom go."""
    canvas = Canvas(lookup)
    canvas.place(0, frame)
    if landmarks is not None:
        centres = landmarks.centres.tolist()
        dots = canvas.add(Style("posts", SPHERE_LIST, COLOR, (DOT, DOT, DOT)), 0.0, 0.0, DOT_LIFT)
        dots.points = canvas.points(centres)
        if len(centres) <= MOST_NAMED:
            reaches = np.maximum(landmarks.radii, DOT).tolist()
            for name, (x, y), reach in zip(landmarks.names, centres, reaches, strict=True):
                left = reach + GAP + LETTER_WIDTH * len(name) / 2
                text = name.encode("ascii", "replace").decode()  # all that RViz's font has
                canvas.add(NAME, x - left, y, LIFT).text = text
    return canvas.finish()
