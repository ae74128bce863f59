"""Preparing a person for a vote among 3 to 10 parties. See docs/negotiating/group-plans.md."""

from socialrl.planner.groups.planning import plan_group
from socialrl.planner.groups.results import GroupAdvice, GroupPlan

__all__ = ["GroupAdvice", "GroupPlan", "plan_group"]
