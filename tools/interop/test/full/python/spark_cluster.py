"""A Spark cluster of two executor processes on this machine, and the evidence of how it ran."""

import json
import os
from collections import defaultdict
from contextlib import suppress
from pathlib import Path

import pyspark
from pyspark.sql import SparkSession


def start(folder):
    # Workers keep their files below Spark's home, so this one gets a home of its own.
    home, events = folder / "home", folder / "events"
    for each in (home, events):
        each.mkdir()
    for name in ("bin", "jars", "python"):
        (home / name).symlink_to(Path(pyspark.__file__).parent / name)
    os.environ["SPARK_HOME"] = str(home)
    settings = {
        "spark.executor.memory": "768m",
        "spark.cores.max": "2",
        "spark.scheduler.minRegisteredResourcesRatio": "1.0",
        "spark.scheduler.maxRegisteredResourcesWaitingTime": "200s",
        "spark.locality.wait": "0",
        "spark.eventLog.enabled": "true",
        "spark.eventLog.dir": events.as_uri(),
        "spark.eventLog.compress": "false",
        "spark.eventLog.rolling.enabled": "false",
        # Small data would otherwise be joined without a shuffle, and written by one task.
        "spark.sql.adaptive.enabled": "false",
        "spark.sql.autoBroadcastJoinThreshold": "-1",
    }
    return SparkSession.builder.master("local-cluster[2,1,768]").config(map=settings).getOrCreate()


def process_ids(spark):
    """Of the driver's JVM, and of those in which two tasks run."""
    tasks = spark.range(2, numPartitions=2).selectExpr("reflect('java.lang.ProcessHandle', 'current')")
    return spark.sparkContext._gateway.proc.pid, sorted(int(row[0]) for row in tasks.collect())


def listening_addresses(pids):
    """Where the given processes accept connections, as the kernel spells it."""
    sockets = set()
    for pid in pids:
        for link in Path(f"/proc/{pid}/fd").iterdir():
            with suppress(FileNotFoundError):
                sockets.add(os.readlink(link))
    tables = [table for table in Path("/proc/self/net").iterdir() if table.name in ("tcp", "tcp6")]
    rows = [line.split() for table in tables for line in table.read_text().splitlines()[1:]]
    return [row[1].split(":")[0] for row in rows if row[3] == "0A" and f"socket:[{row[9]}]" in sockets]


def executors_by_job_group(folder):
    """From the event log of a stopped session: the executors that finished each group's tasks."""
    groups, executors = {}, defaultdict(set)
    [log] = (folder / "events").glob("app-*")
    for event in map(json.loads, log.read_text(encoding="utf-8").split("\n")[:-1]):
        if event["Event"] == "SparkListenerJobStart":
            groups |= dict.fromkeys(event["Stage IDs"], event["Properties"].get("spark.jobGroup.id"))
        elif event["Event"] == "SparkListenerTaskEnd" and not event["Task Info"]["Failed"]:
            executors[groups[event["Stage ID"]]].add(event["Task Info"]["Executor ID"])
    return {group: sorted(ids) for group, ids in executors.items() if group}
