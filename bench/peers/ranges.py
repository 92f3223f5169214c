"""Times polars-bio's overlap from Parquet, which ignores strands. Prints JSON: seconds and the hit count."""

import json
import statistics
import sys
import time

import polars_bio as pb


def overlap(folder: str) -> int:
    columns = ["seqnames", "start", "end"]
    hits = pb.overlap(
        f"{folder}/reads.parquet",
        f"{folder}/regions.parquet",
        cols1=columns,
        cols2=columns,
        output_type="polars.DataFrame",
    )
    return hits.height


def main(folder: str, threads: str) -> None:
    pb.set_option("datafusion.execution.target_partitions", threads)
    count = overlap(folder)
    seconds = []
    for _ in range(3):
        start = time.perf_counter()
        overlap(folder)
        seconds.append(time.perf_counter() - start)
    print(json.dumps({"seconds": statistics.median(seconds), "result": [count]}))


main(*sys.argv[1:])
