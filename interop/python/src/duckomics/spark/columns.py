"""Spark columns that carry what the descriptor said of them.

Spark keeps a column's metadata through filters, joins and renames, and drops it when the values are computed
anew. So levels, given names and ranges reach `write_spark` with the columns that they describe.
"""

import json

from pyspark.sql import Column, functions
from pyspark.sql.types import StructField

from ..package import Json

_KEY = "duckomics"


def column(name: str) -> Column:
    """The column of exactly this name, dots and backticks included."""
    return functions.col("`" + name.replace("`", "``") + "`")


def described(values: Column, name: str, description: Json) -> Column:
    return values.alias(name, metadata={_KEY: json.dumps(description)})


def description_of(field: StructField) -> Json:
    description: Json = json.loads(field.metadata.get(_KEY, "{}"))
    return description
