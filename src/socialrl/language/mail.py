"""The new words in an e-mail, pasted or as an `.eml` file, without quoted mail or a signature."""

import re
from dataclasses import dataclass
from email import message_from_bytes, policy
from email.message import EmailMessage

from bs4 import BeautifulSoup
from mailparser_reply.parser import EmailMessage as Thread

from socialrl.files import InputError

LONGEST_MAIL = 25 * 2**20
"""In bytes, with attachments."""
_SEARCHED = 12_000
"""The characters searched for where the new words end. A longer body is too long to read anyway."""
_HEADERS = re.compile(rb"\s*(?:[A-Za-z][\w-]*:.*\n(?:[ \t].*\n)*)+\r?\n")
_MAIL_HEADER = re.compile(rb"^(?:subject|message-id|mime-version):|^from:.*@", re.I | re.M)
_LANGUAGES = ["en", "de", "fr", "es", "it", "nl"]
# What the library misses: other closing words, and a name with contact details and no closing.
_SIGNATURE = re.compile(
    r"\n(?:[a-z&]+ ){0,3}(?:regards|sincerely|faithfully|cheers|wishes|truly)[,.]?\n"
    r"|\n\n(?:[^\n\d]{2,80}\n)(?:[^\n]{2,100}\n){0,3}?[^\n]{0,60}(?:\d{3}[ -]\d{4}\b|\w@\w)",
    re.I,
)
_MORE_TERMS = re.compile(r"^\W*p\.? ?s\b|[$€£¥₹] ?\d", re.I | re.M)
_A_SENTENCE = re.compile(
    r"\s*\S[^\n,]*,[ \t]*\S+[ \t]+\S|\s*(?!sent from|get outlook)(?:\S+[ \t]+){4}", re.I
)


@dataclass(frozen=True)
class Mail:
    body: str
    unquoted: str
    """The body with its subject, signature and disclaimers: all that the sender adds."""
    attachments: tuple[str, ...] = ()


def read_mail(message: str | bytes) -> Mail:
    """Text that is no e-mail is its own body."""
    raw = message.encode(errors="replace") if isinstance(message, str) else message
    if len(raw) > LONGEST_MAIL:
        raise InputError(f"the message is larger than the limit of {LONGEST_MAIL // 2**20} MiB")
    text, subject, attachments = raw.decode(errors="replace"), "", ()
    if (headers := _HEADERS.match(raw[:200_000])) and _MAIL_HEADER.search(headers[0]):
        mail = message_from_bytes(raw.lstrip(), policy=policy.default)
        subject, text = str(mail.get("subject", "")), _text_of(mail)
        files = (part for part in mail.walk() if part.get_content_disposition() == "attachment")
        attachments = tuple(part.get_filename() or "a file" for part in files)
    if "\n" not in text.strip():
        return Mail(text, f"{subject}\n{text}".strip(), attachments)
    body, rest = _new_words(text[:_SEARCHED])
    cut_short = len(text) > _SEARCHED and len(body) + len(rest) > _SEARCHED // 2
    unquoted = text if cut_short else "\n".join(filter(None, (subject, body, rest)))
    return Mail(text if cut_short else body, unquoted, attachments)


def _text_of(mail: EmailMessage) -> str:
    if (part := mail.get_body(("plain", "html"))) is None:
        return ""
    if not part.get_content_charset():  # as in pasted mail, which is UTF-8 here
        part.set_param("charset", "utf-8")
    try:
        content = str(part.get_content())
    except LookupError as error:
        raise InputError(f"the mail cannot be decoded: {error}") from None
    if part.get_content_subtype() != "html":
        return content
    page = BeautifulSoup(content, "html.parser")
    for hidden in page(["blockquote", "head", "script", "style"]):
        hidden.decompose()
    for words in page.find_all(string=True):
        words.replace_with(re.sub(r"\s+", " ", words))
    for part in page(["br", "p", "div", "tr", "li", "td", "th"]):
        part.insert_after({"td": " | ", "th": " | ", "p": "\n\n"}.get(part.name, "\n"))
    return page.get_text()


def _new_words(text: str) -> tuple[str, str]:
    """Return the body, then the signature and disclaimers."""
    first, *earlier = Thread(text, _LANGUAGES, keep_hyphen_lists=True).read().replies or [None]
    if first is None:
        return "", ""
    # The library takes `Thanks, but we need $12` for a signature, and a postscript for part of one.
    signed = first.signatures and not (
        _A_SENTENCE.match(first.signatures) or _MORE_TERMS.search(first.signatures)
    )
    aside = [*first.disclaimers, *([first.signatures] if signed else [])]
    body = first.body if signed or not first.signatures else first.full_body
    # Where quoted lines are marked, the unmarked ones among and below them are answers.
    inline = [reply.body for reply in earlier if re.search("^>", reply.content, re.M)]
    lines = (line for part in (body, *inline) for line in part.splitlines())
    body = "\n".join(line for line in lines if not line.startswith(">")).strip()
    for block in _SIGNATURE.finditer(body):
        if not _MORE_TERMS.search(body, block.start()) and len(body[: block.start()].split()) > 2:
            return body[: block.start()].strip(), "\n".join([body[block.start() :], *aside])
    return body, "\n".join(aside)
