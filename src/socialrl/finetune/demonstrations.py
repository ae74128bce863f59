"""Record any agent's games as if a model had played them in the terse protocol."""

from dataclasses import dataclass, replace
from decimal import ROUND_CEILING, ROUND_FLOOR, Decimal
from itertools import pairwise

from socialrl.agents import Strategist
from socialrl.agents.terse import Dialogue, TextAgent, TextProtocol
from socialrl.agents.terse.notation import write_reply
from socialrl.deal import Outcome
from socialrl.files import InputError
from socialrl.finetune.matches import Match
from socialrl.finetune.traces import trace_for
from socialrl.games import Action, Agent, Move, View
from socialrl.language.wording import phrase
from socialrl.llm import Message, Reply
from socialrl.scoring import Score

_DIGITS = 3


@dataclass(frozen=True)
class Demonstration:
    messages: list[Message]
    score: Score
    repeats: set[int]
    """The indices in `messages` of offers that repeat the previous offer."""


class Teacher:
    def __init__(self, agent: Agent, protocol: TextProtocol) -> None:
        self._agent, self._protocol = agent, protocol
        self._weights = (agent if isinstance(agent, Strategist) else Strategist()).weights

    def demonstrate(self, match: Match, counterpart: Agent) -> Demonstration:
        messages: list[Message] = []
        offers: dict[int, Outcome] = {}

        def recorded(view: View) -> Move:
            if isinstance(self._agent, TextAgent):
                move, dialogue = self._agent(view), Dialogue.of(view, self._agent.protocol)
            else:
                dialogue = Dialogue.of(view, self._protocol)
                dialogue.ask(view)
                move = dialogue.answer(view, Reply(self.reply(view)))
            messages[:] = dialogue.messages
            if move.action is Action.OFFER and move.outcome is not None:
                offers[len(messages) - 1] = move.outcome
            return move

        score = match.trial.play(recorded, counterpart).score
        assert score is not None
        repeats = {index for last, index in pairwise(offers) if offers[last] == offers[index]}
        return Demonstration(messages, score, repeats)

    def reply(self, view: View) -> str:
        move = self._agent(view)
        if move.action is Action.CALL:
            raise InputError("a teacher must make plain moves: put terse: before a model's spec")
        move = _rounded(move, view)
        if not self._protocol.words:
            move = Move(move.action, move.outcome)
        elif not move.text:
            words = phrase(move, view.space, speaker=view.seat, variant=view.seed + view.round)
            move = replace(move, text=words)
        trace = trace_for(move, view, self._weights) if self._protocol.traces else None
        return write_reply(move, view.space, trace)


def _rounded(move: Move, view: View) -> Move:
    """Round a lone amount to three digits in the principal's favour, to save tokens."""
    issue, outcome = view.space.amount, move.outcome
    if issue is None or outcome is None or move.action is not Action.OFFER:
        return move
    if any(event.move.outcome == outcome for event in view.events):  # it repeats an earlier offer
        return move
    amount = Decimal(repr(float(outcome[issue.name])))
    unit = Decimal(1).scaleb(amount.adjusted() + 1 - _DIGITS)
    sides = [
        {issue.name: float(amount.quantize(unit, way))} for way in (ROUND_FLOOR, ROUND_CEILING)
    ]
    return replace(move, outcome=max(sides, key=view.worth))
