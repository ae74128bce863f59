"""A language model as a delegate, in the terse protocol and with no guard."""

from socialrl.agents.terse.dialogue import Dialogue, is_stuck
from socialrl.agents.terse.protocol import TextProtocol
from socialrl.games import Move, View, derive_seed
from socialrl.llm import Model


class TextAgent:
    def __init__(
        self, model: Model, protocol: TextProtocol, most_tokens: int | None = None
    ) -> None:
        self._model, self.protocol, self._most_tokens = model, protocol, most_tokens

    def __call__(self, view: View, /) -> Move:
        if is_stuck(view):
            return Move.walk_away()
        dialogue = Dialogue.of(view, self.protocol)
        dialogue.ask(view)
        reply = self._model.reply(
            dialogue.messages,
            most_tokens=self._most_tokens or dialogue.reply_tokens(view.space),
            seed=derive_seed(view.seed, len(view.events)),
        )
        return dialogue.answer(view, reply)
