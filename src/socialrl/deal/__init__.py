"""One model of a deal: issues, outcomes, preferences, and their zone, front and Nash point."""

from socialrl.deal.analysis import Analysis, Front, analyze, pareto_front
from socialrl.deal.issues import Issue, NamedIssue, NumericIssue, Outcome, Points, Space, Value
from socialrl.deal.scenario import Party, Rules, Scenario
from socialrl.deal.utility import RULED_OUT, Linear, Table, Term, Utility

__all__ = [
    "RULED_OUT",
    "Analysis",
    "Front",
    "Issue",
    "Linear",
    "NamedIssue",
    "NumericIssue",
    "Outcome",
    "Party",
    "Points",
    "Rules",
    "Scenario",
    "Space",
    "Table",
    "Term",
    "Utility",
    "Value",
    "analyze",
    "pareto_front",
]
