"""Optimal assignment, for the usual case that few tracks want the same detection."""

from functools import cache
from importlib import import_module
from typing import Any

import numpy as np


@cache
def load_solver() -> Any:
    """SciPy takes half a second to import, so call this before tracking and not otherwise."""
    return import_module("scipy.optimize").linear_sum_assignment


def assign(wishes: dict[int, dict[int, float]]) -> dict[int, int]:
    """Pairs rows with columns for the greatest total affinity. `wishes[row][column]` is positive.

    A row keeps its favourite until another takes that too. Only such rivals go to the solver,
    which gives the same total as solving for all, since the others could do no better.
    """
    chosen = {row: favourite(wish) for row, wish in wishes.items()}
    rivals: set[int] = set()
    while len(set(chosen.values())) < len(chosen):
        takers: dict[int, int] = {}
        for row, column in chosen.items():
            if takers.setdefault(column, row) != row:
                rivals.update((row, takers[column]))
        chosen = {row: column for row, column in chosen.items() if row not in rivals}
        chosen.update(solve({row: wishes[row] for row in sorted(rivals)}))
    return chosen


def favourite(wish: dict[int, float]) -> int:
    best, most = 0, 0.0
    for column, affinity in wish.items():
        if affinity > most:
            best, most = column, affinity
    return best


def solve(wishes: dict[int, dict[int, float]]) -> dict[int, int]:
    rows, columns = list(wishes), sorted(set().union(*wishes.values()))
    places = {column: place for place, column in enumerate(columns)}
    cells = table = np.zeros((len(rows), len(columns)))
    for place, wish in enumerate(wishes.values()):
        for column, affinity in wish.items():
            across = places[column]
            cells[place, across] = affinity
    downs, acrosses = load_solver()(table, True)
    pairs = zip(downs.tolist(), acrosses.tolist(), strict=True)
    return {rows[down]: columns[across] for down, across in pairs if cells[down, across] > 0}
