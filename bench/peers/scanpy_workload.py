"""What the scanpy peers share: the matrix workload in memory, and our rule for cells of low quality."""

from pathlib import Path

import numpy as np
import pandas as pd
import scanpy as sc
from scipy.sparse import csr_matrix
from scipy.stats import median_abs_deviation


def load_cells(workload: str, genes: int) -> sc.AnnData:
    """The counts, with each cell's planted group as `group`."""
    values, indices, pointers, groups = (
        np.fromfile(Path(workload) / f"{name}.i32", dtype=np.int32)
        for name in ("values", "indices", "pointers", "groups")
    )
    cells = sc.AnnData(csr_matrix((values.astype(np.float32), indices, pointers), shape=(len(groups), genes)))
    cells.obs["group"] = pd.Categorical(groups.astype(str))
    return cells


def is_low(metric: pd.Series) -> pd.Series:
    logs = np.log2(metric.astype(float))
    return logs < np.median(logs) - 3 * median_abs_deviation(logs, scale="normal")
