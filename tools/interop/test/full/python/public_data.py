"""Compares a package with scanpy's reading of a 10x folder, and writes that: FOLDER PACKAGE OUTPUT."""

import json
import sys

import scanpy
from duckomics.anndata import read_anndata, write_anndata

folder, package, output = sys.argv[1:]
theirs, ours = scanpy.read_10x_mtx(folder, var_names="gene_ids"), read_anndata(package)
write_anndata(theirs, output)
same_names = ours.obs_names.equals(theirs.obs_names) and ours.var_names.equals(theirs.var_names)
print(json.dumps({"shape": ours.shape, "differences": (ours.X != theirs.X).nnz, "sameNames": same_names}))
