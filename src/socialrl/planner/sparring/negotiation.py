"""The talks themselves: each move of mine, and the counterpart's answer. No line is read here."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace
from random import Random
from typing import Literal

from socialrl.deal import Outcome, Rules
from socialrl.dealfile.model import ME, THEM, Deal
from socialrl.games import Action, Claim, Move, Talk, derive_seed
from socialrl.games.bargaining import rounds_survived
from socialrl.planner.sparring import coaching
from socialrl.planner.sparring.counterpart import Counterpart
from socialrl.planner.sparring.debrief import Debrief, Result, debrief
from socialrl.planner.sparring.giveaways import Turn
from socialrl.planner.sparring.hidden import draw_hidden
from socialrl.planner.sparring.model_voice import ModelVoice
from socialrl.planner.sparring.personas import Persona
from socialrl.planner.sparring.voice import Voice


@dataclass(frozen=True)
class Reply:
    speaker: Literal["you", "them", "coach"]
    text: str
    """Plain text, which may hold a model's words or a file's: never treat it as markup."""


class Negotiation:
    """It begins afresh, or else catches up with the `earlier` moves, which it takes as facts."""

    def __init__(
        self,
        deal: Deal,
        persona: Persona,
        seed: int,
        model: ModelVoice | None,
        earlier: Sequence[Talk] = (),
    ) -> None:
        played = deal.transcript.offers
        self.deal = deal
        self.result: Result | None = None
        self.moves: list[Talk] = []
        """Both sides' moves, and my plain talk."""
        self.replies: list[Reply] = []
        deadline = Random(derive_seed(seed, "deadline")).randint(*deal.rounds)
        self._deadline = max(deadline, len(played))
        self._hidden = draw_hidden(deal, seed)
        # Talks have survived so far, so only the rounds to come can break them.
        ahead = Rules(max(self._deadline - len(played), 1), breakdown=deal.breakdown)
        self._last_round = min(len(played) + rounds_survived(ahead, seed), self._deadline)
        self._counterpart = Counterpart(deal, self._hidden.party, persona, self._deadline, seed)
        self._voice = Voice(persona, self._counterpart, None if earlier else model, seed)
        self._turns: list[Turn] = []
        self._agreed: Outcome | None = None
        self._claim: Claim | None = None
        self._earlier = deque(earlier)
        if (played[-1].seat if played else 1 - deal.opener) == ME:
            self._their_turn()
        else:
            self._coach(coaching.your_turn(deal))
        while self._earlier:
            self.play(self._earlier.popleft())
        self._voice.model = model if model and not model.failure else None

    def play(self, talk: Talk) -> list[Reply]:
        start = len(self.replies)
        if talk.action is Action.OFFER:
            talk, self._claim = replace(talk, claim=talk.claim or self._claim), None
        self.moves.append(talk)
        move = _as_move(talk)
        if move.action in (Action.SAY, Action.REJECT):
            self._chat(move)
        else:
            self._make(move)
        return self.replies[start:]

    def debrief(self, result: Result) -> Debrief:
        return debrief(self.deal, self._hidden, self._turns, result, self._agreed)

    @property
    def _heard(self) -> list[str]:
        return [turn.move.text for turn in self._turns]

    def _chat(self, talk: Move) -> None:
        self._turns.append(Turn(self.deal, replace(talk, action=Action.SAY)))
        self._claim = talk.claim or self._claim
        self._coach(coaching.echo(talk, self.deal))
        self._speak(self._voice.answer(talk, self.deal, self._heard))

    def _make(self, move: Move) -> None:
        self._coach(coaching.echo(move, self.deal))
        self._turns.append(Turn(self.deal, move))
        if move.action is Action.ACCEPT:
            self.result, self._agreed = "deal", self.deal.transcript.position(THEM)
            self._speak(self._voice.word(move, self.deal, self._heard))
        elif move.action is Action.WALK_AWAY:
            self.result = "you walked away"
        elif self._round_opens(Talk(ME, move.outcome, move.claim, move.text)):
            self._their_turn()

    def _their_turn(self) -> None:
        # They think even where the move is known, because a tactic keeps notes.
        before, move = self.deal, self._counterpart.move(self.deal)
        if self._earlier and self._earlier[0].seat == THEM:
            move = _as_move(self._earlier.popleft())
        self.moves.append(Talk.of_move(THEM, move))
        if move.action is Action.ACCEPT:
            self.result, self._agreed = "deal", self.deal.transcript.position(ME)
        elif move.action is not Action.OFFER:
            self.result = (
                "they refused" if len(before.transcript.offers) >= self._deadline else "they left"
            )
        elif not self._round_opens(Talk(THEM, move.outcome, move.claim)):
            return
        self._speak(self._voice.word(move, before, self._heard))
        if self.result is None:
            self._coach(coaching.your_turn(self.deal))

    def _round_opens(self, talk: Talk) -> bool:
        played = len(self.deal.transcript.offers)
        if played >= self._last_round:
            self.result = "out of time" if played >= self._deadline else "broke down"
            self._coach("The talks end before another offer can be heard.")
            return False
        self.deal = replace(self.deal, talks=(*self.deal.talks, talk))
        return True

    def _speak(self, text: str) -> None:
        if (model := self._voice.model) and model.failure:
            self._coach(f"The model failed, so templates take over: {model.failure}")
            self._voice.model = None
        self.replies.append(Reply("them", text))

    def _coach(self, text: str) -> None:
        self.replies.append(Reply("coach", text))


def _as_move(talk: Talk) -> Move:
    return Move(talk.action or Action.OFFER, talk.terms, talk.text, talk.claim)
