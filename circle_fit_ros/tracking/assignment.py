"""Optimal assignment, for the usual case that few tracks want the same detection."""

from collections import Counter
from importlib import import_module

import numpy as np


def load_solver() -> None:
    """Spends the half second that SciPy's import takes now, and not when two tracks first meet."""
    import_module("scipy.optimize")


def assign(wishes: dict[int, dict[int, float]]) -> dict[int, int]:
    """Pairs rows with columns for the greatest total affinity. `wishes[row][column]` is positive.

    A row keeps its favourite until another takes that too. Only such rivals go to the solver,
    which gives the same total as solving for all, since the others could do no better.
    """
    chosen = {row: max(wish, key=wish.__getitem__) for row, wish in wishes.items()}
    rivals: set[int] = set()
    while len(set(chosen.values())) < len(chosen):
        takers = Counter(chosen.values())
        rivals.update(row for row, column in chosen.items() if takers[column] > 1)
        chosen = {row: column for row, column in chosen.items() if row not in rivals}
        chosen.update(_solve({row: wishes[row] for row in sorted(rivals)}))
    return chosen


def _solve(wishes: dict[int, dict[int, float]]) -> dict[int, int]:
    from scipy.optimize import linear_sum_assignment  # too slow a start for those who do not track

    rows, columns = list(wishes), sorted(set().union(*wishes.values()))
    places = {column: place for place, column in enumerate(columns)}
    table = np.zeros((len(rows), len(columns)))
    for place, wish in enumerate(wishes.values()):
        for column, affinity in wish.items():
            table[place, places[column]] = affinity
    pairs = zip(*linear_sum_assignment(table, maximize=True), strict=True)
    return {rows[down]: columns[across] for down, across in pairs if table[down, across] > 0}
