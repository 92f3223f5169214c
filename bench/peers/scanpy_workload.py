"""What the scanpy peers share: the matrix workload in memory, and our rule for cells of low quality."""

from pathlib import Path

import numpy as np
import pandas as pd
import scanpy as sc
from scipy.sparse import csr_array, csr_matrix
from scipy.stats import median_abs_deviation

# pynndescent gives sparse arrays, on which scanpy 1.11 calls this method of sparse matrices.
csr_array.getnnz = csr_matrix.getnnz


def load_integers(workload: str, name: str) -> np.ndarray:
    return np.fromfile(Path(workload) / f"{name}.i32", dtype=np.int32)


def load_counts(workload: str, genes: int) -> csr_matrix:
    values, indices, pointers = (load_integers(workload, name) for name in ("values", "indices", "pointers"))
    return csr_matrix((values.astype(np.float32), indices, pointers), shape=(len(pointers) - 1, genes))


def load_cells(workload: str, genes: int) -> sc.AnnData:
    """The counts, with each cell's planted group as `group`."""
    cells = sc.AnnData(load_counts(workload, genes))
    cells.obs["group"] = pd.Categorical(load_integers(workload, "groups").astype(str))
    return cells


def is_low(metric: pd.Series) -> pd.Series:
    logs = np.log2(metric.astype(float))
    return logs < np.median(logs) - 3 * median_abs_deviation(logs, scale="normal")
