"""Writes AnnData objects into a folder, checks that they come back, and prints the warnings and refusals."""

import json
import os
import sys
import warnings
from pathlib import Path

import anndata as ad
import numpy as np
import pandas as pd
from duckomics import LeftOutWarning, PackageError
from duckomics.anndata import matrices, read_anndata, write_anndata
from scipy import sparse

os.chdir(sys.argv[1])
counts = np.array([[0, 1], [4, 0], [9, 2]], "int32")
names = ["a", "a_1", "a"]
obs = pd.DataFrame(
    {
        "Dose": pd.array([1, None, 3], "Int16"),
        "dose": ["x", None, "é😀"],
        "__sample__": pd.array([True, None, False]),
        "level": pd.Categorical(["low", None, "high"], ["low", "mid", "high"], ordered=True),
        "big": np.array([2**63 + 1, 1, 0], "uint64"),
        "list": [[1, None], [], None],
        "": [0.5, np.nan, 2],
        "time": pd.to_datetime(["2024-02-29", None, "1969-12-31"]).as_unit("us"),
    },
    index=names,
)
repeats = sparse.csr_matrix(([1.0, 2.0, 0.0], [1, 1, 0], [0, 2, 3, 3]), shape=(3, 2))
adata = ad.AnnData(
    sparse.csr_matrix(counts),
    obs=obs.assign(mixed=[1, "a", None]),
    var=pd.DataFrame({"cluster": pd.Categorical([10, 2])}, index=["g1", "g2"]),
    layers={
        "features": np.array([[0.5, 0], [np.nan, -2], [0, 0]], "float16"),
        "A/b": sparse.csc_array(counts > 1),
        "a/B": repeats,
        "x" * 300: counts.astype("uint64"),
    },
    obsm={
        "X_pca": np.arange(6, dtype="float32").reshape(3, 2),
        "qc": pd.DataFrame({"sum": [1, 4, 11]}, index=names),
        "cube": np.zeros((3, 2, 2)),
    },
    varm={"PCs": sparse.csr_matrix([[0, 1], [2, 0]])},
    obsp={"knn": sparse.csr_matrix(([0.5, 2.0], ([0, 2], [1, 0])), shape=(3, 3))},
    uns={
        "params": {"k": np.int64(15), "ratio": np.array([0.5, np.nan]), "never": np.inf},
        "ranks": {"names": np.array([("g2", 1.5)], dtype=[("B", "O"), ("score", "f8")])},
        "matrix": sparse.csr_matrix([[0, 3, 0]]),
        "colors": pd.Categorical(["red", None]),
    },
)
adata.raw = ad.AnnData(np.array([[7], [0], [8]]), obs=obs[[]], var=pd.DataFrame(index=["r"]))

with warnings.catch_warnings(record=True) as caught:
    warnings.simplefilter("always")
    write_anndata(adata, "awkward", assay="counts")
back = read_anndata("awkward")
pd.testing.assert_frame_equal(back.obs, obs)
np.testing.assert_array_equal(back.X.toarray(), counts, strict=True)
np.testing.assert_array_equal(back.obsm["X_pca"], adata.obsm["X_pca"], strict=True)
assert list(back.layers) == list(adata.layers)
assert repeats.nnz == 3, "The caller's matrix was changed."

write_anndata(ad.AnnData(counts)[:0], "empty")
write_anndata(ad.AnnData(obs=obs[["level"]]), "no-matrix")

matrices.ENTRIES_PER_PART = 100
numbers = sparse.csr_matrix(np.arange(1000).reshape(100, 10) % 7)
ad.AnnData(numbers).write_h5ad("backed.h5ad")
write_anndata(ad.read_h5ad("backed.h5ad", backed="r"), "backed")


def refusal(source, path, **options):
    try:
        write_anndata(source, path, **options)
    except (PackageError, FileExistsError) as error:
        return str(error)


Path("taken").mkdir()
Path("taken/mine.txt").write_text("mine")
Path("vacant").mkdir()
refusals = {
    "taken": refusal(ad.AnnData(counts), "taken"),
    "vacant": refusal(ad.AnnData(counts), "vacant"),
    "complex": refusal(ad.AnnData(counts, layers={"z": counts * 1j}), "complex"),
    "clash": refusal(adata, "clash", assay="features"),
}
left_out = [str(each.message) for each in caught if each.category is LeftOutWarning]
print(json.dumps({"warnings": left_out, "refusals": refusals}))
