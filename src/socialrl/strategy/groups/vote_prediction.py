"""Predict who would back each outcome, and its chance to carry.

The evidence is an outcome's similarity to what each party proposed, backed and turned down. The
cost is linear in the number of parties, as no coalition is ever listed.
"""

from socialrl.deal import FOR
from socialrl.strategy.arrays import Array, namespace
from socialrl.strategy.groups.state import PublicState
from socialrl.strategy.shortlist import Shortlist

EVIDENCE_SIZE = 7


def evidence(public: PublicState, shortlist: Shortlist) -> list[Array]:
    """Return signs of whether each seat would back each place, each [seat, place]."""
    xp, shares = namespace(shortlist.gains), shortlist.issue_shares
    listed = (shortlist.gains >= 0) / xp.maximum(shortlist.length, 1).astype(xp.float32)

    def similarity(positions: Array) -> Array:
        gaps = (shortlist.positions[i] - positions[:, i, None] for i in range(len(shares)))
        return sum(shares[i] * xp.maximum(1 - xp.abs(gap), 0) for i, gap in enumerate(gaps))

    def relative(like: Array) -> Array:
        # Amounts differ by degrees, and so differ less than named options do.
        return (like - (like @ listed)[:, None]) * (2 + 3 * shortlist.numeric_share)

    made = (public.proposers >= 0).astype(xp.float32)
    proposed = (public.proposers == xp.arange(public.ballots.shape[1])[:, None]).astype(xp.float32)
    backed, count = (public.ballots.T == FOR).astype(xp.float32), made.sum()
    surprise = made * (backed - backed.sum(axis=1, keepdims=True) / xp.maximum(count, 1))
    alike = similarity(public.positions)
    leaning, near = relative(alike), xp.square(xp.square(xp.square(alike)))
    features = [
        (proposed @ leaning) / xp.maximum(proposed.sum(axis=1, keepdims=True), 1),
        (surprise @ leaning) * 2 / xp.sqrt(count + 1),
        xp.minimum(backed @ near, 1),
        xp.minimum((made - backed) @ near, 1),
        (made @ leaning) / (count + 1),
        relative(similarity((shortlist.positions @ listed)[None])) * shortlist.numeric_share,
        shortlist.gains,
    ]
    return [xp.broadcast_to(feature, features[0].shape) for feature in features]


def log_chance_to_carry(public: PublicState, logits: Array) -> Array:
    """Return each place's log-chance, from [seat, place] log-odds of independent votes for it.

    Every blocker must be in favour. The others' weight in favour is taken to be normal.
    """
    xp, weights = namespace(logits), public.electorate.weights
    others = xp.arange(len(weights)) != public.proposer
    blockers, free = others & public.blockers, weights * (others & ~public.blockers)
    chances = 0.5 + 0.5 * xp.tanh(logits / 2)
    mean = 1 - free @ (1 - chances)
    variance = free**2 @ (chances * (1 - chances))
    lead = 1.7 * (mean - public.needed) / xp.sqrt(variance + 1e-5)  # a logistic, for the normal
    return blockers.astype(xp.float32) @ xp.log(chances + 1e-4) - xp.logaddexp(0, -lead)
