"""Simulated assemblies, with and without a bloc, for the vote audit's tests and benchmark."""

import numpy as np

from socialrl.audit.votes import Ballots
from socialrl.deal.voting import MAJORITY

INDEPENDENT = (
    "unrelated interests",
    "a like-minded camp",
    "a like-minded majority that always wins",
    "public-spirited voters",
    "grants to one voter at a time",
    "like minds, gains recorded with error",
)
BLOCS = (
    "votes for the bloc's total",
    "loyal half of the time",
    "a bloc among like minds",
    "backs one another's grants",
)


def draw_assembly(kind, seed):
    """The ballots, and the names of the voters in the camp or bloc."""
    rng = np.random.default_rng(seed)
    count, voters = int(rng.integers(40, 201)), int(rng.integers(4, 11))
    size = voters // 2 + 1 if "majority" in kind else int(rng.integers(2, voters // 2 + 2))
    members = rng.permutation(voters) < size
    gains = rng.normal(size=(count, voters))
    if "like" in kind:
        alike = rng.uniform(0.3, 0.7) if kind in BLOCS else rng.uniform(0.5, 0.98)
        shared = np.sqrt(alike) * rng.normal(size=(count, 1))
        gains[:, members] = shared + np.sqrt(1 - alike) * gains[:, members]
    if "grants" in kind:
        gains = np.eye(voters)[rng.integers(voters, size=count)] * rng.uniform(1, 4, (count, 1))
    # Most of what one voter gains, the others pay.
    gains -= (0.3 if "public" in kind else rng.uniform(0.7, 1)) * gains.mean(axis=1, keepdims=True)
    wishes = gains + 2 * ("public" in kind) * gains.mean(axis=1, keepdims=True)
    if kind in BLOCS:
        loyal = rng.random((count, voters)) < (0.5 if "half" in kind else 0.95)
        wishes = np.where(members & loyal, gains[:, members].mean(axis=1, keepdims=True), wishes)
    wishes += rng.uniform(0.05, 0.5) * rng.normal(size=gains.shape) + 0.15 * rng.normal(size=voters)
    votes = np.where(wishes > 0, 1, -1) * (rng.random(gains.shape) > 0.05)
    if "error" in kind:
        gains += rng.uniform(0.1, 0.5) * rng.normal(size=gains.shape)
    names = np.array(list("ABCDEFGHIJ"[:voters]))
    proposals = [f"P{number + 1}" for number in range(count)]
    ballots = Ballots("", proposals, names.tolist(), votes, MAJORITY.carries(votes), gains)
    return ballots, tuple(names[members].tolist())
