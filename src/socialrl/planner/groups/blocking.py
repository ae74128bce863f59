"""How to stop a proposal that hurts me: who has the votes, and what joining would cost them.

A set of voters *blocks* a proposal if it fails though all the others who take part vote for it.
They may vote against it or, under a quorum, stay away. A mix of the two never does better.
"""

from collections.abc import Iterator
from typing import get_args

import numpy as np

from socialrl.deal import Points
from socialrl.dealfile import ME
from socialrl.planner.groups.results import Ally, Block, Tactic
from socialrl.planner.groups.rounds import Vote
from socialrl.planner.groups.tally import Tally

_SHOWN = 4
_LIKELY = 0.5


def ways_to_block(vote: Vote, package: int) -> tuple[tuple[Block, ...], tuple[Ally, ...]]:
    """Return the most promising blocks and their members, each the likeliest first."""
    model, tally, names = vote.model, vote.model.tally, vote.model.group.names
    gains = model.gains[:, :, package]
    opposed = gains < vote.demands
    opposed[ME] = True
    opposition, stakes = tally.coalition(opposed), gains.mean(axis=1, dtype=np.float64)
    there = tally.bits & (vote.voted | tally.of([vote.proposer, ME])) > 0
    turnouts = np.where(there, 1.0, model.group.turnouts)
    found = []
    for members, tactic, holds in minimal_blocks(tally, vote.proposer, turnouts, vote.voted):
        seats, willing = tally.seats_in(members), float((opposition & members == members).mean())
        cost = np.maximum(stakes[seats], 0).sum()
        block = Block(tuple(names[seat] for seat in seats), tactic, holds, willing)
        found.append(((-round(holds * willing, 2), cost / holds, len(seats), -holds), block))
    blocks = tuple(block for _, block in sorted(found, key=lambda pair: pair[0])[:_SHOWN])
    allies = [
        Ally(name, float(opposed[seat].mean()), float(stakes[seat]), float(turnouts[seat]))
        for seat, name in enumerate(names)
        if seat != ME and any(name in block.members for block in blocks)
    ]
    return blocks, tuple(sorted(allies, key=lambda ally: (-ally.opposes, ally.gives_up)))


def minimal_blocks(
    tally: Tally, proposer: int, turnouts: Points, voted: int = 0
) -> Iterator[tuple[int, Tactic, float]]:
    """List the sets with me that block for certain, or probably, and have no one else to spare.

    Each comes with its better tactic, and the exact chance that this works, given who may be away.
    It is too late for those who have `voted` to stay away.
    """
    every = np.arange(len(tally.wins), dtype=np.int16)
    member = every & tally.bits[:, None] > 0  # [seat, coalition]
    chances = np.where(member, turnouts[:, None], 1 - turnouts[:, None]).prod(axis=0)
    present, sets = every[chances > 0], every[:, None]
    passes = [tally.passes(~sets, present | sets), tally.passes(~sets, present & ~sets)]
    by_tactic = 1 - np.stack(passes) @ chances[present]  # [tactic, coalition]
    by_tactic[1, every & voted > 0] = 0
    by_tactic = by_tactic.round(12)  # so that noise cannot break a tie, which goes to voting
    holds, minimal = by_tactic.max(axis=0), np.zeros(len(every), dtype=np.bool_)
    for enough in (holds == 1, holds >= _LIKELY):
        spare = np.delete(member & enough[every & ~tally.bits[:, None]], ME, axis=0).any(axis=0)
        minimal |= enough & ~spare
    possible = member[ME] & (~member[proposer] | (proposer == ME))
    for members in np.flatnonzero(minimal & possible).tolist():
        yield members, get_args(Tactic)[by_tactic[:, members].argmax()], float(holds[members])
