"""Lets the tests run under `colcon test` too, with only what rosdep installs."""

import os
import sys
from importlib.machinery import PathFinder
from importlib.util import module_from_spec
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
    """pytest puts the source first on the path, and that holds no compiled modules."""
    elsewhere = [entry for entry in sys.path if Path(entry).resolve() != ROOT]
    spec = PathFinder.find_spec("circle_fit_ros", elsewhere)
    if spec and spec.loader:
        sys.modules[spec.name] = module_from_spec(spec)
        spec.loader.exec_module(sys.modules[spec.name])
    for prefix in os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep):
        if (programs := Path(prefix, "lib/circle_fit_ros")).is_dir():
            os.environ["PATH"] = f"{programs}{os.pathsep}{os.environ['PATH']}"
            break


sys.meta_path.append(SkipWhatNeedsPip())
if "CIRCLE_FIT_BUILD" not in os.environ:  # scripts/with-ros sees to all this itself
    use_installed_package()
