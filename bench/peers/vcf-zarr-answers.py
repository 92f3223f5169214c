"""Prints the record count and the sum of the positions in a store that bio2zarr wrote."""

import json
import sys

import zarr


def main(store: str) -> None:
    positions = zarr.open(store, mode="r")["variant_position"][:]
    print(json.dumps([len(positions), int(positions.sum(dtype="int64"))]))


if __name__ == "__main__":
    main(sys.argv[1])
