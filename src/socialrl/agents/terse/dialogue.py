"""One seat's chat in the terse protocol. It is append-only, so an episode is one sequence."""

from typing import Self

from socialrl.agents.terse.notation import read_reply
from socialrl.agents.terse.prompts import instructions, news, position
from socialrl.agents.terse.protocol import TextProtocol
from socialrl.deal import NamedIssue, Space
from socialrl.files import InputError
from socialrl.games import Action, Move, View
from socialrl.llm import Message, Reply

MOST_INVALID_IN_A_ROW = 3
_VERB_TOKENS, _NUMBER_TOKENS, _MESSAGE_TOKENS, _TRACE_TOKENS = 6, 12, 96, 64


class Dialogue:
    def __init__(self, protocol: TextProtocol) -> None:
        self.messages: list[Message] = []
        self._protocol = protocol
        self._events_read = 0

    @classmethod
    def of(cls, view: View, protocol: TextProtocol) -> Self:
        """Return the dialogue kept in the view's notes."""
        dialogue: Self = view.notes.setdefault(cls.__name__, cls(protocol))
        return dialogue

    @property
    def replies(self) -> int:
        return sum(message.role == "assistant" for message in self.messages)

    def ask(self, view: View) -> None:
        """Add the message that the model is to answer."""
        lines = [news(view, view.events[self._events_read :], self._protocol)]
        self._events_read = len(view.events)
        if not self.messages:
            lines.insert(0, position(view, self._protocol))
            if self._protocol.system_role:
                self.messages.append(Message("system", instructions(self._protocol)))
            else:
                lines.insert(0, instructions(self._protocol))
        self.messages.append(Message("user", "\n".join(lines)))

    def answer(self, view: View, reply: Reply) -> Move:
        """Add the model's reply. Only the move that it holds leaves this chat."""
        self.messages.append(Message("assistant", reply.text or "?"))  # servers refuse blanks
        try:
            if reply.problem:
                raise InputError("too long")
            return read_reply(reply.text, view.space)
        except InputError as error:
            return Move(Action.CALL, text=str(error))

    def reply_tokens(self, space: Space) -> int:
        protocol = self._protocol
        terms = sum(
            2 + max(len(option.encode()) for option in issue.options)
            if isinstance(issue, NamedIssue)
            else _NUMBER_TOKENS
            for issue in space.issues
        )
        extras = _MESSAGE_TOKENS * protocol.words + (_TRACE_TOKENS + terms) * protocol.traces
        return protocol.reply_tokens or _VERB_TOKENS + terms + extras


def is_stuck(view: View) -> bool:
    """Return whether the model keeps failing to move. It then leaves, to save tokens."""
    own = [event for event in view.events if event.seat == view.seat and not event.forced]
    latest = own[-MOST_INVALID_IN_A_ROW:]
    return len(latest) == MOST_INVALID_IN_A_ROW and all(event.refused for event in latest)
