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
    source, record = work / "src", work / "staged"
    changed = {
        path: content
        for path, content in files.items()
        if not (source / path).exists() or (source / path).read_bytes() != content
    }
    before = set(map(Path, record.read_text().splitlines())) if record.exists() else set()
    gone = before - files.keys()
    only_modules_gone = all(path.suffix in (".py", ".pxd") for path in gone)
    # What was built from a file that is gone, or with other flags, would end up in the new build.
    if work.exists() and (not before or not only_modules_gone or Path("setup.py") in changed):
        shutil.rmtree(work)
        changed = dict(files)
    else:
        for path in gone:
            (source / path).unlink(missing_ok=True)
            for built in list(work.glob(f"build/**/lib*/{path.with_suffix('')}.*")):
                built.unlink()
    for path, content in changed.items():
        (source / path).parent.mkdir(parents=True, exist_ok=True)
        (source / path).write_bytes(content)
    record.write_text("\n".join(map(str, files)))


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
        colcon = ["python", "-m", "colcon", "--log-base", os.devnull, "build", "--merge-install"]
        bases = [f"--base-paths={work}/src", f"--build-base={work}/build"]
        step(f"building the {name}", *colcon, *bases, f"--install-base={install}", *options)
    done.touch()
    return install


def as_tf2_msgs(files: Files) -> dict[Path, bytes]:
    """tf2_msgs has no wheel. Its one message, generated under the same name, is the same type."""
    package = {Path("tf2_msgs/msg/TFMessage.msg"): b"geometry_msgs/TransformStamped[] transforms\n"}
    for name in ("package.xml", "CMakeLists.txt"):
        text = files[Path("circle_fit_msgs", name)].replace(b"circle_fit_msgs", b"tf2_msgs")
        package[Path("tf2_msgs", name)] = re.sub(rb"(msg/\S+\s+)+", b"msg/TFMessage.msg ", text)
    return package


def build_messages(name: str, home: Path) -> Path:
    files = read("circle_fit_msgs/**/*", f"scripts/requirements/{name}.txt")  # new pins, new build
    if name != "sourced":
        files |= as_tf2_msgs(files)
    return build(
        *("messages", files, home, "--cmake-args"),
        *("-DBUILD_TESTING=OFF", "-DCMAKE_BUILD_TYPE=Release"),
        f"-DPython3_EXECUTABLE={home}/venv/bin/python",
    )


def build_package(home: Path) -> Path:
    checked = os.environ.get("CIRCLE_FIT_BOUNDS_CHECK") == "1"
    return build("checked_package" if checked else "package", read(*PACKAGE), home)
