"""Prints each file's codecs and encodings, and the columns in which pyarrow and DuckDB disagree."""

import json
import sys

import duckdb
import pyarrow as pa
import pyarrow.parquet as pq


def inspect(path):
    with pq.ParquetFile(path) as file:
        table, footer = file.read(), file.metadata
    table.validate(full=True)
    groups = map(footer.row_group, range(footer.num_row_groups))
    chunks = [group.column(i) for group in groups for i in range(group.num_columns)]
    expected = pa.table(duckdb.read_parquet(path, hive_partitioning=False))
    return {
        "codecs": sorted({chunk.compression for chunk in chunks}),
        "encodings": sorted({encoding for chunk in chunks for encoding in chunk.encodings}),
        "differing": [
            name for name in table.column_names if table[name].to_pylist() != expected[name].to_pylist()
        ],
    }


def attempt(path):
    try:
        return inspect(path)
    except (OSError, pa.ArrowException) as error:
        return {"error": str(error)}


print(json.dumps([attempt(path) for path in sys.argv[1:]]))
