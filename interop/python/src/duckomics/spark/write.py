"""Writes an experiment from DataFrames. The matrix goes from the executors to the files."""

from collections.abc import Mapping

from pyspark.sql import DataFrame, functions
from pyspark.sql.types import BooleanType, DecimalType, DoubleType, FloatType, IntegralType, LongType

from ..errors import PackageError
from ..names import FEATURE, SAMPLE, VALUE
from ..package import Json, PathLike
from ..schemas import array_schema
from ..writer import PackageWriter, staged_package
from .axis import Axis, require_integers, write_axis
from .columns import column
from .parts import write_parts
from .read import read_files


def write_spark(
    path: PathLike,
    *,
    features: DataFrame,
    samples: DataFrame,
    assays: Mapping[str, DataFrame],
    single_cell: bool = True,
    metadata: Json | None = None,
) -> None:
    """Writes a package at `path`, which must not exist, and which every executor must be able to write to.

    `features` and `samples` choose the rows and columns, by distinct integers in `__feature__` and
    `__sample__`. They are numbered from 1 in that order, and an assay keeps its entries that are in both.
    A repeated index or coordinate is refused. Columns from `read_spark` keep their levels, names and ranges.
    """
    for name, assay in assays.items():
        _check_assay(name, assay)
    with staged_package(path) as writer:
        axes = write_axis(writer, features, "feature"), write_axis(writer, samples, "sample")
        for name, assay in assays.items():
            _write_assay(writer, name, assay, axes)
        bulk = "ranged_summarized_experiment" if axes[0].is_ranged else "summarized_experiment"
        writer.write_descriptor("single_cell_experiment" if single_cell else bulk, metadata or {})


def _check_assay(name: str, assay: DataFrame) -> None:
    what = f"The assay {name!r}"
    if sorted(assay.columns) != [FEATURE, SAMPLE, VALUE]:
        raise PackageError(f"{what} must have just {SAMPLE}, {FEATURE} and {VALUE}, not {assay.columns}.")
    require_integers(assay, SAMPLE, what)
    require_integers(assay, FEATURE, what)
    kind = assay.schema[VALUE].dataType
    if not isinstance(kind, BooleanType | IntegralType | FloatType | DoubleType | DecimalType):
        raise PackageError(f"{what} must hold numbers or booleans, not {kind.simpleString()}.")


def _write_assay(writer: PackageWriter, name: str, assay: DataFrame, axes: tuple[Axis, Axis]) -> None:
    value = column(VALUE)
    if isinstance(assay.schema[VALUE].dataType, FloatType | DoubleType):
        assay = assay.withColumn(VALUE, functions.when(~functions.isnan(value), value))
    entries = assay.where(value.isNull() | (value.cast("double") != 0))
    for axis in axes:
        entries = axis.renumber(entries)
    narrower = _type_for_r(entries)
    if narrower:
        entries = entries.withColumn(VALUE, value.cast(narrower))
    folder = writer.new_folder(f"assay_{name}")
    parts, written = write_parts(entries.select(SAMPLE, FEATURE, VALUE), folder, [SAMPLE, FEATURE])
    places = read_files(assay.sparkSession, parts).groupBy(SAMPLE, FEATURE).count()
    if not places.where(column("count") > 1).isEmpty():
        raise PackageError(f"The assay {name!r} has a coordinate twice. Aggregate its entries first.")
    schema = array_schema(written)
    if narrower:
        schema["fields"][-1]["originalType"] = "int64"
    writer.add(name, folder, "crossed", "coord_array", {"schema": schema})


def _type_for_r(entries: DataFrame) -> str | None:
    """R has no arrays of 64-bit integers, so they are stored in a type that it has, where that is exact."""
    if not isinstance(entries.schema[VALUE].dataType, LongType):
        return None
    [extremes] = entries.agg(functions.min(column(VALUE)), functions.max(column(VALUE))).collect()
    largest = max(abs(extreme or 0) for extreme in extremes)
    return "int" if largest < 2**31 else "double" if largest <= 2**53 else None
