"""Finds the data files below a folder, and refuses an unfinished or incomplete set."""

import os
import re
import zlib
from collections.abc import Iterator
from pathlib import Path, PureWindowsPath
from typing import Any

from .errors import PackageError

INCOMPLETE = "_INCOMPLETE"
# Any other name that starts with "_" is data, as R's folder __sample__group__=1 is.
_NOT_DATA = re.compile(r"\..*|_(SUCCESS|temporary|metadata|common_metadata|(started|committed)_\d+)")


def refuse_unfinished(folder: Path) -> None:
    if (folder / INCOMPLETE).exists():
        raise PackageError(f"{folder} holds {INCOMPLETE}: its write did not finish. Write it again.")


def path_inside(root: Path, relative: str) -> Path:
    """The real path of `relative`, which must stay below the real path `root`."""
    # Windows' rules know both kinds of separator and every kind of root.
    spelt = PureWindowsPath(relative)
    path = (root / relative).resolve()
    if spelt.anchor or ".." in spelt.parts or "://" in relative or root not in path.parents:
        raise PackageError(f"The path {relative!r} leaves the package {root}.")
    return path


def data_files(path: Path, root: Path, parts: list[dict[str, Any]] | None = None) -> list[Path]:
    """The file `path`, or the data files below it in natural order. No link may leave `root`."""
    if path.is_file():
        return [path]
    if not path.is_dir():
        raise PackageError(f"{path} is missing.")
    files = sorted(_walk(path, root, {path}), key=_natural_order)
    if not files:
        raise PackageError(f"{path} has no data files.")
    if parts is None:
        _check_numbering(files)
    else:
        sizes = {file.relative_to(path).as_posix(): file.stat().st_size for file in files}
        for part in parts:
            if sizes.get(part["path"]) != part["bytes"]:
                raise PackageError(
                    f"{path / part['path']} is missing, or has not the listed {part['bytes']} bytes."
                )
    return files


def checksum(file: Path) -> str:
    """A file's CRC-32, as `parts` spells it."""
    crc = 0
    with file.open("rb") as stream:
        while block := stream.read(2**20):
            crc = zlib.crc32(block, crc)
    return f"{crc:08x}"


def _walk(folder: Path, root: Path, visited: set[Path]) -> Iterator[Path]:
    refuse_unfinished(folder)
    for entry in folder.iterdir():
        if _NOT_DATA.fullmatch(entry.name):
            continue
        real = Path(os.path.realpath(entry))
        if root not in real.parents:
            raise PackageError(f"The link {entry} leaves the package {root}.")
        if real in visited:
            raise PackageError(f"A link leads to {real} twice.")
        visited.add(real)
        if entry.is_dir():
            yield from _walk(entry, root, visited)
        else:
            yield entry


def _natural_order(file: Path) -> list[int | str]:
    return [int(piece) if i % 2 else piece for i, piece in enumerate(re.split(r"(\d+)", str(file)))]


def _check_numbering(files: list[Path]) -> None:
    """Without a list of parts, a gap in their numbers is the only sign of a lost one."""
    counts: dict[Path, int] = {}
    for file in files:
        if match := re.fullmatch(r"part-(\d+)\.parquet", file.name):
            expected = counts.get(file.parent, 0)
            if int(match[1]) != expected:
                raise PackageError(f"{file.with_name(f'part-{expected}.parquet')} is missing.")
            counts[file.parent] = expected + 1
