"""Gives each Parquet resource to Spark as a list of checked files."""

import re
from collections.abc import Iterator
from functools import reduce
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from pyspark.sql import DataFrame, SparkSession, functions

from ..errors import PackageError, warn_left_out
from ..files import data_files
from ..names import NAME, RESERVED, SUFFIX, UniqueNames, caseless
from ..package import DESCRIPTOR, Json, Package, PathLike, as_list, data_fields
from ..packed import PACKED_GENOTYPES
from .columns import column, described
from .genotypes import PACKED_PANEL, dosage_entries, panel_calls

_RANGE_PROPERTIES = ("genomicCoords", "seqinfo", "renamedColumns", "rangeColumns")
# DuckDB pads each bit-packed run to this many values.
_DUCKDB_RUN = 256
# Checksums are computed on the driver, which must not have to read a large matrix.
_MAX_VERIFIED_BYTES = 64 * 2**20


def read_spark(spark: SparkSession, path: PathLike) -> dict[str, DataFrame]:
    """A lazy DataFrame for each resource, by name, with its columns as stored and genotypes unpacked.

    Those of a nested package have its name in front, as in "ADT/counts". Parquet without a descriptor,
    such as a converted VCF, is "data". Every executor must see the files at the same path.

    Indices are `long`, factors are text, and an unsigned integer is the next wider type, or for 64 bits
    `decimal(20,0)`. Spark refuses timestamps in nanoseconds.
    """
    root = Path(path).resolve()
    if not (root / DESCRIPTOR).exists():
        return {"data": _read_lone_table(spark, root)}
    package = Package(root)
    frames, names, left_out = {}, UniqueNames(), []
    for name, owner, resource in _resources(package, ""):
        if resource.get("format") == "parquet":
            frames[names.claim(name)] = _read_resource(spark, owner, resource)
        else:
            left_out.append(f"{name!r}, which is not Parquet")
    package.assert_unchanged()
    warn_left_out(left_out, "the DataFrames")
    return frames


def _resources(package: Package, prefix: str) -> Iterator[tuple[str, Package, Json]]:
    for name, resource in package.resources.items():
        if resource.get("layout") == "nested_experiment":
            yield from _resources(package.nested(resource), f"{prefix}{name}/")
        else:
            yield prefix + name, package, resource


def read_files(spark: SparkSession, files: list[Path], hive_root: Path | None = None) -> DataFrame:
    """Names the files one by one, since Spark's own listing silently skips folders that start with "_"."""
    # Spark takes one file's types for all, and R gives each part the narrowest integers that hold its values.
    groups: dict[pa.Schema, list[Path]] = {}
    for file in files:
        if file.name.startswith(("_", ".")):
            raise PackageError(
                f"Spark would take {file} for empty, since its name starts with {file.name[0]!r}. Rename it."
            )
        footer = pq.read_metadata(file)
        groups.setdefault(footer.schema.to_arrow_schema().remove_metadata(), []).append(file)
        if _has_short_padded_page(footer):
            spark.conf.set("spark.sql.parquet.enableVectorizedReader", "false")
    frames = []
    for group in groups.values():
        reader = spark.read.option("basePath", f"file:{hive_root}") if hive_root else spark.read
        patterns = [re.sub(r"[\\*?\[\]{}]", r"\\\g<0>", f"file:{file}") for file in group]
        frames.append(reader.parquet(*patterns, recursiveFileLookup=hive_root is None))
    if len({frozenset(frame.columns) for frame in frames}) > 1:
        raise PackageError(f"The files beside {files[0]} do not all have the same columns.")
    return reduce(lambda left, right: left.unionByName(right), frames)


def _has_short_padded_page(footer: pq.FileMetaData) -> bool:
    """Spark's vectorised reader refuses a run that is longer than its page. Its other reader does not."""
    groups = map(footer.row_group, range(footer.num_row_groups))
    return "DuckDB" in (footer.created_by or "") and any(group.num_rows < _DUCKDB_RUN for group in groups)


def _read_lone_table(spark: SparkSession, root: Path) -> DataFrame:
    files = data_files(root, root)
    keys = {folder.partition("=")[0] for folder in files[0].relative_to(root).parent.parts if "=" in folder}
    # Where the files have the columns too, those are exact: from a folder's name, sample "007" would be 7.
    return read_files(spark, files, None if keys <= set(pq.read_schema(files[0]).names) else root)


def _read_resource(spark: SparkSession, package: Package, resource: Json) -> DataFrame:
    files = package.files(resource)
    if sum(file.stat().st_size for file in files) <= _MAX_VERIFIED_BYTES:
        package.verify(resource)
    if resource.get("layout") == PACKED_GENOTYPES:
        parts = [(read_files(spark, [file]), pq.read_metadata(file).num_rows) for file in files]
        return dosage_entries(parts, resource)
    frame = read_files(spark, files)
    if resource.get("layout") == PACKED_PANEL:
        return panel_calls(frame, package.descriptor)
    if "schema" not in resource:
        # As R leaves a mask.
        return frame
    fields, schema = data_fields(resource), resource["schema"]
    if absent := {field["name"] for field in fields} - set(frame.columns):
        raise PackageError(f"The files of {resource['name']!r} lack the columns {sorted(absent)}.")
    if suffixed := as_list(schema.get("suffixedNames")):
        frame = _restore_repeats(frame, fields[0]["name"], suffixed)
    ranges = {key: schema[key] for key in _RANGE_PROPERTIES if key in schema}
    columns = []
    for field in fields:
        name = field["name"]
        if name in RESERVED and name != NAME:
            # One type for indices, whatever their stored width. Unsigned 64 bits would be a decimal.
            description = {"layout": resource.get("layout"), "ranges": ranges, "field": field}
            columns.append(described(column(name).cast("long"), name, description))
        else:
            columns.append(described(column(name), name, {"field": field}))
    return frame.select(columns)


def _restore_repeats(frame: DataFrame, index: str, suffixed: list[int]) -> DataFrame:
    # The list crosses to the JVM as one text, since each literal would be a call of its own.
    listed = functions.split(functions.lit(",".join(map(str, suffixed))), ",").cast("array<long>")
    mark = UniqueNames(frame.columns, key=caseless).claim("mark")
    marks = frame.sparkSession.range(1).select(functions.explode(listed).alias(mark))
    restored = functions.when(column(mark).isNull(), column(NAME)).otherwise(
        functions.regexp_replace(NAME, SUFFIX, "")
    )
    return frame.join(marks, column(index) == column(mark), "left").withColumn(NAME, restored)
