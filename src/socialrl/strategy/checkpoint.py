"""Checkpoints: a policy's weights in a safetensors file that names its format and features."""

import json
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from safetensors import SafetensorError, safe_open
from safetensors.numpy import load_file, save

from socialrl.files import InputError, write_atomically
from socialrl.strategy.features import FEATURES_VERSION
from socialrl.strategy.fitted import AGENTS, new_population
from socialrl.strategy.groups.policy import new_group_policy
from socialrl.strategy.migration import widened
from socialrl.strategy.network import Weights, digest_of
from socialrl.strategy.policy import new_policy

FORMAT_VERSION = 1
CHECKPOINT_NAME = "strategist.safetensors"
GROUP_CHECKPOINT_NAME = "group-strategist.safetensors"
SHIPPED = Path(__file__).with_name(CHECKPOINT_NAME)
SHIPPED_FOR_GROUPS = SHIPPED.with_name(GROUP_CHECKPOINT_NAME)
SHIPPED_RIVALS = SHIPPED.with_name("rivals.safetensors")
_FOR_GROUPS, _FITTED = "group checkpoint", "fitted counterpart"


class _OtherKindError(InputError):
    pass


def save_arrays(path: Path, kind: str, arrays: Weights, settings: Mapping[str, Any]) -> None:
    header = {
        "kind": kind,
        "format_version": FORMAT_VERSION,
        "features_version": FEATURES_VERSION,
        "settings": settings,
    }
    # One key, because safetensors orders several at random and equal runs should give equal files.
    metadata = {"socialrl": json.dumps(header)}
    write_atomically(
        path, save({name: np.array(x, order="C") for name, x in arrays.items()}, metadata)
    )


def load_arrays(path: Path, kind: str) -> tuple[Weights, int]:
    """Return the arrays, and the version of the features that they were trained on."""
    if not path.is_file():
        raise InputError(f"{path}: no such file")
    try:
        with safe_open(path, "numpy") as file:
            header = json.loads((file.metadata() or {})["socialrl"])
            versions = header["format_version"], header["features_version"]
            if header["kind"] != kind:
                raise _OtherKindError(f"{path}: holds a {header['kind']}, not a {kind}")
            if versions[0] != FORMAT_VERSION or not 1 <= versions[1] <= FEATURES_VERSION:
                raise InputError(
                    f"{path}: has format {versions[0]} and features {versions[1]}, but this "
                    f"socialrl reads format {FORMAT_VERSION} and features up to {FEATURES_VERSION}"
                )
            return {name: file.get_tensor(name) for name in file.keys()}, versions[1]  # noqa: SIM118
    except (SafetensorError, OSError, KeyError, TypeError, json.JSONDecodeError) as error:
        raise InputError(f"{path}: is damaged, or is not a socialrl {kind} ({error})") from error


def save_policy(path: Path, weights: Weights, settings: Mapping[str, Any]) -> None:
    save_arrays(path, "checkpoint", weights, settings)


def load_policy(path: Path = SHIPPED) -> Weights:
    """Load a checkpoint, given its file or its training folder."""
    path = path / CHECKPOINT_NAME if path.is_dir() else path
    return _checked(path, "checkpoint", new_policy(np.random.default_rng(0)))


def save_group_policy(path: Path, weights: Weights, settings: Mapping[str, Any]) -> None:
    save_arrays(path, _FOR_GROUPS, weights, settings)


def load_group_policy(path: Path = SHIPPED_FOR_GROUPS) -> Weights:
    return _checked(path, _FOR_GROUPS, new_group_policy(np.random.default_rng(0)))


def save_fitted(path: Path, weights: Weights, settings: Mapping[str, Any]) -> None:
    save_arrays(path, _FITTED, weights, settings)


def load_fitted(path: Path = SHIPPED_RIVALS) -> Weights:
    agents = len(np.atleast_1d(load_arrays(path, _FITTED)[0].get(AGENTS, ())))
    return _checked(path, _FITTED, new_population(np.random.default_rng(0), max(agents, 1)))


def load_policies(path: Path) -> tuple[Weights | None, Weights | None]:
    """Load the two-party and the group policy. Either is None if `path` lacks it."""
    if path.is_dir() and (path / GROUP_CHECKPOINT_NAME).exists():
        pair = load_policy(path) if (path / CHECKPOINT_NAME).exists() else None
        return pair, load_group_policy(path / GROUP_CHECKPOINT_NAME)
    try:
        return load_policy(path), None
    except _OtherKindError:
        with suppress(_OtherKindError):
            return None, load_group_policy(path)
        raise


def checkpoint_digest(path: Path) -> str:
    """Hash the arrays as they are stored, so that a migration does not stop a run from resuming."""
    files = [path / CHECKPOINT_NAME, path / GROUP_CHECKPOINT_NAME] if path.is_dir() else [path]
    stored = [load_file(file) for file in files if file.exists()]
    return digest_of({name: x for arrays in stored for name, x in arrays.items()})


def _checked(path: Path, kind: str, template: Weights) -> Weights:
    weights, version = load_arrays(path, kind)
    weights = widened(weights, template) if version == 1 else weights
    for name, expected in template.items():
        if name not in weights or weights[name].shape != expected.shape:
            raise InputError(f"{path}: the weights {name!r} are missing or have the wrong shape")
        if not np.isfinite(weights[name]).all():
            raise InputError(f"{path}: the weights {name!r} are not all finite")
    return weights
