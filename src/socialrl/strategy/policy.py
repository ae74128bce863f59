"""The strategist's policy.

1. Its theory of mind estimates what each shortlisted outcome gains the other side.
2. The gains above their best offer are cut into bands. The outcome in each band that the other side
   is believed to like best becomes a *candidate*, as does their own best offer.
3. The *actor* scores each candidate, accepting, and each claim that it might add.

The number of candidates is the same in every scenario. None is past the limit and, for an honest
policy, none lies or discloses the limit. `anchors` says how its offers hide that limit.
"""

from typing import NamedTuple

import numpy as np

from socialrl.games import claims
from socialrl.strategy import choices, features
from socialrl.strategy import theory_of_mind as mind
from socialrl.strategy.arrays import MASKED, Array, namespace, pick, softmax
from socialrl.strategy.choices import ACCEPT, LEAVE, REVISIT, Decision, best_place
from socialrl.strategy.clock import Clock
from socialrl.strategy.memory import Memory
from socialrl.strategy.network import Weights, new_network, run_network
from socialrl.strategy.shortlist import NOTHING, Shortlist

BANDS = 16
HONEST = "honest"
"""The name of a weight that is never trained: 1 masks false claims, and 0 allows them."""
HIDES = "hides"
"""Another such weight: 1 if the policy plays on the scale of `anchors`. Version 1 did not."""
_PAST_THE_DECOY = -0.5
# Narrow at both ends: small concessions, and small improvements on their offer, matter most.
_EDGES = np.append((1 - np.cos(np.linspace(0, np.pi, BANDS))) / 2 - 1e-4, 2).astype(np.float32)
_BAND_FEATURES = 10
_CLAIMS = 6
_WIDTH = 96


class Options(NamedTuple):
    codes: Array  # [action]
    allowed: Array  # [action]

    def code(self, action: Array, otherwise: int) -> Array:
        chosen = pick(self.codes, action)
        return namespace(chosen).where(pick(self.allowed, action), chosen, otherwise)


class Candidates(NamedTuple):
    context: Array  # [feature]
    issue_features: Array  # [issue, feature]
    evidence: Array  # [feature, band]
    forecast: Array  # [feature]
    band_features: Array  # [feature, band]
    moves: Options
    """The bands, then their best offer, then accepting."""
    claims: Options
    limit: Array
    """The true limit, which only the choice to close may use."""

    def decision(self, move: Array, claim: Array) -> Decision:
        return Decision(self.moves.code(move, LEAVE), self.claims.code(claim, choices.SILENCE))


def new_policy(rng: np.random.Generator, *, honest: bool = True) -> Weights:
    """Initialise weights whose predictions and choices are almost uniform."""
    inputs = features.CONTEXT_SIZE + mind.CEILING_BINS + 3 + features.OUTLOOK_SIZE
    sizes = (inputs, _WIDTH, _WIDTH, _BAND_FEATURES + BANDS + 2 + _CLAIMS + 2)
    actor = new_network(rng, "actor", sizes, last_scale=0.01)
    flags = {HONEST: np.array(honest, np.float32), HIDES: np.array(1, np.float32)}
    return actor | mind.new_theory_of_mind(rng) | flags


def hides_limit(weights: Weights, shortlist: Shortlist) -> Array:
    return (weights[HIDES] > 0) & (shortlist.is_lone_numeric | (shortlist.prior.room > 0))


def build_candidates(
    weights: Weights, shortlist: Shortlist, memory: Memory, clock: Clock
) -> Candidates:
    xp, theirs, honest = namespace(shortlist.gains), memory.theirs, weights[HONEST] > 0
    hides, limit = hides_limit(weights, shortlist), shortlist.limit
    context = features.policy_context(shortlist, memory, clock, hides)
    issue_features = features.issue_features(shortlist, memory)
    priorities = softmax(mind.priority_logits(weights, issue_features, shortlist.issue_shares))
    evidence = features.evidence(shortlist, memory, priorities)
    belief = mind.believe(weights, context)

    def keeps_word(gain: Array) -> Array:
        return (gain >= limit) & ~(honest & claims.breaks_final_offer(gain, memory.words.promised))

    least = xp.where(hides & (clock.left > 1), _PAST_THE_DECOY, limit)
    least = xp.maximum(xp.where(honest, memory.words.promised, NOTHING), least)
    least = xp.maximum(theirs.best.gain, least)
    # Penalise refused outcomes slightly, so that new ones of equal promise are tried.
    places = _best_in_bands(shortlist, memory, least, belief.gains(evidence) - 0.1 * evidence[-1])
    in_bands = [xp.take_along_axis(x, xp.maximum(places, 0), axis=-1) for x in evidence]

    can_offer = clock.left > 0
    can_revisit = can_offer & keeps_word(theirs.best.gain) & (theirs.best.gain > theirs.standing)
    closers = xp.stack([can_revisit, keeps_word(theirs.standing)], axis=-1)
    return Candidates(
        context=context,
        issue_features=issue_features,
        evidence=xp.stack(in_bands, axis=-2),
        forecast=mind.forecast(belief),
        band_features=xp.stack(_band_features(belief, in_bands, memory), axis=-2),
        moves=Options(
            xp.concatenate([places, xp.where(closers, xp.asarray([REVISIT, ACCEPT]), LEAVE)], -1),
            xp.concatenate([(places >= 0) & can_offer[..., None], closers], axis=-1),
        ),
        claims=_claim_options(honest, shortlist, memory, clock),
        limit=limit,
    )


def action_logits(weights: Weights, candidates: Candidates) -> tuple[Array, Array]:
    """Return the logits of the moves and of the claims."""
    xp, (*_, by_band, moves, claims, limit) = namespace(candidates.context), candidates
    context, outlook = xp.split(candidates.context, [features.CONTEXT_SIZE], -1)
    inputs = xp.concatenate([context, candidates.forecast, outlook], axis=-1)
    splits = np.cumsum([_BAND_FEATURES, BANDS, 2, _CLAIMS])
    coefs, bands, closers, claimed, by_limit = xp.split(
        run_network(weights, "actor", inputs), splits, -1
    )
    closers = closers + 2 * by_limit * limit[..., None]
    scores = sum(coefs[..., n, None] * by_band[..., n, :] for n in range(_BAND_FEATURES))
    logits = xp.concatenate([bands + scores, 4 * closers], axis=-1)
    return xp.where(moves.allowed, logits, MASKED), xp.where(claims.allowed, claimed, MASKED)


def policy_decision(
    weights: Weights, shortlist: Shortlist, memory: Memory, clock: Clock
) -> Decision:
    """Return the policy's likeliest move."""
    candidates = build_candidates(weights, shortlist, memory, clock)
    return candidates.decision(*(x.argmax(axis=-1) for x in action_logits(weights, candidates)))


def _best_in_bands(shortlist: Shortlist, memory: Memory, least: Array, scores: Array) -> Array:
    xp, bottom = namespace(scores), least[..., None]
    # Never take back a concession on a lone amount, or in a deal of one's own. Elsewhere, nobody
    # can tell.
    is_plain = shortlist.is_lone_numeric | (shortlist.prior.room > 0)
    top = xp.where(is_plain, memory.mine.lowest, 1)[..., None]
    edges = (bottom + xp.maximum(top - bottom, 1e-6) * _EDGES)[..., None]
    beats_theirs = shortlist.gains > memory.theirs.best.gain[..., None]
    worth_asking = beats_theirs & (shortlist.gains >= bottom) & (shortlist.gains <= top)
    gains = xp.where(worth_asking, shortlist.gains, NOTHING)[..., None, :]
    in_band = (gains >= edges[..., :-1, :]) & (gains < edges[..., 1:, :])
    return best_place(scores[..., None, :], in_band)


def _band_features(belief: mind.Belief, in_bands: list[Array], memory: Memory) -> list[Array]:
    xp, gain, their_gain = (namespace(in_bands[0]), in_bands[0], belief.gains(in_bands))
    chance = 0.5 + 0.5 * xp.tanh(belief.acceptance_logits(in_bands) / 2)
    return [
        4 * gain,
        4 * gain**2,
        4 * their_gain,
        4 * their_gain**2,
        4 * chance,
        16 * chance * (gain - xp.maximum(memory.theirs.best.gain, 0)[..., None]),
        4 * xp.abs(gain - memory.mine.last[..., None]),
        2 * in_bands[3],
        2 * in_bands[-1],
        2.0 * claims.breaks_final_offer(gain, memory.words.promised[..., None]).astype(xp.float32),
    ]


def _claim_options(honest: Array, shortlist: Shortlist, memory: Memory, clock: Clock) -> Options:
    xp, theirs, stakes = namespace(shortlist.gains), memory.theirs, shortlist.stakes
    heard, trades = clock.claims > 0, shortlist.issue_shares[..., 0] < 1
    least = xp.where(shortlist.issue_shares > 0, stakes, 2).argmin(axis=-1)
    has_better = ~claims.is_false_outside_offer(theirs.standing - shortlist.limit)
    options = [
        (choices.SILENCE, True),
        (choices.LIMIT, heard & ~honest),
        (choices.OUTSIDE_OFFER, heard & (theirs.heard > 0) & (has_better | ~honest)),
        (choices.FINAL_OFFER, heard),
        (choices.PRIORITY + stakes.argmax(axis=-1), heard & trades),
        (choices.PRIORITY + least, heard & trades & ~honest),
    ]
    columns = zip(*options, strict=True)
    return Options(*(xp.stack([xp.broadcast_to(x, heard.shape) for x in c], -1) for c in columns))
