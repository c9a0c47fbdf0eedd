from pathlib import Path

import pytest


def shared(name):
    folder = Path(__file__).resolve().parents[2] / "shared" / name
    if not folder.is_dir():
        pytest.skip(f"the public data is not in ../shared/{name}")
    return folder


@pytest.fixture(scope="session")
def recordings():
    return shared("recordings")


@pytest.fixture(scope="session")
def labelled():
    return shared("labelled")
