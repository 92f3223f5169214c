"""Stages a folder beside its target, and renames it into place."""

import os
import re
import shutil
import socket
import uuid
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .files import INCOMPLETE

_PID_NAMESPACE = Path("/proc/self/ns/pid")


@contextmanager
def staged_folder(target: Path) -> Iterator[Path]:
    """The folder appears whole when the block ends, or not at all. An empty target counts as absent."""
    _refuse_existing(target)
    stage = target.with_name(f"{_prefix()}{os.getpid()}-{uuid.uuid4().hex}")
    stage.mkdir(parents=True)
    try:
        _clear_abandoned(target.parent)
        (stage / INCOMPLETE).touch()
        yield stage
        (stage / INCOMPLETE).unlink()
        _refuse_existing(target)
        # A rename never replaces a file or a folder with contents, so the loser of a race fails here.
        stage.rename(target)
    finally:
        shutil.rmtree(stage, ignore_errors=True)


def _refuse_existing(target: Path) -> None:
    if target.exists() and (not target.is_dir() or any(target.iterdir())):
        raise FileExistsError(f"{target} exists already. Choose another path, or remove it first.")


def _prefix() -> str:
    """Names the machine and the container, since a process id means nothing outside them."""
    namespace = _PID_NAMESPACE.readlink() if _PID_NAMESPACE.exists() else ""
    return f".duckomics-python-{zlib.crc32(f'{socket.gethostname()}{namespace}'.encode()):08x}-"


def _clear_abandoned(parent: Path) -> None:
    # On Windows, os.kill would end the process instead of asking after it.
    if os.name != "posix":
        return
    staged = re.compile(re.escape(_prefix()) + r"(\d+)-[0-9a-f]{32}")
    for entry in parent.iterdir():
        if (found := staged.fullmatch(entry.name)) and _has_ended(int(found[1])):
            shutil.rmtree(entry, ignore_errors=True)


def _has_ended(pid: int) -> bool:
    try:
        os.kill(pid, 0)
    except OSError as error:
        return isinstance(error, ProcessLookupError)
    return False
