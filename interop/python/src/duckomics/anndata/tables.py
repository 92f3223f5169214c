"""Table resources to and from pandas."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from ..errors import PackageError
from ..names import NAME, RESERVED, UniqueNames, caseless, restore_repeats, suffix_repeats
from ..package import Json, Package, as_list, data_fields
from ..schemas import describe_field, table_schema

# A column to be written: its given name, its values, and what its field has besides a type.
Column = tuple[str, pa.Array, Json]


def read_rows(package: Package, resource: Json) -> pa.Table:
    """A resource's columns as they are stored, in its `sortOrder`."""
    names = [field["name"] for field in data_fields(resource)]
    files = package.files(resource)
    package.verify(resource)
    parts = []
    for file in files:
        with pq.ParquetFile(file) as part:
            if absent := set(names) - set(part.schema_arrow.names):
                raise PackageError(f"{file} lacks the columns {sorted(absent)}.")
            parts.append(part.read().select(names))
    # R gives each part the narrowest integers that hold its values.
    table = pa.concat_tables(parts, promote_options="permissive")
    if table.num_rows != resource.get("rowCount", table.num_rows):
        raise PackageError(
            f"{resource['name']!r} has {table.num_rows} rows, not the listed {resource['rowCount']}."
        )
    order = [
        (key["field"], key.get("direction", "ascending"))
        for key in as_list(resource["schema"].get("sortOrder"))
    ]
    # Names are looked up here, since Arrow would take one that starts with a dot for a path.
    return table.sort_by([(names.index(name), direction) for name, direction in order]) if order else table


def value_fields(resource: Json) -> list[Json]:
    """The fields that are neither the index nor the row names."""
    fields = data_fields(resource)
    first = 1 if fields and fields[0]["name"] in RESERVED else 0
    return [field for field in fields[first:] if field["name"] != NAME]


def column_name(field: Json) -> str:
    return str(field.get("originalName", field["name"]))


def read_axis_rows(package: Package, resource: Json) -> pa.Table:
    """The same as `read_rows`, for a table whose rows are matched to an axis by position."""
    table = read_rows(package, resource)
    if not np.array_equal(table.column(0).to_numpy(), np.arange(1, table.num_rows + 1)):
        raise PackageError(
            f"{table.column_names[0]} does not number the rows of {resource['name']!r} from 1."
        )
    return table


def to_frame(table: pa.Table, resource: Json) -> pd.DataFrame:
    """A table with its given column and row names."""
    fields = value_fields(resource)
    frame = pd.DataFrame(
        {position: _to_series(table[field["name"]], field) for position, field in enumerate(fields)},
        index=pd.RangeIndex(table.num_rows),
    )
    frame.columns = pd.Index([column_name(field) for field in fields], dtype=object)
    if NAME in table.column_names:
        suffixed = as_list(resource["schema"].get("suffixedNames"))
        names = restore_repeats(table[NAME].to_pylist(), table.column(0).to_pylist(), suffixed)
        frame.index = pd.Index(names, dtype=object)
    return frame


def _to_series(values: pa.ChunkedArray, field: Json) -> "pd.Series[Any]":
    if field.get("type", "string") == "string" and "categories" in field:
        return _to_categorical(values, field)
    if pa.types.is_nested(values.type):
        # As Python's own lists, in which an integer stays one beside a missing item.
        return pd.Series(values.to_pylist(), dtype=object)
    nullable = None
    if values.null_count and (pa.types.is_integer(values.type) or pa.types.is_boolean(values.type)):
        nullable = pd.array(np.empty(0, values.type.to_pandas_dtype())).dtype
    series: pd.Series[Any] = values.to_pandas(types_mapper=lambda _: nullable)
    return series


def _to_categorical(values: pa.ChunkedArray, field: Json) -> "pd.Series[Any]":
    levels = [each["value"] if isinstance(each, dict) else each for each in as_list(field["categories"])]
    known = pd.Index([level for level in levels if level is not None], dtype=object)
    codes: Any = known.get_indexer(values.cast(pa.string()).to_pandas())
    if (codes < 0).sum() > values.null_count:
        raise PackageError(f"The column {field['name']!r} has values that are not among its categories.")
    return pd.Series(pd.Categorical.from_codes(codes, known, ordered=field.get("categoriesOrdered", False)))


def frame_columns(frame: pd.DataFrame, where: str, left_out: list[str]) -> list[Column]:
    """The columns that the format has a type for."""
    columns = []
    for name, series in frame.items():
        try:
            values, properties = _from_series(series)
            describe_field(str(name), values.type)
        except (pa.ArrowException, PackageError, OverflowError):
            left_out.append(f"the column {name!r} of {where}, whose values have no one type in Parquet")
        else:
            columns.append((str(name), values, properties))
    return columns


def _from_series(series: "pd.Series[Any]") -> tuple[pa.Array, Json]:
    if isinstance(series.dtype, pd.CategoricalDtype):
        levels = [str(level) for level in series.cat.categories]
        if len(set(levels)) < len(levels):
            raise PackageError("Two categories have the same text.")
        codes = series.cat.codes.to_numpy()
        values = pa.array(levels, pa.string()).take(pa.array(codes, mask=codes < 0))
        return values, {"categories": levels, "categoriesOrdered": bool(series.cat.ordered)}
    values = pa.array(series.astype("float32") if series.dtype == "float16" else series, from_pandas=True)
    if pa.types.is_null(values.type):
        return values.cast(pa.string()), {}
    if values.type == pa.list_(pa.null()):
        return values.cast(pa.list_(pa.string())), {}
    # Spark cannot read nanoseconds, which are pandas' default, so they are kept only where they count.
    if pa.types.is_timestamp(values.type) and not series.dt.nanosecond.any():
        return values.cast(pa.timestamp("us", values.type.tz)), {}
    return values, {}


def write_table(
    folder: Path, index: str, rows: int, columns: Iterable[Column], names: Sequence[str] | None
) -> Json:
    """Writes one part, and gives the resource's `rowCount` and `schema`."""
    arrays = {index: pa.array(np.arange(1, rows + 1, dtype=index_type(rows)))}
    suffixed: list[int] = []
    if names is not None:
        stored_names, suffixed = suffix_repeats(names)
        arrays[NAME] = pa.array(stored_names, pa.string())
    fields = [describe_field(name, values.type) for name, values in arrays.items()]
    unique = UniqueNames(RESERVED, key=caseless)
    for name, values, properties in columns:
        stored = unique.claim(name or "unnamed")
        arrays[stored] = values
        renamed = {"originalName": name} if stored != name else {}
        fields.append(describe_field(stored, values.type) | renamed | properties)
    pq.write_table(pa.table(arrays), folder / "part-0.parquet", compression="zstd")
    return {"rowCount": rows, "schema": table_schema(fields, suffixed)}


def index_type(extent: int) -> str:
    return "int32" if extent < 2**31 else "int64"
