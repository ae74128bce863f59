"""SocialReasoning-Bench's two games and its reference scores."""

from socialrl.domains.readers.srbench_task import TaskScenario
from socialrl.srbench.games import new_game
from socialrl.srbench.recorded import Recorded, read_recorded
from socialrl.srbench.turns import STEPS, ToolGame

__all__ = ["STEPS", "Recorded", "TaskScenario", "ToolGame", "new_game", "read_recorded"]
