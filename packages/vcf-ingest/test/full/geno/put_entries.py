"""Commits entries to an LMDB store with the real library: put_entries.py STORE ENTRIES.json."""

import json
import sys

import lmdb


def put_entries(store: str, tables: dict[str, dict[str, str]]) -> None:
    with (
        lmdb.open(store, max_dbs=8, map_size=2**28) as environment,
        environment.begin(write=True) as transaction,
    ):
        for name, entries in tables.items():
            table = environment.open_db(name.encode(), txn=transaction)
            for key, value in entries.items():
                transaction.put(key.encode(), bytes.fromhex(value), db=table)


if __name__ == "__main__":
    with open(sys.argv[2], encoding="utf-8") as file:
        put_entries(sys.argv[1], json.load(file))
