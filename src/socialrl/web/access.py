"""Who may reach the server: the names that it answers to, and its token."""

import hashlib
import hmac
import re
from dataclasses import dataclass, field
from ipaddress import IPv4Address, IPv6Address, ip_address

from socialrl.files import InputError

SHORTEST_TOKEN = 16
_TOKEN = re.compile(rf"[!-~]{{{SHORTEST_TOKEN},512}}")
_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([a-z0-9._-]+))(?::\d{1,5})?", re.ASCII)


@dataclass(frozen=True)
class Access:
    """The server's names and token. A token is required if other machines can reach it."""

    host: str = "127.0.0.1"
    """The address that the server listens on."""
    names: tuple[str, ...] = ()
    """Other names that it is reached by, such as a proxy's."""
    token: str | None = field(default=None, repr=False)

    def __post_init__(self) -> None:
        for name in self.names:
            if not _name_in(name):
                raise InputError(f"{name!r} is not a host name: give one like deals.example.com")
        if self.token is not None and not _TOKEN.fullmatch(self.token):
            raise InputError(
                f"the token must be {SHORTEST_TOKEN} to 512 ASCII characters, with no spaces"
            )
        exposed = [name for name in (self.host, *self._names) if not _is_loopback(name)]
        if exposed and self.token is None:
            raise InputError(
                f"{exposed[0]!r} can be reached from other machines, so a token is required. "
                "Set SOCIALRL_TOKEN, or give --token-file."
            )

    def answers_to(self, host_header: str) -> bool:
        """Guard against DNS rebinding, which needs a name, so that any IP address is safe."""
        name = _name_in(host_header)
        if not name:
            return False
        if _is_loopback(name) or name in (self.host.lower(), *self._names):
            return True
        return _address(name) is not None and not _is_loopback(self.host)

    def is_token(self, given: str) -> bool:
        return self.token is not None and _same(given, self.token)

    def is_session(self, cookie: str) -> bool:
        return self.token is not None and _same(cookie, self.session)

    @property
    def session(self) -> str:
        """The cookie that a browser keeps in place of the token. A new token invalidates it."""
        return hmac.new((self.token or "").encode(), b"socialrl session", "sha256").hexdigest()

    @property
    def _names(self) -> list[str]:
        return [_name_in(name) for name in self.names]


def _name_in(host_header: str) -> str:
    """Return the host's name without its port, or "" if the header is malformed."""
    match = _HOST.fullmatch(host_header.lower())
    return (match[1] or match[2]) if match else ""


def _address(name: str) -> IPv4Address | IPv6Address | None:
    try:
        return ip_address(name)
    except ValueError:
        return None


def _is_loopback(name: str) -> bool:
    address = _address(name)
    return address.is_loopback if address is not None else name.lower() == "localhost"


def _same(given: str, secret: str) -> bool:
    """Compare in constant time. Comparing digests hides the secret's length too."""
    digests = (hashlib.sha256(text.encode(errors="replace")).digest() for text in (given, secret))
    return hmac.compare_digest(*digests)
