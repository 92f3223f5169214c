"""Writes each element of an AnnData as a resource of a single-cell experiment."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from anndata import AnnData

from ..errors import PackageError, warn_left_out
from ..names import FEATURE, INDEX, SAMPLE
from ..package import PathLike
from ..writer import PackageWriter, staged_package
from .matrices import entries, is_real, named_layers, write_matrix
from .tables import Column, frame_columns, index_type, write_table
from .uns import write_uns

_INDICES = {"feature": FEATURE, "sample": SAMPLE}
# An embedding is stored dense, which a wide sparse matrix may not survive.
_MAX_SPARSE_EMBEDDING_VALUES = 2**27


def write_anndata(adata: AnnData, path: PathLike, *, assay: str = "X") -> None:
    """Writes a package at `path`, which must not exist. `assay` is the name that `X` gets.

    Matrices may be dense, sparse or backed. One `LeftOutWarning` lists what the format has no place for:
    columns of mixed types; in `obsm` and `varm`, arrays of text or of more than two axes, and sparse ones
    of over 2^27 cells; in `uns`, infinities, integers past 2^53, arrays of over 131,072 values, and objects.
    """
    if adata.X is not None and assay in adata.layers:
        raise PackageError(f"A layer is called {assay!r} too. Set assay to another name for X.")
    left_out: list[str] = []
    with staged_package(path) as writer:
        _write_experiment(writer, adata, assay, left_out)
    warn_left_out(left_out, "the package")


def _write_experiment(writer: PackageWriter, adata: AnnData, assay: str, left_out: list[str]) -> None:
    for name, dimension, slot in (("features", "feature", "var"), ("samples", "sample", "obs")):
        folder, frame = writer.new_folder(name), getattr(adata, slot)
        columns, names = frame_columns(frame, slot, left_out), [str(label) for label in frame.index]
        writer.add(
            name,
            folder,
            dimension,
            "data_frame",
            write_table(folder, _INDICES[dimension], len(frame), columns, names),
        )

    for name, matrix in [*([] if adata.X is None else [(assay, adata.X)]), *named_layers(adata).items()]:
        if not is_real(matrix):
            raise PackageError(
                f"{name!r} is of type {matrix.dtype}. An assay holds real numbers or booleans."
            )
        folder = writer.new_folder(f"assay_{name}")
        writer.add(
            name,
            folder,
            "crossed",
            "coord_array",
            {"schema": write_matrix(folder, matrix, (SAMPLE, FEATURE))},
        )

    for dimension, slot, length in (("feature", "var", adata.n_vars), ("sample", "obs", adata.n_obs)):
        _write_annotations(writer, dimension, getattr(adata, f"{slot}m"), length, left_out)
        for name, matrix in getattr(adata, f"{slot}p").items():
            if is_real(matrix):
                _write_graph(writer, dimension, name, matrix)
            else:
                left_out.append(f"{name!r} in {slot}p")

    if adata.raw is not None:
        folder = writer.new_folder("experiment_raw")
        raw = AnnData(adata.raw.X, obs=adata.obs[[]], var=adata.raw.var, varm=dict(adata.raw.varm))
        _write_experiment(PackageWriter(folder), raw, assay, left_out)
        writer.add("raw", folder, "crossed", "nested_experiment", {})

    writer.write_descriptor("single_cell_experiment", write_uns(writer, adata.uns, left_out))


def _write_annotations(
    writer: PackageWriter, dimension: str, elements: Mapping[str, Any], length: int, left_out: list[str]
) -> None:
    """Of `obsm` or `varm`, each data frame is a table, and the matrices share one."""
    index, slot = _INDICES[dimension], "obsm" if dimension == "sample" else "varm"
    embeddings: list[Column] = []
    for name, element in elements.items():
        if isinstance(element, pd.DataFrame):
            folder = writer.new_folder(f"{dimension}_table_{name}")
            columns = frame_columns(element, f"{name!r} in {slot}", left_out)
            writer.add(
                name,
                folder,
                dimension,
                "nested_data_frame",
                write_table(folder, index, length, columns, None),
            )
        elif (lists := _embedding_rows(element)) is not None:
            embeddings.append((name, lists, {}))
        else:
            left_out.append(f"{name!r} in {slot}")
    if embeddings:
        folder = writer.new_folder(f"{dimension}_embeddings")
        writer.add(
            folder.name,
            folder,
            dimension,
            "embedding_table",
            write_table(folder, index, length, embeddings, None),
        )


def _embedding_rows(matrix: Any) -> pa.Array | None:
    if not is_real(matrix) or matrix.shape[1] == 0:
        return None
    if hasattr(matrix, "toarray"):
        if matrix.shape[0] * matrix.shape[1] > _MAX_SPARSE_EMBEDDING_VALUES:
            return None
        matrix = matrix.toarray()
    values = np.asarray(matrix, dtype=np.promote_types(matrix.dtype, "float32")).ravel()
    return pa.FixedSizeListArray.from_arrays(pa.array(values, from_pandas=True), matrix.shape[1])


def _write_graph(writer: PackageWriter, dimension: str, name: str, matrix: Any) -> None:
    nodes = matrix.shape[0]
    rows, cols, weights = entries(matrix)
    columns: list[Column] = [
        ("from", pa.array(rows.astype(index_type(nodes))), {}),
        ("to", pa.array(cols.astype(index_type(nodes))), {}),
        ("weight", weights, {}),
    ]
    folder = writer.new_folder(f"{dimension}_graph_{name}")
    properties = write_table(folder, INDEX, len(weights), columns, None)
    properties["schema"]["graphEdges"] = {"from": "from", "to": "to", "nnode": nodes}
    writer.add(name, folder, dimension, "graph_edges", properties)
