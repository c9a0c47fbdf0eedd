"""The actions of the launch files that play a bag."""

import contextlib
import os
import posixpath
from pathlib import Path
from typing import Any

import yaml
from launch import Action, LaunchContext
from launch.actions import ExecuteProcess, LogInfo, RegisterEventHandler, Shutdown, TimerAction
from launch.event_handlers import OnProcessExit, OnProcessIO
from launch_ros.actions import Node

from circle_fit_ros.messages.publications import TOPICS
from circle_fit_ros.ros.launching import CONFIG, PACKAGE, Arguments, detector, is_set, later
from circle_fit_ros.ros.viewer import viewer

BAG_ARGUMENTS: Arguments = {
    "bag": (None, "The ROS 2 bag to play."),
    "rate": ("1.0", "Playback speed."),
    "loop": ("false", "Whether to repeat."),
}
INPUTS = {"scan_topic": "sensor_msgs/msg/LaserScan", "cloud_topic": "sensor_msgs/msg/PointCloud2"}
LAST_SCANS = 1.5  # s after the bag's end, for the node to finish
PAUSE = "ros2 service call /rosbag2_player/toggle_paused rosbag2_interfaces/srv/TogglePaused"


def replay(context: LaunchContext, with_node: bool) -> list[Action]:
    """Play the bag into the node or, without one, only into RViz."""
    given = context.launch_configurations
    given["use_sim_time"] = "true"
    bag = Path(given["bag"]).expanduser()
    topics = read_topics(bag)
    actions = choose_input(given, topics)
    if topics and not with_node and full_name(given, "circles") not in topics:
        raise ValueError(f"{bag} holds no circles. replay.launch.py finds them as it plays")
    shown = not with_node or is_set(context, "rviz")

    options = ["--rate", given["rate"], *["--loop"] * is_set(context, "loop")]
    if with_node:
        outputs = [full_name(given, name) for name in [*TOPICS, "/diagnostics"] if name != "/tf"]
        options += ["--remap", *(f"{name}:=/recorded{name}" for name in outputs)]
        if moved := [name for name in outputs if name in topics]:
            actions.append(LogInfo(msg=f"the bag's own {', '.join(moved)} play under /recorded"))
    if "/clock" in topics:  # Humble's player would send it beside its own
        options += ["--topics", *(name for name in topics if name != "/clock")]
    player, how_to_pause = play(bag, options)

    conductor = Node(
        package=PACKAGE,
        executable="replay_conductor",
        namespace=given["namespace"],
        remappings=[("scan", given["scan_topic"])],
        parameters=[{"with_node": with_node, "with_rviz": shown}],
        output="screen",
    )
    source = detector(context) if with_node else conductor
    rest = [conductor, source] if with_node else [conductor]
    if shown:
        rest = [*viewer(context, source, on_exit=Shutdown(reason="RViz was closed")), *rest]
    # Started before the player is up, the node would take its start-up for a silent lidar.
    waiting = [later(context, *rest, LogInfo(msg=how_to_pause))]

    def on_output(_: Any) -> list[Action]:
        return [waiting.pop()] if waiting else []

    def on_exit(event: Any, then: LaunchContext) -> list[Action]:
        if then.is_shutdown:
            return []
        if event.returncode:  # only an exception makes `ros2 launch` exit with an error
            raise RuntimeError(f"the replay of {bag} stops, since {event.process_name} failed")
        if event.action is not player:
            return []
        if shown:
            return [LogInfo(msg="the bag has ended; close RViz to finish")]
        return [TimerAction(period=LAST_SCANS, actions=[Shutdown(reason="the bag ended")])]

    handlers = [
        OnProcessIO(target_action=player, on_stdout=on_output, on_stderr=on_output),
        OnProcessExit(
            target_action=lambda each: each in (player, source, conductor), on_exit=on_exit
        ),
    ]
    return [*actions, *map(RegisterEventHandler, handlers), player]


def play(bag: Path, options: list[str]) -> tuple[Action, str]:
    """The player, paused until the conductor starts it, and a line on how to pause it again."""
    command = ["ros2", "bag", "play", str(bag.absolute()), "--start-paused", "--clock", "40"]
    command += ["--qos-profile-overrides-path", str(CONFIG / "replay_qos.yaml"), *options]
    if terminal := own_terminal():
        # launch gives its processes a pipe for input, and the player's keys need the terminal.
        command = ["sh", "-c", 'exec "$@" < "$0"', terminal, *command]
        advice = "SPACE in this terminal pauses and resumes"
    else:
        command.append("--disable-keyboard-controls")
        advice = f"to pause or resume: {PAUSE}"
    return ExecuteProcess(cmd=command, name="player", output="screen"), advice


def own_terminal() -> str:
    """The terminal's path, if there is one and this is its job in the foreground."""
    with contextlib.suppress(OSError):
        if os.tcgetpgrp(0) == os.getpgrp():
            return os.ttyname(0)
    return ""


def read_topics(bag: Path) -> dict[str, str]:
    """The type of each topic with messages; none for a bare file. Refuses what cannot play."""
    if not bag.exists():
        raise ValueError(f"there is no bag at {bag}")
    metadata = bag / "metadata.yaml"
    if not metadata.exists():
        if old := bag if bag.is_file() and bag.suffix == ".bag" else next(bag.glob("*.bag"), None):
            raise ValueError(
                f"{old} is a ROS 1 bag. `circle-fit` reads it as it is. To play it, convert it: "
                "rosbags-convert --src OLD.bag --dst NEW (from pip's rosbags)"
            )
        if bag.is_dir():
            raise ValueError(f"{bag} has no metadata.yaml. `ros2 bag reindex` can make one")
        return {}
    try:
        entries = yaml.safe_load(metadata.read_bytes())["rosbag2_bagfile_information"]
        return {
            entry["topic_metadata"]["name"]: entry["topic_metadata"]["type"]
            for entry in entries["topics_with_message_count"]
            if entry["message_count"]
        }
    except (yaml.YAMLError, KeyError, TypeError):
        raise ValueError(f"{metadata} is damaged. `ros2 bag reindex` can make another") from None


def choose_input(given: dict[str, str], topics: dict[str, str]) -> list[Action]:
    """If no input was named and the bag has no `scan`, take its only scan or cloud topic."""
    if given["scan_topic"] != "scan" or given["cloud_topic"] or full_name(given, "scan") in topics:
        return []
    for argument, kind in INPUTS.items():
        found = [name for name in topics if topics[name] == kind]
        if len(found) == 1:
            given[argument] = found[0]
            return [LogInfo(msg=f"using {argument}:={found[0]}, the bag's only one")]
        if found:
            break
    return []


def full_name(given: dict[str, str], topic: str) -> str:
    """A topic's name under the namespace of any including file, and then ours."""
    return posixpath.join("/", given.get("ros_namespace", ""), given["namespace"], topic)
