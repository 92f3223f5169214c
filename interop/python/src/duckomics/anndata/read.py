"""Puts each resource of an experiment in its place in an AnnData."""

from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from anndata import AnnData

from ..errors import PackageError, warn_left_out
from ..names import FEATURE, SAMPLE
from ..package import Json, Package, PathLike, as_list, given_name
from ..packed import PACKED_GENOTYPES
from .genotypes import read_dosages
from .matrices import axis_labels, named_layers, read_matrix, to_csr
from .tables import column_name, read_axis_rows, read_rows, to_frame, value_fields
from .uns import read_uns

_STUDIES = ("experiment_list", "multi_assay_experiment", "multi_assay_spatial_experiment")


def read_anndata(path: PathLike, *, assay: str | None = None, experiment: str | None = None) -> AnnData:
    """Reads an experiment into memory, with samples as rows.

    `assay` becomes `X`, by default the first, and the others are layers. `experiment` chooses a member
    of a study, or an alternative experiment. One `LeftOutWarning` lists what AnnData has no place for:
    other experiments, a study's tables and layers, table assays, embeddings' attributes, a graph's other
    columns, a graph with a repeated edge, and the lengths of sequences.

    Assays are CSR matrices of the stored type. Ranges are columns of `var`.
    """
    package = Package(path)
    left_out: list[str] = []
    if experiment is None and package.descriptor.get("model") not in _STUDIES:
        adata = _read_experiment(package, assay, left_out)
    else:
        adata = _read_member(package, experiment, assay, left_out)
    package.assert_unchanged()
    warn_left_out(left_out, "the AnnData")
    return adata


def _read_member(package: Package, name: str | None, assay: str | None, left_out: list[str]) -> AnnData:
    layouts = ["nested_experiment", *(["coord_array"] if package.descriptor.get("model") in _STUDIES else [])]
    members = _crossed(package, layouts)
    if name is None and len(members) == 1:
        [name] = members
    if name not in members:
        raise PackageError(f"Set experiment to one of those in {package.root}: {list(members)}.")
    member = members[name]
    left_out += [_describe(resource) for resource in package.resources.values() if resource is not member]
    if package.descriptor.get("annotations"):
        left_out.append("the outer package's metadata")
    if member["layout"] == "nested_experiment":
        return _read_experiment(package.nested(member), assay, left_out)
    obs, var = (
        pd.DataFrame(index=names) if (names := axis_labels(member, key)) else None
        for key in (SAMPLE, FEATURE)
    )
    return AnnData(read_matrix(package, member, (SAMPLE, FEATURE)), obs=obs, var=var)


def _read_experiment(package: Package, assay: str | None, left_out: list[str]) -> AnnData:
    if not {"features", "samples"} <= package.resources.keys():
        raise PackageError(
            f"{package.root} is not an experiment: it lacks the resources features and samples."
        )
    assays = _crossed(package, ["coord_array", PACKED_GENOTYPES])
    if assay is not None and assay not in assays:
        raise PackageError(f"{package.root} has no assay {assay!r}. It has {list(assays)}.")
    main = next(iter(assays), None) if assay is None else assay

    uns, referred = read_uns(package, left_out)
    adata = AnnData(obs=_read_axis(package, "samples"), var=_read_axis(package, "features"), uns=uns)
    for name, resource in package.resources.items():
        if name in referred or name in ("features", "samples"):
            continue
        if resource is assays.get(given_name(resource)):
            if resource["layout"] == PACKED_GENOTYPES:
                matrix = read_dosages(package, resource, adata.shape, left_out)
            else:
                matrix = read_matrix(package, resource, (SAMPLE, FEATURE), adata.shape)
            if given_name(resource) == main:
                adata.X = matrix
            else:
                adata.layers[given_name(resource)] = matrix
        elif resource.get("layout") == "nested_experiment" and given_name(resource) == "raw":
            adata.raw = _read_raw(package.nested(resource), left_out)
        else:
            _read_along_axis(package, resource, adata, left_out)

    if package.descriptor.get("main_exp_name"):
        left_out.append(f"the main experiment's name, {package.descriptor['main_exp_name']!r}")
    if any(len(sequence) > 1 for sequence in as_list(package.resource("features")["schema"].get("seqinfo"))):
        left_out.append("the lengths and genome of the sequences")
    return adata


def _crossed(package: Package, layouts: list[str]) -> dict[str, Json]:
    return {
        given_name(resource): resource
        for resource in package.resources.values()
        if resource.get("dimension") == "crossed" and resource.get("layout") in layouts
    }


def _describe(resource: Json) -> str:
    return f"{given_name(resource)!r} ({resource.get('layout', 'files')})"


def _read_axis(package: Package, name: str) -> pd.DataFrame:
    resource = package.resource(name)
    frame = to_frame(read_axis_rows(package, resource), resource)
    return frame.set_axis(frame.index.astype(str))


def _read_raw(package: Package, left_out: list[str]) -> AnnData:
    """`raw` has a place for a matrix, `var` and `varm` alone."""
    raw = _read_experiment(package, None, left_out)
    left_out += [f"{name!r} in the layers of raw" for name in named_layers(raw)]
    for slot in ("obs", "obsm", "obsp", "varp", "uns"):
        left_out += [f"{name!r} in the {slot} of raw" for name in getattr(raw, slot)]
    return raw


def _read_along_axis(package: Package, resource: Json, adata: AnnData, left_out: list[str]) -> None:
    axis = {"sample": "obs", "feature": "var"}.get(resource.get("dimension", ""))
    if axis is None or resource.get("layout") not in ("embedding_table", "nested_data_frame", "graph_edges"):
        left_out.append(_describe(resource))
        return
    names = getattr(adata, f"{axis}_names")
    if resource["layout"] == "graph_edges":
        slot, parts = f"{axis}p", _read_graph(package, resource, len(names), left_out)
    elif resource["layout"] == "embedding_table":
        slot, parts = f"{axis}m", _read_embeddings(package, resource, left_out)
    else:
        frame = to_frame(read_axis_rows(package, resource), resource)
        slot, parts = f"{axis}m", {given_name(resource): frame.set_axis(names)}
    for name, part in parts.items():
        if name in getattr(adata, slot):
            left_out.append(f"a second {name!r} in {slot} ({resource['layout']})")
        else:
            getattr(adata, slot)[name] = part


def _read_embeddings(package: Package, resource: Json, left_out: list[str]) -> dict[str, Any]:
    table = read_axis_rows(package, resource)
    embeddings: dict[str, Any] = {}
    for field in value_fields(resource):
        name, lists = column_name(field), table[field["name"]].combine_chunks()
        lengths = lists.value_lengths().unique().to_pylist() or [
            field.get("constraints", {}).get("maxLength", 0)
        ]
        if len(lengths) > 1 or None in lengths:
            raise PackageError(f"The rows of the embedding {name!r} differ in length.")
        values = lists.flatten().to_numpy(zero_copy_only=False, writable=True)
        embeddings[name] = values.reshape(len(lists), lengths[0])
        if field.get("attributes"):
            left_out.append(f"the attributes of the embedding {name!r}")
    return embeddings


def _read_graph(package: Package, resource: Json, nodes: int, left_out: list[str]) -> dict[str, Any]:
    """The matrix of `weight`, or else of the first numeric column, or else of ones."""
    name, ends, table = given_name(resource), resource["schema"]["graphEdges"], read_rows(package, resource)
    columns = [field for field in value_fields(resource) if field["name"] not in (ends["from"], ends["to"])]
    numeric = [field["name"] for field in columns if field.get("type") in ("integer", "number", "boolean")]
    weight = "weight" if "weight" in numeric else next(iter(numeric), None)
    values = table[weight] if weight else pa.chunked_array([np.ones(table.num_rows)])
    matrix = to_csr(table[ends["from"]], table[ends["to"]], values, (nodes, nodes), name)
    if matrix.nnz < table.num_rows:
        left_out.append(f"the graph {name!r}, which has an edge twice")
        return {}
    left_out += [
        f"the column {field['name']!r} of the graph {name!r}" for field in columns if field["name"] != weight
    ]
    return {name: matrix}
