"""Packages as Spark DataFrames. Needs the extra `spark`."""

from .read import read_spark
from .write import write_spark

__all__ = ["read_spark", "write_spark"]
