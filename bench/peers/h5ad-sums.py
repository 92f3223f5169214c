"""Prints the sum of each cell of an .h5ad file, as JSON, without holding its matrix in memory."""

import json
import sys

import anndata
import numpy as np

if __name__ == "__main__":
    data = anndata.read_h5ad(sys.argv[1], backed="r")
    print(
        json.dumps([float(total) for block, *_ in data.chunked_X() for total in np.ravel(block.sum(axis=1))])
    )
