"""Who said what and when, as every kind of log is read, and the reader of tables."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from email.utils import parsedate_to_datetime
from math import isnan
from pathlib import Path

from socialrl.deal import Outcome
from socialrl.files import Document, Sheet
from socialrl.files.columns import Chosen, amounts, labels, missing_column, plain_name, read_columns
from socialrl.files.periods import dated_column, read_periods, sorted_by
from socialrl.files.reading import Reading
from socialrl.files.values import holds_dates

ROLES = {
    "speaker": "name, from, sender, author, actor, role, party, who, agent, side, user",
    "text": "message, content, utterance, value, body, said, words, msg, line",
    "conversation": (
        "conversation id, dialogue, dialogue id, dialog, dialog id, chat, chat id, thread, "
        "thread id, session, session id, negotiation, negotiation id, episode, transcript, deal id"
    ),
    "offer": "price, amount, bid, offer price",
    "time": "timestamp, ts, created at, created, sent at, sent, datetime, date, turn, seq",
}
UNSPOKEN = ("system", "developer", "tool", "function")


@dataclass(frozen=True)
class Line:
    speaker: str
    text: str
    offer: float | None = None
    accepts: bool = False
    terms: Outcome | None = None
    time: float | None = field(default=None, compare=False)


Transcripts = dict[str, list[Line]]


@dataclass
class Log:
    talks: Transcripts = field(default_factory=dict)
    deals: dict[str, Document] = field(default_factory=dict)
    """What the log itself gives as a conversation's deal."""
    reading: Reading | None = None
    _by_start: dict[str, list[str]] = field(default_factory=dict)

    def merge(
        self, name: str | None, lines: list[Line], number: str, *, whole: bool = False
    ) -> str:
        """Add a record that may repeat the history of an earlier one. Return its conversation.

        A named record that repeats nothing goes on with that conversation, unless it is `whole`.
        """
        alike = self._by_start.setdefault(repr([(x.speaker, x.text) for x in lines[:1]]), [])
        for each in [name] if name in self.talks else [] if name else reversed(alike):
            known = self.talks[each]
            kept = range(min(len(known), len(lines)), 0, -1)  # a long history loses its start
            shared = next((n for n in kept if known[-n:] == lines[:n]), 0)
            goes_on = shared == len(known) < len(lines) or (name and (shared or not whole))
            if goes_on or (name and known[: len(lines)] == lines):
                known += lines[shared:] if known[: len(lines)] != lines else []
                return each
        name = f"{name} ({number})" if name in self.talks else name or number
        self.talks[name] = lines
        alike.append(name)
        return name

    def in_order(self) -> Transcripts:
        """Sort each conversation by time, if all its lines have one."""
        return {name: _in_order(lines) for name, lines in self.talks.items() if lines}


def _in_order(lines: list[Line]) -> list[Line]:
    times = [line.time for line in lines if line.time is not None]
    if len(times) < len(lines):
        return lines
    # In a log with the newest first, lines that share a time are backwards too.
    return sorted(lines[::-1] if times[0] > times[-1] else lines, key=lambda line: line.time or 0)


def moment(given: object) -> float | None:
    """Return a time that is written as a number, in ISO 8601 or as in e-mail, to sort by."""
    for read in (float, datetime.fromisoformat, parsedate_to_datetime):
        try:
            time = read(str(given).strip())
        except (ValueError, TypeError, OverflowError):
            continue
        if isinstance(time, datetime):
            return time.replace(tzinfo=time.tzinfo or UTC).timestamp()
        return None if isnan(time) else time
    return None


def from_table(path: Path, chosen: Chosen) -> Log:
    sheet = read_columns(path, ROLES, chosen)
    for role in ("speaker", "text"):
        if role not in sheet.columns:
            raise missing_column(sheet, role)
    offers = amounts(sheet, "offer") if "offer" in sheet.columns else None
    log, times = Log(reading=sheet.reading), _times(sheet)
    rows = zip(_conversations(sheet), labels(sheet, "speaker"), sheet.columns["text"], strict=True)
    for row, (name, speaker, text) in enumerate(rows):
        offer = None if offers is None or isnan(offers[row]) else offers[row]
        if speaker.casefold() not in UNSPOKEN:
            line = Line(speaker, text, offer, time=times[row])
            log.talks.setdefault(name, []).append(line)
    silent = zip(sheet.lines, sheet.columns["speaker"], strict=True)
    lines = (line for line, speaker in silent if speaker.casefold() in UNSPOKEN)
    sheet.reading.note_lines("Left out as system messages or tools' results", lines)
    return log


def _times(sheet: Sheet) -> Sequence[float | None]:
    if not (column := dated_column(sheet, "time", ROLES)):
        return [None] * len(sheet.lines)
    cells, heading = sheet.columns[column], sheet.heading_of[column]
    times = [moment(cell) for cell in cells]
    if None not in times:
        sheet.reading.order = sorted_by(heading, [time or 0 for time in times])
    elif holds_dates(cells):
        return read_periods(sheet, column)[1]
    else:
        sheet.reading.order = f"as in the file, except in talks whose every {heading} can be read"
    return times


def _conversations(sheet: Sheet) -> Iterator[str]:
    """An empty cell goes on with the conversation above it, as merged cells do."""
    name = "1"
    spelled: dict[str, str] = {}
    for cell in sheet.columns.get("conversation", [""] * len(sheet.lines)):
        name = spelled.setdefault(plain_name(cell), cell) if cell else name
        yield name
