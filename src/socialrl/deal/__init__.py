"""One model of a deal: issues, outcomes, preferences, and their zone, front and Nash point."""

from socialrl.deal.analysis import Analysis, Front, analyze, pareto_front
from socialrl.deal.issues import (
    DateIssue,
    Issue,
    NamedIssue,
    NumericIssue,
    Outcome,
    Points,
    Space,
    Value,
)
from socialrl.deal.scenario import Party, Rules, Scenario
from socialrl.deal.utility import RULED_OUT, Budget, Linear, Table, Term, Utility
from socialrl.deal.voting import ABSTAIN, AGAINST, FOR, MAJORITY, UNANIMITY, Voting, VotingKind

__all__ = [
    "ABSTAIN",
    "AGAINST",
    "FOR",
    "MAJORITY",
    "RULED_OUT",
    "UNANIMITY",
    "Analysis",
    "Budget",
    "DateIssue",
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
    "Voting",
    "VotingKind",
    "analyze",
    "pareto_front",
]
