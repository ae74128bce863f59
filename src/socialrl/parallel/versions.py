"""The versions that must match across a cluster, so that its results equal a local run's."""

import hashlib
import sys
from collections.abc import Mapping
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

from socialrl.files import RunStopped


def check_versions(whose: str, theirs: Mapping[str, str], ours: Mapping[str, str]) -> None:
    changes = [
        f"{name} {found} there and {ours.get(name)} here"
        for name, found in theirs.items()
        if found != ours.get(name)
    ]
    if changes:
        raise RunStopped(
            f"{whose} has other versions ({'; '.join(changes)}). "
            "Install the same ones on every machine, and restart it."
        )


def _installed(package: str) -> str:
    try:
        return version(package)
    except PackageNotFoundError:
        return "missing"


def _source_digest() -> str:
    """Hash the source, since two checkouts may differ and have the same version number."""
    root = Path(__file__).parents[1]
    files = (file for file in root.rglob("*.py") if root / "examples" not in file.parents)
    digests = sorted(hashlib.sha256(b"".join(f.read_bytes().splitlines())).digest() for f in files)
    return hashlib.sha256(b"".join(digests)).hexdigest()[:8]


VERSIONS = {
    "python": f"{sys.version_info.major}.{sys.version_info.minor}",
    "socialrl": f"{_installed('socialrl')}+{_source_digest()}",
    **{name: _installed(name) for name in ("distributed", "jax", "numpy", "optax", "scipy")},
}
"""These are read on import, because a worker keeps running the code that it first loaded."""
