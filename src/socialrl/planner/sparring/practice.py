"""One practice negotiation: say something, and get the replies. There is no terminal here."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from random import Random
from typing import Literal

from socialrl.deal import Outcome, Rules
from socialrl.dealfile.model import ME, THEM, Deal
from socialrl.games import Action, Claim, Move, Talk, derive_seed
from socialrl.games.bargaining import rounds_survived
from socialrl.llm import Model
from socialrl.planner.sparring import coaching
from socialrl.planner.sparring.counterpart import Counterpart
from socialrl.planner.sparring.debrief import Debrief, Result, debrief
from socialrl.planner.sparring.giveaways import Turn
from socialrl.planner.sparring.hidden import draw_hidden
from socialrl.planner.sparring.listening import Question, listen
from socialrl.planner.sparring.model_voice import ModelVoice
from socialrl.planner.sparring.personas import persona_named
from socialrl.planner.sparring.voice import Voice
from socialrl.planner.sparring.worth import rounds_left

_OVERTIME = 2
_SYNONYMS = {
    **dict.fromkeys(("y", "yeah", "yep", "yes please", "sure", "ok", "okay"), "yes"),
    **dict.fromkeys(("n", "nope", "no thanks", "cancel"), "no"),
    **dict.fromkeys(("exit", "q", "stop", "bye"), "quit"),
    **dict.fromkeys(("hint please", "give me a hint", "what should i do"), "hint"),
    **dict.fromkeys(("same", "same again"), "hold"),
    "walk": "walk away",
    "?": "help",
}


@dataclass(frozen=True)
class Reply:
    speaker: Literal["you", "them", "coach"]
    text: str
    """Plain text, which may hold a model's words or a file's: never treat it as markup."""


class Sparring:
    """Show `transcript`, then pass each line to `say` until there is a `result`."""

    def __init__(
        self, deal: Deal, *, persona: str = "plain", model: Model | None = None, seed: int = 0
    ) -> None:
        played = deal.transcript.offers
        if len(played) > deal.rounds[1]:  # the real talks outlasted the deadline
            deal = replace(deal, rounds=(len(played) + _OVERTIME, len(played) + _OVERTIME))
        self.deal = deal
        """With the talks so far, and nothing that is hidden."""
        self.transcript = [Reply("coach", coaching.introduction(deal))]
        self.result: Result | None = None
        style = persona_named(persona)
        deadline = Random(derive_seed(seed, "deadline")).randint(*deal.rounds)
        self._deadline = max(deadline, len(played))
        self._hidden = draw_hidden(deal, seed)
        # Talks have survived so far, so only the rounds to come can break them.
        ahead = Rules(max(self._deadline - len(played), 1), breakdown=deal.breakdown)
        self._last_round = min(len(played) + rounds_survived(ahead, seed), self._deadline)
        self._counterpart = Counterpart(deal, self._hidden.party, style, self._deadline, seed)
        self._model = ModelVoice(model, style.manner, deal, seed) if model else None
        self._voice = Voice(style, self._counterpart, self._model, seed)
        self._turns: list[Turn] = []
        self._heard: list[str] = []
        self._agreed: Outcome | None = None
        self._choices: dict[str, Move] = {}
        self._warned_of: Move | None = None
        self._claim: Claim | None = None
        if (played[-1].seat if played else 1 - deal.opener) == ME:
            self._their_turn()
        else:
            self._coach(coaching.your_turn(self.deal))

    def say(self, text: str) -> list[Reply]:
        if self.result is not None:
            return [Reply("coach", "These talks are over.")]
        if not text.strip():
            return []
        self.transcript.append(Reply("you", text.strip()))
        start = len(self.transcript)
        self._take(text.strip())
        return self.transcript[start:]

    def replay(self, lines: Iterable[str]) -> None:
        """Catch up with an earlier sitting. Hints are slow and change nothing, so are left out."""
        for line in lines:
            if _keyword(line.strip()) != "hint":
                self.say(line)

    def debrief(self) -> Debrief:
        """This reveals their limits, so it ends any talks that are still going."""
        self.result = self.result or "stopped"
        return debrief(self.deal, self._hidden, self._turns, self.result, self._agreed)

    def _take(self, text: str) -> None:
        word = _keyword(text)
        if word in ("hint", "help"):  # a question stays open meanwhile
            self._coach((coaching.hint if word == "hint" else coaching.help_text)(self.deal))
            return
        choices, self._choices = self._choices, {}
        if word == "quit":
            self.result = "stopped"
        elif word in choices:
            self._consider(choices[word])
        elif choices and word == "no":
            self._coach("Nothing was sent.")
        elif choices and word == "yes":  # it must not be taken for accepting their offer
            self._ask(Question(f"Say {' or '.join(choices)}, or name every term.", choices))
        elif word == "hold":
            self._hold(text)
        elif isinstance(heard := listen(text, self.deal), Question):
            self._ask(heard)
        elif heard.action in (Action.SAY, Action.REJECT):
            self._chat(heard)
        else:
            self._consider(heard)

    def _hold(self, text: str) -> None:
        if mine := self.deal.transcript.position(ME):
            self._consider(Move.offer(mine, text))
        else:
            self._coach("You have made no offer to repeat.")

    def _chat(self, talk: Move) -> None:
        if talk.action is Action.REJECT and rounds_left(self.deal) <= 0:
            leave = {"yes": Move.walk_away(talk.text)}
            self._ask(Question("That ends the talks with no deal. Walk away? (yes/no)", leave))
            return
        self._heard.append(talk.text)
        self._turns.append(Turn(self.deal, replace(talk, action=Action.SAY)))
        if talk.claim:
            self._claim = talk.claim
            self._coach(
                f"You claim {coaching.claim_words(talk.claim)}. It goes with your next offer."
            )
        self._speak(self._voice.answer(talk, self.deal, self._heard))

    def _consider(self, move: Move) -> None:
        if move.action is Action.OFFER and move.outcome == self.deal.transcript.position(THEM):
            accept = {"yes": Move.accept(move.text)}
            self._ask(Question("Those are their own terms. Accept them? (yes/no)", accept))
        elif move.action is Action.OFFER and rounds_left(self.deal) <= 0:
            self._coach("There are no rounds left: say 'deal' or 'walk away'.")
        elif move is not self._warned_of and (warning := coaching.warning(move, self.deal)):
            self._warned_of = move
            self._ask(Question(f"{warning} Go ahead? (yes/no)", {"yes": move}))
        else:
            self._make(move)

    def _make(self, move: Move) -> None:
        if move.action is Action.OFFER:
            move, self._claim = replace(move, claim=move.claim or self._claim), None
        self._coach(coaching.echo(move, self.deal))
        self._turns.append(Turn(self.deal, move))
        self._heard.append(move.text)
        if move.action is Action.ACCEPT:
            self.result, self._agreed = "deal", self.deal.transcript.position(THEM)
            self._speak(self._voice.word(move, self.deal, self._heard))
        elif move.action is Action.WALK_AWAY:
            self.result = "you walked away"
        elif self._round_opens(Talk(ME, move.outcome, move.claim, move.text)):
            self._their_turn()

    def _their_turn(self) -> None:
        before, move = self.deal, self._counterpart.move(self.deal)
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

    def _ask(self, question: Question) -> None:
        self._choices = question.moves
        self._coach(question.text)

    def _speak(self, text: str) -> None:
        if self._model and self._model.failure:
            self._coach(f"The model failed, so templates take over: {self._model.failure}")
            self._model = None
        self.transcript.append(Reply("them", text))

    def _coach(self, text: str) -> None:
        self.transcript.append(Reply("coach", text))


def _keyword(text: str) -> str:
    word = text.lower().strip("/.!? ") or text
    return _SYNONYMS.get(word, word)
