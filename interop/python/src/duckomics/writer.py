"""Writes the folders and the descriptor of a package."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from .files import checksum, data_files
from .names import UniqueNames, caseless, folder_name
from .package import DESCRIPTOR, FORMAT, Json, PathLike
from .staging import staged_folder

ENTRIES_PER_PART = 4_000_000


class PackageWriter:
    """Gives each resource a folder and a name of its own, and collects their descriptions."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._resources: list[Json] = []
        self._names = UniqueNames()
        self._folders = UniqueNames(key=caseless)

    def new_folder(self, name: str) -> Path:
        folder = self._root / self._folders.claim(folder_name(name))
        folder.mkdir()
        return folder

    def add(self, name: str, folder: Path, dimension: str, layout: str, properties: Json) -> str:
        """Describes a folder that has been filled, and gives the resource's name."""
        unique = self._names.claim(name or "unnamed")
        resource: Json = {"name": unique, "path": folder.name, "dimension": dimension, "layout": layout}
        if unique != name:
            resource["title"] = name
        if "schema" in properties:
            parts = [
                {"path": file.name, "bytes": file.stat().st_size, "crc32": checksum(file)}
                for file in data_files(folder, self._root)
            ]
            resource |= {"format": "parquet", "mediatype": "application/vnd.apache.parquet", "parts": parts}
        self._resources.append(resource | properties)
        return unique

    def write_descriptor(self, model: str, annotations: Json) -> None:
        descriptor = {
            "$schema": "https://datapackage.org/profiles/2.0/datapackage.json",
            "duckomics": {"format": FORMAT},
            "model": model,
            **({"annotations": annotations} if annotations else {}),
            "resources": self._resources,
        }
        text = json.dumps(descriptor, indent=2, ensure_ascii=False, allow_nan=False)
        (self._root / DESCRIPTOR).write_text(text + "\n", encoding="utf-8")


@contextmanager
def staged_package(path: PathLike) -> Iterator[PackageWriter]:
    with staged_folder(Path(path).resolve()) as stage:
        yield PackageWriter(stage)
