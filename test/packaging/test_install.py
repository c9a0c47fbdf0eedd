"""Without ROS: source tree to sdist to wheel to a working library."""

import os
import shutil
import subprocess
import sys
from importlib.util import find_spec

import pytest

from scripts.parameters import ROOT

USE = """
import sys, circle_fit_ros, circle_fit_ros.detection.detector as compiled
from circle_fit_ros.messages import definitions
assert compiled.__file__.startswith(sys.argv[1]) and compiled.__file__.endswith(".so")
assert "float64 radius" in definitions()["circle_fit_msgs/msg/Circle"]
print(round(circle_fit_ros.fit_hyper([(2, 0), (0, 2), (-2, 0)]).radius, 9), "rclpy" in sys.modules)
"""


def test_pip_installs_a_working_library_from_the_sdist(tmp_path):
    for tool in ("pip", "wheel"):
        if not find_spec(tool):
            pytest.skip(f"needs {tool}: run `make test`")
    source, target = tmp_path / "source", tmp_path / "target"
    ignore = shutil.ignore_patterns(".*", "build", "*.so", "*.egg-info")
    shutil.copytree(ROOT, source, symlinks=True, ignore=ignore)
    environment = os.environ | {
        "CIRCLE_FIT_BUILD": "",
        "CIRCLE_FIT_BOUNDS_CHECK": "1",  # compiles several times as fast
        "PYTHONPATH": str(target),
    }

    def python(*arguments, cwd=tmp_path):
        command = sys.executable, *arguments
        return subprocess.check_output(command, cwd=cwd, env=environment, text=True)

    python("-c", "from setuptools.build_meta import build_sdist; build_sdist('..')", cwd=source)
    (sdist,) = tmp_path.glob("*.tar.gz")
    shutil.rmtree(source)
    offline = "--no-build-isolation", "--no-deps", "--no-index", "--no-cache-dir"
    python("-m", "pip", "install", *offline, "--target", target, sdist)

    assert python("-c", USE, target).split() == ["2.0", "False"]
    assert {"circle-fit", "circle_fit_node"} <= {path.name for path in (target / "bin").iterdir()}
    package = ROOT / "circle_fit_ros"
    for path in package.rglob("*.*"):
        if path.suffix not in (".pxd", ".pyc", ".so"):
            assert (target / path.relative_to(ROOT)).exists()
