"""The duckomics format in Python. `duckomics.anndata` and `duckomics.spark` read and write it."""

from .errors import LeftOutWarning, PackageError
from .package import Package

__all__ = ["LeftOutWarning", "Package", "PackageError"]
