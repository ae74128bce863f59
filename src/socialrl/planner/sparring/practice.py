"""One practice negotiation: say something, and get the replies. There is no terminal here."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from socialrl.dealfile.model import ME, THEM, Deal
from socialrl.dealfile.queries import queries, unquestioned
from socialrl.files import InputError
from socialrl.games import Action, Talk
from socialrl.llm import Model
from socialrl.planner.ending import ending_of
from socialrl.planner.sparring import coaching, questions
from socialrl.planner.sparring.commands import command
from socialrl.planner.sparring.debrief import Debrief, Result
from socialrl.planner.sparring.listening import listen
from socialrl.planner.sparring.model_voice import ModelVoice
from socialrl.planner.sparring.negotiation import Negotiation, Reply
from socialrl.planner.sparring.personas import persona_named
from socialrl.planner.sparring.questions import Question
from socialrl.planner.sparring.worth import rounds_left

_OVERTIME = 2
_ENDINGS = (Action.ACCEPT, Action.WALK_AWAY)


@dataclass(frozen=True)
class Progress:
    """What was understood so far. A practice resumes from this without reading a line again."""

    moves: tuple[Talk, ...] = ()
    question: Question | None = None
    result: Result | None = None


class Sparring:
    """Show `transcript`, then pass each line to `say` until there is a `result`."""

    def __init__(
        self,
        deal: Deal,
        *,
        persona: str = "plain",
        model: Model | None = None,
        seed: int = 0,
        progress: Progress | None = None,
        counterpart: str | None = None,
    ) -> None:
        """`counterpart` is a spec, such as `fitted:FILE`. The persona then gives only the words."""
        deal, notes = _for_practice(deal)
        played = len(deal.transcript.offers)
        if played > deal.rounds[1]:  # the real talks outlasted the deadline
            deal = replace(deal, rounds=(played + _OVERTIME, played + _OVERTIME))
        style, progress = persona_named(persona, counterpart), progress or Progress()
        voice = ModelVoice(model, style.manner, deal, seed) if model else None
        self._setting = (deal, style, seed, voice)
        self._talks = Negotiation(*self._setting, progress.moves)
        self._question = progress.question
        self._revealed = False
        introduction = "\n".join([coaching.introduction(deal), *notes])
        self.transcript = [Reply("coach", introduction), *self._talks.replies]
        self.result: Result | None = progress.result or self._talks.result

    @property
    def deal(self) -> Deal:
        """With the talks so far, and nothing that is hidden."""
        return self._talks.deal

    @property
    def progress(self) -> Progress:
        return Progress(tuple(self._talks.moves), self._question, self.result)

    def say(self, text: str) -> list[Reply]:
        text = text.strip()
        if self.result is not None and (self._revealed or command(text) != "undo"):
            return [Reply("coach", "These talks are over.")]
        if not text:
            return []
        self.transcript.append(Reply("you", text))
        start = len(self.transcript)
        try:
            self._take(text)
        except InputError as error:
            self._coach(f"Nothing was sent: {error}. Try again, or type help.")
        return self.transcript[start:]

    def replay(self, lines: Iterable[str]) -> None:
        """Catch up with an earlier sitting. Hints are slow and make no move, so are left out."""
        for line in lines:
            if command(line.strip()) != "hint":
                self.say(line)
            elif self._question:
                self._question = replace(self._question, interrupted=True)

    def debrief(self) -> Debrief:
        """This reveals their limits, so it ends any talks that are still going, for good."""
        self.result, self._revealed, self._question = self.result or "stopped", True, None
        return self._talks.debrief(self.result)

    def _take(self, text: str) -> None:
        word = command(text)
        if word in ("hint", "help"):
            self._coach((coaching.hint if word == "hint" else coaching.help_text)(self.deal))
            if self._question:
                self._act(replace(self._question, interrupted=True))
        elif word == "undo":
            self._undo()
        elif self._question and word != "quit":
            self._answer(self._question, text)
        elif word == "quit":
            self.result, self._question = "stopped", None
        else:
            self._act(self._read(text))

    def _read(self, text: str) -> Talk | Question:
        word, transcript = command(text), self.deal.transcript
        if word == "hold":
            if not (mine := transcript.position(ME)):
                raise InputError("you have made no offer to repeat")
            return Talk(ME, mine, text=text, action=Action.OFFER)
        if word == "accept":
            if not transcript.position(THEM):
                raise InputError("they have made no offer to accept")
            return Talk(ME, text=text, action=Action.ACCEPT)
        if word == "walk away":
            return Talk(ME, text=text, action=Action.WALK_AWAY)
        return listen(text, self.deal)

    def _answer(self, question: Question, text: str) -> None:
        if option := question.chosen_by(text):
            self._question = None
            if option.move is None:
                self._coach("Nothing was sent.")
            else:
                self._act(option.move, confirmed=question.warned)
        elif reworded := self._reworded(question, text):
            self._question = None
            self._act(reworded)
        else:
            self._question = replace(question, interrupted=False)
            self._coach(f"That was not sent. Answer this first.\n{question.text}")

    def _reworded(self, question: Question, text: str) -> Talk | Question | None:
        """To be asked what you mean, and to put it another way, is also to answer."""
        if question.is_confirmation or (len(text) == 1 and text.isdigit()):
            return None
        heard = self._read(text)
        actions = heard.actions if isinstance(heard, Question) else {heard.action}
        plain = Action.OFFER in actions or command(text) or question.actions == {Action.SAY}
        return heard if plain else None

    def _act(self, heard: Talk | Question, *, confirmed: bool = False) -> None:
        if isinstance(heard, Question):
            self._question = heard
            self._coach(heard.text)
            return
        move = questions.in_effect(heard, self.deal)
        if move.action is Action.OFFER and rounds_left(self.deal) <= 0:
            self._coach("There are no rounds left: say 'deal' or 'walk away'.")
        elif move != heard:
            own = move.action is Action.ACCEPT
            why = "Those are their own terms." if own else "That refuses their last offer."
            self._act(questions.confirmation(move, self.deal, why))
        elif not confirmed and (move.action in _ENDINGS or coaching.warning(move, self.deal)):
            self._act(questions.confirmation(move, self.deal))
        else:
            self.transcript += self._talks.play(move)
            self.result = self._talks.result

    def _undo(self) -> None:
        moves = self._talks.moves
        mine = [index for index, move in enumerate(moves) if move.seat == ME]
        if self._question:
            self._question = None
            self._coach("Nothing was sent.")
        elif self.result == "stopped":
            self.result = None
            self._coach(f"The talks go on. {coaching.your_turn(self.deal)}")
        elif mine:
            self._talks, self.result = Negotiation(*self._setting, moves[: mine[-1]]), None
            self._coach(coaching.undone(moves[mine[-1]], self.deal))
        else:
            self._coach("There is nothing to undo.")

    def _coach(self, text: str) -> None:
        self.transcript.append(Reply("coach", text))


def _for_practice(deal: Deal) -> tuple[Deal, list[str]]:
    """Return open talks, with a firm last round and no query, and what the coach says."""
    notes = []
    if ending := ending_of(deal):
        notes.append(f"The real talks are over. {ending.summary} We pick up just before that.")
    while ending_of(deal):
        deal = replace(deal, talks=deal.talks[:-1])
    notes += [f"{query.question} We play it as it is written." for query in queries(deal)]
    return replace(unquestioned(deal), has_deadline=True), notes
