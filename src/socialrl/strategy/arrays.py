"""The few helpers that let one function serve NumPy and JAX."""

from collections.abc import Callable
from typing import Any

import numpy as np

Array = Any
"""A NumPy or a JAX array; naming the second would import JAX."""
MASKED = -1e4
"""The logit of what is not allowed: finite, so that a gradient never meets infinity."""


def namespace(array: Array) -> Any:
    return array.__array_namespace__()


def pick(values: Array, index: Array) -> Array:
    """`values[..., index]`, with one index for each row of the batch."""
    xp = namespace(values)
    index = xp.asarray(index)
    index = index.reshape(index.shape + (1,) * (values.ndim - index.ndim))
    return xp.take_along_axis(values, index, axis=-1)[..., 0]


def softmax(logits: Array) -> Array:
    xp = namespace(logits)
    odds = xp.exp(logits - xp.max(logits, axis=-1, keepdims=True))
    return odds / xp.sum(odds, axis=-1, keepdims=True)


def sum_of_places(values: Array) -> Array:
    xp = namespace(values)
    return xp.sum(_folded(values, xp.add), axis=-1)


def max_of_places(values: Array) -> Array:
    xp = namespace(values)
    return xp.max(_folded(values, xp.maximum), axis=-1)


def _folded(values: Array, combine: Callable[[Array, Array], Array]) -> Array:
    """Shorten the last axis by halves, which XLA fuses and vectorises as it does no reduction."""
    while not isinstance(values, np.ndarray) and values.shape[-1] % 32 == 0:
        half = values.shape[-1] // 2
        values = combine(values[..., :half], values[..., half:])
    return values
