"""A user's own agent in Python."""

from socialrl.agents.user_code import UserCode
from socialrl.agents.wire import checked_move
from socialrl.games import Move, View
from socialrl.llm import EpisodeError


class PythonAgent:
    def __init__(self, target: str, timeout: float | None = None) -> None:
        """`target` is `MODULE:NAME`. A class is instantiated afresh for each episode."""
        self._code = UserCode(target, timeout)
        self.digest = self._code.digest
        self.knows_deadline = bool(getattr(self._code.found, "knows_deadline", True))

    def __call__(self, view: View, /) -> Move:
        answer, name = self._code.answer(view, view.notes), self._code.name
        if not isinstance(answer, Move):
            raise EpisodeError(f"{name} returned {type(answer).__name__}, not a Move")
        return checked_move(vars(answer), name)
