"""The README's examples that need no ROS, run as a user would type them."""

import re
import subprocess
import sys

import pytest

from scripts.parameters import ROOT


def blocks(page, language):
    found = re.findall(rf"(?ms)^```{language}\n(.*?)^```", (ROOT / page).read_text("utf-8"))
    assert found, f"{page} has no {language} block"
    return "".join(found)


COMMANDS = re.findall(r"(?m)^circle-fit .*", blocks("README.md", "sh"))


@pytest.mark.parametrize("page", ["README.md", "docs/library.md"])
def test_the_python_examples_run_in_order(page, tmp_path):
    subprocess.run([sys.executable, "-c", blocks(page, "python")], cwd=tmp_path, check=True)


@pytest.mark.parametrize("command", COMMANDS)
def test_an_offline_command_runs(command, tmp_path, request):
    pytest.importorskip("rosbags")
    if "my_bag" in command:
        (tmp_path / "my_bag").symlink_to(request.getfixturevalue("recordings") / "gazebo-pillars")
    subprocess.run(command, shell=True, cwd=tmp_path, check=True)
    for name in re.findall(r"--(?:csv|report|output) (\S+)", command):
        assert (tmp_path / name).stat().st_size


@pytest.mark.parametrize(
    "page", [ROOT / "README.md", *ROOT.glob("docs/*.md")], ids=lambda p: p.name
)
def test_links_lead_to_files_and_headings(page):
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)", page.read_text("utf-8")):
        path = page.parent / target if target else page
        assert path.exists()
        if anchor:
            headings = re.findall(r"(?m)^#+ (.*)", path.read_text("utf-8").lower())
            assert anchor in [re.sub(r"[^\w -]", "", each).replace(" ", "-") for each in headings]
