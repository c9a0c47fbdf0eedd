"""What the pictures of scans share: each shows the latest result of every sensor and sector."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING, Any

from circle_fit_ros.messages.canvas import Canvas
from circle_fit_ros.messages.labels import Box, Label, draw_labels
from circle_fit_ros.messages.parts import Lookup
from circle_fit_ros.messages.sectors import Sector, Sectors, sector_of

if TYPE_CHECKING:
    from circle_fit_ros.pipeline import Result

SHORTEST_LIFETIME = 2.0  # s until RViz clears the picture, if the scans stop


class PictureBuilder(ABC):
    """Takes results with `add`, and gives their picture with `draw`."""

    def __init__(self, lookup: Lookup) -> None:
        self._canvas = Canvas(lookup)
        self._sectors = Sectors()

    def add(self, result: "Result") -> None:
        self._sectors.update(result, self._sector(result))

    def draw(self, lasting: bool = False, taken: dict[str, list[Box]] | None = None) -> Any:
        """The MarkerArray that replaces the last one. If `lasting`, it stays until then.

        Pictures that share `taken`, the space in use in each frame, keep their labels apart.
        """
        taken = {} if taken is None else taken
        for result in self._sectors.current():
            self._canvas.place(result.stamp, result.frame)
            draw_labels(self._canvas, self._draw(result), taken.setdefault(result.frame, []))
        lifetime = max(SHORTEST_LIFETIME, 1e-9 * self._sectors.patience)
        return self._canvas.finish(0 if lasting else lifetime)

    def build(self, result: "Result") -> Any:
        self.add(result)
        return self.draw()

    def clear(self) -> Any:
        """The MarkerArray that erases the picture."""
        self._sectors = Sectors()
        return self._canvas.finish()

    def _sector(self, result: "Result") -> Sector:
        return sector_of(result)

    @abstractmethod
    def _draw(self, result: "Result") -> list[Label]:
        """Put one result on the canvas, in the result's frame. Returns the labels that it wants."""
