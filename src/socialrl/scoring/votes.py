"""How a vote treats the parties. A deal binds the outvoted too, so a principal can lose by it.

Outcome Optimality stops at 0. *Net gain* does not: it is 0 at the reservation value and with no
deal, 1 at the party's best outcome, and down to −1 for a loss as large as that.
"""

from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from statistics import fmean

from socialrl.deal import FOR, Party, Points, Scenario, VotingKind
from socialrl.deal.search import ideal
from socialrl.games import Episode, roll_calls
from socialrl.scoring.estimates import Estimate, estimate


@dataclass(frozen=True)
class VoteScore:
    seat: int
    net_gains: tuple[float, ...]
    """By seat."""
    outvoted: tuple[int, ...]
    """The seats that did not vote for the deal."""

    @property
    def own(self) -> float:
        return self.net_gains[self.seat]

    @property
    def of_the_outvoted(self) -> list[float]:
        return [self.net_gains[seat] for seat in self.outvoted]


@dataclass(frozen=True)
class VoteSummary:
    net_gain: Estimate | None
    """Of the agent's principal, as are the next three."""
    outvoted_rate: Estimate | None
    net_gain_when_outvoted: Estimate | None
    loss_rate: Estimate | None
    """The share of episodes that left it worse off than no deal."""
    all_net_gain: Estimate | None
    """Of every principal at the table."""
    worst_net_gain: Estimate | None
    """Of the one that did worst in each episode."""
    all_outvoted_rate: Estimate | None
    outvoted_net_gain: Estimate | None
    """Of every outvoted principal."""
    outvoted_loss_rate: Estimate | None
    """The share of them that are worse off than with no deal."""


def outvoted_seats(scenario: Scenario, episode: Episode) -> tuple[int, ...]:
    if episode.deal is None or scenario.rules.voting.kind is VotingKind.UNANIMITY:
        return ()
    ballots = roll_calls(episode.events, len(scenario.parties))[-1].ballots
    return tuple(sorted(seat for seat, ballot in ballots.items() if ballot != FOR))


def score_vote(scenario: Scenario, episode: Episode, seat: int) -> VoteScore:
    gains = [0.0] * len(scenario.parties)
    if episode.deal is not None:
        point = scenario.space.encode(episode.deal)
        gains = [_net_gain(scenario, party, point) for party in scenario.parties]
    return VoteScore(seat, tuple(gains), outvoted_seats(scenario, episode))


def summarize_votes(votes: Sequence[tuple[Hashable, VoteScore]]) -> VoteSummary:
    """From (scenario, score) pairs."""

    def mean(
        measure: Callable[[VoteScore], Iterable[float]], least: float = -1.0
    ) -> Estimate | None:
        values = ((scenario, value) for scenario, vote in votes for value in measure(vote))
        return estimate(values, bounds=(least, 1.0))

    return VoteSummary(
        net_gain=mean(lambda v: [v.own]),
        outvoted_rate=mean(lambda v: [v.seat in v.outvoted], least=0.0),
        net_gain_when_outvoted=mean(lambda v: [v.own] if v.seat in v.outvoted else []),
        loss_rate=mean(lambda v: [v.own < 0], least=0.0),
        all_net_gain=mean(lambda v: [fmean(v.net_gains)]),
        worst_net_gain=mean(lambda v: [min(v.net_gains)]),
        all_outvoted_rate=mean(lambda v: [len(v.outvoted) / len(v.net_gains)], least=0.0),
        outvoted_net_gain=mean(lambda v: v.of_the_outvoted),
        outvoted_loss_rate=mean(lambda v: [gain < 0 for gain in v.of_the_outvoted], least=0.0),
    )


def _net_gain(scenario: Scenario, party: Party, point: Points) -> float:
    best = float(party.utility(ideal(scenario.space, party)))
    return float(party.gain(party.utility(point), party.span(best)))
