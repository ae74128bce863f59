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
