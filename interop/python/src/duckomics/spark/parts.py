"""Has the executors write a resource's part files."""

import shutil
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from pyspark.sql import DataFrame

from ..writer import ENTRIES_PER_PART
from .columns import column, described


def write_parts(frame: DataFrame, folder: Path, order: list[str]) -> tuple[list[Path], pa.Schema]:
    """Fills `folder` with `part-<n>.parquet`, sorted by `order`, and with none of Spark's bookkeeping."""
    # Spark would copy the columns' descriptions into every footer.
    bare = frame.select([described(column(name), name, {}) for name in frame.columns])
    raw = folder / "spark"
    writer = bare.repartitionByRange(order[0]).sortWithinPartitions(*order).write
    writer.option("maxRecordsPerFile", ENTRIES_PER_PART).parquet(f"file:{raw}", compression="zstd")
    written = sorted(raw.glob("part-*.parquet"))
    parts = [file.rename(folder / f"part-{number}.parquet") for number, file in enumerate(written)]
    shutil.rmtree(raw)
    return parts, pq.read_schema(parts[0])
