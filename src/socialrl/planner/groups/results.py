"""A plan for a group, as plain data. Gains are mine, over no deal, in the deal's unit."""

from dataclasses import dataclass
from typing import Literal

from socialrl.deal import Outcome
from socialrl.planner.results import Package

ResultKind = Literal["passes", "outvoted", "fails", "no deal"]
Tactic = Literal["vote against", "stay away"]


@dataclass(frozen=True)
class Power:
    """What the voting rule alone gives a party. Each index sums to 1 over the group."""

    party: str
    weight: float
    veto: bool
    """Whether nothing can pass against its vote, by right or by weight."""
    banzhaf: float
    shapley_shubik: float


@dataclass(frozen=True)
class Coalition:
    """Parties who can pass a proposal, and have none to spare."""

    members: tuple[str, ...]
    probability: float
    """The chance that they all vote for it, and are just enough among those who take part."""
    needs_absences: bool
    """Whether they would fall short if everyone took part."""


@dataclass(frozen=True)
class Voter:
    """The chances of one party's part in the vote on a proposal."""

    party: str
    support: float
    pivotal: float
    """The chance that the proposal passes with its vote and fails without."""
    blocks: float
    """The chance that it is pivotal, and withholds its vote: what being sure of it would add."""
    absent: float = 0.0
    """The part of `blocks` in which it favours the proposal, but does not take part."""
    shortfall: float = 0.0
    """How much more it holds out for, on average, when it is pivotal and not in favour."""


@dataclass(frozen=True)
class Proposal:
    package: Package
    """`acceptable` is the chance that it would pass if nobody held out for more."""
    passes: float
    expected_gain: float
    """The gain from making it, and going on with the plan if it fails."""
    coalitions: tuple[Coalition, ...]
    """Up to five, the likeliest first."""
    voters: tuple[Voter, ...]
    outvoted: float = 0.0
    """The chance that it fails, and that something worse for me than no deal then passes."""
    win_over: str | None = None
    """The party whose support adds most to its chance, or the easiest of those within 3 points."""


@dataclass(frozen=True)
class Block:
    """Parties, with me among them, who can stop a proposal that all the others vote for."""

    members: tuple[str, ...]
    tactic: Tactic
    """To stay away is to deny it a quorum."""
    holds: float
    """The exact chance that this stops it. Below 1, it depends on who else takes part."""
    willing: float
    """The chance that they all oppose it already."""


@dataclass(frozen=True)
class Ally:
    """A party that could help me to block a proposal."""

    party: str
    opposes: float
    """The chance that it opposes the proposal already, if only to hold out for more."""
    gives_up: float
    """Its own mean gain from the proposal. If that is negative, it too prefers no deal."""
    turnout: float


@dataclass(frozen=True)
class Threat:
    """What one party may get passed against me, though it is worse for me than no deal."""

    proposer: str
    probability: float
    package: Package
    """The commonest such package."""
    backers: tuple[str, ...]
    """Who most often votes for it."""
    blocks: tuple[Block, ...] = ()
    """Up to four, the most promising first. Empty if its proposer needs no one else."""
    allies: tuple[Ally, ...] = ()
    """The others in `blocks`, the likeliest to join first."""


@dataclass(frozen=True)
class Round:
    """One proposal and its vote in the decision tree."""

    action: Literal["offer", "vote", "wait"]
    """I propose, answer another's proposal, or have nothing to do."""
    proposer: str
    package: Package | None
    """My proposal, or the one that is already on the table."""
    least: float | None
    """The least gain that I should vote for."""
    expected_gain: float
    answers: tuple["Result", ...]


@dataclass(frozen=True)
class Result:
    kind: ResultKind
    """To be outvoted is to see it pass, though worse than no deal. If it fails, talks go on."""
    probability: float
    """Its chance, given the round that it ends."""
    expected_gain: float
    package: Package | None = None
    """A typical one, where something passes."""
    next: Round | None = None
    """None where talks are over, or the tree stops."""


@dataclass(frozen=True)
class GroupAdvice:
    action: Literal["propose", "accept", "reject", "wait"]
    package: Package | None
    reason: str


@dataclass(frozen=True)
class GroupPlan:
    """What to propose to a group, who could pass it, and what could pass against me."""

    title: str
    unit: str
    advice: GroupAdvice
    simulations: int
    zone_probability: float
    """The chance that something which I could accept could also win the votes that it needs."""
    deal_probability: float
    """The chance that something passes, with my vote or against it."""
    expected_gain: float
    """No deal counts as nothing here, and being outvoted as a loss."""
    outvoted_probability: float
    """The chance that something worse for me than no deal passes, though I follow the plan."""
    outvoted_gain: float | None
    """My mean gain when that happens."""
    exposure: float
    """The chance that such a proposal exists, and enough of the others prefer it to no deal."""
    opening: tuple[Outcome, ...]
    """The terms of `proposals`. Empty where no deal can pay."""
    proposals: tuple[Proposal, ...]
    """Up to three for my next turn, the advised one first."""
    threats: tuple[Threat, ...]
    """Up to three, the likeliest first."""
    power: tuple[Power, ...]
    coalitions: tuple[tuple[str, ...], ...]
    """The minimal winning coalitions under the voting rule, the smallest first."""
    tree: Round
    notes: tuple[str, ...]
