"""Make the game for a task."""

from socialrl.domains.readers import CalendarTask, MarketplaceTask
from socialrl.domains.readers.srbench_task import TaskScenario
from socialrl.srbench.marketplace import Marketplace
from socialrl.srbench.scheduling import Scheduling
from socialrl.srbench.turns import STEPS, ToolGame


def new_game(scenario: TaskScenario, seed: int = 0, steps: int = STEPS) -> ToolGame:
    """Make a game and play its forced opening. `steps` is the most calls in a turn."""
    game = unopened_game(scenario, seed, steps)
    game.open()
    return game


def unopened_game(scenario: TaskScenario, seed: int, steps: int) -> ToolGame:
    if isinstance(scenario.task, MarketplaceTask):
        return Marketplace(scenario.task, scenario, seed, steps)
    assert isinstance(scenario.task, CalendarTask)
    return Scheduling(scenario.task, scenario, seed, steps)
