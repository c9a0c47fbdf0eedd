"""The virtual environments: a sourced ROS 2, ROS 2 from wheels, or the version floors."""

import os
import platform
import re
import shutil
import subprocess
import sys
from pathlib import Path
from typing import NoReturn

from steps import ROOT, digest, prepend, read, step

# In order of preference. The orders differ so that one machine covers several Pythons.
PYTHONS = {
    "sourced": ("3",),
    "jazzy": ("3.11", "3.12", "3.10", "3.13", "3.14"),
    "kilted": ("3.13", "3.12", "3.14", "3.11", "3.10"),
    "floors": ("3.10",),
}
WHEELS = ("jazzy", "kilted")
UNAVAILABLE = 77  # the exit status by which test harnesses know a skip


def unavailable(reason: str) -> NoReturn:
    print(f"with-ros: {reason}", file=sys.stderr)
    sys.exit(UNAVAILABLE)


def find_python(name: str) -> str:
    """The first Python on the environment's list that can make a virtual environment."""
    for version in PYTHONS[name]:
        if python := shutil.which(f"python{version}"):
            probe = subprocess.run(
                [python, "-c", "import ensurepip, sys; print(sys.executable)"],
                # pyenv's shims run a version that is not the active one only when asked.
                env=os.environ | {"PYENV_VERSION": "system" if name == "sourced" else version},
                capture_output=True,
                text=True,
            )
            if probe.returncode == 0:
                return probe.stdout.strip()
    versions = " or ".join(sorted(PYTHONS[name]))
    unavailable(f"{name} needs Python {versions}, with its venv module (apt: python3-venv)")


def repair_include_paths(venv: Path) -> None:
    """The wheels' CMake files name the Python and NumPy headers of the machine that built them."""
    code = (
        "import numpy as np, sysconfig as s; print(s.get_path('include') + ';' + np.get_include())"
    )
    headers = subprocess.check_output([venv / "bin/python", "-c", code], text=True).strip()
    for export in venv.glob("share/*/cmake/*generator_pyExport.cmake"):
        export.write_text(re.sub(r'/opt/python/[^"]*', lambda _: headers, export.read_text()))


def create_venv(name: str, home: Path) -> None:
    if name in WHEELS and (sys.platform, platform.machine()) != ("linux", "x86_64"):
        unavailable("the ROS 2 wheels are for x86-64 Linux. Install and source ROS 2.")
    for folder in filter(Path.is_dir, list(home.iterdir())):
        shutil.rmtree(folder)
    system = ["--system-site-packages"] if name == "sourced" else []
    step(f"making the {name} environment", find_python(name), "-m", "venv", *system, home / "venv")


def install_packages(name: str, venv: Path) -> None:
    pip = [str(venv / "bin/python"), "-m", "pip", "install", "--prefer-binary"]
    step("installing packages", *pip, "-r", ROOT / f"scripts/requirements/{name}.txt")
    if name in WHEELS:
        repair_include_paths(venv)
    packages = next(venv.glob("lib/python3*/site-packages"))
    shutil.copy(ROOT / "scripts/with_ros/prefer_build.py", packages)
    (packages / "prefer_build.pth").write_text("import prefer_build\n")


def prepare_venv(name: str, home: Path) -> None:
    """Activate home/venv, with the current requirements in it."""
    venv = home / "venv"
    activate, installed = venv / "bin/activate", venv / "installed"
    if not activate.exists() or str(venv) not in activate.read_text():  # none, or the clone moved
        create_venv(name, home)
    wanted = digest(read("scripts/requirements/*", "scripts/with_ros/prefer_build.py"))
    if not installed.exists() or installed.read_text() != wanted:
        install_packages(name, venv)
        installed.write_text(wanted)
    prepend("PATH", venv / "bin")
    if name in WHEELS:
        prepend("AMENT_PREFIX_PATH", venv)
        prepend("CMAKE_PREFIX_PATH", venv)
