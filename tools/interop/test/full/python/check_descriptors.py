"""Prints what frictionless-py makes of each descriptor, with its built-in profiles."""

import json
import sys
from pathlib import Path

from frictionless import Package, system


class NoNetwork:
    """Stands in for the HTTP session, so that nothing can be fetched."""

    def __getattr__(self, name):
        raise SystemExit("frictionless tried to use the network.")


def load(descriptor):
    """The validation errors, or the text of a crash."""
    try:
        return [error.note for error in Package.validate_descriptor(descriptor).errors]
    except ValueError as error:
        return str(error)


def without(key, members):
    return {name: value for name, value in members.items() if name != key}


def check(descriptor):
    bare = descriptor | {"resources": [without("layout", resource) for resource in descriptor["resources"]]}
    return {"asWritten": load(descriptor), "version2": load(bare), "version1": load(without("$schema", bare))}


with system.use_context(http_session=NoNetwork()):
    print(json.dumps([check(json.loads(Path(path).read_text(encoding="utf-8"))) for path in sys.argv[1:]]))
