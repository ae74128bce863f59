"""An agent that takes and returns prose: it is told the talks in words, and its words are read."""

import re
from collections.abc import Callable
from dataclasses import replace
from random import Random
from typing import Any

from socialrl.agents.briefing import in_short, private_briefing, public_briefing
from socialrl.agents.user_code import UserCode
from socialrl.dealfile.drawing import unit_in
from socialrl.dealfile.messages import context_for
from socialrl.files import InputError
from socialrl.games import Action, Event, Move, Talk, Transcript, View, derive_seed
from socialrl.games.moves import UNCLEAR
from socialrl.language.mail import read_mail
from socialrl.language.prompts import Prompt
from socialrl.language.prose import in_prose, terms_in_prose
from socialrl.language.reading.reader import Candidate, analyze
from socialrl.llm import EpisodeError, Message, Model

Chat = list[dict[str, str]]
Speaker = Callable[[Chat, View], object]
_TASK = (
    "You are writing to the other side. Each of your replies is sent to them as it is, so write "
    "only the message. Say plainly when you make an offer, accept one, or end the talks."
)
_OPEN = "Hello. What do you propose?"
_GO_ON = "I see. So where does that leave us? What do you propose?"
_LAST = "I can't take any more proposals. Do you accept my last offer, or not?"
_UNCLEAR = "Sorry, I'm not sure that I follow."
_YES = re.compile(r"\W*(?:yes|yeah|yep|correct|exactly|that.s right)\b[^\d?]{0,60}", re.IGNORECASE)
_BUT = re.compile(r"\b(?:but|if|not|no|unless|provided|except)\b|n.t\b", re.IGNORECASE)


class ProseAgent:
    knows_deadline = False

    def __init__(self, speak: Speaker, prompt: Prompt, digest: str | None = None) -> None:
        self._speak, self.prompt, self.digest = speak, prompt, digest

    def __call__(self, view: View, /) -> Move:
        if len(view.names) > 2:
            raise InputError("text: agents play talks between two sides, and this is a group")
        if view.can_look_up:
            return Move.look_up()
        notes = view.notes.setdefault("text", {"chat": [], "heard": 0, "asked": None})
        chat: Chat = notes["chat"] or [{"role": "system", "content": self._brief(view)}]
        chat = [*chat, {"role": "user", "content": _news(view, notes)}]
        text = self._speak([dict(message) for message in chat], view)
        if not isinstance(text, str):
            raise EpisodeError(f"the agent answered with {type(text).__name__}, not with text")
        notes |= {
            "chat": [*chat, {"role": "assistant", "content": text}],
            "heard": len(view.events),
        }
        return _read(text, view, notes)

    def _brief(self, view: View) -> str:
        found = (e.result for e in view.events if e.move.action is Action.LOOK_UP)
        role = self.prompt.system(view.me, has_tools=False)
        parts = role, public_briefing(view), private_briefing(view), in_short(view)
        return "\n\n".join(filter(None, [*parts, *found, _TASK]))


def from_python(code: UserCode) -> Speaker:
    return lambda chat, view: code.answer(chat, view.notes)


def from_model(model: Model) -> Speaker:
    def speak(chat: Chat, view: View) -> str:
        messages = [Message(each["role"], each["content"]) for each in chat]  # type: ignore[arg-type]
        return model.reply(messages, seed=derive_seed(view.seed, len(chat))).text

    return speak


def _news(view: View, notes: dict[str, Any]) -> str:
    """Return what the counterpart says next: its moves since, or else a question."""
    events = list(enumerate(view.events))[notes["heard"] :]
    said = [_told(view, index, event) for index, event in events if event.seat != view.seat]
    if text := "\n\n".join(filter(None, said)):
        notes["asked"] = None
        return text
    own = next((event for _, event in reversed(events) if event.seat == view.seat), None)
    if own and UNCLEAR in own.move.notes:
        return f"{_UNCLEAR} {_question(notes['asked'], view)}"
    notes["asked"] = None
    return (
        _LAST if view.offer and not view.can_offer else _GO_ON if own and notes["chat"] else _OPEN
    )


def _told(view: View, index: int, event: Event) -> str:
    """A counterpart that has words of its own keeps them, with its move made plain."""
    earlier = [e.move.outcome for e in view.events[:index] if e.move.outcome]
    random, unit = Random(derive_seed(view.seed, "prose", index)), unit_in(view.description)
    words = in_prose(event.move, view.space, event.seat, unit, earlier, random)
    return f"{event.move.text}\n\n{words}".strip()


def _question(meant: Candidate | None, view: View) -> str:
    if meant is None or not meant.terms:
        return "Could you state exactly which terms you propose, or whether you accept mine?"
    terms = terms_in_prose(meant.terms, view.space, 1 - view.seat, unit_in(view.description))
    does = "accepting" if meant.action is Action.ACCEPT else "proposing"
    return f"Are you {does} these terms: {terms}?"


def _read(text: str, view: View, notes: dict[str, Any]) -> Move:
    asked, notes["asked"] = notes["asked"], None
    if asked and _YES.fullmatch(text) and not _BUT.search(text):
        return _move(asked.action, asked, text, view)
    talks = Transcript(Talk.of_event(event) for event in view.events if not event.refused)
    context = context_for(view.space, unit_in(view.description), talks, view.seat)
    try:
        reading = analyze(read_mail(text).body, context).reading
    except InputError as error:
        raise EpisodeError(f"the agent's reply cannot be read: {error}") from None
    if reading.action is None:
        notes["asked"] = next((each for each in reading.candidates[:1] if each.terms), None)
        return replace(Move.say(text), notes=(UNCLEAR,))
    return _move(reading.action, Candidate(reading.action, reading.terms), text, view)


def _move(action: Action, meant: Candidate, text: str, view: View) -> Move:
    if action is Action.OFFER and meant.terms == view.offer:
        return Move.accept(text)
    if action is Action.REJECT and view.can_offer:  # they would ask for a counter-offer
        return Move.say(text)
    return Move(action, meant.terms if action is Action.OFFER else None, text)
