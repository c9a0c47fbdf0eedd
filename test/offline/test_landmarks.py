"""The inventory, the rows of still tracks, and the poses that the inventory gives in turn."""

import math
import re
from collections import Counter

import numpy as np
import pytest
from rosbags.highlevel import AnyReader

from benchmarks.bag_drives import Lidar, record, straight, write_bag
from circle_fit_ros.simulation import SENSORS, Scene, box, things
from test.offline.bags import read_rows

LIDAR = Lidar(SENSORS["ld19"], mount=(0.1, 0.0, 0.0))
_JITTER = np.random.default_rng(3).uniform(-0.45, 0.45, (30, 2))
TRUNKS = np.array([(1.5 * (n // 2), 1.7 * (-1) ** n) for n in range(30)]) + _JITTER
ORCHARD = sum((things.post(x, y, 0.12) for x, y in TRUNKS.tolist()), Scene())
PATH = straight((-1, 0, 0), (22, 0, 0), 150)


@pytest.fixture(scope="module")
def orchard(tmp_path_factory):
    return write_bag(tmp_path_factory.mktemp("orchard") / "bag", record(ORCHARD, [LIDAR], PATH))


def columns(rows, *names):
    return np.array([[row[name] for name in names] for row in rows], float)


def test_every_landmark_is_listed_however_few_tracks_are_kept(orchard, circle_fit, tmp_path):
    outputs = "--landmarks", tmp_path / "l.csv", "--csv", tmp_path / "c.csv"
    _, out, _ = circle_fit(orchard, "--max-tracks", 20, *outputs, "--report", tmp_path / "html")
    assert re.search(r"Landmarks 30 in odom.*Dropped .* max_tracks", out, re.DOTALL)
    rows = read_rows(tmp_path / "l.csv")
    errors = np.linalg.norm(columns(rows, "x", "y")[:, None] - TRUNKS, axis=2)
    assert len(rows) == 30 and errors.min(axis=0).max() < 0.03
    assert 0 < columns(rows, "sd_x", "sd_y", "sd_radius").min() < 0.02

    # A track is published only after its first few detections.
    scans = read_rows(tmp_path / "c.csv")
    seen = Counter(row["id"] for row in scans if row["stamp"] == row["last_seen"])
    assert all(0 < seen[row["id"]] <= int(row["detections"]) < len(PATH) for row in rows)
    page = (tmp_path / "html").read_text()
    table = page.partition('id="landmarks"')[2].partition("</table>")[0]
    listed = re.findall(r"<th>(\d+)</th>.*<td>(\d+)</td></tr>", table)
    assert listed == [(row["id"], row["detections"]) for row in rows]
    assert page.count('<circle class="landmark"') == 30


def test_a_still_track_has_a_row_only_when_it_is_seen_and_when_it_ends(circle_fit, tmp_path):
    room = Scene(walls=box(0, 0, 8, 8)) + things.post(2, 1, 0.15)
    post, screen = things.post(-2, 0, 0.15), things.board(1, 0.5, 1, math.pi / 2)
    messages = record(lambda t: room + (post if t < 2 else screen), [LIDAR], [(0, 0, 0)] * 80)
    options = "--target-frame", "odom", "--track", "--csv"
    circle_fit(write_bag(tmp_path / "bag", messages), *options, tmp_path / "c.csv")
    rows = read_rows(tmp_path / "c.csv")
    hidden = [row for row in rows if float(row["x"]) > 1.5]
    *removed, last = (row for row in rows if float(row["x"]) < 0)
    assert 10 < len(hidden) <= 20 and 10 < len(removed) <= 20
    assert {(row["stamp"] == row["last_seen"], row["ended"]) for row in hidden + removed} == {
        (True, "0")
    }
    assert (last["id"], last["ended"]) == (removed[0]["id"], "1")


def test_a_drive_is_localised_on_its_own_inventory(orchard, circle_fit, tmp_path):
    circle_fit(orchard, "--landmarks", tmp_path / "map.csv")
    options = "--landmark-map", tmp_path / "map.csv", "--publish-tf", "--poses", tmp_path / "p.csv"
    outputs = "--report", tmp_path / "html", "--output", tmp_path / "out"
    status, out, err = circle_fit(orchard, *options, "--initial-pose", -1, 0, 0, *outputs)
    rows = read_rows(tmp_path / "p.csv")
    assert (status, err) == (0, "") and re.search(rf"Poses +{len(rows)} ", out)
    assert len(rows) > 0.95 * len(PATH)
    assert np.abs(columns(rows, "x", "y", "yaw") - PATH[-len(rows) :]).max() < 0.05
    assert (columns(rows, "var_x", "var_y", "var_yaw") > 0).all()
    ids = {row["id"] for row in read_rows(tmp_path / "map.csv")}
    assert {number for row in rows for number in row["landmark_ids"].split()} == ids
    assert all(len(row["landmark_ids"].split()) == int(row["landmarks"]) for row in rows)

    page = (tmp_path / "html").read_text()
    assert "Path of <code>base_link</code> in <code>map" in page and "route tracking" in page
    assert page.count('class="residual"') == 30 and 'class="residuals"' in page
    with AnyReader([tmp_path / "out"]) as reader:
        assert {"/circles/matched", "/circles/map"} < reader.topics.keys()
        messages = [
            (c.topic, reader.deserialize(data, c.msgtype)) for c, _, data in reader.messages()
        ]
    poses = [message.pose.pose.position.x for topic, message in messages if topic == "/pose"]
    assert poses == columns(rows, "x").ravel().tolist()
    links = {
        each.header.frame_id for topic, m in messages if topic == "/tf" for each in m.transforms
    }
    assert links == {"map", "odom"}


def test_a_map_that_fits_nothing_gives_the_reason(orchard, circle_fit, tmp_path):
    (tmp_path / "map.csv").write_text("x,y\n0,0\n50,0\n0,70\n")
    options = "--landmark-map", tmp_path / "map.csv", "--end", 1, "--report", tmp_path / "html"
    assert re.search(r"Poses +0 .*no pose: \w", circle_fit(orchard, *options).out, re.DOTALL)
    assert "No circle was matched" in (tmp_path / "html").read_text()
    outcome = circle_fit(orchard, *options, "--force", "--landmarks", tmp_path / "map.csv")
    assert outcome.fails_with("would replace")
