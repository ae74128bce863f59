"""The strategist's predictions about the other side. Training supplies the true answers.

- Their **priorities**: each issue's share of what is at stake for them.
- Their **gain** from each outcome, as a weighing of the evidence.
- Their **reservation value**, in this seat's own terms: its ceiling, the most that it could get
  from an outcome that they could accept. For a price, that is their limit.
- Their **next move**: whether they accept an offer, and if not whether they concede, hold or leave.
"""

from typing import NamedTuple

import numpy as np

from socialrl.strategy import features
from socialrl.strategy.arrays import MASKED, Array, namespace, softmax
from socialrl.strategy.network import Weights, new_network, run_network

CEILING_BINS = 9
"""No zone of agreement, then eight equal ranges of gain."""
CONCEDE, HOLD, LEAVE, ACCEPT = range(4)
_GAIN_TERMS = features.EVIDENCE_SIZE + 1
_ACCEPTANCE_TERMS = features.EVIDENCE_SIZE + 1
_SPLITS = np.cumsum([_GAIN_TERMS, _ACCEPTANCE_TERMS, CEILING_BINS]).tolist()


class Belief(NamedTuple):
    gain_terms: Array
    acceptance_terms: Array
    ceiling_logits: Array
    reply_logits: Array
    """The logits of `CONCEDE`, `HOLD` and `LEAVE`, given that they do not accept."""

    def gains(self, evidence: list[Array]) -> Array:
        return _weighed(self.gain_terms, evidence)

    def acceptance_logits(self, evidence: list[Array]) -> Array:
        return 4 * _weighed(self.acceptance_terms, evidence)


def new_theory_of_mind(rng: np.random.Generator) -> Weights:
    sizes = (features.CONTEXT_SIZE + features.OUTLOOK_SIZE, 64, 64, _SPLITS[-1] + 3)
    return {
        **new_network(rng, "mind.priorities", (features.ISSUE_FEATURES, 16, 1), last_scale=0.01),
        **new_network(rng, "mind.belief", sizes, last_scale=0.01),
    }


def priority_logits(weights: Weights, issue_features: Array, issue_shares: Array) -> Array:
    logits = run_network(weights, "mind.priorities", issue_features)[..., 0]
    return namespace(logits).where(issue_shares > 0, logits, MASKED)


def believe(weights: Weights, context: Array) -> Belief:
    outputs = run_network(weights, "mind.belief", context)
    return Belief(*namespace(outputs).split(outputs, _SPLITS, axis=-1))


def forecast(belief: Belief) -> Array:
    """Return the predictions that hold for every outcome, as features for the actor."""
    chances = [softmax(belief.ceiling_logits), softmax(belief.reply_logits)]
    return 3 * namespace(chances[0]).concatenate(chances, axis=-1)


def ceiling_bin(ceiling: Array) -> Array:
    xp = namespace(ceiling)
    return xp.ceil(ceiling * (CEILING_BINS - 1) - 1e-4).astype(xp.int32)


def _weighed(terms: Array, evidence: list[Array]) -> Array:
    return sum((terms[..., n, None] * x for n, x in enumerate(evidence)), terms[..., -1:])
