"""A group's votes, as `socialrl plan` shows them."""

from rich.console import Console

from socialrl.cli.output import plain
from socialrl.cli.tables import new_table
from socialrl.planner.groups import GroupPlan
from socialrl.reports.brief import GroupFormatter
from socialrl.reports.wording import percent


def show_votes(screen: Console, plan: GroupPlan, fmt: GroupFormatter) -> None:
    on_mine = ("Backs your proposal", "Decides it") if plan.proposals else ()
    table = new_table("Party", "Votes", "Power (Banzhaf)", *on_mine)
    total = sum(party.weight for party in plan.power)
    for seat, party in enumerate(plan.power):
        shares = [party.weight / total, party.banzhaf]
        for proposal in plan.proposals[:1]:
            shares += [proposal.voters[seat].support, proposal.voters[seat].pivotal]
        table.add_row(plain(fmt.party(party.party)), *map(percent, shares))
    screen.print(table)
