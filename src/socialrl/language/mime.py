"""The text of an `.eml` file, with quoted lines marked by `>` whatever its format was."""

import codecs
import re
from collections.abc import Iterator
from email import message_from_bytes
from email.errors import MessageError
from email.header import decode_header, make_header
from email.message import Message
from html.parser import HTMLParser
from pathlib import Path

from socialrl.files import InputError
from socialrl.files.text import decode_text

MESSAGE = Path("the message")
"""Errors name this in place of a file."""
LONGEST_TEXT = 1_000_000
_MOST_LINES, _MOST_PARTS, _DEEPEST, _LONGEST_HEADER = 500_000, 200, 8, 2000
_LARGEST_LOGO = 30_000
"""In bytes. A larger picture among the words may show terms."""
_HEADERS = re.compile(rb"\s*+(?:From .*\n)?(?:[A-Za-z][\w-]*+:.*\n(?:[ \t].*\n)*+)++")
_MIME_HEADER = re.compile(rb"^(?:content-t[\w-]+|message-id|mime-version|received):", re.I | re.M)
_NO_CONTENT = ("pkcs7-signature", "pgp-signature", "vcard")
_BLOCKS = frozenset(["blockquote", "div", "hr", "li", "ol", "table", "tr", "ul", "h1", "h2", "h3"])


class _Part(Message):
    """The standard parser has no limits of its own, and takes minutes on a crafted file."""

    depth = 0
    root: "_Part | None" = None
    parts = 0

    def attach(self, payload: "_Part") -> None:  # type: ignore[override]
        payload.depth, payload.root = self.depth + 1, self if self.root is None else self.root
        payload.root.parts += 1
        if payload.depth > _DEEPEST or payload.root.parts > _MOST_PARTS:
            raise InputError(f"{MESSAGE}: has more than {_MOST_PARTS} parts or {_DEEPEST} levels")
        super().attach(payload)

    def set_raw(self, name: str, value: str) -> None:
        if name.lower().startswith(("content-", "subject")) and name not in self:
            text = value[:_LONGEST_HEADER].encode(errors="surrogateescape").decode(errors="replace")
            super().set_raw(name, " ".join(text.split()))


def is_mime(raw: bytes) -> bool:
    headers = _HEADERS.match(raw[:200_000])
    return bool(headers and _MIME_HEADER.search(headers[0]))


def read_mime(raw: bytes, *, pasted: bool) -> tuple[str, str, list[str]]:
    """Return the subject, the text and the attachments' names. `pasted` text is now UTF-8."""
    if raw.count(b"\n") + raw.count(b"\r") - raw.count(b"\r\n") > _MOST_LINES:
        raise InputError(f"{MESSAGE}: has more than the limit of {_MOST_LINES:,} lines")
    mail = message_from_bytes(raw.lstrip(), _Part)
    texts, attachments = [], []
    try:
        for part in _shown(mail):
            if part.get_content_type() in ("text/plain", "text/html") and not _is_file(part):
                texts.append(_text_of(part, pasted))
            elif not _is_decoration(part):
                attachments.append(_decoded(part.get_filename() or part.get_content_type()))
            if sum(map(len, texts)) > LONGEST_TEXT:
                break
        return _decoded(mail.get("subject", "")), "\n".join(texts), attachments
    except (LookupError, UnicodeError, MessageError, AssertionError) as error:
        raise InputError(f"{MESSAGE}: cannot be decoded: {str(error)[:100]}") from None


def _shown(part: Message) -> Iterator[Message]:
    """Yield every part, but of several versions of the text only the first that has words."""
    if part.defects and part.get_content_maintype() == "multipart":
        raise InputError(f"{MESSAGE}: is cut short or damaged; save it again")
    if part.get_content_maintype() != "multipart":
        yield part
        return
    children = [child for child in part.get_payload() if isinstance(child, Message)]
    first = list(_shown(children[0])) if children else []
    is_enough = part.get_content_subtype() == "alternative" and first and _content(first[0]).strip()
    yield from first
    for leaf in (leaf for child in children[1:] for leaf in _shown(child)):
        if not (is_enough and leaf.get_content_type() == "text/html"):
            yield leaf


def _content(part: Message) -> bytes:
    return content if isinstance(content := part.get_payload(decode=True), bytes) else b""


def _is_file(part: Message) -> bool:
    return part.get_content_disposition() == "attachment"


def _is_decoration(part: Message) -> bool:
    embedded = part.get_content_maintype() == "image" and "content-id" in part
    is_logo = embedded and len(_content(part)) <= _LARGEST_LOGO
    return is_logo or part.get_content_subtype().endswith(_NO_CONTENT)


def _decoded(header: str) -> str:
    return str(make_header(decode_header(header))) if header.isascii() else header


def _text_of(part: Message, pasted: bool) -> str:
    charset, content = part.get_content_charset("us-ascii"), _content(part)
    packed = part.get("content-transfer-encoding", "").lower() in ("base64", "quoted-printable")
    if part.defects and part.get("content-transfer-encoding", "").lower() == "base64":
        raise InputError(f"{MESSAGE}: is cut short or damaged; save it again")
    if codecs.lookup(charset).name in ("idna", "punycode"):  # no charsets, and very slow
        raise LookupError(f"unknown encoding: {charset}")
    # Mail programs put these two labels on Windows-1252 too.
    if charset in ("us-ascii", "iso-8859-1") or (pasted and not packed):
        text = decode_text(content, MESSAGE)
    else:
        text = content.decode(charset).replace("\r\n", "\n")
    if len(text) > LONGEST_TEXT:
        return text
    if part.get_content_subtype() == "html":
        page = _Page()
        page.feed(f"{text}<br>")  # `close` takes quadratic time on unfinished tags
        return "".join(page.pieces)
    if str(part.get_param("format")).lower() == "flowed":
        return _unflowed(text, delete_space=str(part.get_param("delsp")).lower() == "yes")
    return text


def _unflowed(text: str, *, delete_space: bool) -> str:
    """Join each line that ends in a space to the next at its depth of quoting (RFC 3676)."""
    pieces, open_depth = [], None
    for line in text.split("\n"):
        depth = len(line) - len(line.lstrip(">"))
        words = line[depth:].removeprefix(" ")
        flows = words.endswith(" ") and words != "-- "
        pieces += [] if depth == open_depth else ["\n> " if depth else "\n"]
        pieces.append(words[:-1] if flows and delete_space else words)
        open_depth = depth if flows else None
    return "".join(pieces)


class _Page(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces = ["\n"]
        self._quoted = [False]
        self._hidden = self._preformatted = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag == "blockquote":  # Gmail also indents with it, and then draws no border
            indents = re.search(r"border: ?none", dict(attrs).get("style") or "")
            self._quoted.append(self._quoted[-1] or not indents)
        self._mark(tag, opens=True)
        if tag == "li":
            self.handle_data("- ")

    def handle_endtag(self, tag: str) -> None:
        if tag == "blockquote" and len(self._quoted) > 1:
            self._quoted.pop()
        self._mark(tag, opens=False)

    def handle_data(self, data: str) -> None:
        for line in data.splitlines() if self._preformatted else [data]:
            starts = self.pieces[-1] == "\n"
            if not self._hidden and (line.strip() or not starts):
                mark = "> " if starts and self._quoted[-1] else ""
                self.pieces.append(mark + re.sub(r"\s+", " ", line))
            self.pieces += ["\n"] if self._preformatted else []

    def _mark(self, tag: str, *, opens: bool) -> None:
        in_line = self.pieces[-1] != "\n"
        if tag in ("script", "style", "title"):
            self._hidden = opens
        elif tag == "pre":
            self._preformatted = opens
        elif tag in ("td", "th") and opens and in_line:
            self.pieces.append(" | ")
        if (tag == "br" and opens) or (tag in _BLOCKS and in_line) or tag == "p":
            self.pieces.append("\n")
