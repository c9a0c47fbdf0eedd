"""Lets the tests run under `colcon test` too, with only what rosdep installs."""

import atexit
import os
import shutil
import sys
import tempfile
from importlib import import_module
from importlib.machinery import PathFinder
from pathlib import Path

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

ROOT = Path(__file__).resolve().parent
BAG_EXTRA = ("jinja2", "lz4", "orjson", "rosbags", "ruamel", "tqdm")
FROM_PIP = (*BAG_EXTRA, "circle_fit", "matplotlib", "mcap", "pytransform3d")


class SkipWhatNeedsPip:
    """The last finder of modules: what reaches it is not installed."""

    def find_spec(self, name, path, target=None):
        if name in FROM_PIP:
            pytest.skip(f"needs {name} from pip: run `make test`", allow_module_level=True)


def use_installed_package():
    """The source comes first on the path, here and in child processes, and is not compiled."""
    elsewhere = [entry for entry in sys.path if Path(entry).resolve() != ROOT]
    if spec := PathFinder.find_spec("circle_fit_ros", elsewhere):
        os.environ["CIRCLE_FIT_BUILD"] = str(
            Path(next(iter(spec.submodule_search_locations))).parent
        )
        hook = tempfile.mkdtemp()
        atexit.register(shutil.rmtree, hook)
        shutil.copy(ROOT / "scripts/with_ros/prefer_build.py", f"{hook}/sitecustomize.py")
        import_module("scripts.with_ros.prefer_build")
        os.environ["PYTHONPATH"] = os.pathsep.join([hook, os.environ.get("PYTHONPATH", "")])
    for prefix in os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep):
        if (programs := Path(prefix, "lib/circle_fit_ros")).is_dir():
            os.environ["PATH"] = f"{programs}{os.pathsep}{os.environ['PATH']}"
            break


sys.meta_path.append(SkipWhatNeedsPip())
if "CIRCLE_FIT_BUILD" not in os.environ:  # scripts/with-ros sees to all this itself
    use_installed_package()
