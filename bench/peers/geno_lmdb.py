"""GeneNetwork's store, used as well as NumPy allows: geno_lmdb.py WORK STORES ARGUMENTS_JSON.

Labels are parsed before the clock starts. A plain payload is read in place through the memory map, and a
compressed one is inflated only as far as the last row that is needed.
"""

import hashlib
import json
import statistics
import struct
import sys
import time
import zlib
from collections.abc import Callable
from typing import Any

import lmdb
import numpy as np

KEY = b"P:0000000001"
HEAD_BYTES = 10
DOSAGE = np.array([0, 2, 1, -1], dtype=np.int8)
CACHED_ROWS = 128


def ingest(store: str, geno: str, compression: str) -> list[int]:
    """Assumes single-letter calls and checks nothing, so that a line is decoded in one step."""
    codes = bytes.maketrans(b"BDHU", bytes(range(4)))
    labels: dict[str, Any] = {"chromosomes": [], "markers": [], "cM": [], "Mb": []}
    payload = bytearray(HEAD_BYTES)
    with open(geno, "rb") as file:
        lines = (line for line in file if line[:1] not in b"#@")
        labels["samples"] = next(lines).decode().split()[4:]
        for line in lines:
            chromosome, marker, cm, mb, calls = line.split(b"\t", 4)
            labels["chromosomes"].append(chromosome.decode())
            labels["markers"].append(marker.decode())
            labels["cM"].append(float(cm))
            labels["Mb"].append(float(mb))
            payload += calls.translate(codes, b"\t\r\n")
    rows, columns = len(labels["markers"]), len(labels["samples"])
    payload[:HEAD_BYTES] = struct.pack(">BIIB", 1, rows, columns, 1)
    stored = zlib.compress(payload) if compression == "zlib" else payload
    digest = hashlib.sha256(b"MATRIX_V1")
    digest.update(stored)
    record = {"matrix_version": 1, "storage_type": "full", "compression": compression, "dtype": "uint8"}
    record |= {"matrix_hash": digest.hexdigest(), "prev_matrix_hash": None, "nrows": rows, "ncols": columns}
    with lmdb.open(store, max_dbs=4, map_size=2**34) as environment, environment.begin(write=True) as txn:
        history = environment.open_db(b"matrix_history", txn=txn)
        txn.put(KEY, json.dumps(record).encode(), db=history)
        txn.put(
            KEY + b":metadata", json.dumps(labels | {"allele_map": {"B": 0, "D": 1}}).encode(), db=history
        )
        txn.put(KEY + b":payload", stored, db=history)
        head = {"current_version": 1, "current_hash": digest.hexdigest()}
        txn.put(b"P", json.dumps(head).encode(), db=environment.open_db(b"genotypes", txn=txn))
    return [rows, columns]


class Panel:
    def __init__(self, store: str) -> None:
        self.environment = lmdb.open(store, max_dbs=4, readonly=True, lock=False)
        self.history = self.environment.open_db(b"matrix_history", create=False)
        self.txn = self.environment.begin(db=self.history, buffers=True)
        self.is_compressed = json.loads(bytes(self.txn.get(KEY)))["compression"] == "zlib"
        self.labels = json.loads(bytes(self.txn.get(KEY + b":metadata")))
        self.samples: list[str] = self.labels["samples"]
        self.row_of = {name: row for row, name in enumerate(self.labels["markers"])}
        self.chromosomes = np.array(self.labels["chromosomes"])
        self.mb = np.array(self.labels["Mb"])

    def matrix(self, rows: int) -> np.ndarray:
        payload = self.txn.get(KEY + b":payload")
        cells = rows * len(self.samples)
        if self.is_compressed:
            payload = zlib.decompressobj().decompress(payload, HEAD_BYTES + cells)
        return np.frombuffer(payload, np.uint8, cells, HEAD_BYTES).reshape(rows, -1)

    def region(
        self, chromosome: str, low: float = -np.inf, high: float = np.inf
    ) -> tuple[np.ndarray, np.ndarray]:
        rows = np.flatnonzero((self.chromosomes == chromosome) & (self.mb >= low) & (self.mb <= high))
        return rows, self.matrix(rows[-1] + 1)[rows]

    def lookup(self, marker: str) -> np.ndarray:
        row = self.row_of[marker]
        return DOSAGE[self.matrix(row + 1)[row]]

    def scan(self, chromosome: str, low: float, high: float) -> np.ndarray:
        return DOSAGE[self.region(chromosome, low, high)[1]].ravel()

    def mean(self, samples: list[str] | None = None) -> np.ndarray:
        matrix = self.matrix(len(self.mb))
        chosen = None if samples is None else np.isin(self.samples, samples)
        means = []
        for start in range(0, len(matrix), CACHED_ROWS):
            block = matrix[start : start + CACHED_ROWS]
            masks = (block == code if chosen is None else (block == code) & chosen for code in (1, 2, 3))
            paternal, hetero, unknown = (mask.view(np.uint8).sum(axis=1, dtype=np.uint16) for mask in masks)
            means.append(
                (2.0 * paternal + hetero) / ((block.shape[1] if chosen is None else chosen.sum()) - unknown)
            )
        return np.concatenate(means)

    def join(self, chromosome: str, phenotypes: str) -> np.ndarray:
        """The mean trait for each marker and dosage, through a merge of data frames."""
        import pandas as pd

        rows, codes = self.region(chromosome)
        samples = pd.Categorical.from_codes(np.tile(np.arange(len(self.samples)), len(rows)), self.samples)
        calls = pd.DataFrame({"row": np.repeat(rows, len(self.samples)), "strain": samples})
        calls["dosage"] = DOSAGE[codes].ravel()
        traits = pd.read_csv(phenotypes, dtype={"strain": samples.dtype})
        return calls[calls.dosage >= 0].merge(traits).groupby(["row", "dosage"]).trait.mean().to_numpy()

    def join_by_product(self, chromosome: str, phenotypes: str) -> np.ndarray:
        """The same answer with no join at all, as products of matrices."""
        with open(phenotypes, encoding="utf-8") as file:
            traits = dict(line.split(",") for line in file)
        weights = np.array([(float(traits.get(name, 0)), name in traits) for name in self.samples])
        codes = self.region(chromosome)[1]
        totals = np.stack([(codes == code) @ weights for code in (0, 2, 1)], axis=1).reshape(-1, 2)
        totals = totals[totals[:, 1] > 0]
        return totals[:, 0] / totals[:, 1]

    def export(self, chromosome: str, low: float, high: float, folder: str) -> np.ndarray:
        rows, codes = self.region(chromosome, low, high)
        text = np.full((len(rows), 2 * len(self.samples)), ord(","), dtype=np.uint8)
        text[:, 1::2] = np.frombuffer(b"ABH-", np.uint8)[codes]
        names = self.labels["markers"]
        with open(f"{folder}/geno.csv", "wb") as file:
            file.write(",".join(["marker", *self.samples]).encode() + b"\n")
            file.writelines(
                names[row].encode() + line.tobytes() + b"\n" for row, line in zip(rows, text, strict=True)
            )
        for name, unit in (("gmap", "cM"), ("pmap", "Mb")):
            with open(f"{folder}/{name}.csv", "w", encoding="utf-8") as file:
                file.write("marker,chr,pos\n")
                file.writelines(f"{names[row]},{chromosome},{self.labels[unit][row]}\n" for row in rows)
        return np.array([len(rows)])


def timed(work: Callable[[], Any], runs: int) -> tuple[float, Any]:
    seconds = []
    for _ in range(runs):
        start = time.perf_counter()
        result = work()
        seconds.append(time.perf_counter() - start)
    return statistics.median(seconds), result


def main(work: str, stores: list[str], arguments: list[Any]) -> None:
    if work == "ingest":
        seconds, result = timed(lambda: ingest(stores[0], *arguments), 1)
    else:
        panels = [Panel(store) for store in stores]
        seconds, parts = timed(lambda: [getattr(panel, work)(*arguments) for panel in panels], 3)
        result = np.concatenate(parts).tolist()
    print(json.dumps({"seconds": seconds, "result": result}))


if __name__ == "__main__":
    main(sys.argv[1], json.loads(sys.argv[2]), json.loads(sys.argv[3]))
