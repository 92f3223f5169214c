"""Writes one matrix in many of pyarrow's layouts, or prints what pyarrow and SciPy read from our output."""

import json
import sys
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import scipy.io

LAYOUTS: dict[str, dict[str, object]] = {
    "dictionary": {},
    "fallback-to-plain": {"dictionary_pagesize_limit": 64, "write_batch_size": 50},
    "plain-uncompressed": {"use_dictionary": False, "compression": "none"},
    "page-v2": {"data_page_version": "2.0"},
    "format-1": {"version": "1.0"},
    "delta": {
        "use_dictionary": False,
        "column_encoding": {"i": "DELTA_BINARY_PACKED", "j": "DELTA_BINARY_PACKED"},
    },
    "snappy": {"compression": "snappy"},
    "no-statistics": {"write_statistics": False},
}


def write(folder: Path) -> None:
    random = np.random.default_rng(1)
    dense = random.integers(-100, 100, (90, 120)) * (random.random((90, 120)) < 0.4)
    rows, cols = np.nonzero(dense)
    missing = random.random(len(rows)) < 0.02
    for kind in ("int8", "int32", "int64", "float32", "float64"):
        for name, options in LAYOUTS.items():
            columns = {
                "i": pa.array(rows + 1, pa.uint8()),
                "j": pa.array(cols + 1, pa.uint32() if kind == "int32" else pa.int32()),
                "x": pa.array(dense[rows, cols].astype(kind), mask=missing),
            }
            schema = pa.schema(
                [pa.field(key, value.type, nullable=key != "i") for key, value in columns.items()]
            )
            settings = {"compression": "zstd", "data_page_size": 300, "row_group_size": 1500, **options}
            pq.write_table(pa.table(columns, schema=schema), folder / f"{kind}-{name}.parquet", **settings)
    expected = dense.astype(object)
    expected[rows[missing], cols[missing]] = None
    json.dump(expected.tolist(), sys.stdout)


def read(folder: Path, market: str) -> None:
    files = sorted(folder.glob("*.parquet"))
    groups = pq.ParquetFile(files[0]).metadata.row_group(0)
    result = {
        "values": pa.concat_tables(map(pq.read_table, files))["value"].to_pylist(),
        "encodings": sorted({name for i in range(groups.num_columns) for name in groups.column(i).encodings}),
        "market": scipy.io.mmread(market).data.tolist(),
    }
    json.dump(result, sys.stdout)


if __name__ == "__main__":
    if sys.argv[1] == "write":
        write(Path(sys.argv[2]))
    else:
        read(Path(sys.argv[2]), sys.argv[3])
