"""Prints the figures of docs/speed.md: scripts/with-ros python -m benchmarks.speed [PART...]"""

import subprocess
import sys

# Each part's benchmarks, as a module and its arguments.
PARTS = {
    "library": ["speed_library", "inputs speed", "shapes timing"],
    "pipeline": ["tracking_speed", "sweep cost", "localisation time"],
    "node": ["node", "node_features"],
    "bag": ["bag"],
}


def main() -> None:
    chosen = sys.argv[1:] or list(PARTS)
    if not set(chosen) <= PARTS.keys():
        sys.exit(f"the parts are {', '.join(PARTS)}")
    for part in chosen:
        for benchmark in PARTS[part]:
            subprocess.run([sys.executable, "-m", *f"benchmarks.{benchmark}".split()], check=True)


if __name__ == "__main__":
    main()
