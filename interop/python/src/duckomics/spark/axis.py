"""Writes `features` or `samples`, numbered from 1 again."""

from dataclasses import dataclass
from itertools import count

from pyspark.sql import DataFrame, Window, functions
from pyspark.sql.types import IntegralType, StringType, StructField

from ..errors import PackageError
from ..names import NAME, RESERVED, UniqueNames, caseless
from ..package import Json, as_list
from ..schemas import describe_field, table_schema
from ..writer import PackageWriter
from .columns import column, description_of
from .parts import write_parts

_NEW = "__renumbered__"


@dataclass(frozen=True)
class Axis:
    """A written axis. `numbers` pairs each given `index` with the stored one."""

    index: str
    numbers: DataFrame
    is_ranged: bool = False

    def renumber(self, frame: DataFrame) -> DataFrame:
        """Keeps the rows that are on this axis, with their stored indices."""
        return frame.join(self.numbers, self.index).withColumn(self.index, column(_NEW)).drop(_NEW)


def require_integers(frame: DataFrame, index: str, what: str) -> None:
    if index not in frame.columns or not isinstance(frame.schema[index].dataType, IntegralType):
        raise PackageError(f"{what} needs a column {index} of integers.")


def write_axis(writer: PackageWriter, given: DataFrame, dimension: str) -> Axis:
    name, index = f"{dimension}s", f"__{dimension}__"
    require_integers(given, index, name)
    others = [field for field in given.schema if field.name not in (index, NAME)]
    unique = UniqueNames([*RESERVED, _NEW], key=caseless)
    stored = [
        field.name if field.name in (index, NAME) else unique.claim(field.name) for field in given.schema
    ]
    # The table is used several times, and a random sample or a limit could differ each time.
    frame = given.toDF(*stored).localCheckpoint()
    rows, has_repeats = _count_rows(frame, index, name)

    number = functions.row_number().over(Window.orderBy(index))
    axis = Axis(index, frame.select(index, number.alias(_NEW)).localCheckpoint())
    table = axis.renumber(frame)
    table, suffixed = _suffix_repeats(table, index, rows) if has_repeats else (table, [])
    keys = [index, NAME] if NAME in stored else [index]
    values = [each for each in stored if each not in keys]
    folder = writer.new_folder(name)
    _, written = write_parts(table.select([column(each) for each in keys + values]), folder, [index])

    fields = [describe_field(each.name, each.type) for each in written]
    for field, source in zip(fields[len(keys) :], others, strict=True):
        field |= _carried_properties(frame, field, source)
    layout, ranges = _carried_ranges(given.schema[index], values)
    writer.add(
        name, folder, dimension, layout, {"rowCount": rows, "schema": table_schema(fields, suffixed) | ranges}
    )
    return Axis(index, axis.numbers, bool(ranges))


def _count_rows(frame: DataFrame, index: str, what: str) -> tuple[int, bool]:
    """The number of rows, and whether names repeat."""
    names = NAME if NAME in frame.columns else index
    if names == NAME and not isinstance(frame.schema[NAME].dataType, StringType):
        raise PackageError(f"{NAME} in {what} must be text.")
    distinct = functions.count_distinct
    [(rows, indices, named, different)] = frame.agg(
        functions.count("*"), distinct(index), functions.count(names), distinct(names)
    ).collect()
    if indices < rows:
        raise PackageError(f"{index} is missing or repeated in {what}.")
    if named < rows:
        raise PackageError(f"{NAME} is missing in {rows - named} rows of {what}.")
    return rows, different < rows


def _suffix_repeats(table: DataFrame, index: str, rows: int) -> tuple[DataFrame, list[int]]:
    """A repeat gains its row's number, so that no task has to know what another chose."""
    is_repeat = functions.row_number().over(Window.partitionBy(NAME).orderBy(index)) > 1
    suffixed = sorted(row[0] for row in table.select(index, is_repeat.alias(_NEW)).where(_NEW).collect())
    # The numbers move up if a suffixed name is by chance another row's own.
    attempts = (
        table.withColumn(
            NAME,
            functions.when(
                is_repeat, functions.concat_ws("_", NAME, column(index).cast("long") + offset)
            ).otherwise(column(NAME)),
        )
        for offset in count(0, rows)
    )
    return next(each for each in attempts if each.select(NAME).distinct().count() == rows), suffixed


def _carried_properties(frame: DataFrame, field: Json, source: StructField) -> Json:
    """A column's given name and levels, where it was read with them."""
    read = description_of(source).get("field", {})
    given = read.get("originalName", source.name) if read.get("name") == source.name else source.name
    properties = {"originalName": given} if given != field["name"] else {}
    values = column(field["name"])
    if field["type"] == "string" and "categories" in read:
        properties |= _levels(frame.select(values), read)
    elif field.get("arrayItem") == {"type": "string"} and "categories" in read.get("arrayItem", {}):
        properties["arrayItem"] = field["arrayItem"] | _levels(
            frame.select(functions.explode(values)), read["arrayItem"]
        )
    return properties


def _levels(values: DataFrame, read: Json) -> Json:
    """A union may have brought in further values, which become the last levels."""
    levels = [level for level in as_list(read["categories"]) if level is not None]
    added = {row[0] for row in values.distinct().collect()} - {None, *levels}
    return {"categories": levels + sorted(added), "categoriesOrdered": read.get("categoriesOrdered", False)}


def _carried_ranges(index: StructField, columns: list[str]) -> tuple[str, Json]:
    """The table stays one of ranges if it was read as one, and still has their coordinates."""
    read = description_of(index)
    ranges = read.get("ranges", {})
    if "genomicCoords" not in ranges or not set(ranges["genomicCoords"].values()) <= set(columns):
        return "data_frame", {}
    if "rangeColumns" in ranges:
        ranges["rangeColumns"] = [name for name in ranges["rangeColumns"] if name in columns]
    return read["layout"], ranges
