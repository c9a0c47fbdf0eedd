"""Loaded by the environment's Python at start-up: import the built package, never the source.

`python -m` and pytest put the source tree first on sys.path, and that holds either no compiled
modules or the stale ones of an earlier --symlink-install.
"""

import os
import sys
from importlib.machinery import ModuleSpec, PathFinder


class BuildFinder:
    def find_spec(self, name: str, path: object, target: object = None) -> ModuleSpec | None:
        if name == "circle_fit_ros" and (build := os.environ.get("CIRCLE_FIT_BUILD")):
            return PathFinder.find_spec(name, [build])
        return None


sys.meta_path.insert(0, BuildFinder())
