"""Clusters a 10x folder with scanpy's standard workflow. Prints each kept cell's cluster, by seed."""

import json
import sys

import scanpy as sc


def main(folder: str, seeds: int) -> None:
    data = sc.read_10x_mtx(folder)
    data.var["mt"] = data.var_names.str.startswith("MT-")
    sc.pp.calculate_qc_metrics(data, qc_vars=["mt"], percent_top=None, inplace=True)
    genes = data.obs["n_genes_by_counts"]
    data = data[(genes >= 200) & (genes < 2500) & (data.obs["pct_counts_mt"] < 5)].copy()
    sc.pp.normalize_total(data)
    sc.pp.log1p(data)
    sc.pp.highly_variable_genes(data, n_top_genes=2000)
    sc.pp.pca(data, n_comps=30)
    sc.pp.neighbors(data, n_neighbors=15)
    runs = []
    for seed in range(seeds):
        sc.tl.leiden(data, flavor="igraph", n_iterations=2, random_state=seed)
        runs.append(data.obs["leiden"].to_dict())
    print(json.dumps(runs))


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]))
