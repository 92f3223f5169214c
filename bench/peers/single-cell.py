"""Times scanpy from quality control to markers on the matrix workload in memory. Prints JSON.

Usage: python single-cell.py WORKLOAD GENES [wilcoxon]

With `wilcoxon`, the rank tests take the place of variable genes, PCA and the t-tests.
"""

import json
import sys
import time

import numpy as np
import scanpy as sc
from scanpy_workload import is_low, load_cells


def run(data: sc.AnnData) -> sc.AnnData:
    sc.pp.calculate_qc_metrics(data, qc_vars=["mito"], percent_top=None, log1p=False, inplace=True)
    data = data[~(is_low(data.obs["total_counts"]) | is_low(data.obs["n_genes_by_counts"]))].copy()
    sc.pp.normalize_total(data, target_sum=data.obs["total_counts"].astype(float).mean())
    sc.pp.log1p(data, base=2)
    if ranks:
        sc.tl.rank_genes_groups(data, "group", method="wilcoxon")
        return data
    sc.pp.highly_variable_genes(data, n_top_genes=2000)
    sc.pp.pca(data, n_comps=30)
    sc.tl.rank_genes_groups(data, "group", method="t-test")
    return data


def areas(data: sc.AnnData) -> np.ndarray:
    """The AUC of group 0 against the rest, from scanpy's z-scores, which have no correction for ties."""
    scores = (
        sc.get.rank_genes_groups_df(data, "0").set_index("names")["scores"][data.var_names].to_numpy(float)
    )
    own = (data.obs["group"] == "0").sum()
    return 0.5 + scores * np.sqrt((data.n_obs + 1) / (12 * own * (data.n_obs - own)))


ranks = sys.argv[3:] == ["wilcoxon"]
genes = int(sys.argv[2])
cells = load_cells(sys.argv[1], genes)
cells.var["mito"] = np.arange(genes) >= genes - 13

# A small run first, so that numba's compiling is not timed.
run(cells[:300].copy())
start = time.perf_counter()
result = run(cells)
seconds = time.perf_counter() - start
answer = areas(result) if ranks else np.asarray(result.X.astype(np.float64).mean(axis=0)).ravel()
print(json.dumps({"seconds": seconds, "result": answer.tolist()}))
