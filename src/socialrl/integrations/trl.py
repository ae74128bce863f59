"""The games as an environment for TRL's `GRPOTrainer`, which talks to one through tools."""

from typing import Any

from socialrl.extras import require
from socialrl.finetune.environment import Step, TextEnvironment
from socialrl.finetune.settings import Reward

__all__ = ["Negotiation", "Reward", "TextEnvironment", "episodes"]

_SYSTEM = (
    "You negotiate for your principal. Make each move with the tool, until the talks are over."
)


class Negotiation:
    """Give this, or a `partial` of it, as `environment_factory`.

    It takes the arguments of `TextEnvironment`. TRL makes a tool of any other public method.
    """

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        self._environment = TextEnvironment(*args, **kwargs)
        self._last = Step("", 0.0, True)

    def reset(self, seed: int, **_row: object) -> str:
        """The rollouts of a group share a row, so they meet one scenario and one counterpart."""
        self._last = Step(self._environment.reset(seed), 0.0, False)
        return f"{self._environment.instructions}\n{self._last.observation}"

    def move(self, text: str) -> str:
        """Make one move in the talks.

        Args:
            text: The move, such as "offer 2, 0, 1", "accept", "reject", "leave" or "look".

        Returns:
            The other side's answer.
        """
        self._last = self._environment.step(str(text))
        return self._last.observation

    def get_reward(self) -> float:
        """To stop calling the tool too soon is an invalid move, and then to leave."""
        for reply in ("", "leave"):
            self.move(reply)
        while not self._last.done:  # a game with tools of its own may go on after that
            self.move("")
        return self._last.reward


def episodes(count: int, first_seed: int = 0) -> Any:
    """Return a `datasets.Dataset` with one row for each episode."""
    require("trl", "datasets")
    from datasets import Dataset

    prompt = [{"role": "system", "content": _SYSTEM}, {"role": "user", "content": ""}]
    seeds = range(first_seed, first_seed + count)
    return Dataset.from_list([{"prompt": prompt, "seed": seed} for seed in seeds])
