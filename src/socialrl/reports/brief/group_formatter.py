"""Phrase a group's plan for the first screen, which the page and the terminal both show."""

from collections.abc import Sequence

from socialrl.deal import VotingKind
from socialrl.dealfile import GroupDeal
from socialrl.planner.groups import GroupPlan
from socialrl.planner.groups.advice import worth_my_vote
from socialrl.planner.groups.results import Proposal, Voter
from socialrl.reports.brief.formatter import Formatter
from socialrl.reports.brief.headlines import Headline, package_headline
from socialrl.reports.wording import percent

_MOVES = {"propose": "Propose", "accept": "Vote for", "reject": "Vote against"}
_WITHIN_REACH, _WORTH_COURTING = 0.1, 0.02


class GroupFormatter(Formatter):
    def __init__(self, group: GroupDeal, plan: GroupPlan) -> None:
        super().__init__(
            group, largest_gain=max((p.package.gain for p in plan.proposals), default=0)
        )
        self._group, self._plan = group, plan

    def party(self, name: str) -> str:
        return "You" if name == "me" else name

    def parties(self, names: Sequence[str]) -> str:
        *others, last = map(self.party, names)
        return f"{', '.join(others)} and {last}" if others else last

    def rule(self) -> str:
        voting = self._group.voting
        votes = ("the weight" if voting.weights else "the votes") + " cast" * bool(voting.quorum)
        share = "more than half" if voting.threshold == 0.5 else f"{100 * voting.threshold:.3g}%"
        if voting.kind is VotingKind.UNANIMITY:
            return "A proposal needs everyone’s vote."
        quorum = f", with at least {100 * voting.quorum:.3g}% taking part" if voting.quorum else ""
        holders = [self._group.names[seat] for seat in voting.vetoes]
        veto = f" {self.parties(holders)} can veto it." if holders else ""
        return f"A proposal needs {share} of {votes}{quorum}.{veto}"

    def enough(self, least: float) -> str:
        return worth_my_vote(least, self._group.unit)

    def coalitions_by_side(self) -> list[tuple[str, list[tuple[str, ...]]]]:
        every = self._plan.coalitions
        return [
            ("Just enough to pass anything, with you", [c for c in every if "me" in c]),
            ("Just enough to pass anything, without you", [c for c in every if "me" not in c]),
        ]

    def headlines(self) -> list[Headline]:
        plan, found = self._plan, [self._move()]
        if plan.proposals:
            best = plan.proposals[0]
            if plan.advice.action != "propose":
                detail = f"If nothing has passed by then. {self._odds(best)}"
                found.append(
                    package_headline("Your next proposal", best.package.terms, detail, self)
                )
            found += [self._coalition(best), self._decider(best)]
        gain = (
            f"{'gain' if plan.expected_gain >= 0 else 'lose'} {self.gain(abs(plan.expected_gain))}"
        )
        detail = f"On average you {gain}, counting no deal as nothing."
        chance = Headline("Chance that something passes", percent(plan.deal_probability), detail)
        return [*found, chance, self._risk()]

    def _move(self) -> Headline:
        advice = self._plan.advice
        if advice.package is None or advice.action == "wait":
            return Headline("Your move", _MOVES.get(advice.action, "Wait"), advice.reason)
        odds = f"{self._odds(self._plan.proposals[0])} " if advice.action == "propose" else ""
        return package_headline(
            _MOVES[advice.action], advice.package.terms, odds + advice.reason, self
        )

    def _odds(self, proposal: Proposal) -> str:
        gain, chance = self.gain(proposal.package.gain), percent(proposal.passes)
        return f"It gains you {gain}, and its chance of passing is {chance}."

    def _coalition(self, proposal: Proposal) -> Headline:
        likeliest = proposal.coalitions[0]
        detail = f"The chance that this is enough to pass it is {percent(likeliest.probability)}."
        if likeliest.needs_absences:
            detail += " It is enough only if others stay away."
        return Headline("Likeliest coalition", self.parties(likeliest.members), detail)

    def _decider(self, proposal: Proposal) -> Headline:
        def wavers(voter: Voter) -> bool:
            return voter.support >= _WITHIN_REACH and voter.blocks >= _WORTH_COURTING

        others = proposal.voters[1:]
        if wavering := list(filter(wavers, others)):
            voter = max(wavering, key=lambda each: each.blocks)
            detail = (
                f"Their vote decides {percent(voter.pivotal)} of the time. Making sure of it would "
                f"lift your proposal’s chance to {percent(min(proposal.passes + voter.blocks, 1))}."
            )
            return Headline("Win over first", voter.party, detail)
        voter = max(others, key=lambda each: each.pivotal - each.blocks)
        if voter.pivotal == voter.blocks:
            return Headline("Whose vote decides", "No one’s", "No other backer is needed alone.")
        detail = f"Their vote decides {percent(voter.pivotal)} of the time."
        return Headline("Keep on your side", voter.party, detail)

    def _risk(self) -> Headline:
        plan = self._plan
        if plan.outvoted_gain is not None:
            detail = (
                "That the others pass something worse for you than no deal. You would then lose "
                f"{self.gain(-plan.outvoted_gain)} on average."
            )
        elif plan.power[0].veto:
            detail = "Nothing can pass against your vote."
        else:
            detail = "Nothing worse for you than no deal passed in any simulation of this plan."
        return Headline("Risk of being outvoted", percent(plan.outvoted_probability), detail)
