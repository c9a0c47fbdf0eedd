"""The real scans with labels: the figures of docs/accuracy.md."""

from functools import cache

import pytest

from benchmarks.labelled import SETS, STATED, score

pytestmark = pytest.mark.usefixtures("labelled")
on_defaults = cache(score)


@pytest.mark.parametrize("name", [name for name in SETS if name != "offices"])
def test_found_on_defaults(name):
    assert on_defaults(name)["found"] >= (0.7 if "legs" in name else 0.85)


@pytest.mark.parametrize("name", STATED)
def test_found_with_the_objects_stated(name):
    figures = score(name, STATED[name])
    assert figures["found"] >= (0.8 if "legs" in name else 0.95)
    if "legs" not in name:
        assert figures.get("found_few", 1) >= 0.8


def test_other_things_are_left_alone():
    assert on_defaults("ball-and-box")["box_as_circle"] <= 0.05
    assert on_defaults("offices")["large_others"] <= 0.075
    assert sum(on_defaults(name)["others"] for name in SETS) <= 21


def test_a_measured_radius_is_right_and_honest():
    figures = on_defaults("reflectors-measured")
    assert figures["radius_mm"] <= 2
    assert 0.9 <= figures["radius_inside_95"] <= 0.99
