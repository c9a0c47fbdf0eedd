"""What the set-up steps share."""

import hashlib
import os
import subprocess
import sys
from collections.abc import Mapping
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
BUILD = ROOT / ".build"

Files = Mapping[Path, bytes]


def read(*patterns: str) -> dict[Path, bytes]:
    """The contents of the project's files that match, by relative path."""
    return {
        path.relative_to(ROOT): path.read_bytes()
        for pattern in patterns
        for path in ROOT.glob(pattern)
        if path.is_file() and path.suffix not in (".pyc", ".so") and path.name[0] != "."
    }


def digest(files: Files) -> str:
    """A short name for these contents."""
    return hashlib.sha256(repr((ROOT, sorted(files.items()))).encode()).hexdigest()[:12]


def prepend(variable: str, path: Path) -> None:
    os.environ[variable] = os.pathsep.join(filter(None, (str(path), os.environ.get(variable))))


def step(doing: str, *command: str | Path) -> None:
    """Run a command, showing its output only if it fails. stdout stays the user's command's."""
    print(f"with-ros: {doing}", file=sys.stderr)
    done = subprocess.run(
        command,
        env=os.environ | {"PYTHONDONTWRITEBYTECODE": ""},  # or every start would compile again
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
    )
    if done.returncode:
        sys.stderr.buffer.write(done.stdout)
        sys.exit(f"with-ros: {doing} failed")
