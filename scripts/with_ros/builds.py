"""colcon builds, made from a copy of the source so that the clone stays clean.

Each install space is named after the contents that it was built from. So none is ever stale, and
a rebuild does not disturb a command that is still running from an earlier one.
"""

import os
import re
import shutil
import time
from pathlib import Path

from steps import Files, digest, read, step

KEEP_SECONDS = 24 * 3600  # since an install space was last used
PACKAGE = (
    *("setup.*", "package.xml", "circle_fit_node.py", "resource/*", "launch/*", "config/*"),
    *("circle_fit_ros/**/*", "circle_fit_ros/messages/msg/*"),  # ** does not follow the symlink
)


def stage(files: Files, work: Path) -> None:
    """Bring work/src up to date, touching only what changed, so that only that is compiled."""
    layout = work / digest({path: files[path] * (path.stem == "setup") for path in files})
    if not layout.exists():  # a file came or went, or the flags changed: no leftover can be trusted
        shutil.rmtree(work, ignore_errors=True)
    for path, content in files.items():
        copy = work / "src" / path
        if not copy.exists() or copy.read_bytes() != content:
            copy.parent.mkdir(parents=True, exist_ok=True)
            copy.write_bytes(content)
    layout.touch()


def build(name: str, files: Files, home: Path, *options: str) -> Path:
    """The install space of these files, built now if there is none."""
    install, work = home / f"{name}-{digest(files)}", home / name
    done = install / "done"
    if not done.exists():
        for old in home.glob(f"{name}-*/done"):
            if time.time() - old.stat().st_mtime > KEEP_SECONDS:
                shutil.rmtree(old.parent)
        stage(files, work)
        # colcon would uninstall the files in this list from the previous install space.
        (work / "build/circle_fit_ros/install.log").unlink(missing_ok=True)
        step(
            f"building the {name}",
            *("python", "-m", "colcon", "--log-base", os.devnull, "build", "--merge-install"),
            *("--base-paths", work / "src", "--build-base", work / "build"),
            *("--install-base", install, *options),
        )
    done.touch()
    return install


def as_tf2_msgs(files: Files) -> dict[Path, bytes]:
    """tf2_msgs has no wheel. Its one message, generated under the same name, is the same type."""
    package = {Path("tf2_msgs/msg/TFMessage.msg"): b"geometry_msgs/TransformStamped[] transforms\n"}
    for name in ("package.xml", "CMakeLists.txt"):
        text = files[Path("circle_fit_msgs", name)].replace(b"circle_fit_msgs", b"tf2_msgs")
        package[Path("tf2_msgs", name)] = re.sub(rb"(msg/\S+\s+)+", b"msg/TFMessage.msg ", text)
    return package


def build_messages(home: Path, *, with_tf: bool) -> Path:
    files = read("circle_fit_msgs/**/*")
    if with_tf:
        files |= as_tf2_msgs(files)
    return build(
        *("messages", files, home, "--cmake-args"),
        *("-DBUILD_TESTING=OFF", "-DCMAKE_BUILD_TYPE=Release"),
        f"-DPython3_EXECUTABLE={home}/venv/bin/python",
    )


def build_package(home: Path) -> Path:
    checked = os.environ.get("CIRCLE_FIT_BOUNDS_CHECK") == "1"
    return build("checked_package" if checked else "package", read(*PACKAGE), home)
