"""The few helpers that let one function serve NumPy and JAX."""

from typing import Any

Array = Any
"""A NumPy or a JAX array; naming the second would import JAX."""


def namespace(array: Array) -> Any:
    return array.__array_namespace__()


def pick(values: Array, index: Array) -> Array:
    """`values[..., index]`, with one index for each row of the batch."""
    xp = namespace(values)
    index = xp.asarray(index)
    index = index.reshape(index.shape + (1,) * (values.ndim - index.ndim))
    return xp.take_along_axis(values, index, axis=-1)[..., 0]
