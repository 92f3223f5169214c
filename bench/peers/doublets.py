"""Times scanpy's Scrublet on a workload in memory, cut into equal samples. Prints JSON.

Usage: python doublets.py WORKLOAD GENES SAMPLES
"""

import json
import sys
import time

import numpy as np
import scanpy as sc
from scanpy_workload import load_counts

cells = sc.AnnData(load_counts(sys.argv[1], int(sys.argv[2])))
cells.obs["sample"] = (np.arange(cells.n_obs) * int(sys.argv[3]) // cells.n_obs).astype(str)

# One sample first, so that numba's compiling is not timed. Fewer cells would skip the approximate search.
sc.pp.scrublet(cells[cells.obs["sample"] == "0"].copy(), verbose=False)
start = time.perf_counter()
sc.pp.scrublet(cells, batch_key="sample", verbose=False)
seconds = time.perf_counter() - start
print(json.dumps({"seconds": seconds, "result": cells.obs["doublet_score"].tolist()}))
