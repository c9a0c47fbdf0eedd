import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.optimize import linear_sum_assignment

from circle_fit_ros.tracking.assignment import assign


def test_a_track_gives_up_its_favourite_for_a_better_total():
    assert assign({0: {0: 10.0, 1: 9.0}, 1: {0: 8.0}}) == {0: 1, 1: 0}


@given(st.integers(0, 2**32), st.floats(0.05, 0.9))
def test_the_total_is_that_of_the_whole_table(seed, density):
    rng = np.random.default_rng(seed)
    table = rng.integers(1, 9, (12, 10)) * (rng.random((12, 10)) < density)
    wishes = {
        i: {j: row[j] for j in np.flatnonzero(row)} for i, row in enumerate(table) if row.any()
    }
    chosen = assign(wishes)
    assert len(set(chosen.values())) == len(chosen)
    best = table[linear_sum_assignment(table, maximize=True)].sum()
    assert sum(wishes[row][column] for row, column in chosen.items()) == pytest.approx(best)
