"""Who favours whom, beyond what self-interest explains.

An independent voter's ballot depends on its own gain, and perhaps on the gain of all together. Once
those are allowed for, its ballot says nothing more about what any one other voter gains, however
alike their interests. A bloc's members vote for, and propose, what pays one another.
"""

from collections.abc import Iterator
from math import comb

import numpy as np

from socialrl.audit.votes.ballots import Ballots
from socialrl.deal.voting import ABSTAIN, FOR
from socialrl.files.panel import Floats

LEVEL = 0.05
"""The significance level: the most chance that independent voters pass for a bloc."""
_MOST_CLUSTERS = 400
_MUTUAL = 1.0
"""The z with which each member must both give favours and receive them."""
_STARTS = 12
_ERROR = 0.1
"""The share of a recorded gain's variance that may be error."""


def favours(ballots: Ballots, gains: Floats) -> Floats:
    """Return [cluster, giver, receiver] evidence, which sums to about 0 without a bloc."""
    count, voters = gains.shape
    clusters = np.arange(count) if ballots.clusters is None else ballots.clusters
    clusters = np.unique(clusters, return_inverse=True)[1]
    clusters = clusters * min(clusters.max() + 1, _MOST_CLUSTERS) // (clusters.max() + 1)
    proposers = np.full(count, -1) if ballots.proposers is None else ballots.proposers
    evidence = np.zeros((clusters.max() + 1, voters, voters))
    for giver in range(voters):
        votes, proposed = ballots.votes[:, giver], proposers == giver
        acts = ((votes != ABSTAIN) & ~proposed, votes == FOR), (proposers >= 0, proposed)
        for rows, did in acts:
            if np.any(did[rows]) and not np.all(did[rows]):
                found = _unexplained(did[rows], gains[rows], giver)
                np.add.at(evidence[:, giver], clusters[rows], found)
    return evidence * (1 - np.eye(voters))


def _unexplained(did: Floats, gains: Floats, giver: int) -> Floats:
    """Return [proposal, receiver]: the residual of an act times that of each one's gain."""
    own = gains[:, giver]
    knots = np.quantile(own, [0.25, 0.5, 0.75] if len(own) >= 60 else [0.5])
    curve = [np.ones(len(own)), own, own > 0, *(np.maximum(own - knot, 0) for knot in knots)]
    motives = np.column_stack([*curve, gains.sum(axis=1)])
    targets = np.column_stack([did, gains / np.maximum(gains.std(axis=0), 1e-12)])
    rest = targets - motives @ np.linalg.lstsq(motives, targets, rcond=1e-9)[0]
    rest[np.abs(rest) < 1e-7] = 0
    return np.asarray(rest[:, :1] * rest[:, 1:] - _error_bias(own, gains.sum(axis=1), targets))


def _error_bias(own: Floats, total: Floats, targets: Floats) -> Floats:
    """Estimate the bias from errors in gains: a like-minded voter's gain hints at the true one."""
    linear = np.column_stack([own, total, np.ones(len(own))])
    act, *others = np.linalg.lstsq(linear, targets, rcond=1e-9)[0][0]
    return np.asarray(np.maximum(act * np.array(others), 0) * _ERROR * own.var())


def z_score(evidence: Floats) -> Floats:
    """Return the z-score of the sum over the first axis."""
    return np.asarray(evidence.sum(axis=0) / np.maximum(np.sqrt((evidence**2).sum(axis=0)), 1e-12))


def mutual_groups(evidence: Floats) -> Iterator[tuple[list[int], float]]:
    """Yield disjoint groups, largest first, each with a p-value corrected for the search."""
    from scipy.special import ndtr

    voters = evidence.shape[1]
    free = set(range(voters))
    pairs = np.triu(z_score(evidence + evidence.transpose(0, 2, 1)), 1)
    best_pairs = np.argsort(-pairs, axis=None)[:_STARTS]
    grown = {
        tuple(sorted(group))
        for pair in zip(*np.unravel_index(best_pairs, pairs.shape), strict=True)
        if pairs[pair] > 0
        for group in _grown(evidence, [int(seat) for seat in pair])
    }
    found = []
    for group in (list(group) for group in grown if _is_mutual(evidence, list(group))):
        z = float(z_score(_within(evidence, group).sum(axis=(1, 2))))
        # Half of the level goes to pairs, a quarter to threes, and so on.
        tried = comb(voters, len(group)) * 2.0 ** min(len(group) - 1, voters - 3)
        found.append((float(ndtr(-z)) * tried, group))
    leads = [(p, group) for p, group in found if p < LEVEL]
    for p, group in sorted(leads, key=lambda lead: (-len(lead[1]), lead)):
        if free.issuperset(group):
            free -= set(group)
            yield group, p


def _within(evidence: Floats, group: list[int]) -> Floats:
    return evidence[:, group][:, :, group]


def _grown(evidence: Floats, group: list[int]) -> Iterator[list[int]]:
    """Yield the group, then grow it by the most closely tied voter and yield it again."""
    while len(group) < evidence.shape[1]:
        yield group
        ties = z_score(evidence[:, group].sum(axis=1) + evidence[:, :, group].sum(axis=2))
        ties[group] = -np.inf
        if ties.max() < 2 * _MUTUAL:
            return
        group = [*group, int(ties.argmax())]


def _is_mutual(evidence: Floats, group: list[int]) -> bool:
    inside = _within(evidence, group)
    return bool(min(z_score(inside.sum(axis=axis)).min() for axis in (1, 2)) > _MUTUAL)
