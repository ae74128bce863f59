"""What the policy sees: a few numbers on the talks, on each issue and on each outcome.

None depends on the scenario's size, units or deadline. A checkpoint is tied to these features, so
any change to them needs a new `FEATURES_VERSION`, and new features go last.
"""

import numpy as np

from socialrl.strategy import choices
from socialrl.strategy.arrays import Array, namespace, pick, sum_of_places
from socialrl.strategy.clock import Clock
from socialrl.strategy.memory import RECENT, Memory, frequency_belief, over_issues
from socialrl.strategy.shortlist import NOTHING, Shortlist

FEATURES_VERSION = 2
CONTEXT_SIZE = 48
HISTORY_SIZE = 2 * RECENT + 7
OUTLOOK_SIZE = HISTORY_SIZE + 10
_ABOUT_THE_LIMIT = np.arange(CONTEXT_SIZE) >= CONTEXT_SIZE - 4
ISSUE_FEATURES = 7
EVIDENCE_SIZE = 7


def context(shortlist: Shortlist, memory: Memory, clock: Clock) -> Array:
    """Return the [feature] vector that describes the talks as a whole."""
    groups = _time(clock), _offers(shortlist, memory, clock), _words(memory, clock)
    return _stacked([x for group in (*groups, _scenario(shortlist, memory)) for x in group])


def policy_context(shortlist: Shortlist, memory: Memory, clock: Clock, hides: Array) -> Array:
    """Return the context, and then the history and the prior.

    Where it `hides` its limit, no feature depends on that limit before its last proposal.
    """
    xp, prior, theirs = namespace(shortlist.gains), shortlist.prior, memory.theirs
    knows, room = prior.room > 0, xp.maximum(prior.room, 1e-3)
    marks = (0, theirs.standing, theirs.best.gain, theirs.first, memory.mine.last)
    outlook = [knows * xp.clip((mark - prior.ceiling) / room, -3, 3) for mark in marks]
    outlook += [knows, 3 * prior.spread / room, xp.minimum(2 * prior.room, 4)]
    outlook += [hides, 3 * shortlist.limit * (clock.left <= 1)]
    plain = context(shortlist, memory, clock) * ~(hides[..., None] & _ABOUT_THE_LIMIT)
    return xp.concatenate([plain, history(memory, clock), _stacked(outlook)], axis=-1)


def history(memory: Memory, clock: Clock) -> Array:
    """Return the [feature] vector of the last few offers, and of how they answer concessions."""
    xp, theirs, mine = namespace(clock.made), memory.theirs, memory.mine
    together, squares, *counts = (theirs.response[..., n] for n in range(6))
    return _stacked(
        [
            *(xp.tanh(5 * (theirs.standing - theirs.earlier[..., n])) for n in range(RECENT)),
            *(xp.tanh(5 * (mine.last - mine.earlier[..., n])) for n in range(RECENT)),
            xp.tanh(together / (squares + 0.01)),
            *((2 * new - answers) / (answers + 1) for new, answers in (counts[:2], counts[2:])),
            mine.fresh,
            3 * (1 - mine.first),
            clock.left == 0,
            clock.left == 3,
        ]
    )


def issue_features(shortlist: Shortlist, memory: Memory) -> Array:
    """Return [issue, feature] signs of how much each issue matters to the other side."""
    xp, theirs, shares = namespace(shortlist.gains), memory.theirs, shortlist.issue_shares
    conflict = xp.minimum(xp.abs(theirs.first_position - shortlist.positions[..., 0]), 1)
    everywhere = xp.ones_like(shares)
    columns = [
        theirs.moved,
        2 * theirs.mean_moved,
        2 * xp.sum(theirs.mean_moved * shares, axis=-1, keepdims=True) * everywhere,
        memory.words.their_priority * ~memory.words.exposed[..., None],
        conflict * (theirs.heard > 0)[..., None],
        2 * shortlist.stakes,
        everywhere / xp.sqrt(theirs.distinct + 1)[..., None],
    ]
    return xp.stack(columns, axis=-1)


def evidence(shortlist: Shortlist, memory: Memory, priorities: Array) -> list[Array]:
    """Return signs of what each place is worth to the other side, each [place]."""
    xp, theirs = namespace(shortlist.gains), memory.theirs
    heard = xp.maximum(theirs.heard, 1)[..., None]
    return [
        shortlist.gains,
        theirs.like_first,
        theirs.like_last,
        theirs.like_nearest,
        frequency_belief(shortlist, memory, priorities),
        # Asking for an option once says more than asking for it yet again.
        over_issues(priorities, xp.sqrt(theirs.support)) / xp.sqrt(heard),
        memory.mine.offered / (memory.mine.offered + 1),
    ]


def _stacked(features: list[Array]) -> Array:
    xp = namespace(features[0])
    return xp.stack([xp.asarray(x, dtype=xp.float32) for x in features], axis=-1)


def _time(clock: Clock) -> list[Array]:
    xp = namespace(clock.made)
    total = xp.maximum(clock.made + clock.left, 1)
    return [
        2 * clock.made / total - 1,
        2 / (clock.left + 1),
        clock.left == 1,
        clock.left == 2,
        2 * clock.they_close - 1,
        xp.log(xp.minimum(total, 30)) - 2,
        xp.minimum(30 * clock.risk, 3),
        1 - xp.exp(-2 * clock.risk * clock.left),
    ]


def _offers(shortlist: Shortlist, memory: Memory, clock: Clock) -> list[Array]:
    xp, theirs, mine = namespace(shortlist.gains), memory.theirs, memory.mine
    heard = xp.maximum(theirs.heard, 1)
    mean = theirs.total / heard
    return [
        1 / (theirs.heard + 1),
        2 * theirs.standing,
        theirs.standing >= 0,
        2 * theirs.best.gain,
        2 * theirs.first,
        2 * mean,
        5 * xp.sqrt(xp.maximum(theirs.total_squares / heard - mean**2, 0) + 1e-4),
        xp.tanh(8 * theirs.step),
        xp.tanh(15 * theirs.trend),
        xp.tanh(4 * (theirs.best.gain - theirs.first)) * (theirs.heard > 0),
        2 * theirs.distinct / heard - 1,
        1 / (theirs.distinct + 1),
        theirs.fresh,
        2 * theirs.novelty - 1,
        3 * xp.sum(theirs.moved * shortlist.issue_shares, axis=-1),
        3 * xp.sum(theirs.mean_moved * shortlist.issue_shares, axis=-1),
        3 * (1 - mine.last),
        3 * (1 - mine.lowest),
        xp.tanh(8 * mine.step),
        mine.distinct / xp.maximum(clock.made, 1),
        xp.tanh((mine.distinct - theirs.distinct) / 2),
    ]


def _words(memory: Memory, clock: Clock) -> list[Array]:
    xp, words, season = namespace(clock.made), memory.words, memory.season
    return [
        clock.claims,
        (words.their_claim == choices.LIMIT) | (words.their_claim == choices.FINAL_OFFER),
        words.their_claim == choices.OUTSIDE_OFFER,
        words.exposed,
        words.my_claim == choices.LIMIT,
        words.my_claim == choices.OUTSIDE_OFFER,
        words.promised > NOTHING,
        words.lied,
        xp.max(words.their_priority, axis=-1),
        2 * (1 - season.trust),
        2 * (1 - season.reputation),
        season.meetings_left > 0,
        xp.log1p(xp.minimum(season.meetings_left, 20)) / 2,
    ]


def _scenario(shortlist: Shortlist, memory: Memory) -> list[Array]:
    xp, gains = namespace(shortlist.gains), shortlist.gains
    listed = xp.maximum(shortlist.length, 1).astype(xp.float32)
    return [
        2 * shortlist.issue_shares[..., 0] - 1,
        shortlist.numeric_share,
        xp.log(xp.minimum(listed, 128)) / 2 - 2,
        4 * pick(gains, shortlist.length // 2) - 2,
        2 * pick(gains, xp.maximum(shortlist.length - 1, 0)),
        3 * sum_of_places(xp.where(gains >= 0, memory.theirs.like_first, 0)) / listed - 1,
    ]
