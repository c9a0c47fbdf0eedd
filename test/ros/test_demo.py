import subprocess
import sys

from scripts.parameters import ROOT


def test_the_demo_finds_the_cylinders_saves_a_picture_and_stops(tmp_path):
    command = sys.executable, "-m", "scripts.demo", "--picture", tmp_path / "demo.png"
    output = subprocess.check_output(command, cwd=ROOT, text=True, timeout=120)
    assert "Found 6 of 6 cylinders and 0 false circles" in output
    assert (tmp_path / "demo.png").read_bytes().startswith(b"\x89PNG")
