"""Packages as AnnData. Needs the extra `anndata`."""

from .read import read_anndata
from .write import write_anndata

__all__ = ["read_anndata", "write_anndata"]
