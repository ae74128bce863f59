"""What the policy sees: a few numbers on the state of the talks, and a few on each outcome.

None depends on the scenario's size, units or deadline. A checkpoint is tied to these features, so
any change to them needs a new `FEATURES_VERSION`.
"""

from socialrl.strategy.arrays import Array, namespace, pick, sum_of_places
from socialrl.strategy.memory import Clock, Memory, frequency_belief, over_issues
from socialrl.strategy.shortlist import Shortlist

FEATURES_VERSION = 1
CONTEXT_SIZE = 34
EVIDENCE_SIZE = 7


def context(shortlist: Shortlist, memory: Memory, clock: Clock) -> Array:
    """[feature]"""
    xp, (theirs, mine) = namespace(shortlist.gains), memory
    total = xp.maximum(clock.made + clock.left, 1)
    heard, listed = xp.maximum(theirs.heard, 1), xp.maximum(shortlist.length, 1).astype(xp.float32)
    mean = theirs.total / heard
    spread = xp.sqrt(xp.maximum(theirs.total_squares / heard - mean**2, 0) + 1e-4)
    time = [
        2 * clock.made / total - 1,
        2 / (clock.left + 1),
        clock.left == 1,
        clock.left == 2,
        2 * clock.they_close - 1,
        xp.log(xp.minimum(total, 40)) - 2,
        xp.minimum(30 * clock.risk, 3),
        1 - xp.exp(-2 * clock.risk * clock.left),
    ]
    their_side = [
        1 / (theirs.heard + 1),
        2 * theirs.standing,
        theirs.standing >= 0,
        2 * theirs.best.gain,
        2 * theirs.first,
        2 * mean,
        5 * spread,
        xp.tanh(8 * theirs.step),
        xp.tanh(15 * theirs.trend),
        xp.tanh(4 * (theirs.best.gain - theirs.first)) * (theirs.heard > 0),
        2 * theirs.distinct / heard - 1,
        1 / (theirs.distinct + 1),
        theirs.fresh,
        3 * theirs.drift,
        3 * theirs.mean_drift,
    ]
    my_side = [
        3 * (1 - mine.last),
        3 * (1 - mine.lowest),
        xp.tanh(8 * mine.step),
        mine.distinct / xp.maximum(clock.made, 1),
        xp.tanh((mine.distinct - theirs.distinct) / 2),
    ]
    scenario = [
        2 * shortlist.issue_shares[..., 0] - 1,
        shortlist.numeric_share,
        xp.log(xp.minimum(listed, 128)) / 2 - 2,
        4 * pick(shortlist.gains, shortlist.length // 2) - 2,
        2 * pick(shortlist.gains, xp.maximum(shortlist.length - 1, 0)),
        3 * sum_of_places(xp.where(shortlist.gains >= 0, theirs.like_first, 0)) / listed - 1,
    ]
    return xp.stack(
        [xp.asarray(x, dtype=xp.float32) for x in time + their_side + my_side + scenario], axis=-1
    )


def evidence(shortlist: Shortlist, memory: Memory) -> list[Array]:
    """Clues to what each place is worth to the other side, each [place]."""
    xp, theirs = namespace(shortlist.gains), memory.theirs
    heard = xp.maximum(theirs.heard, 1)[..., None]
    return [
        shortlist.gains,
        theirs.like_first,
        theirs.like_last,
        theirs.like_nearest,
        frequency_belief(shortlist, memory),
        # Asking for an option once says more than asking for it yet again.
        over_issues(shortlist, xp.sqrt(theirs.support)) / xp.sqrt(heard),
        memory.mine.offered / (memory.mine.offered + 1),
    ]
