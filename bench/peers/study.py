"""Times a study of several samples in scanpy, with Scrublet and harmonypy, from memory. Prints JSON.

Usage: python study.py WORKLOAD GENES SAMPLES
"""

import json
import logging
import sys
import time

import harmonypy
import numpy as np
import pandas as pd
import scanpy as sc
from scanpy_workload import is_low, load_cells
from sklearn.metrics import adjusted_rand_score

logging.disable(logging.INFO)


def run(data: sc.AnnData) -> sc.AnnData:
    sc.pp.calculate_qc_metrics(data, percent_top=None, log1p=False, inplace=True)
    by_sample = data.obs.groupby("sample", observed=True)
    low = by_sample["total_counts"].transform(is_low) | by_sample["n_genes_by_counts"].transform(is_low)
    data = data[~low].copy()
    sc.pp.scrublet(data, batch_key="sample", verbose=False)
    data = data[~data.obs["predicted_doublet"]].copy()
    sc.pp.normalize_total(data)
    sc.pp.log1p(data)
    sc.pp.highly_variable_genes(data, n_top_genes=2000, batch_key="sample")
    sc.pp.pca(data, n_comps=30)
    corrected = np.asarray(
        harmonypy.run_harmony(data.obsm["X_pca"], data.obs, "sample", verbose=False).Z_corr
    )
    data.obsm["X_harmony"] = corrected if len(corrected) == data.n_obs else corrected.T
    sc.pp.neighbors(data, use_rep="X_harmony", transformer="pynndescent")
    sc.tl.leiden(data, flavor="igraph", n_iterations=2)
    sc.tl.umap(data)
    sc.tl.rank_genes_groups(data, "leiden", method="t-test")
    return data


cells, samples = load_cells(sys.argv[1], int(sys.argv[2])), int(sys.argv[3])
count = cells.n_obs
cells.obs["sample"] = pd.Categorical((np.arange(count) * samples // count).astype(str))

# A small run first, so that numba's compiling is not timed.
run(cells[np.r_[:300, count - 300 : count]].copy())
start = time.perf_counter()
result = run(cells)
seconds = time.perf_counter() - start
agreement = adjusted_rand_score(result.obs["group"], result.obs["leiden"])
print(json.dumps({"seconds": seconds, "result": {"agreement": agreement, "cells": result.n_obs}}))
