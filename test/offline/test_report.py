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

from circle_fit_ros.config import PARAMETERS
from circle_fit_ros.offline.report.plots import histogram
from circle_fit_ros.offline.report.samples import MAX_TRAILS, EvenSample, Trails
from circle_fit_ros.pipeline import Circle
from test.offline.bags import SCANS, drive, scans_only, write_ros2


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
    assert "Map of tracks in <code>odom" in page and page.count('<circle class="track"') >= 4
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
    assert sample.items == list(range(0, length, sample.stride))
    assert min(length, 20) <= len(sample.items) <= 40


def test_the_longest_tracks_are_kept():
    trails, blank = Trails(), Circle(*[0] * len(Circle._fields))
    for passing in range(2, 2 * MAX_TRAILS):
        trails.add([blank._replace(id=1), blank._replace(id=passing)], restarted=False)
    trails.add([], restarted=False)
    assert len(trails.longest()) == MAX_TRAILS
    assert trails.longest()[0].path.seen == 2 * MAX_TRAILS - 2


def test_the_histogram_counts_every_circle():
    bars = histogram(Counter({20: 1, 149: 2, 150: 3, 290: 1}))
    assert (bars.counts, bars.median) == ({20: 1, 145: 2, 150: 3, 290: 1}, 150)


def test_the_slider_and_the_zoom_work_in_a_browser(bag, report, tmp_path):
    browser = shutil.which("chromium") or shutil.which("google-chrome")
    if not browser:
        pytest.skip("needs chromium or google-chrome on the PATH")
    user = """<script>
      slider.value = 7;
      slider.dispatchEvent(new Event("input"));
      document.querySelector("#map .plot").dispatchEvent(new MouseEvent("click"));
      const shown = [...document.querySelectorAll(".scan h3")].filter((h) => h.checkVisibility());
      const side = document.querySelector("#map .plot").viewBox.baseVal.width;
      document.title = `${shown.map((h) => h.textContent)}; ${side}`;
    </script>"""
    page = tmp_path / "used.html"
    page.write_text(report(bag) + user, encoding="utf-8")
    flags = "headless disable-gpu disable-quic no-first-run disable-background-networking"
    flags += " disable-component-update disable-sync dump-dom"
    flags += " no-sandbox" if os.geteuid() == 0 else ""
    command = [browser, *(f"--{flag}" for flag in flags.split())]
    command += [f"--user-data-dir={tmp_path / 'profile'}", page.as_uri()]
    shown = subprocess.run(command, capture_output=True, text=True, timeout=120, check=True)
    assert "<title>Scan 8; 2000</title>" in shown.stdout
