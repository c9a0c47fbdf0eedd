import re
import subprocess
import sys

import pytest

from scripts.parameters import ROOT


def test_the_demo_finds_the_cylinders_saves_a_picture_and_stops(tmp_path):
    pytest.importorskip("matplotlib")
    command = sys.executable, "-m", "scripts.demo", "--picture", tmp_path / "demo.png"
    output = subprocess.check_output(command, cwd=ROOT, text=True, timeout=120)
    # Which noisy scan is shown depends on when the node came up.
    assert re.search(r"Found [56] of 6 cylinders and [01] false circles", output), output
    assert (tmp_path / "demo.png").read_bytes().startswith(b"\x89PNG")
