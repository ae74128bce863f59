"""The new words in an e-mail, pasted or as an `.eml` file, without quoted mail or a signature.

A line is set aside only if it is recognised, so what is left in doubt stays for the reader. The
library's patterns are tried on single short lines, since on a whole text they can take minutes, and
its own parser takes all that follows `Thanks,` for a signature.
"""

import re
from dataclasses import dataclass

from mailparser_reply.constants import MAIL_LANGUAGES

from socialrl.files import InputError
from socialrl.files.text import MIB, decode_text
from socialrl.language.mime import LONGEST_TEXT, MESSAGE, is_mime, read_mime

LONGEST_MAIL = 25 * MIB
"""In bytes, with attachments."""
_MOST_NEW, _LONGEST_LINE = 12_000, 200
"""In characters. More new words than this are too many to read anyway."""


def _known(kind: str) -> str:
    found = (MAIL_LANGUAGES[code].get(kind, []) for code in ("en", "de", "fr", "es", "it", "nl"))
    patterns = (x for each in found for x in ([each] if isinstance(each, str) else each))
    return "|".join(patterns)


_WROTE = re.compile(rf"{_known('wrote_header')}|[^<]+<\S+@\S+> (?:wrote|schrieb[^<]*):", re.I)
_DATED = re.compile(r"\d:\d\d|\b20\d\d\b|\d/\d+/\d|@")
_FIELD = re.compile(
    r"\*?(?:(?P<sender>from|von|de|da|van)|(?P<subject>subject|betreff|objet|asunto|oggetto"
    r"|onderwerp)|to|b?cc|date|sent|reply-to|importance|an|datum|gesendet|à|envoyé|para|enviado"
    r"|inviato|aan|verzonden|x-[\w-]+) ?:\*?(?! *[$€£¥₹]) *(?P<value>.*)",
    re.I,
)
_ORIGINAL = re.compile(r"-{2,} ?(?:original message|ursprüngliche nachricht|message d.origine) ?-+")
_FORWARDED = re.compile(
    r"-* ?(?:(?:begin )?forwarded message|(?:anfang der )?weitergeleiteten? nachricht"
    r"|(?:début du )?message (?:transféré|réexpédié)) ?[-:]+"
)
_POINTS_DOWN = re.compile(
    r"\bin-?line\b|\bin (?:red|blue|green|bold|caps)\b"
    r"|\b(?:see|answers?|comments?|repl\w+|responses?|notes?)(?: \w+){0,2} below\W*$",
    re.I | re.M,
)
_CLOSING = re.compile(
    rf"(?:{_known('signatures')}"
    r"|(?:(?:with|best|kind|kindest|warm|warmest|many|yours|thanks|and|&) )*"
    r"(?:regards|sincerely|faithfully|cheers|wishes|truly|thanks|thank you|best)|[-_]{2,})[,.!]?",
    re.I,
)
_DEVICE = re.compile(rf"(?:{_known('sent_from')}|envoyé de mon)(?: \w+){{1,2}}(?:<\S+>)?", re.I)
_CONTACT = re.compile(
    r"\+\d[\d ()./-]{7,}|\(?\b\d{3,5}\)?[ .-]\d{3,4}[ .-]\d{4}\b|\b\d{3}-\d{4}\b|\bext\.? ?\d+"
    r"|\S+@\S+|(?:https?://|www\.)\S+|\[(?:cid|image):.*?\]"
)
_ADDRESS = re.compile(
    r"\b(?:Street|St|Road|Rd|Avenue|Ave|Drive|Way|Lane|Blvd|Parkway|Suite|Box|Building|Park)\b"
    r"|\b[A-Z]{2} \d{5}\b|(?i:stra(?:ß|ss)e|\brue)\b"
)
_IN_TITLES = re.compile(
    r"of|and|for|the|at|de|van|von|sales|accounts?|manager|director|executive|representative"
    r"|lead|team|tel|phone|mobile|office|fax|e?mail|\w"
)
_MONEY = r"[$€£¥₹%]|\d ?(?:usd|eur|gbp|k)\b|\b(?:usd|eur|gbp) ?\d"
_TERMS = re.compile(
    rf"{_MONEY}|\b(?:p\.? ?s|prices?|pricing|deal|agreed|accept(?:ed)?(?! no| any| liab| resp)"
    r"|confirmed|declined|rejected|offer|final|net|valid|freight|shipping|delivery|fob|exw|vat|tax"
    r"|extra|(?:pre)?pa(?:id|yment)|deposit|minimum|subject to|(?:in|ex)clu[ds]\w+|yes|ok|okay)\b",
    re.I,
)
_LEGAL = re.compile(
    r"confidential|privileged|intended (?:recipient|solely|only)|addressee|in error|prohibited"
    r"|notify the sender|delete (?:it|this|the|all)|virus|liability|disclaimer|unauthori[sz]ed"
    r"|the environment|before printing|vertraulich|irrtümlich|nicht gestattet|destinataire",
    re.I,
)


@dataclass(frozen=True)
class Mail:
    body: str
    unquoted: str
    """The body with its subject, signature and disclaimers: all that the sender adds."""
    attachments: tuple[str, ...] = ()
    """What may bear on the deal and is not in the body: files, or mail that it passes on."""


def read_mail(message: str | bytes) -> Mail:
    """Text that is no e-mail is its own body."""
    if len(message) > LONGEST_MAIL:
        raise InputError(f"{MESSAGE}: is larger than the limit of {LONGEST_MAIL // MIB} MiB")
    if message == b"":
        raise InputError(f"{MESSAGE}: is an empty file")
    if isinstance(message, bytes) and not is_mime(message):
        message = decode_text(message, MESSAGE)
    pasted = isinstance(message, str)
    raw = message.lstrip("\ufeff").encode(errors="replace") if isinstance(message, str) else message
    subject, text, unread = (
        read_mime(raw, pasted=pasted) if is_mime(raw) else ("", raw.decode(), [])
    )
    if len(text) > LONGEST_TEXT:
        return Mail(text, text, tuple(unread))
    lines = text.replace("\xa0", " ").strip().splitlines()
    if not is_mime(raw):
        subject, lines = _without_headers(lines)
    new, history = _new_lines(lines)
    written = "\n".join(new).strip()
    body = written if len(written) > _MOST_NEW else _without_signature(written)
    if history == "forwarded" or re.match(r"(?:fwd?|wg|tr) ?:", subject, re.I):
        unread += ["a forwarded message"] if history or not body else []
    elif history == "mixed" or (history == "unmarked" and (not body or _POINTS_DOWN.search(body))):
        unread.append("earlier mail that may have answers in it")
    # A reply's subject may be the other side's words.
    if re.search(_MONEY, subject, re.I) and not re.match(r"\w{2,3} ?:", subject):
        restated = all(number in body for number in re.findall(r"\d[\d,.]*\d|\d", subject))
        body = body if restated else f"{subject}\n{body}".strip()
    return Mail(body, f"{subject}\n{written}".strip(), tuple(unread))


def _without_headers(lines: list[str]) -> tuple[str, list[str]]:
    """Return the subject in a pasted block of headers, and the lines after the block."""
    fields: list[re.Match[str]] = []
    end = 0
    for line in lines[:40]:
        if field := _FIELD.fullmatch(line):
            fields.append(field)
        elif not (fields and line[:1].isspace() and "@" in line):
            break
        end += 1
    subject = next((field["value"][:_LONGEST_LINE] for field in fields if field["subject"]), "")
    sent = any(field["sender"] and "@" in field["value"] for field in fields)
    return (subject, lines[end:]) if subject or sent or _opens_mail(lines, 0) else ("", lines)


def _opens_mail(lines: list[str], at: int) -> bool:
    """Return whether Outlook's block of headers starts at this line."""
    first = _FIELD.fullmatch(lines[at].strip()) if lines else None
    if not (first and first["sender"]):
        return False
    others = [x for line in lines[at + 1 : at + 9] if (x := _FIELD.fullmatch(line.strip()))]
    return any(x["subject"] for x in others) or len(others) >= (1 if "@" in first["value"] else 2)


def _new_lines(lines: list[str]) -> tuple[list[str], str]:
    """Return the sender's lines, and how earlier mail is there: marked, unmarked, and so on."""
    new: list[str] = []
    history, size = "", 0
    for at, line in enumerate(map(str.strip, lines)):
        if _FORWARDED.fullmatch(line[:_LONGEST_LINE].lstrip("> ").lower()) and not history:
            return new, "forwarded"
        if line.startswith(">") and (history or not re.match(r">=?[$€£]?\d", line)):
            history = history or "marked"
            continue
        if size > _MOST_NEW:
            return new + lines[at:], history
        if _ORIGINAL.fullmatch(line[:_LONGEST_LINE].lower()) or _opens_mail(lines, at):
            return new, "unmarked"
        history = "mixed" if _is_spilled(lines, at) else history
        if line or (new and new[-1]):
            new.append(line)
            size += len(line) + 1
        if count := _attribution(new) if line.endswith(":") else 0:
            following = next(filter(str.strip, lines[at + 1 : at + 9]), "")
            if following.lstrip().startswith(">"):
                new, history = new[:-count], history or "marked"
            elif _DATED.search(" ".join(new[-count:])):
                return new[:-count], "unmarked"
    return new, history


def _attribution(lines: list[str]) -> int:
    """Return how many of the last lines make up `On Monday, Ann wrote:`."""
    for count in (1, 2, 3):
        joined = " ".join(lines[-count:])
        if len(joined) <= _LONGEST_LINE and all(lines[-count:]) and _WROTE.fullmatch(joined):
            return count
    return 0


def _is_spilled(lines: list[str], at: int) -> bool:
    """Return whether this may be the end of a long quoted line, wrapped without its mark."""
    before = lines[at - 1].rstrip() if at else ""
    unfinished = before.startswith(">") and 60 < len(before) <= 80 and before[-1] not in ".!?:"
    return unfinished and bool(re.match(r"[a-z\d$€£]", lines[at]))


def _without_signature(text: str) -> str:
    kept: list[str] = []
    signed = False
    for paragraph in text.split("\n\n"):
        if kept and len(_LEGAL.findall(paragraph)) >= (1 if signed else 2):
            sentences = re.split(r"(?<=\w\w[.!?]) +(?=[A-Z])|\n(?![a-z])", paragraph)
            kept += [x for x in sentences if _TERMS.search(x) or not _LEGAL.search(x)]
            continue
        lines = paragraph.split("\n")
        for at, line in enumerate(lines):
            short = len(line) <= _LONGEST_LINE
            closes = short and bool(_CLOSING.fullmatch(line) or _DEVICE.fullmatch(line))
            closes = closes and not _TERMS.search(line)
            signed = signed or (bool(kept) and (closes or _is_card(lines[at : at + 6])))
            if not (signed and (closes or _is_detail(line))):
                kept.append(line)
                signed = signed and not closes and not _is_prose(line)
        kept.append("")
    return "\n".join(kept).strip()


def _is_prose(line: str) -> bool:
    """After a sentence, the closing word was only a word of thanks."""
    return line.endswith((".", ":", "?", "!")) and not re.match(r"\W*p\.? ?s\b", line, re.I)


def _is_card(lines: list[str]) -> bool:
    """Return whether these start with a name and go on to a way of reaching it."""
    for line in lines:
        if not _is_detail(line):
            return False
        if _CONTACT.search(line):
            return not _CONTACT.match(lines[0])
    return False


def _is_detail(line: str) -> bool:
    """Return whether a line is only a name, a title, a firm, an address or a contact."""
    if len(line) > _LONGEST_LINE or _TERMS.search(rest := _CONTACT.sub("", line)):
        return False
    if re.search(r"\d", rest) and not _ADDRESS.search(rest):
        return False
    if re.search(r"(?:[a-z]{4}\.|[!?])$|^[-*•] ", rest):
        return False
    words = re.findall(r"[^\W\d]+", rest)
    return all(word[0].isupper() or _IN_TITLES.fullmatch(word) for word in words)
