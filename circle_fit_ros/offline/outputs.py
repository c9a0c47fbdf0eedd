"""Output files that take their names only once they are finished."""

import itertools
import shutil
from collections.abc import Iterable
from pathlib import Path
from tempfile import mkdtemp

from circle_fit_ros.offline.bag import STORAGE_FILE
from circle_fit_ros.offline.errors import CommandError


class Output:
    """A file or folder that is written as `draft`, in a work folder beside its final place."""

    def __init__(self, path: Path, force: bool, taken: Iterable[Path], folder: bool = False):
        """`taken` are the inputs and the other outputs, which even `force` does not replace."""
        self.path = path
        self._target = path.resolve()
        self._force = force
        self._folder = folder
        for other in taken:
            if other.resolve().is_relative_to(self._target) or _same_file(other, path):
                raise CommandError(f"writing {path} would replace {other}; choose another name")
        self._check(path)
        if not self._target.parent.is_dir():
            raise CommandError(f"cannot write {path}: the folder {path.parent} does not exist")
        try:
            self._work = Path(mkdtemp(".unfinished", "circle-fit-", self._target.parent))
        except OSError as error:
            raise CommandError(f"cannot write {path}: {error.strerror}") from error
        self.draft = self._work / "draft"

    def keep(self, partial: bool) -> None:
        """Give the draft its name, which for partial results says so and replaces nothing."""
        if partial:
            marks = itertools.chain(["partial"], (f"partial-{n}" for n in itertools.count(2)))
            stem, suffix = self._target.stem, self._target.suffix
            paths = (self._target.with_name(f"{stem}.{mark}{suffix}") for mark in marks)
            self.path = self._target = next(path for path in paths if not path.exists())
        self._check(self.path)
        if self._target.is_dir():
            self._target.rename(self._work / "replaced")
        self.draft.replace(self._target)

    def close(self) -> None:
        shutil.rmtree(self._work, ignore_errors=True)

    def _check(self, path: Path) -> None:
        if not path.exists():
            return
        if self._folder and not (path.is_dir() and all(map(_is_bag_file, path.iterdir()))):
            raise CommandError(f"{path} exists and is not just a bag; choose another name")
        if not self._folder and not path.is_file():
            raise CommandError(f"{path} exists and is not a plain file; choose another name")
        if not self._force:
            raise CommandError(f"{path} exists; --force replaces it")


def _is_bag_file(path: Path) -> bool:
    name = path.name.removesuffix("-wal").removesuffix("-shm")
    return path.is_file() and (name == "metadata.yaml" or bool(STORAGE_FILE.fullmatch(name)))


def _same_file(one: Path, other: Path) -> bool:
    """Also where names differ only in case, on a file system that ignores it."""
    return one.exists() and other.exists() and one.samefile(other)
