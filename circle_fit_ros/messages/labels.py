"""Text beside the things that it describes, as seen from above with x to the right."""

from collections.abc import Sequence
from typing import NamedTuple

from circle_fit_ros.messages.canvas import TEXT, Canvas, Color, Style

LINE_HEIGHT = 0.08  # m
LETTER_WIDTH = 0.5 * LINE_HEIGHT  # on average, in RViz's font
GAP = 0.03  # m between a thing and its label
LIFT = 0.2  # m above the scan plane, to clear the cylinders
MOST_BOXES = 128  # things and labels; arranging them takes time by the square of their number
# In order of preference. If none is clear, the last is taken.
SIDES = (1, 0), (-1, 0), (0, 1), (0, -1), (-1, 1), (-1, -1), (1, -1), (1, 1)

Box = tuple[float, float, float, float]  # centre x and y, half width, half height


def text_style(namespace: str, color: Color) -> Style:
    # RViz 2 takes the width of a space from scale.x.
    return Style(namespace, TEXT, color, (LETTER_WIDTH / 2, LINE_HEIGHT, LINE_HEIGHT))


class Label(NamedTuple):
    """Text for the thing that reaches `radius` from (x, y, z). RViz's font has only ASCII."""

    text: str
    style: Style
    x: float
    y: float
    z: float
    radius: float


def draw_labels(canvas: Canvas, labels: Sequence[Label], taken: list[Box]) -> None:
    """Put each label on the first side of its thing that is clear. Adds both to `taken`."""
    if arranged := len(taken) + 2 * len(labels) <= MOST_BOXES:
        taken += [(x, y, radius, radius) for _, _, x, y, _, radius in labels]
    for text, style, x, y, z, radius in labels:
        lines = text.split("\n")
        wide, high = LETTER_WIDTH * max(map(len, lines)) / 2, LINE_HEIGHT * len(lines) / 2
        across, up = radius + GAP + wide, radius + GAP + high
        for right, above in SIDES:
            place = x + right * across, y + above * up
            if not arranged or is_clear(*place, wide, high, taken):
                break
        if arranged:
            taken.append((*place, wide, high))
        canvas.add(style, *place, z + LIFT).text = text


def is_clear(x: float, y: float, wide: float, high: float, taken: list[Box]) -> bool:
    for other_x, other_y, other_wide, other_high in taken:
        if abs(y - other_y) < high + other_high and abs(x - other_x) < wide + other_wide:
            return False
    return True
