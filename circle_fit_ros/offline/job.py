"""From the options to what is to be done: the parameters, the topics and the stretch of time."""

import argparse
import dataclasses
import posixpath
from collections.abc import Callable
from contextlib import closing
from typing import Any, NamedTuple

from circle_fit_ros.config import PARAMETERS, Config
from circle_fit_ros.frames.buffer import frame_name
from circle_fit_ros.offline.errors import CommandError, Warn
from circle_fit_ros.offline.parameter_file import Parameters
from circle_fit_ros.offline.recording import Recording
from circle_fit_ros.offline.topics import absolute
from circle_fit_ros.offline.values import parse_value
from circle_fit_ros.offline.window import WHOLE, Window, window_of

_FRAMES_SHOWN = 8


class Job(NamedTuple):
    recording: Recording
    topics: list[str]
    window: Window
    config: Config
    needs_inventory: bool


def plan(options: argparse.Namespace, open_recording: Callable[[], Recording], warn: Warn) -> Job:
    """Wrong parameters are reported before the recording is opened, which may take a while."""
    files = Parameters(options.node, warn)
    for path in options.params:
        files.read(path)
    values = files.values | _given_values(options)
    if options.landmarks:
        values["track"] = True
    config = _config(values)
    if options.poses and not config.landmark_map:
        raise CommandError("--poses needs the posts to localise on; add --landmark-map FILE")
    if options.dock_csv and not config.dock_posts:
        raise CommandError("--dock-csv needs the dock's posts; add --dock-posts X Y X Y")

    recording = open_recording()
    if options.topic:
        topics = _asked_topics(recording, options.topic)
    else:
        topics = _configured_topics(recording, config, "scan_topics" in values, files.node, warn)
    if options.landmarks and not config.target_frame:
        config = dataclasses.replace(config, target_frame=_fixed_frame(recording, topics, config))
    elif options.landmarks and config.target_frame == config.base_frame:
        warn(f"{config.base_frame} moves with the robot; unless it stood still, map in odom")
    window = WHOLE
    if options.start is not None or options.end is not None:
        window = window_of(recording.start, options.start, options.end, config.transform_timeout)
    return Job(recording, topics, window, config, bool(options.landmarks or options.report))


def _given_values(options: argparse.Namespace) -> dict[str, Any]:
    return {
        parameter.name: parse_value(
            parameter, " ".join(given) if type(given) is list else str(given)
        )
        for parameter in PARAMETERS
        if (given := getattr(options, parameter.name)) is not None
    }


def _config(values: dict[str, Any]) -> Config:
    try:
        config = Config(**values)
    except ValueError as error:
        raise CommandError(str(error)) from None
    if not config.enabled:
        raise CommandError("enabled is false, so no scan would be processed; add --enabled")
    return config


def _asked_topics(recording: Recording, asked: list[str]) -> list[str]:
    for topic in asked:
        if absolute(topic) not in recording.sensors:
            raise CommandError(_lacks(recording, [topic]))
    return list(dict.fromkeys(map(absolute, asked)))


def _configured_topics(
    recording: Recording, config: Config, names_scans: bool, node: str, warn: Warn
) -> list[str]:
    """The topics that the node would subscribe to or, if none is named, the only one there is."""
    if not (config.cloud_topics or names_scans):
        return [recording.only_topic()]

    def resolved(topic: str) -> str:
        topic = topic.replace("~", node, 1) if topic.startswith("~") else topic
        return posixpath.join(posixpath.dirname(node), topic)

    named = list(dict.fromkeys(map(resolved, (*config.scan_topics, *config.cloud_topics))))
    # The default may stand for a remapped topic, or be left over beside cloud_topics.
    optional = list(map(resolved, Config().scan_topics))
    optional = optional if config.scan_topics == Config().scan_topics else []
    found = [topic for topic in named if topic in recording.sensors]
    missing = [topic for topic in named if topic not in found and topic not in optional]
    if missing and not found:
        raise CommandError(f"{_lacks(recording, missing)}; choose with --topic")
    if missing:
        warn(_lacks(recording, missing))
    return found or [recording.only_topic()]


def _lacks(recording: Recording, topics: list[str]) -> str:
    return (
        f"{recording.name} has no LaserScan or PointCloud2 topic {', '.join(topics)}; "
        f"it has {', '.join(recording.sensors)}"
    )


def _fixed_frame(recording: Recording, topics: list[str], config: Config) -> str:
    """odom_frame, if the recording's transforms name it."""
    wanted = frame_name(config.odom_frame)
    parents, children, lidar = set(), set(), ""
    with closing(recording.messages(topics, transforms=True)) as messages:
        for _, _, topic, message in messages:
            if topic in topics:
                lidar = frame_name(message.header.frame_id)
                continue
            for link in message.transforms:
                parents.add(frame_name(link.header.frame_id))
                children.add(frame_name(link.child_frame_id))
            if wanted in parents or wanted in children:
                return wanted
    roots = ", ".join(sorted(parents - children)[:_FRAMES_SHOWN])
    still = f"if the lidar stood still, add --target-frame {lidar or 'with its own frame'}"
    raise CommandError(
        f"--landmarks needs a fixed frame, and {recording.name} has no transform to {wanted}: "
        + (f"name one with --target-frame (its transforms start from {roots})" if roots else "")
        + ("; " if roots else "record /tf and /tf_static with the robot's odometry or, ")
        + still
    )
