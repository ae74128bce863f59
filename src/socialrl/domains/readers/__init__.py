"""Scenarios and human games from other people's files. See docs/tasks/task-files.md."""

from socialrl.domains.readers.formats import read_human_games, read_scenarios, read_srbench_tasks
from socialrl.domains.readers.human_game import HumanGame
from socialrl.domains.readers.srbench_calendar import CalendarTask
from socialrl.domains.readers.srbench_marketplace import MarketplaceTask

__all__ = [
    "CalendarTask",
    "HumanGame",
    "MarketplaceTask",
    "read_human_games",
    "read_scenarios",
    "read_srbench_tasks",
]
