"""The scripted tactics as proposers and voters.

A tactic's aspiration falls with the group's clock, using the same numbers as between two parties.
It proposes, of the outcomes that meet its aspiration, the one likeliest to carry. It asks less of
another's proposal than of its own, and the less the more parties a deal has to please. It never
walks away, which would only give up its vote.
"""

from functools import partial

from socialrl.deal import ABSTAIN, AGAINST, FOR
from socialrl.strategy.arrays import Array, namespace
from socialrl.strategy.choices import best_place
from socialrl.strategy.groups.state import (
    CHOICES,
    Motion,
    Player,
    PublicState,
    Seat,
    allowed_ballots,
    would_carry,
)
from socialrl.strategy.groups.vote_prediction import evidence, log_chance_to_carry
from socialrl.strategy.shortlist import Shortlist
from socialrl.strategy.tactics import Tactic

_ROUNDING = 1e-5
_ABSTAIN_MARGIN = 0.1
"""How far short of its demand a proposal may fall, for a tactic to abstain and not oppose it."""
# Near what a trained policy learns on average, so that tactics count votes about as well.
_EVIDENCE_WEIGHTS = (1.2, 1.4, 2.8, -1.8, 0.0, 0.0, 0.0)
_PRIOR = -0.7


def tactic_player(tactic: Tactic) -> Player:
    return Player(partial(_propose, tactic), partial(_vote, tactic))


def _aspiration(tactic: Tactic, public: PublicState, seat: Seat) -> Array:
    xp = namespace(seat.gains)
    received = (public.proposers >= 0) & (public.proposers != seat.number)
    best = xp.max(xp.where(received, xp.maximum(seat.gains, 0), 0))
    lowest = tactic.floor + tactic.optimism * best * (1 - tactic.floor)
    asked = tactic.start - (tactic.start - lowest) * public.time**tactic.exponent
    asked = asked - tactic.reciprocity * best * public.time
    splits = (1 - tactic.splitting) ** (public.round / public.parties)  # once each time round
    asked = asked - (1 - splits) * xp.maximum(asked - best, 0)
    return xp.maximum(asked, tactic.lowest)


def _propose(
    tactic: Tactic, public: PublicState, seat: Seat, shortlist: Shortlist, _: Array
) -> Array:
    xp = namespace(seat.gains)
    asked = _aspiration(tactic, public, seat)
    # The more votes it needs, the further from its own best it has to look.
    asked = xp.minimum(asked * (1 - _group_discount(public) / 2), shortlist.gains[0])
    terms = zip(_EVIDENCE_WEIGHTS, evidence(public, shortlist), strict=True)
    chances = log_chance_to_carry(public, _PRIOR + sum(weight * x for weight, x in terms))
    return best_place(
        chances / 4 + shortlist.gains / 50, shortlist.gains >= xp.maximum(asked - _ROUNDING, 0)
    )


def _vote(tactic: Tactic, public: PublicState, seat: Seat, motion: Motion, _: Array) -> Array:
    xp = namespace(seat.gains)
    demand = _aspiration(tactic, public, seat) * (1 - _group_discount(public)) - tactic.margin
    in_endgame = (public.rounds_left <= tactic.endgame_left) | (
        public.round >= tactic.stamina * public.parties
    )
    demand = xp.where(in_endgame, xp.minimum(demand, tactic.endgame_threshold), demand) - _ROUNDING
    # It expects the rest to vote as they last did, and will not make up a quorum for its opponents.
    despite_no, despite_absence, _ = would_carry(public, seat, motion, public.ballots[0])
    near_miss = motion.gain >= xp.maximum(demand - _ABSTAIN_MARGIN, 0)
    stays_out = (despite_no & ~despite_absence) | (near_miss & (despite_no == despite_absence))
    _, may_abstain, may_back = allowed_ballots(public, motion)
    otherwise = xp.where(may_abstain & stays_out, ABSTAIN, AGAINST)
    return xp.where(may_back & (motion.gain >= demand), FOR, otherwise)


def _group_discount(public: PublicState) -> Array:
    """Return the share of its aspiration that a voter forgoes: 0.2 among three, 0.7 at most."""
    return 0.8 * (1 - 1 / namespace(public.support).maximum(public.needed * public.parties, 1))


def _any_place(public: PublicState, seat: Seat, shortlist: Shortlist, noise: Array) -> Array:
    return (noise * shortlist.length).astype(namespace(seat.gains).int32)


def _any_ballot(public: PublicState, seat: Seat, motion: Motion, noise: Array) -> Array:
    xp = namespace(seat.gains)
    counts = xp.cumsum(allowed_ballots(public, motion))
    return xp.asarray(CHOICES)[xp.sum(counts <= noise * counts[-1])]


RANDOM_PLAYER = Player(_any_place, _any_ballot)
"""It chooses uniformly from its shortlist, and from the ballots within its limit."""
