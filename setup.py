"""Builds the package, compiling every module that has a .pxd beside it.

CIRCLE_FIT_BOUNDS_CHECK=1 builds with bounds checks on, under build/checked.
The metadata stays here because colcon fails on a [project] table in pyproject.toml.
"""

import multiprocessing
import os
import re
import sys
from glob import glob
from pathlib import Path

from setuptools import Extension, find_packages, setup

try:
    from Cython import __version__ as cython_version
    from Cython.Build import cythonize
except ImportError:
    cython_version = "none"
if [int(part) for part in re.findall(r"\d+", cython_version)] < [3, 0, 8]:
    sys.exit(
        f"circle_fit_ros needs Cython 3.0.8 or later, and found {cython_version}. rosdep's is new"
        " enough from Ubuntu 24.04 on, but not on Ubuntu 22.04 (Humble) or Debian 12. There, run:\n"
        "    python3 -m pip install --user 'Cython>=3.0.8'\n"
        "On Debian 12, pip also needs --break-system-packages, or a virtual environment."
    )

NAME = "circle_fit_ros"
CHECKED = os.environ.get("CIRCLE_FIT_BOUNDS_CHECK") == "1"
BUILD = "build/checked" if CHECKED else "build"
DIRECTIVES = {
    "language_level": 3,
    "annotation_typing": False,
    "infer_types": True,
    "boundscheck": CHECKED,
    "initializedcheck": CHECKED,
    "wraparound": False,
    "cdivision": True,
    "cpow": True,
}
# No fast-math, since NaN and inf carry meaning; no -march=native, since builds get copied.
FLAGS = ["-g0", "-O0"] if CHECKED else ["-g0", "-O2", "-fno-math-errno"]
EXTENSIONS = [
    Extension(
        ".".join(declarations.with_suffix("").parts),
        [str(declarations.with_suffix(".py"))],
        extra_compile_args=FLAGS,
    )
    for declarations in sorted(Path(NAME).rglob("*.pxd"))
]
CORES = os.cpu_count() or 1
OPTIONS = {
    "compiler_directives": DIRECTIVES,
    "build_dir": f"{BUILD}/c",
    "quiet": True,  # colcon parses what this script prints
    # Workers that are not forked would each run this script again.
    "nthreads": CORES if multiprocessing.get_start_method() == "fork" else 0,
}
# Most of a module's C is Cython's own support code. From 3.1 on, one copy can serve them all.
if not cython_version.startswith("3.0."):
    OPTIONS["shared_utility_qualified_name"] = f"{NAME}._cython"
    EXTENSIONS.append(Extension(f"{NAME}._cython", [], extra_compile_args=FLAGS))

setup(
    name=NAME,
    version="0.1.0",
    description="Find round things in 2D laser scans.",
    license="Apache-2.0",
    python_requires=">=3.10",
    install_requires=["numpy>=1.21", "scipy>=1.8"],
    extras_require={
        "bag": [
            "rosbags>=0.11.9,<0.12",
            "ruamel.yaml>=0.18",
            "lz4",
            'backports.zstd; python_version < "3.14"',
            "orjson",
            "jinja2",
            "tqdm",
        ],
        "test": ["hypothesis", "pytest"],  # how `colcon test` knows to run pytest
    },
    packages=find_packages(include=[f"{NAME}*"]),
    py_modules=["circle_fit_node"],
    package_data={"": ["py.typed", "msg/*.msg", "*.html", "*.css", "*.js"]},
    include_package_data=False,
    ext_modules=cythonize(EXTENSIONS, **OPTIONS),
    options={"build": {"build_base": BUILD}, "build_ext": {"parallel": str(CORES)}},
    data_files=[
        ("share/ament_index/resource_index/packages", [f"resource/{NAME}"]),
        (f"share/{NAME}", ["package.xml"]),
        (f"share/{NAME}/launch", glob("launch/*.launch.py")),
        (f"share/{NAME}/config", glob("config/*")),
    ],
    entry_points={
        "console_scripts": [
            "circle_fit_node = circle_fit_node:main",
            "simulated_lidar = circle_fit_node:simulated_lidar",
            "replay_conductor = circle_fit_node:replay_conductor",
            "circle-fit = circle_fit_ros.offline.command:main",
        ],
    },
    zip_safe=False,
)
