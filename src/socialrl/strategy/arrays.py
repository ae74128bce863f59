"""The few helpers that let one function serve NumPy and JAX."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = Any
"""A NumPy or a JAX array. Naming JAX's type here would import it."""
MASKED = -1e4
"""The logit of a forbidden action. It is finite, to keep gradients finite."""
_FEW_ROWS = 256


def namespace(array: Array) -> Any:
    return array.__array_namespace__()


def pick(values: Array, index: Array) -> Array:
    """Return `values[..., index]`, with one index for each row of the batch."""
    xp = namespace(values)
    index = xp.asarray(index)
    if xp is np and values.ndim == 1 and index.ndim == 0:
        return values[index, ...]
    index = index.reshape(index.shape + (1,) * (values.ndim - index.ndim))
    return gather(values, index)[..., 0]


def gather(values: Array, places: Array) -> Array:
    """Apply `take_along_axis` to the last axis, without bounds checks on JAX."""
    xp = namespace(values)
    unchecked = {} if xp is np else {"mode": "clip", "wrap_negative_indices": False}
    return xp.take_along_axis(values, places, axis=-1, **unchecked)


def count_at_least(descending: Array, least: Array) -> Array:
    """Count the values in each row that are at least `least`."""
    xp = namespace(descending)
    if xp is np or least.size <= _FEW_ROWS:
        return sum_of_places(1 * (descending >= least[..., None]))
    # Compiled, and over many rows, a binary search beats reading each whole row.
    search = xp.vectorize(partial(xp.searchsorted, side="right"), signature="(n),()->()")
    return search(-descending, -least)


def best_first(values: NDArray[np.float32]) -> NDArray[np.int32]:
    """Return the order that sorts each row downward, keeping equals in order.

    Each value is packed with its place into one integer: a sort is faster than an argsort.
    """
    bits = (np.float32(0) - values).view(np.int32)
    bits ^= (bits >> 31) & 0x7FFFFFFF  # negative floats would otherwise sort backward
    packed = bits.astype(np.int64, order="C")
    packed <<= 32
    packed |= np.arange(values.shape[-1])
    packed.sort()
    return packed.astype(np.int32)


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
    """Halve the last axis repeatedly, which XLA fuses and vectorises better than a reduction."""
    while not isinstance(values, np.ndarray) and values.shape[-1] % 32 == 0:
        half = values.shape[-1] // 2
        values = combine(values[..., :half], values[..., half:])
    return values
