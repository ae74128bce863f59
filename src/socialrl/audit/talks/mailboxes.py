"""Who said what, from e-mail. Each thread is a conversation."""

import re
from collections.abc import Iterable, Iterator
from email.header import decode_header, make_header
from email.message import Message
from email.parser import BytesHeaderParser
from email.utils import parseaddr
from pathlib import Path

from socialrl.audit.talks.transcripts import Line, Log, moment
from socialrl.files import InputError
from socialrl.language.mail import read_mail

_ID = re.compile(r"<[^<>\s]+>")
_REPLY = re.compile(r"^(?:\s*(?:re|aw|sv|fwd?|wg)\s*:)+\s*", re.IGNORECASE)
_SEPARATOR = re.compile(rb"(?:\A|(?<=\n\n)|(?<=\n\r\n))From \S+ .*\d:\d\d.*\n")


def is_mailbox(raw: bytes) -> bool:
    return bool(_SEPARATOR.match(raw))


def mails_in(path: Path, raw: bytes) -> Iterator[tuple[str, bytes]]:
    """Yield the place and the content of each mail in an mbox, or of the one in another file."""
    if not is_mailbox(raw):
        yield str(path), raw
        return
    for number, mail in enumerate(_SEPARATOR.split(raw)[1:], start=1):
        yield f"{path}, mail {number}", re.sub(rb"(?m)^>(>*From )", rb"\1", mail)


def from_mails(mails: Iterable[tuple[str, bytes]], notes: list[str]) -> Log:
    """A mail joins the thread that it answers, or else one with its subject and its two people."""
    log, seen = Log(), set()
    threads: dict[object, str] = {}
    parsed = [(place, raw, BytesHeaderParser().parsebytes(raw[:200_000])) for place, raw in mails]
    for place, raw, headers in sorted(parsed, key=lambda each: _sent_at(each[2]) or 0):
        own = _ID.findall(str(headers.get("message-id", "")))[:1]
        if (key := own[0] if own else raw) in seen:  # as in both Sent and All Mail
            continue
        seen.add(key)
        try:
            mail, subject = read_mail(raw), _subject(headers)
        except InputError as error:
            notes.append(f"{place}: {str(error).partition(': ')[2]}. It was left out.")
            continue
        sender, to = (parseaddr(str(headers.get(name, "")))[1].lower() for name in ("from", "to"))
        earlier = _ID.findall(f"{headers.get('in-reply-to', '')} {headers.get('references', '')}")
        links = [*earlier, *own, (subject.casefold(), frozenset((sender, to)))]
        fresh = subject if subject and subject not in log.talks else f"{subject} ({len(seen)})"
        name = next((threads[link] for link in links if link in threads), fresh.strip())
        threads |= dict.fromkeys(links, name)
        line = Line(sender or "unknown", mail.body, time=_sent_at(headers))
        log.talks.setdefault(name, []).append(line)
        notes += [f"{place}: {each!r} was not read." for each in mail.attachments[:1]]
    return log


def _sent_at(headers: Message) -> float | None:
    return moment(str(headers.get("date", "")))


def _subject(headers: Message) -> str:
    try:
        subject = str(make_header(decode_header(headers.get("subject", ""))))
    except (LookupError, UnicodeError):
        subject = str(headers["subject"])
    return _REPLY.sub("", " ".join(subject.split()))[:200]
