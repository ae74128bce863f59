"""Keep keys and passwords out of addresses, and out of any text that is shown or stored."""

import base64
import logging
import os
import re
from dataclasses import dataclass, field
from typing import Self
from urllib.parse import parse_qsl, unquote, urlsplit

from socialrl.files import InputError

_HIDDEN = "***"
_SHORTEST_SECRET = 4  # hiding a stand-in key such as "x" would only garble the message
_USER_IN_URL = re.compile(r"(?<=://)\S*@")
_SECRET_IN_QUERY = re.compile(
    r"([?&][\w.-]*(?:key|token|secret|sig|pass|pwd|auth|code|cred)[\w.-]*=)([^&\s'\"]+)", re.I
)
_secrets: set[str] = set()


def redact(text: str) -> str:
    """Hide every known secret. Servers echo keys in their errors, so apply this to those."""
    in_environment = {value.strip() for name, value in os.environ.items() if "API_KEY" in name}
    for secret in sorted(_secrets | in_environment, key=len, reverse=True):
        if len(secret) >= _SHORTEST_SECRET:
            text = text.replace(secret, _HIDDEN)
    return redact_urls(text)


def redact_urls(text: str) -> str:
    """Hide the credentials in URLs. This ignores the environment, so it suits stored settings."""
    return _SECRET_IN_QUERY.sub(rf"\1{_HIDDEN}", _USER_IN_URL.sub("", text))


def read_key(*variables: str) -> str | None:
    """Return the value of the first of these environment variables that is set."""
    for variable in variables:
        if key := os.environ.get(variable, "").strip():
            if not (key.isascii() and key.isprintable()):
                raise InputError(f"{variable} holds characters that no key has")
            _secrets.add(key)
            return key
    return None


@dataclass(frozen=True)
class Address:
    url: str
    """The address without its credentials or query."""
    host: str
    headers: dict[str, str] = field(repr=False)
    query: dict[str, str] = field(repr=False)

    @classmethod
    def parse(cls, url: str) -> Self:
        try:
            parts = urlsplit(url)
            valid = parts.scheme in ("http", "https") and parts.port != 0
            valid &= url.count("@") == parts.netloc.count("@")  # else a password holds / ? or #
        except ValueError:
            valid = False
        if not valid or not parts.hostname or re.search(r"[\s\x00-\x1f]", url):
            raise InputError(f"{redact_urls(url)!r} is not an http:// or https:// address")
        _secrets.update(unquote(value) for _, value in _SECRET_IN_QUERY.findall(url))
        user, _, place = parts.netloc.rpartition("@")
        headers = {}
        if user:
            name, _, password = map(unquote, user.partition(":"))
            token = base64.b64encode(f"{name}:{password}".encode()).decode()
            headers["Authorization"] = f"Basic {token}"
            _secrets.update([password or name, token])
        query = dict(parse_qsl(parts.query))
        return cls(f"{parts.scheme}://{place}{parts.path}", parts.hostname, headers, query)


def _redact_record(record: logging.LogRecord) -> bool:
    record.msg, record.args = redact(record.getMessage()), ()
    return True


logging.getLogger("httpx2").addFilter(_redact_record)  # it logs each URL with its query
