import copy
import os
import re
import shutil
import subprocess
from collections import Counter
from html import unescape

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from benchmarks.bag_drives import Lidar, record
from circle_fit_ros.config import PARAMETERS
from circle_fit_ros.offline.report.plots import histogram
from circle_fit_ros.offline.report.samples import MAX_TRAILS, EvenSample, Trails
from circle_fit_ros.pipeline import Circle
from circle_fit_ros.simulation import SENSORS, Scene, box, things
from test.offline.bags import SCANS, drive, on_topic, scans_only, write_ros2


@pytest.fixture
def report(circle_fit, tmp_path):
    def write(*arguments):
        assert circle_fit(*arguments, "--report", tmp_path / "r.html", "--force").status == 0
        return (tmp_path / "r.html").read_text(encoding="utf-8")

    return write


def test_it_has_every_part_and_fetches_nothing(bag, report):
    page = report(bag, "--target-frame", "odom", "--track")
    assert page.count('class="pair scan"') == SCANS
    assert page.count('<circle class="circle"') > 3 * SCANS
    assert "Map of landmarks in <code>odom" in page and page.count('<circle class="landmark"') >= 4
    assert 'class="bar"' in page and 'class="share"' in page
    assert all(f"<code>{parameter.name}</code>" in page for parameter in PARAMETERS)
    assert page.count('class="changed"') == 2
    assert re.findall(r'(?:src|href)="(.*?)"|url\(|@import', page) == ["data:,"]


def test_users_text_stays_text(report, tmp_path):
    text = "<img a=\"'&amp;{{ 1 }}>"
    time, _, scan = copy.deepcopy(drive()[2])
    scan.header.frame_id = text
    page = report(write_ros2(tmp_path / text, [(time, text, scan)]))
    assert "<img" not in page and unescape(page).count(text) >= 5


def test_scans_with_no_returns(report, tmp_path):
    time, topic, scan = copy.deepcopy(drive()[2])
    scan.ranges[:] = np.inf
    assert "No circles were found" in report(write_ros2(tmp_path / "bag", [(time, topic, scan)]))


def test_its_size_does_not_grow_with_the_bag(report, tmp_path):
    scans = [message for _, _, message in scans_only(drive())]
    short, long = (
        len(
            report(
                write_ros2(tmp_path / f"{n}", [(t, "/scan", m) for t, m in enumerate(scans * n)])
            )
        )
        for n in (1, 32)
    )
    assert long < 1.1 * short


@given(st.integers(1, 2000))
def test_a_sample_is_even_and_bounded(length):
    sample = EvenSample(40)
    for index in range(length):
        sample.add(index)
    assert sample.items == list(range(0, length, [*sample.items, 1][1]))
    assert min(length, 20) <= len(sample.items) <= 40


def test_the_longest_moving_tracks_are_kept():
    trails, blank = Trails(), Circle(*[0] * len(Circle._fields))
    for passing in range(2, 3 * MAX_TRAILS):
        tracks = [blank._replace(id=1, vx=1), blank._replace(id=passing, vy=1), blank]
        trails.add(1, tracks, ended=[passing, 1][: 1 + passing % 2])
    trails.add(2, [], ended=[])
    assert len(trails.longest()) == MAX_TRAILS
    assert trails.longest()[0].path.seen == 3 * MAX_TRAILS - 2


def test_the_histogram_counts_every_circle():
    bars = histogram(Counter({20: 1, 149: 2, 150: 3, 290: 1}))
    assert (bars.counts, bars.median) == ({20: 1, 145: 2, 150: 3, 290: 1}, 150)


def test_two_lidars_that_take_turns_are_both_shown(report, tmp_path):
    scans = scans_only(drive(100))
    both = sorted(on_topic("/a", scans) + on_topic("/b", scans), key=lambda entry: entry[0])
    page = report(write_ros2(tmp_path / "bag", both), "--topic", "a", "--topic", "b")
    assert page.count("From <code>/a</code>") == page.count("From <code>/b</code>") >= 10
    assert page.count('class="misses"') == page.count('class="pair scan"')


def test_scans_that_wait_for_their_transforms_are_explained_too(report, tmp_path):
    late = [(time + 3 * 10**8 * (topic == "/tf"), topic, m) for time, topic, m in drive(100)]
    page = report(write_ros2(tmp_path / "bag", late), "--target-frame", "odom")
    assert page.count('class="misses"') == page.count('class="pair scan"') >= 20


USER = """<script>
  slider.value = 7;
  slider.dispatchEvent(new Event("input"));
  const [scan] = [...document.querySelectorAll(".scan")].filter((each) => each.checkVisibility());
  const plot = scan.querySelector(".plot");
  const index = [...scan.querySelectorAll(".misses [tabindex]")].findIndex(
    (row) => Math.hypot(row.cells[1].textContent - 1.8, row.cells[2].textContent) < 0.1
  );
  const miss = scan.querySelectorAll(".miss")[index];
  const spot = DOMPoint.fromPoint(dots(miss.firstChild)[3]).matrixTransform(plot.getScreenCTM());
  plot.dispatchEvent(new MouseEvent("click", { clientX: spot.x, clientY: spot.y }));
  const map = document.querySelector("#map .plot");
  map.dispatchEvent(new MouseEvent("click"));
  document.title = [
    scan.querySelector("h3").textContent,
    map.viewBox.baseVal.width / 1000,
    scan.querySelector(".beams").getAttribute("d").split("L").length - 1,
    getComputedStyle(miss.querySelector(".best")).display,
    scan.querySelector(".verdict").innerText,
  ].join("|");
</script>"""


def test_a_click_on_a_missed_pole_explains_it_in_a_browser(report, tmp_path):
    browser = shutil.which("chromium") or shutil.which("google-chrome")
    if not browser:
        pytest.skip("needs chromium or google-chrome on the PATH")
    scene = Scene(walls=box(0, 0, 9, 9)) + things.post(2, 0, 0.2)
    bag = write_ros2(tmp_path / "bag", record(scene, [Lidar(SENSORS["ld19"])], [(0, 0, 0)] * 9))
    page = tmp_path / "used.html"
    page.write_text(report(bag, "--max-radius", 0.17) + USER, encoding="utf-8")
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking"
    flags += " disable-component-update disable-sync dump-dom"
    flags += " no-sandbox" if os.geteuid() == 0 else ""
    command = [browser, *(f"--{flag}" for flag in flags.split())]
    command += [f"--user-data-dir={tmp_path / 'profile'}", page.as_uri()]
    shown = subprocess.run(command, capture_output=True, text=True, timeout=120, check=True)
    title = unescape(re.findall("<title>(.*?)</title>", shown.stdout, re.DOTALL)[0])
    scan, side, beams, display, verdict = title.split("|")
    assert (scan, side, display) == ("Scan 8", "25", "inline")
    assert int(beams) > 10 and f"Beams: {beams}," in verdict
    assert float(re.search(r"radius (\S+) mm", verdict)[1]) == pytest.approx(200, abs=30)
    assert re.search(r"probability \d.*To let it through: .*max_radius", verdict, re.DOTALL)
