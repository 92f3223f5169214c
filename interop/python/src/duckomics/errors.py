"""How a refusal or a loss is reported."""

import warnings


class PackageError(ValueError):
    """A package breaks the format's rules, or the one to be written would."""


class LeftOutWarning(UserWarning):
    """Lists the parts that have no place where they were going."""


def warn_left_out(parts: list[str], destination: str) -> None:
    """Warns once, at the line that called the reader or writer."""
    if parts:
        warnings.warn(f"Left out of {destination}: {'; '.join(parts)}.", LeftOutWarning, stacklevel=3)
