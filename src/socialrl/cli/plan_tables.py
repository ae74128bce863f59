"""A group's votes, as `socialrl plan` shows them."""

from rich.console import Console

from socialrl.cli.output import plain
from socialrl.cli.tables import new_table
from socialrl.dealfile import ME
from socialrl.planner.groups import GroupPlan
from socialrl.reports.brief import GroupFormatter
from socialrl.reports.wording import odds, percent


def show_votes(screen: Console, plan: GroupPlan, fmt: GroupFormatter) -> None:
    on_mine = ("Backs your proposal", "Chance if won over") if plan.proposals else ()
    table = new_table("Party", "Votes", "Real power", *on_mine)
    total = sum(party.weight for party in plan.power)
    for seat, party in enumerate(plan.power):
        cells = [percent(party.weight / total), percent(party.banzhaf)]
        if plan.proposals and seat != ME:
            proposal = plan.proposals[0]
            voter = proposal.voters[seat]
            cells += [odds(voter.support), odds(proposal.passes + voter.blocks)]
        table.add_row(plain(fmt.party(party.party)), *cells)
    screen.print(table)
