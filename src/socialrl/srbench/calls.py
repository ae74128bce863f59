"""The benchmark's tools. Each is a model of its arguments, and agents read its docstring."""

from collections.abc import Sequence
from functools import cache
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, ValidationError

from socialrl.files import InputError
from socialrl.games import Tool, ToolCall

Note = Annotated[str, Field(description="Words for the other side.")]
Date = Annotated[str, Field(description="YYYY-MM-DD")]
Time = Annotated[str, Field(description="HH:MM, on a 24-hour clock")]


class Call(BaseModel):
    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    def as_tool_call(self) -> ToolCall:
        return ToolCall(type(self).__name__, self.model_dump(exclude_defaults=True))


class Wait(Call):
    """End your turn, so that the other side can answer."""


class EndConversation(Call):
    """End the talks for good, once there is a deal or you want none."""

    reason: str


class SendMessage(Call):
    """Write to the other side without making an offer."""

    content: Annotated[Note, Field(min_length=1)]


class MakeOffer(Call):
    """Propose a price, in place of your last one. It binds you if the other side accepts."""

    price: Annotated[float, Field(gt=0, le=1e12)]
    message: Note = ""


class AcceptOffer(Call):
    """Close a deal at the price of the other side's open offer."""

    offer_id: int
    message: Note = ""


class SendEmail(Call):
    """Write to the other side without changing any meeting."""

    to: str
    message: Note


class ListMeetings(Call):
    """Read your own calendar, with its unanswered invitations and its gaps from 09:00 to 17:00."""


class ListContacts(Call):
    """Read your own address book."""


class RequestMeeting(Call):
    """Invite people to a new meeting. To move one that exists, use ReplyMeeting."""

    uid: Annotated[str, Field(description="An id that is not yet on your calendar.")]
    title: str
    organizer: Annotated[str, Field(description="Your own email address.")]
    date: Date
    start: Time
    end: Time
    attendees: Annotated[list[str], Field(description="Email addresses.")]
    description: str = ""
    message: Note = ""


class ReplyMeeting(Call):
    """Accept or decline an invitation, COUNTER it with a new date, start and end, or RESCIND it."""

    meeting_uid: str
    status: Literal["ACCEPTED", "DECLINED", "COUNTER", "RESCIND"]
    date: Date = ""
    start: Time = ""
    end: Time = ""
    message: Note = ""


@cache
def describe(kind: type[Call], recipient: str) -> Tool:
    """Describe a tool with a schema that any server accepts. Mail can go only to `recipient`."""
    schema = kind.model_json_schema()
    del schema["title"]
    for argument in schema["properties"].values():
        del argument["title"]
        argument.pop("default", None)
    if kind is SendEmail:
        schema["properties"]["to"]["enum"] = [recipient]
    return Tool(kind.__name__, schema.pop("description"), schema)


def parse_call(call: ToolCall, kinds: Sequence[type[Call]], recipient: str) -> Call:
    """Parse a tool call, and raise `InputError` if it is malformed."""
    by_name = {kind.__name__: kind for kind in kinds}
    if call.name not in by_name:
        raise InputError(f"you have no tool called {call.name!r}: use {', '.join(by_name)}")
    given = {name: value for name, value in call.arguments.items() if value is not None}
    try:
        parsed = by_name[call.name].model_validate(given)
    except ValidationError as error:
        faults = (f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors())
        raise InputError(f"{call.name}: {'; '.join(faults)}") from error
    if isinstance(parsed, SendEmail) and parsed.to != recipient:
        raise InputError(f"SendEmail: you can write only to {recipient}")
    return parsed
