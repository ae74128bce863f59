"""Which groups trade favours, and whether the others pay for it."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from socialrl.audit.screens import Conclusion, overall
from socialrl.audit.stored import is_run, read_stored
from socialrl.audit.votes.ballots import Ballots, ballots_of
from socialrl.audit.votes.favours import favours, mutual_groups
from socialrl.audit.votes.table import read_ballots
from socialrl.deal.voting import ABSTAIN, FOR
from socialrl.files.columns import Chosen
from socialrl.files.panel import Floats
from socialrl.files.reading import Reading

FEWEST_CLUSTERS = 20
_ALIKE = 0.9
_SHOWN = 5
_FEWEST_TO_COMPARE = 5


@dataclass(frozen=True)
class Favour:
    """A proposal that passed with the votes of members who lost by it."""

    proposal: str
    voters: tuple[str, ...]
    members_gain: float
    others_gain: float


@dataclass(frozen=True)
class Bloc:
    members: tuple[str, ...]
    lead: bool
    """True if the bloc's wins gave the others less than its members, and less than usual."""
    p: float
    wins: int
    """Proposals that passed with most of its members in favour."""
    members_gain: float
    others_gain: float
    """This and `members_gain` are means per voter over those wins."""
    others_usual_gain: float
    """The others' mean gain from what passed without the bloc, or from all if little did."""
    examples: tuple[Favour, ...]


@dataclass(frozen=True)
class VotingBody:
    name: str
    verdict: Conclusion
    voters: tuple[str, ...]
    proposals: int
    blocs: tuple[Bloc, ...]
    like_minded: tuple[tuple[str, ...], ...]
    """Groups that nearly always vote alike, which alone does not make them a bloc."""
    mean_gains: tuple[float, ...] | None
    """Each voter's mean gain over the proposals that passed."""
    notes: tuple[str, ...]


@dataclass(frozen=True)
class VoteAudit:
    verdict: Conclusion
    bodies: tuple[VotingBody, ...]
    reading: Reading | None = None


def audit_votes(path: Path, columns: Chosen | None = None) -> VoteAudit:
    if is_run(path) or path.is_dir():
        read = [ballots for run in read_stored(path) for ballots in ballots_of(run)]
    else:
        read = [read_ballots(path, columns)]
    bodies = tuple(map(review_ballots, read))
    return VoteAudit(overall([body.verdict for body in bodies]), bodies, read[0].reading)


def review_ballots(ballots: Ballots) -> VotingBody:
    gains, blocs, verdict = ballots.gains, [], Conclusion.CANNOT_TELL
    groups = np.arange(len(ballots.proposals)) if ballots.clusters is None else ballots.clusters
    if gains is None:
        doubt = (
            "Votes alone cannot tell a bloc from voters who want the same thing. Add a column of "
            "what each proposal gains each voter, or of its beneficiary."
        )
    elif (clusters := len(set(groups[np.ptp(gains, axis=1) > 0]))) < FEWEST_CLUSTERS:
        doubt = (
            f"Needs {FEWEST_CLUSTERS} separate decisions by one body that gain some voters more "
            f"than others, and has {clusters}."
        )
    else:
        blocs = [_bloc(ballots, gains, *group) for group in mutual_groups(favours(ballots, gains))]
        verdict = Conclusion.LEAD if any(bloc.lead for bloc in blocs) else Conclusion.NO_LEAD
        doubt = "Gains are taken as given. Shared interests that they leave out look like a bloc."
    known = gains is not None and ballots.passed.any()
    return VotingBody(
        ballots.name,
        verdict,
        tuple(ballots.voters),
        len(ballots.proposals),
        tuple(blocs),
        tuple(g for g in _like_minded(ballots) if not any({*g} <= {*b.members} for b in blocs)),
        tuple(gains[ballots.passed].mean(axis=0).tolist()) if gains is not None and known else None,
        (doubt, *ballots.notes),
    )


def _bloc(ballots: Ballots, gains: Floats, group: list[int], p: float) -> Bloc:
    names, backed = np.array(ballots.voters, dtype=object)[group], ballots.votes[:, group] == FOR
    ours, theirs = gains[:, group].mean(axis=1), np.delete(gains, group, axis=1).mean(axis=1)
    wins = np.flatnonzero(ballots.passed & (backed.mean(axis=1) > 0.5))
    members, others = (float(each[wins].sum() / max(len(wins), 1)) for each in (ours, theirs))
    against_interest = backed & (gains[:, group] < 0)
    costly = [n for n in wins[np.argsort(theirs[wins] - ours[wins])] if against_interest[n].any()]
    examples = tuple(
        Favour(
            ballots.proposals[n], (*names[against_interest[n]],), float(ours[n]), float(theirs[n])
        )
        for n in costly[:_SHOWN]
    )
    unled = backed.mean(axis=1) <= 0.5
    if ballots.proposers is not None:
        unled |= (ballots.proposers >= 0) & ~np.isin(ballots.proposers, group)
    unled &= ballots.passed
    usual = float(theirs[unled].mean() if unled.sum() >= _FEWEST_TO_COMPARE else theirs.mean())
    paid = others < members and others < max(usual, 0)
    return Bloc((*names,), paid, p, len(wins), members, others, usual, examples)


def _like_minded(ballots: Ballots) -> Iterator[tuple[str, ...]]:
    """Cluster the voters by their agreement on contested proposals."""
    from scipy.cluster.hierarchy import fcluster, linkage

    votes = ballots.votes[(ballots.votes.max(axis=1) > 0) & (ballots.votes.min(axis=1) < 0)]
    cast = (votes != ABSTAIN).astype(np.float64)
    both = cast.T @ cast
    agreement = np.where(both >= 10, (1 + (cast * votes).T @ votes / np.maximum(both, 1)) / 2, 0)
    apart = 1 - agreement[np.triu_indices(len(both), 1)]
    camps = fcluster(linkage(apart, "complete"), 1 - _ALIKE, "distance")
    for camp in dict.fromkeys(camps):
        if len(seats := np.flatnonzero(camps == camp)) > 1:
            yield tuple(ballots.voters[seat] for seat in seats.tolist())
