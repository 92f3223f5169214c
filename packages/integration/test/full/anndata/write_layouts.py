"""Stores one sparse matrix in many layouts, as the layers of .h5ad files in FOLDER. Prints it as JSON."""

import json
import sys
from pathlib import Path
from typing import Any

import h5py
import numpy as np
from scipy import sparse

LAYOUTS: dict[str, dict[str, Any]] = {
    "contiguous": {},
    "tiny chunks": {"chunks": (1,)},
    "growable": {"chunks": (100,), "maxshape": (None,)},
    "gzip": {"chunks": (100,), "compression": "gzip"},
    "shuffled gzip": {"chunks": (333,), "compression": "gzip", "shuffle": True},
    "with times and order": {"chunks": (100,), "track_times": True, "track_order": True},
    "shuffled": {"chunks": (100,), "shuffle": True},
    "lzf": {"chunks": (100,), "compression": "lzf"},
    "fletcher32": {"chunks": (100,), "compression": "gzip", "fletcher32": True},
}
FILES: dict[str, dict[str, Any]] = {
    "default": {},
    "v108": {"libver": ("v108", "v108")},
    "latest": {"libver": ("v110", "v110")},
    "userblock": {"userblock_size": 512},
}


def add_layer(file: h5py.File, name: str, matrix: sparse.csr_matrix, types: list[str], **layout: Any) -> None:
    group = file.create_group(f"layers/{name}")
    group.attrs.update({"encoding-type": "csr_matrix", "shape": matrix.shape})
    group["indptr"] = matrix.indptr
    for key, dtype in zip(["data", "indices"], types, strict=True):
        dataset = group.create_dataset(key, data=getattr(matrix, key).astype(dtype), **layout)
        # These spill the header into further blocks.
        dataset.attrs.update({f"note {i}": np.arange(20) for i in range(5)})


def main(folder: str) -> None:
    dense = np.random.default_rng(1).poisson(2, (100, 60))
    matrix = sparse.csr_matrix(dense)
    for name, settings in FILES.items():
        with h5py.File(Path(folder, f"{name}.h5ad"), "w", **settings) as file:
            for axis, length in zip(["obs", "var"], dense.shape, strict=True):
                file[f"{axis}/_index"] = np.arange(length).astype("S")
                file[axis].attrs["_index"] = "_index"
            for layer, layout in LAYOUTS.items():
                add_layer(file, layer, matrix, ["f4", "i4"], **layout)
            add_layer(file, "64 bits", matrix, ["f8", "i8"], **LAYOUTS["shuffled gzip"])
            add_layer(file, "unsigned", matrix, ["u2", "u4"])
            add_layer(file, "big-endian", matrix, [">f4", ">i4"])
    print(json.dumps(dense.ravel().tolist()))


if __name__ == "__main__":
    main(*sys.argv[1:])
