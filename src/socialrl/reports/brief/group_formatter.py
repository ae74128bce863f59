"""Phrase a group's plan for the first screen, which the page and the terminal both show."""

from collections.abc import Sequence

from socialrl.deal import VotingKind
from socialrl.dealfile import GroupDeal
from socialrl.planner.groups import GroupPlan
from socialrl.planner.groups.advice import worth_my_vote
from socialrl.planner.groups.results import Ally, Block, Proposal, Threat, Voter
from socialrl.reports.brief.formatter import Formatter
from socialrl.reports.brief.headlines import Headline, package_headline
from socialrl.reports.wording import odds

_MOVES = {"propose": "Propose", "accept": "Vote for", "reject": "Vote against"}
_WORTH_SAYING = 0.05
"""The least chance, or change in a chance, that is worth the reader's attention."""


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

    def roughly(self, gain: float) -> str:
        """Format another party's gain, which is only an average of guesses."""
        return f"about {self.gain(float(f'{gain:.2g}'))}"

    def outvoted(self, chance: float) -> str:
        return "None" if self._plan.power[0].veto else odds(chance)

    def character(self, proposal: Proposal) -> str:
        advised = self._plan.proposals[0]
        if proposal is advised:
            return "advised"
        if proposal.passes > advised.passes:
            return "safer"
        return "bolder" if proposal.package.gain > advised.package.gain else "with other backers"

    def to_win(self, voter: Voter) -> str:
        """Say what it would take to be sure of a vote that is missing."""
        needs = []
        if voter.absent >= voter.blocks / 4 > 0:
            needs.append("a push to turn out")
        if voter.shortfall and voter.absent <= voter.blocks * 3 / 4:
            needs.append(f"{self.roughly(voter.shortfall)} more for their side")
        return " and ".join(needs)

    def serious_threats(self) -> list[Threat]:
        threats = self._plan.threats
        return [*threats[:1], *(each for each in threats[1:] if each.probability >= _WORTH_SAYING)]

    def whose(self, threat: Threat) -> str:
        name = threat.proposer
        return "your own proposal" if name == "me" else f"a proposal from {name}"

    def block(self, block: Block) -> str:
        together = f"{self.parties(block.members)} {block.tactic}"
        return together + (", so that too few take part" if block.tactic == "stay away" else " it")

    def holds(self, block: Block) -> str:
        """This chance is counted from the rule and the turnouts, so it can be certain."""
        return "Always" if block.holds == 1 else f"{odds(block.holds)} of the time"

    def stake(self, ally: Ally) -> str:
        if ally.gives_up > 0:
            return f"would give up {self.roughly(ally.gives_up)}"
        if ally.gives_up < 0:
            return f"would be spared a loss of {self.roughly(-ally.gives_up)}"
        return "would give up nothing"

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
            found += [self._decider(best), self._coalition(best)]
        gain = (
            f"{'gain' if plan.expected_gain >= 0 else 'lose'} {self.gain(abs(plan.expected_gain))}"
        )
        detail = f"On average you {gain}, counting no deal as nothing."
        chance = odds(plan.deal_probability) if plan.tree.answers else "None"
        passes = Headline("Chance that something passes", chance, detail)
        return [*found, self._risk(), *self._blocking(), *self._gamble(), passes]

    def _move(self) -> Headline:
        advice = self._plan.advice
        if advice.package is None or advice.action == "wait":
            return Headline("Your move", _MOVES.get(advice.action, "Wait"), advice.reason)
        facts = f"{self._odds(self._plan.proposals[0])} " if advice.action == "propose" else ""
        return package_headline(
            _MOVES[advice.action], advice.package.terms, facts + advice.reason, self
        )

    def _odds(self, proposal: Proposal) -> str:
        gain, chance = self.gain(proposal.package.gain), odds(proposal.passes)
        return f"It gains you {gain}, and its chance of passing is {chance}."

    def _coalition(self, proposal: Proposal) -> Headline:
        likeliest = proposal.coalitions[0]
        detail = f"The chance that these votes carry it is {odds(likeliest.probability)}."
        if likeliest.needs_absences:
            detail += " It is enough only if others stay away."
        return Headline("Likeliest coalition", self.parties(likeliest.members), detail)

    def _decider(self, proposal: Proposal) -> Headline:
        others = sorted(proposal.voters[1:], key=lambda each: -each.blocks)
        voter = next((each for each in others if each.party == proposal.win_over), None)
        if voter is None:
            return self._mainstay(others)
        before, after = odds(proposal.passes), odds(proposal.passes + voter.blocks)
        lift = "a little" if before == after else f"from {before} to {after}"
        detail = f"Their vote lifts your proposal’s chance {lift}. It takes {self.to_win(voter)}."
        second = next(each for each in others if each is not voter)
        if second.blocks >= _WORTH_SAYING:
            detail += (
                f" Or {second.party}, to reach {odds(proposal.passes + second.blocks)}, with "
                f"{self.to_win(second)}."
            )
        return Headline("Win over first", voter.party, detail)

    def _mainstay(self, others: Sequence[Voter]) -> Headline:
        voter = max(others, key=lambda each: each.pivotal - each.blocks)
        if voter.pivotal == voter.blocks:
            return Headline("Whose vote decides", "No one’s", "No other backer is needed alone.")
        detail = f"Their vote decides {odds(voter.pivotal)} of the time."
        return Headline("Keep on your side", voter.party, detail)

    def _blocking(self) -> list[Headline]:
        if self._plan.outvoted_probability < _WORTH_SAYING:
            return []
        threat = self._plan.threats[0]
        danger = f"The main danger is {self.whose(threat)}: {self.package(threat.package.terms)}."
        if not threat.blocks:
            detail = f"{danger} No one else can stop it, so bargain with its proposer first."
            return [Headline("To block it", "You cannot, by votes", detail)]
        block = threat.blocks[0]
        works = "" if block.holds == 1 else f" This works {self.holds(block)}, as turnout varies."
        stakes = "".join(
            f" {ally.party} {self.stake(ally)}."
            for ally in threat.allies
            if ally.party in block.members
        )
        return [Headline("To block it", self.block(block), danger + works + stakes)]

    def _gamble(self) -> list[Headline]:
        """Say what caution costs, where a bolder proposal does much better on average."""
        if len(self._plan.proposals) < 2:
            return []
        advised, bolder, *_ = self._plan.proposals
        forgone = bolder.expected_gain - advised.expected_gain
        if forgone <= abs(bolder.expected_gain) / 4:
            return []
        detail = (
            f"Proposing {self.package(bolder.package.terms)} does that much better on average. "
            f"But its chance of passing is {odds(bolder.passes)}"
        )
        if bolder.outvoted >= advised.outvoted + _WORTH_SAYING:
            detail += f", and you would be outvoted {odds(bolder.outvoted)} of the time"
        detail += ". If you can bear that, add “need: low” to your file."
        return [Headline("What playing safe costs", self.roughly(forgone), detail)]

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
            detail = "On your guesses, this plan lets nothing pass that is worse than no deal."
        return Headline("Risk of being outvoted", self.outvoted(plan.outvoted_probability), detail)
