"""Groups whose best plan is known."""

from pathlib import Path

from socialrl import parse_group

DEALS = Path(__file__).resolve().parents[1] / "examples" / "deals"
TREASURY, PROJECT = DEALS / "treasury.yaml", DEALS / "project.yaml"


def dollar_text(others="A, B", theirs="10", mine=0, voting="majority", rounds=1, extra=""):
    """Divide 100. Each party cares for its own share, and takes whatever beats no deal."""
    names = ["me", *others.split(", ")]
    shares = "".join(f"    to {name}: {{{name}: 1}}\n" for name in names)
    return f"""\
parties: [{", ".join(names)}]
voting: {voting}
rounds: {rounds}
style: rational
budget:
  total: 100
  step: 1
  shares:
{shares}walk_away:
  me: {{worth: {mine}}}
  them: {{worth: {theirs}}}
{extra}"""


def dollar(*arguments, **settings):
    return parse_group(dollar_text(*arguments, **settings))


DAO = """\
title: DAO treasury, season 4
unit: USD
parties:
  me: {weight: 12}
  Whale: {weight: 28, style: tough}
  Core team: {weight: 20}
  VC: {weight: 15, turnout: 70%}
  Retail: {weight: 25, turnout: 20%}
voting: {threshold: 51%, quorum: 40%}
budget:
  total: 1000000
  step: 50000
  shares:
    grants: {me: 1, Core team: [0.3, 0.6], Retail: [0.4, 0.8], them: [0, 0.3]}
    buyback: {me: 0.1, Whale: 1, VC: 1, Retail: [0.5, 1], Core team: [0, 0.3]}
    salaries: {me: 0.3, Core team: 1, them: [0.1, 0.4]}
    reserve: {me: 0.3, them: 0.3}
walk_away:
  me: {grants: 0, buyback: 0, salaries: 0, reserve: 1000000}
  them: {grants: 0, buyback: 0, salaries: 0, reserve: 1000000}
"""
"""A small holder whose long shot, if it fails, lets a large one pass a buyback."""
