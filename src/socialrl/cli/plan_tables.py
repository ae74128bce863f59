"""The tables of `socialrl plan`: rivals, bids and a group's votes."""

from rich.console import Console

from socialrl.cli.output import plain
from socialrl.cli.tables import new_table
from socialrl.dealfile import ME, Deal
from socialrl.planner import Plan
from socialrl.planner.groups import GroupPlan
from socialrl.reports.brief import GroupFormatter
from socialrl.reports.brief.formatter import PlanFormatter
from socialrl.reports.wording import odds, percent


def show_competition(screen: Console, deal: Deal, plan: Plan) -> None:
    fmt = PlanFormatter(deal, plan)
    if plan.rivals and not plan.rivals.agreed:
        table = new_table("Who", "Their quote", "Ask for", "Pressing adds")
        for each in plan.rivals.contenders:
            terms = (fmt.package(t) if t else "–" for t in (each.quote, each.offer))
            adds = fmt.about(each.expected_gain) if each.expected_gain > 0 else "–"
            table.add_row(*map(plain, (each.name, *terms, adds)))
        screen.print(table)
    if plan.bids:
        table = new_table("Bid", "Chance of winning", "Gain if it wins")
        for bid in plan.bids:
            table.add_row(*map(plain, (fmt.package(bid.terms), odds(bid.wins), fmt.gain(bid.gain))))
        screen.print(table)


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
