"""Converts a VCF to Parquet with polars-bio, and prints its record count and the sum of its positions."""

import json
import sys
import time

import polars as pl
import polars_bio as pb


def main(source: str, target: str) -> None:
    pb.set_option("datafusion.execution.target_partitions", "2")
    start = time.perf_counter()
    pb.scan_vcf(source, use_zero_based=False).sink_parquet(target)
    seconds = time.perf_counter() - start
    answers = pl.scan_parquet(target).select(pl.len(), pl.col("start").cast(pl.Int64).sum()).collect().row(0)
    print(json.dumps({"seconds": seconds, "answers": answers}))


if __name__ == "__main__":
    main(*sys.argv[1:])
