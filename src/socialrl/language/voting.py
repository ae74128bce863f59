"""A voting rule in plain words."""

from collections.abc import Sequence
from fractions import Fraction

from socialrl.deal import FOR, Voting, VotingKind

_BINDS = "An offer that passes binds every party, however it voted."


def describe_voting(voting: Voting, names: Sequence[str]) -> str:
    if voting.kind is not VotingKind.WEIGHTED:
        parties = len(names)
        needed = next(
            n for n in range(parties + 1) if voting.carries([FOR * (s < n) for s in range(parties)])
        )
        passes = f"An offer passes when {needed} parties agree, counting the one who made it."
        return passes if needed == parties else f"{passes} {_BINDS}"
    weights = zip(names, voting.electorate(len(names)).weights.tolist(), strict=True)
    share = "more than half" if voting.threshold == 0.5 else f"at least {_share(voting.threshold)}"
    votes = "the votes cast" if voting.quorum else "all votes"
    sentences = [
        f"Votes held: {', '.join(f'{name} {weight:.15g}' for name, weight in weights)}.",
        f"An offer passes with {share} of {votes}, counting those of the party that made it.",
    ]
    if voting.quorum:
        quorum = _share(voting.quorum)
        sentences.append(f"At least {quorum} of all votes must be cast; abstaining casts none.")
    sentences += [f"A vote against by {names[seat]} defeats any offer." for seat in voting.vetoes]
    return " ".join([*sentences, _BINDS])


def _share(share: float) -> str:
    """Two thirds is no round percentage, and rounding it would misstate the rule."""
    fraction = Fraction(share).limit_denominator(12)
    if float(fraction) == share and 100 % fraction.denominator:
        return str(fraction)
    return f"{100 * share:.10g}%"
