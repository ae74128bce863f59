"""Small dense networks, with their weights in one flat dictionary."""

import hashlib
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from socialrl.strategy.arrays import Array, namespace

Weights = dict[str, Array]


def new_network(
    rng: np.random.Generator, name: str, sizes: Sequence[int], last_scale: float = 1.0
) -> Weights:
    weights = {}
    for layer, (inputs, outputs) in enumerate(pairwise(sizes)):
        scale = np.sqrt(2 / inputs) * (last_scale if layer == len(sizes) - 2 else 1)
        weights[f"{name}.{layer}.matrix"] = rng.normal(0, scale, (inputs, outputs)).astype("f4")
        weights[f"{name}.{layer}.bias"] = np.zeros(outputs, np.float32)
    return weights


def run_network(weights: Weights, name: str, inputs: Array) -> Array:
    """Linear layers with ReLUs between them."""
    xp, layer = namespace(inputs), 0
    while f"{name}.{layer}.matrix" in weights:
        inputs = xp.maximum(inputs, 0) if layer else inputs
        inputs = inputs @ weights[f"{name}.{layer}.matrix"] + weights[f"{name}.{layer}.bias"]
        layer += 1
    return inputs


def digest_of(weights: Weights) -> str:
    contents = b"".join(array.tobytes() for _, array in sorted(weights.items()))
    return hashlib.sha256(contents).hexdigest()[:16]
