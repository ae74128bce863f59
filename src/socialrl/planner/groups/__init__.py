"""Preparing a person for a vote among 3 to 10 parties. docs/group-plans.md has the method."""

from socialrl.planner.groups.planning import plan_group
from socialrl.planner.groups.results import GroupAdvice, GroupPlan

__all__ = ["GroupAdvice", "GroupPlan", "plan_group"]
