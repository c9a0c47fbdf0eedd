"""Prints the figures of docs/speed.md: scripts/with-ros python -m benchmarks.speed [PART...]"""

import importlib
import sys

PARTS = {
    "library": "benchmarks.speed_library",
    "tracker": "benchmarks.tracking_speed",
    "node": "benchmarks.node",
    "bag": "benchmarks.bag",
}


def main() -> None:
    chosen = sys.argv[1:] or list(PARTS)
    if not set(chosen) <= PARTS.keys():
        sys.exit(f"the parts are {', '.join(PARTS)}")
    for part in chosen:
        importlib.import_module(PARTS[part]).main()


if __name__ == "__main__":
    main()
