"""A small network that gives a message's speech act and each token's role, as probabilities.

It is an ensemble of convolution and attention layers over word vectors. tools/tagger trains it, and
its README defines the labels. The layers run on NumPy here, and on JAX in training.
"""

import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors.numpy import load

from socialrl.language.reading.tokens import Token, features_of

ACTS = ("offer", "accept", "reject", "leave", "say", "vague")
ROLES = (
    "none",
    "set",
    "less",
    "more",
    "base",
    "term",
    "yours",
    "mine",
    "half",
    "odd",
    "limit",
    "rival",
)
LAYERS = (1, 2, "attention", 4, 1, "attention")
"""A number is the dilation of a convolution over three tokens."""
HEADS, REACH, BLOCK = 4, 24, 66
"""Attention has a bias for each distance up to `REACH` tokens."""
_TEMPERATURE = 1.3
"""It tempers the acts, of which the trained network is surer than it should be."""


@dataclass(frozen=True)
class Tags:
    tokens: Sequence[Token]
    acts: dict[str, float]
    roles: NDArray[np.float32]
    """[token, role]"""
    unknown: float
    """The share of its words that the network has no vector for."""


def tag(tokens: Sequence[Token]) -> Tags:
    vocabulary, weights = _load()
    words = np.array([vocabulary.get(token.word, 0) for token in tokens])
    features = np.array([features_of(token.word, token.shape) for token in tokens])
    inputs = weights["vectors"][words], weights["hashed"].take(features.T, axis=1).sum(axis=1)
    acts, roles = logits(np, weights, *inputs, np.ones(len(tokens), np.float32))
    acts, roles = (_softmax(np, each).mean(axis=0) for each in (acts / _TEMPERATURE, roles))
    spelled = words[[token.word.isalpha() and len(token.word) > 2 for token in tokens]]
    unknown = float((spelled == 0).sum() / (len(spelled) + 1))
    return Tags(tokens, dict(zip(ACTS, acts.tolist(), strict=True)), roles, unknown)


def logits(
    xp: Any,
    weights: Mapping[str, Any],
    vectors: Any,
    hashed: Any,
    mask: Any,
    dropout: Any = lambda x: x,
) -> tuple[Any, Any]:
    """Return the logits of the acts and of each token's roles.

    The leading axis is the ensemble's in reading, and the batch's in training.
    """
    mask = mask[..., None]
    x = dropout(vectors @ weights["project"] + hashed)
    for number, layer in enumerate(LAYERS):
        h = _normalized(xp, x) * mask
        if layer == "attention":
            h = _attended(xp, h @ weights[f"{number}.in"], weights[f"{number}.distance"], mask)
        else:
            edge = xp.zeros((len(h), layer, h.shape[2]), h.dtype)
            padded = xp.concatenate([edge, h, edge], axis=1)
            h = xp.concatenate([padded[:, : h.shape[1]], h, padded[:, -h.shape[1] :]], axis=-1)
        h = h @ weights[f"{number}.out"] + weights[f"{number}.bias"]
        x = x + dropout(h if layer == "attention" else xp.maximum(h, 0))
    x = _normalized(xp, x)
    pooled = (xp.maximum(x @ weights["pool"], 0) * mask).max(axis=1, keepdims=True)
    acts = dropout(pooled) @ weights["acts"] + weights["acts.bias"]
    return acts[:, 0], x @ weights["roles"] + weights["roles.bias"]


def _attended(xp: Any, projected: Any, distance: Any, mask: Any) -> Any:
    """A long message attends within blocks, so that the work grows only with its length."""
    batch, length, _ = projected.shape
    blocks = -(-length // BLOCK)
    size = -(-length // blocks)
    if spare := blocks * size - length:
        projected = xp.concatenate([projected, 0 * projected[:, :spare]], axis=1)
        mask = xp.concatenate([mask, 0 * mask[..., :spare, :]], axis=-2)
    parts = projected.reshape(batch, blocks, size, 3, HEADS, -1)
    query, key, value = parts.transpose(3, 1, 0, 4, 2, 5)
    absent = 1e4 * (mask.reshape(-1, blocks, 1, 1, size).swapaxes(0, 1) - 1)
    scores = query * query.shape[-1] ** -0.5 @ key.swapaxes(-1, -2)
    weights = _softmax(xp, scores + (distance.take(_gaps(size), axis=-1) + absent))
    return (weights @ value).transpose(1, 0, 3, 2, 4).reshape(batch, blocks * size, -1)[:, :length]


@cache
def _gaps(size: int) -> NDArray[np.intp]:
    gaps = np.arange(size) - np.arange(size)[:, None]
    return np.asarray(gaps.clip(-REACH, REACH) + REACH)


def _normalized(xp: Any, x: Any) -> Any:
    return x / xp.sqrt((x * x).mean(axis=-1, keepdims=True) + 1e-5)


def _softmax(xp: Any, x: Any) -> Any:
    raised = xp.exp(x - x.max(axis=-1, keepdims=True))
    return raised / raised.sum(axis=-1, keepdims=True)


@cache
def _load() -> tuple[dict[str, int], dict[str, NDArray[np.float32]]]:
    """Each weight is stored in eight bits, beside a scale for its row."""
    stored = load((files(__package__) / "tagger.safetensors").read_bytes())
    words = json.loads(stored.pop("words").tobytes())
    weights = {name: x * stored[f"{name}/scale"] for name, x in stored.items() if "/" not in name}
    return {word: number for number, word in enumerate(words)}, weights
