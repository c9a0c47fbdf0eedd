"""Launches RViz in the frame of the results, with its view on the lidar."""

import atexit
import re
import shutil
import tempfile
from pathlib import Path
from typing import Any

import yaml
from ament_index_python import get_package_prefix
from launch import Action, LaunchContext
from launch.actions import LogInfo, OpaqueFunction, RegisterEventHandler, TimerAction
from launch.event_handlers import OnProcessExit, OnProcessIO
from launch_ros.actions import Node

from circle_fit_ros.ros.launching import CONFIG, detector, is_set, later
from circle_fit_ros.ros.log import FIRST_RESULT

PATIENCE = 15.0  # s that RViz waits for the first result: the node's start, on a slow machine
FRAME = r"/?([^\s\x1b]+)"  # \x1b ends the log's colour
FRAMES = re.compile(FIRST_RESULT.format(sensor=FRAME, fixed=FRAME))


def detector_and_viewer(context: LaunchContext, **parameters: object) -> list[Action]:
    node = detector(context, **parameters)
    return [*(viewer(context, node) if is_set(context, "rviz") else ()), node]


def viewer(context: LaunchContext, source: Action, on_exit: Action | None = None) -> list[Action]:
    """RViz: at once if `fixed_frame` is given, or else when the `source` process logs a frame."""
    get_package_prefix("rviz2")  # if it is not installed, fail now
    given, use_sim_time = dict(context.launch_configurations), is_set(context, "use_sim_time")
    nodes: list[Node] = []
    first_node = later(context, OpaqueFunction(function=lambda _: nodes[:1]))

    def start_once(fixed: str, sensor: str = "") -> list[Action]:
        if nodes:
            return []
        rviz = Node(
            package="rviz2",
            executable="rviz2",
            namespace=given["namespace"],
            arguments=["-d", str(layout("" if sensor == fixed else sensor)), "-f", fixed],
            remappings=[("scan", given["scan_topic"]), ("cloud", given["cloud_topic"] or "cloud")],
            parameters=[{"use_sim_time": use_sim_time}],
            on_exit=on_exit,
        )
        nodes.append(rviz)
        return [first_node]

    def on_output(event: Any) -> list[Action]:
        found = FRAMES.search(event.text.decode(errors="replace"))
        return start_once(fixed=found[2], sensor=found[1]) if found else []

    def on_source_exit(event: Any, _: LaunchContext) -> None:
        if event.returncode:  # there will be nothing to show
            give_up.cancel()

    if given["fixed_frame"]:
        return start_once(given["fixed_frame"])
    guess = OpaqueFunction(function=lambda _: start_once(given.get("target_frame") or "laser"))
    give_up = TimerAction(period=PATIENCE, actions=[guess])
    handlers = [
        OnProcessIO(target_action=source, on_stdout=on_output, on_stderr=on_output),
        OnProcessExit(target_action=source, on_exit=on_source_exit),
    ]
    notice = LogInfo(msg="RViz opens with the first result, in its frame")
    return [notice, *map(RegisterEventHandler, handlers), give_up]


def layout(followed: str) -> Path:
    """RViz's configuration; for a frame to keep in the middle, a copy, since no option sets it."""
    shipped = CONFIG / "circle_fit.rviz"
    if not followed:
        return shipped
    settings = yaml.safe_load(shipped.read_bytes())
    settings["Visualization Manager"]["Views"]["Current"]["Target Frame"] = followed
    copy = Path(tempfile.mkdtemp(), shipped.name)
    atexit.register(shutil.rmtree, copy.parent, ignore_errors=True)
    copy.write_text(yaml.safe_dump(settings), "utf-8")
    return copy
