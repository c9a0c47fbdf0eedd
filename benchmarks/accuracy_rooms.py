"""Precision, recall and the gain over the Hyper fit, for true cylinders and plain sensors."""

from dataclasses import replace

import numpy as np

from benchmarks import accuracy_ceiling
from benchmarks.accuracy_scoring import NOISY, SETTINGS, Score, command_line, rooms, score, views
from benchmarks.timing import print_table
from circle_fit_ros import Config
from circle_fit_ros.simulation import SENSORS

RATIOS = ["Radius gain", "Centre gain"]


def mean_gains(scores: list[Score]) -> list[str]:
    return [f"{gain:.2f}" for gain in np.exp(np.log([each.gains for each in scores]).mean(axis=0))]


def simulated(seed: int, scenes: int) -> None:
    for title, setting in SETTINGS.items():
        rows, noisy = [], []
        for name, sensor in SENSORS.items():
            all_views = list(views(setting, sensor, seed, scenes))
            on, off = score(all_views, Config()), score(all_views, Config(refine=False))
            noisy += [on] * (name in NOISY)
            shares = [f"{share:.3f}" for share in (on.precision, off.precision, on.recall)]
            errors = [f"{1000 * error:.1f}" for error in on.medians]
            gains = mean_gains([on]) if name in NOISY else ["", ""]
            rows.append([name, *shares, f"{on.coverage:.1%}", *errors, *gains])
        rows.append(["Geometric mean", *[""] * 6, *mean_gains(noisy)])
        header = ["Precision", "`refine` off", "Recall", "Inside 95%", "Radius, mm", "Centre, mm"]
        print_table([title.capitalize(), *header, *RATIOS], rows)


def other_sensors(seed: int, scenes: int) -> None:
    variants = {
        "A third of the noise": (1 / 3, 1),
        "1.5 times the noise": (1.5, 1),
        "Twice the noise": (2, 1),
        "Beams of no width": (1, 0),
        "Beams twice as wide": (1, 2),
    }
    rows = []
    for title, (noise, width) in variants.items():
        scores = []
        for sensor in NOISY.values():
            changed = replace(
                sensor,
                noise=noise * sensor.noise,
                noise_growth=noise * sensor.noise_growth,
                beam_width=width * sensor.beam_width,
            )
            scores.append(score(views(rooms, changed, seed, scenes // 2), Config()))
        least = np.min([(each.precision, each.recall, each.coverage) for each in scores], axis=0)
        rows.append([title, *(f"{share:.3f}" for share in least), *mean_gains(scores)])
    print_table(["Rooms", "Least precision", "Least recall", "Least inside 95%", *RATIOS], rows)


def ceiling(seed: int, scenes: int) -> None:
    gains = [accuracy_ceiling.gains(sensor, seed, scenes // 2) for sensor in NOISY.values()]
    columns = np.vstack([gains, np.exp(np.log(gains).mean(axis=0))]).T
    rows = [
        [title, *(f"{gain:.2f}" for gain in column)]
        for title, column in zip(("Ours", "Exact posterior"), columns, strict=True)
    ]
    print_table(["Radius gain", *NOISY, "Geometric mean"], rows)


if __name__ == "__main__":
    simulated(*command_line(__doc__, scenes=50))
