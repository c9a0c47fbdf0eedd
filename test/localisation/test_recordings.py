import numpy as np
import pytest


@pytest.fixture(scope="module")
def lab(recordings):
    localisation = pytest.importorskip("benchmarks.localisation", reason="needs rosbags")
    messages = localisation.lab_messages()
    return lambda **settings: localisation.run_lab(messages, **settings)


def test_lab_poles_with_their_tape(lab):
    outcome, misses = lab(min_intensity=1)
    assert outcome.posed.mean() >= 0.99
    assert np.median(outcome.distances) <= 0.015
    assert np.median(outcome.degrees) <= 0.3
    assert np.median(misses) <= 0.009


def test_lab_poles_among_the_furniture(lab):
    outcome, _ = lab()
    assert outcome.posed.mean() >= 0.95
    assert outcome.distances.max() <= 0.2
