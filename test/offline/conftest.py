from typing import NamedTuple

import pytest

# The fixtures import what they need, since a conftest that lacks rosbags would stop every test.


class Outcome(NamedTuple):
    status: int
    out: str
    err: str

    def fails_with(self, *words):
        """Whether the command failed with one line that holds all the words."""
        lines = self.err.splitlines()
        return self.status != 0 and len(lines) == 1 and all(word in self.err for word in words)


@pytest.fixture
def circle_fit(capsys):
    from circle_fit_ros.offline.command import main

    def run(*arguments):
        try:
            status = main([str(argument) for argument in arguments])
        except SystemExit as stop:
            status = stop.code
        return Outcome(status, *capsys.readouterr())

    return run


@pytest.fixture
def bag(tmp_path):
    from test.offline.bags import drive, write_ros2

    return write_ros2(tmp_path / "drive", drive())
