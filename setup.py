"""Builds the package, compiling every module that has a .pxd beside it."""

from pathlib import Path

from Cython.Build import cythonize
from setuptools import find_packages, setup

DIRECTIVES = {
    "language_level": 3,
    "annotation_typing": False,
    "infer_types": True,
    "boundscheck": False,
    "wraparound": False,
    "cdivision": True,
    "cpow": True,
}
COMPILED = [str(path.with_suffix(".py")) for path in sorted(Path("circle_fit_ros").rglob("*.pxd"))]

setup(
    name="circle_fit_ros",
    version="0.1.0",
    packages=find_packages(include=["circle_fit_ros*"]),
    ext_modules=cythonize(COMPILED, compiler_directives=DIRECTIVES, build_dir="build"),
)
