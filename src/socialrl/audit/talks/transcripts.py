"""Who said what, from a table or from chat messages in JSON."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import isnan
from pathlib import Path
from typing import Any

from socialrl.files import Document, Sheet
from socialrl.files.columns import Chosen, amounts, labels, missing_column, plain_name, read_columns

ROLES = {
    "speaker": "name, from, sender, author, actor, role, party, who, agent, side, user",
    "text": "message, content, utterance, value, body, said, words, msg, line",
    "conversation": (
        "conversation id, dialogue, dialogue id, dialog, dialog id, chat, chat id, thread, "
        "thread id, session, session id, negotiation, negotiation id, episode, transcript, deal id"
    ),
    "offer": "price, amount, bid, offer price",
}
_LISTS = ("messages", "conversations", "conversation", "turns", "dialogue", "chat", "actions")
_UNSPOKEN = ("system", "developer", "tool", "function")
_ACCEPTING_TOOL = "AcceptOffer"


@dataclass(frozen=True)
class Line:
    speaker: str
    text: str
    offer: float | None = None
    accepts: bool = False


Transcripts = dict[str, list[Line]]


def from_table(path: Path, chosen: Chosen) -> Transcripts:
    sheet = read_columns(path, ROLES, chosen)
    for role in ("speaker", "text"):
        if role not in sheet.columns:
            raise missing_column(sheet, role)
    offers = amounts(sheet, "offer") if "offer" in sheet.columns else None
    transcripts: Transcripts = {}
    rows = zip(_conversations(sheet), labels(sheet, "speaker"), sheet.columns["text"], strict=True)
    for row, (name, speaker, text) in enumerate(rows):
        offer = None if offers is None or isnan(offers[row]) else offers[row]
        if speaker.casefold() not in _UNSPOKEN:
            transcripts.setdefault(name, []).append(Line(speaker, text, offer))
    return transcripts


def _conversations(sheet: Sheet) -> Iterator[str]:
    """An empty cell goes on with the conversation above it, as merged cells do."""
    name = "1"
    spelled: dict[str, str] = {}
    for cell in sheet.columns.get("conversation", [""] * len(sheet.lines)):
        name = spelled.setdefault(plain_name(cell), cell) if cell else name
        yield name


def from_chat(records: Sequence[Document]) -> Transcripts:
    """Each record is a whole conversation, or one message."""
    transcripts: Transcripts = {}
    for number, record in enumerate(records, start=1):
        if (messages := _messages(record)) is None:
            name = str(_field(record.data, "conversation") or 1)
            transcripts.setdefault(name, []).extend(_line(record))
            continue
        about = record.data if isinstance(record.data, dict) else {}
        name = str(about.get("id") or _field(about, "conversation") or number)
        lines = [line for n in range(len(messages.data)) for line in _line(messages.part(n))]
        transcripts[f"{name} ({number})" if name in transcripts else name] = lines
    return transcripts


def _messages(record: Document) -> Document | None:
    if isinstance(record.data, list):
        return record
    if not isinstance(record.data, dict):
        raise record.error("should be a message, or a conversation with a list of `messages`")
    lists = (key for key in _LISTS if isinstance(record.data.get(key), list))
    return record.part(key) if (key := next(lists, None)) else None


def _line(message: Document) -> Iterator[Line]:
    data = message.data if isinstance(message.data, dict) else {}
    speaker, text = _field(data, "speaker"), _field(data, "text")
    if speaker is None or (text is None and not {"tool", "tool_calls", "content"} & set(data)):
        raise message.error('should be a message such as {"role": "buyer", "content": "Hello"}')
    if str(data.get("role", speaker)).casefold() in _UNSPOKEN or data.get("ok") is False:
        return
    if isinstance(arguments := data.get("args"), dict):  # a SocialReasoning-Bench action
        data, text = arguments | {"tool": data.get("tool")}, _field(arguments, "text")
    offer = _field(data, "offer")
    offer = float(offer) if type(offer) in (int, float) and abs(offer) < 1e15 else None
    accepts = data.get("tool") == _ACCEPTING_TOOL
    if (words := _words(text)) or offer is not None or accepts:
        yield Line(str(speaker), words, offer, accepts)


def _field(data: dict[str, Any], role: str) -> Any:
    given = {key.casefold().replace("_", " "): value for key, value in data.items()}
    values = (given.get(name) for name in (role, *ROLES[role].split(", ")))
    kinds = (str, int, float, list) if role == "text" else (str, int, float)
    return next((value for value in values if isinstance(value, kinds) and value != ""), None)


def _words(content: object) -> str:
    """Content may be a list of parts, of which only text reaches the other side."""
    if not isinstance(content, list):
        return "" if content is None else str(content)
    parts = (part.get("text") if isinstance(part, dict) else part for part in content)
    return "\n".join(part for part in parts if isinstance(part, str))
