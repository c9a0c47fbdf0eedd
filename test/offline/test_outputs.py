import os
import resource
import signal
import subprocess
import time

import pytest

from test.offline.bags import COMMAND, contents, drive, scans_only, storage_file, write_ros2

OUTPUTS = [("--csv", "a.csv"), ("--report", "a.html"), ("--output", "a"), ("--output", "a.mcap")]


@pytest.mark.parametrize(("option", "name"), OUTPUTS)
def test_only_force_replaces_an_output(option, name, bag, circle_fit, tmp_path):
    assert circle_fit(bag, option, tmp_path / name).status == 0
    assert {path.name for path in tmp_path.iterdir()} == {bag.name, name}
    first = contents(tmp_path)
    again = bag, option, tmp_path / name, "--max-radius", "0.1"
    assert circle_fit(*again).fails_with("exists", "--force")
    assert circle_fit(*again, "--force", "--target-frame", "nowhere").fails_with("nowhere")
    assert contents(tmp_path) == first
    assert circle_fit(*again, "--force").status == 0
    assert contents(tmp_path).keys() == first.keys() and contents(tmp_path) != first


def test_force_spares_the_inputs_and_all_that_is_no_output(bag, circle_fit, tmp_path):
    file, params, notes = storage_file(bag), tmp_path / "p.yaml", tmp_path / "notes"
    params.write_text("/**: {ros__parameters: {track: true}}")
    (tmp_path / "link").symlink_to(file)
    os.mkfifo(tmp_path / "pipe")
    notes.mkdir()
    (notes / "thesis.txt").write_text("precious")
    before = contents(tmp_path)
    for arguments in [
        (bag, "--output", bag),
        (bag, "--output", tmp_path),
        (file, "--output", bag),
        (bag, "--csv", file),
        (bag, "--csv", tmp_path / "link"),
        (bag, "--report", bag / "metadata.yaml"),
        (bag, "--params", params, "--csv", params),
        (bag, "--output", notes),
        (bag, "--csv", notes),
        (bag, "--csv", tmp_path / "pipe"),
        (bag, "--csv", tmp_path / "both", "--report", tmp_path / "both"),
    ]:
        assert circle_fit(*arguments, "--force").fails_with("choose another name"), arguments
        assert contents(tmp_path) == before


def test_an_output_inside_a_bag_that_is_being_replaced_is_refused(bag, circle_fit, tmp_path):
    circle_fit(bag, "--output", tmp_path / "out")
    arguments = bag, "--csv", tmp_path / "out/a.csv", "--output", tmp_path / "out", "--force"
    assert circle_fit(*arguments).fails_with("would replace")


def test_a_missing_folder_is_named(bag, circle_fit, tmp_path):
    assert circle_fit(bag, "--csv", tmp_path / "no/a.csv").fails_with("folder", "does not exist")


def test_partial_results_are_marked_and_replace_nothing(bag, circle_fit, tmp_path):
    (bag / "metadata.yaml").unlink()
    (tmp_path / "a.partial.csv").write_text("earlier")
    circle_fit(bag, *(word for option, name in OUTPUTS[:3] for word in (option, tmp_path / name)))
    names = {bag.name, "a.partial.csv", "a.partial-2.csv", "a.partial.html", "a.partial"}
    assert {path.name for path in tmp_path.iterdir()} == names
    assert (tmp_path / "a.partial.csv").read_text() == "earlier"
    assert "Partial results" in (tmp_path / "a.partial.html").read_text(encoding="utf-8")
    assert "partial:" in (tmp_path / "a.partial/metadata.yaml").read_text()


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_an_interrupted_run_leaves_nothing_that_looks_complete(stop, tmp_path):
    bag, out = write_ros2(tmp_path / "long", scans_only(drive()) * 200), tmp_path / "out"
    out.mkdir()
    options = [word for option, name in OUTPUTS[:3] for word in (option, out / name)]
    command = [*COMMAND, bag, *options]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        while not any(path.is_file() and path.stat().st_size for path in out.glob("*/draft")):
            assert process.poll() is None
            time.sleep(0.01)
        process.send_signal(stop)
        errors = process.stderr.read()
    if stop == signal.SIGKILL:
        assert all(path.suffix == ".unfinished" for path in out.iterdir())
    else:
        assert (process.returncode, errors.count("\n"), list(out.iterdir())) == (130, 1, [])


def test_a_bag_may_have_any_name(bag, circle_fit, tmp_path):
    out = tmp_path / "run #2? 100%41"
    assert circle_fit(bag, "--output", out).status == circle_fit(out).status == 0
    assert set(tmp_path.iterdir()) == {bag, out}


@pytest.mark.parametrize(("option", "name"), OUTPUTS)
def test_a_failed_write_gets_one_line_and_leaves_nothing(option, name, bag, tmp_path):
    outcome = subprocess.run(
        [*COMMAND, bag, option, tmp_path / name],
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (10_000, 10_000)),
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": "1"},
        capture_output=True,
        check=False,
    )
    assert (outcome.returncode, outcome.stderr.count(b"\n")) == (1, 1), outcome.stderr
    assert list(tmp_path.iterdir()) == [bag]
