"""The messages of several bags, as one stream in order of time."""

import heapq
from collections import OrderedDict
from collections.abc import Generator, Iterable
from contextlib import ExitStack, closing
from typing import Any, TypeVar

Timed = TypeVar("Timed", bound=tuple[Any, ...])  # The time of recording comes first.

_REPEAT_WINDOW = 2_000_000_000  # ns within which two recorders get the same message


def merged(
    streams: Iterable[tuple[int, Generator[Timed, None, None]]],
) -> Generator[Timed, None, None]:
    """Each stream comes with its start, and is not begun before it, so that few files are open."""
    ordered = sorted(streams, key=lambda stream: stream[0])
    # The next item of each stream, or None for one that has not begun.
    queue: list[tuple[int, int, Timed | None]] = [
        (start, rank, None) for rank, (start, _) in enumerate(ordered)
    ]
    with ExitStack() as cleanup:
        for _, stream in ordered:
            cleanup.enter_context(closing(stream))
        while queue:
            _, rank, item = heapq.heappop(queue)
            if item:
                yield item
            if item := next(ordered[rank][1], None):
                heapq.heappush(queue, (item[0], rank, item))


class Repeats:
    """Knows a message that another bag has just given, as where two recordings overlap."""

    def __init__(self) -> None:
        self._recent: OrderedDict[int, tuple[int, object]] = OrderedDict()

    def is_repeat(self, bag: object, time: int, topic: str, data: bytes) -> bool:
        recent = self._recent
        while recent and next(iter(recent.values()))[0] < time - _REPEAT_WINDOW:
            recent.popitem(last=False)
        return recent.setdefault(hash((topic, data)), (time, bag))[1] is not bag
