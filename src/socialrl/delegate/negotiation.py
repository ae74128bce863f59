"""The delegate's steps. Each changes a state in memory, and whoever holds it saves it."""

import hashlib
import re
import secrets
from dataclasses import replace

from socialrl.deal import Outcome
from socialrl.dealfile import ME, THEM, Deal, Talk
from socialrl.dealfile.messages import read_live
from socialrl.dealfile.queries import Query, queries
from socialrl.dealfile.talks import continued, read_typed_turn
from socialrl.delegate.plainness import unaccounted
from socialrl.delegate.replies import CLARIFY, Replies, Reply
from socialrl.delegate.state import Entry, Question, State, Status, Turn
from socialrl.files import InputError
from socialrl.games import Action, Transcript
from socialrl.guard import Guard
from socialrl.language.mail import read_mail
from socialrl.language.reading.reader import MessageReading
from socialrl.llm import Model

Typed = Outcome | str | float
"""A move as a deal file's `talks` would hold it: terms, or a word such as `accept`."""
MOST_MESSAGES, LONGEST_SIGNATURE, _MOST_KEPT = 1000, 1000, 20_000
_MESSAGE_ID = re.compile(rb"\A(?:.+\n)*?message-id:\s*(<[^>\s]+>)", re.IGNORECASE)
_AUTOMATIC = re.compile(rb"\A(?:.+\n)*?auto-submitted:\s*auto-replied", re.IGNORECASE)


class Negotiation:
    def __init__(self, deal: Deal, state: State, model: Model | None = None) -> None:
        self._deal, self._state, self._model = deal, state, model

    def start(self, *, writes: bool = True, seed: int | None = None) -> Turn:
        """Unless it `writes`, it leaves the first word to them."""
        self._state.seed = (self._deal.seed or secrets.randbits(49)) if seed is None else seed
        signature = self._state.signature = self._state.signature.strip()
        if len(signature) > LONGEST_SIGNATURE:
            raise InputError(f"signature: is longer than {LONGEST_SIGNATURE:,} characters")
        verdict = Guard(self._deal).check(Talk(ME, text=signature, action=Action.SAY))
        for fault in (each for each in verdict.findings if each.kind in ("leak", "lie")):
            raise InputError(f"signature: {fault.reason}")
        if self._deal.transcript.position(THEM):
            self._state.stated = list(self._deal.space.names)
        if not writes or (not self._deal.talks and self._deal.opener == THEM):
            return self._answer("open", None, "They go first.")
        return self._act(self._replies().advised())

    def receive(self, message: str | bytes, id: str | None = None) -> Turn:
        state, key = self._state, _key(message, id)
        if key not in state.answers:
            if len(state.answers) >= MOST_MESSAGES:
                raise InputError(f"the talks have reached the limit of {MOST_MESSAGES:,} messages")
            state.answers[key] = self._take(message)
            if state.answers[key] is state.latest:
                state.awaited = key if state.latest.question else None
        return state.answers[key]

    def approve(
        self, *, reading: Typed | None, move: Typed | None, number: int | None = None
    ) -> Turn:
        state, question = self._state, self._state.latest.question
        if question is None:
            raise InputError("nothing awaits approval")
        if number not in (None, question.number):
            raise InputError("the talks have moved on since that was asked. Look again.")
        if reading is not None:
            if state.held is None:
                raise InputError("reading: no message of theirs awaits one")
            corrected = read_typed_turn("reading", reading, THEM, self._so_far(held=False))
            state.held = Entry.of(replace(corrected, text=state.held.text))
            if corrected.terms or self._so_far(held=False).transcript.position(THEM):
                state.stated, state.missed = list(self._deal.space.names), False
        else:
            state.confirmed += [query.figure for query in self._typos()]
        if move is not None:
            turn = self._send_own(read_typed_turn("move", move, ME, self._so_far()))
        elif reading is not None or question.proposal is None:
            turn = self._respond(None)
        else:  # the deal file may have changed since the proposal was made
            talk = question.proposal.talk
            words = talk.text.removesuffix(state.signature).strip()
            turn = self._send(self._replies().checked(replace(talk, text=words), "Approved."))
        if state.awaited:
            state.answers[state.awaited] = turn
        state.awaited = state.awaited if turn.question else None
        return turn

    def _take(self, message: str | bytes) -> Turn:
        state, mail = self._state, read_mail(message)
        if not message.strip():
            raise InputError("the message is empty")
        if _AUTOMATIC.match(_start_of(message)):
            return replace(state.latest, reply=None, reason="An automatic reply was passed over.")
        earlier = state.latest.question.reading if state.held and state.latest.question else None
        unsettled = earlier is not None and earlier.action in (None, Action.ACCEPT)
        if state.held and self._so_far().transcript.agreed:  # no one has approved that yet
            state.held = Entry("them", state.held.text, Action.SAY)
        self._log_held()
        before = self._so_far()
        reading, talk = read_live(before, mail, THEM, self._model)
        text = (mail.body if mail.body else mail.unquoted)[:_MOST_KEPT]
        status = before.transcript.status
        if status == "agreed" or (status == "ended" and talk and not talk.terms):
            state.log.append(Entry("them", text, Action.SAY))
            return self._answer(status, None, "The talks are over, so this was only logged.")
        state.held = Entry.of(replace(talk or Talk(THEM), text=text))
        if talk is None:
            state.stated, state.missed = [], len(self._deal.space.issues) > 1
            ask = Talk(ME, text=CLARIFY, action=Action.SAY)
            doubt = f"Their message is not clear: {reading.doubt}."
            return self._ask(self._replies().checked(ask, doubt), reading)
        if reading.action is Action.OFFER:
            state.stated = sorted({*state.stated, *reading.stated})
            state.missed &= bool(self._unstated())
        for query in self._typos():
            typo = f"{query.question} Approve it as it is, or correct it."
            return self._ask(Reply(None, typo), reading)
        stops = {
            "The talks had ended.": status == "ended",
            "Their previous message still awaited you.": unsettled,
            f"An unclear message may have changed {self._unstated()}.": state.missed and talk.terms,
        }
        return self._respond(reading, next((why for why, holds in stops.items() if holds), ""))

    def _respond(self, reading: MessageReading | None, stop: str = "") -> Turn:
        try:
            replies = self._replies()
            agreed = replies.deal.transcript.agreed
            reply = replies.confirmation(agreed) if agreed else replies.advised()
        except InputError as error:
            return self._ask(Reply(None, f"There is no advice: {error}"), reading)
        return self._act(reply, reading, stop)

    def _act(self, reply: Reply, reading: MessageReading | None = None, stop: str = "") -> Turn:
        if reply.by_model is not None:
            self._state.wording.by_model += reply.by_model
            self._state.wording.replaced += not reply.by_model
        if reply.talk and reply.verdict and reply.verdict.decision != "allow":
            stop = f"The guard objects. {reply.verdict.reason}"
            reply = reply._replace(talk=None) if reply.verdict.decision == "block" else reply
        elif reply.talk and reply.talk.action == Action.WALK_AWAY:
            stop = stop or "Walking away needs your approval."
        elif reply.talk and reply.talk.terms and self._closes(reply.talk):
            stop = stop or self._against_closing(reply.talk.terms, reading)
        if stop:
            return self._ask(reply._replace(reason=f"{stop} {reply.reason}"), reading)
        return self._send(reply)

    def _against_closing(self, terms: Outcome, reading: MessageReading | None) -> str:
        """Standing permission covers only terms that they have named, in plain words."""
        state, they_accept = self._state, bool(self._so_far().transcript.agreed)
        if not they_accept and (unstated := self._unstated()):
            return f"They have not named their terms for {unstated}, so those here are assumed."
        if not state.may_accept:
            return "Closing the deal needs your approval."
        if (
            reading
            and state.held
            and (word := unaccounted(state.held.text, terms, self._deal.space))
        ):
            return f"Their message says more than its terms, as in {word!r}."
        return ""

    def _unstated(self) -> str:
        names = self._deal.space.names
        return ", ".join(n for n in names if n not in self._state.stated and len(names) > 1)

    def _send_own(self, move: Talk) -> Turn:
        replies = self._replies()
        if not (move.terms or move.action or move.withdraws):
            return self._send(Reply(None, "You chose to send nothing."))
        terms = replies.deal.transcript.terms_of(move)
        move = replace(move, terms=terms, action=move.action or (terms and Action.OFFER) or None)
        return self._send(replies.worded(move, "It is the move that you gave."))

    def _send(self, reply: Reply) -> Turn:
        """A person may overrule the guard's doubts, but never its blocks."""
        if reply.verdict and reply.verdict.decision == "block":
            raise InputError(f"the guard blocks that move. {reply.verdict.reason}")
        self._log_held()
        if reply.talk:
            self._state.log.append(Entry.of(reply.talk))
        return self._answer(self._status(self._so_far().transcript), reply.talk, reply.reason)

    def _ask(self, reply: Reply, reading: MessageReading | None) -> Turn:
        held, proposal = self._state.held, Entry.of(reply.talk) if reply.talk else None
        self._state.questions += 1
        question = Question(held.text if held else None, reading, proposal, self._state.questions)
        return self._answer("needs_person", None, reply.reason, question)

    def _answer(
        self, status: Status, sent: Talk | None, reason: str, question: Question | None = None
    ) -> Turn:
        state = self._state
        about = question.proposal if question else sent
        agreed = self._so_far().transcript.agreed if status == "agreed" else None
        state.latest = Turn(
            status=status,
            reply=sent.text if sent else None,
            terms=agreed or (about.terms if about else None),
            reason=reason,
            question=question,
            replies=sum(entry.speaker == "me" for entry in state.log),
            by_model=state.wording.by_model,
            replaced=state.wording.replaced,
        )
        return state.latest

    def _status(self, transcript: Transcript) -> Status:
        last = transcript.last_move
        return "ended" if last and last.withdraws and last.seat == THEM else transcript.status

    def _closes(self, talk: Talk) -> bool:
        standing = self._so_far().transcript.standing(ME)
        return talk.action == Action.ACCEPT or (talk.terms is not None and talk.terms == standing)

    def _log_held(self) -> None:
        state = self._state
        state.log += filter(None, [state.held])
        state.held = None

    def _talks(self, *, held: bool = True) -> list[Talk]:
        entries = [*self._state.log, self._state.held if held else None]
        return [entry.talk for entry in entries if entry]

    def _so_far(self, *, held: bool = True) -> Deal:
        confirmed = (*self._deal.confirmed, *self._state.confirmed)
        return replace(continued(self._deal, self._talks(held=held)), confirmed=confirmed)

    def _typos(self) -> list[Query]:
        return [query for query in queries(self._so_far()) if query.turn is not None]

    def _replies(self) -> Replies:
        deal = replace(self._so_far(), talks=self._deal.talks, seed=self._state.seed)
        return Replies(deal, self._talks(), self._model, self._state.signature)


def _start_of(message: str | bytes) -> bytes:
    raw = message[:200_000]
    return (raw.encode(errors="replace") if isinstance(raw, str) else raw).replace(b"\r\n", b"\n")


def _key(message: str | bytes, id: str | None) -> str:
    """A mail is known by its Message-ID, since its other headers change on the way."""
    raw = message.encode(errors="replace") if isinstance(message, str) else message
    named = _MESSAGE_ID.match(_start_of(raw))
    known_by = id.encode(errors="replace") if id else named[1] if named else b" ".join(raw.split())
    return hashlib.sha256(known_by).hexdigest()
