"""The shell of every page: one file that needs no network, with all text escaped."""

import base64
import hashlib
import re
import zlib
from functools import cache
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from socialrl.reports import wording

# Control characters, marks that reverse the text after them, and halves of characters.
_UNSHOWABLE = re.compile("[\x00-\x08\x0b\x0e-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def render_page(template: str, *, title: str, script: str | None = None, **values: object) -> str:
    """Fill in a template that extends `base.html`.

    `script` names a file beside the templates. It is the only script that the browser will run.
    """
    code = asset(script) if script else Markup()
    digest = base64.b64encode(hashlib.sha256(code.encode()).digest()).decode()
    page = environment().get_template(template)
    return showable(page.render(title=title, script=code, script_digest=digest, **values))


@cache
def environment() -> Environment:
    shared = Environment(
        loader=PackageLoader("socialrl.reports"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    shared.globals["asset"] = asset
    shared.filters |= wording.FILTERS | {"packed": _packed}
    return shared


def showable(html: str) -> str:
    return _UNSHOWABLE.sub("\N{REPLACEMENT CHARACTER}", html)


def _packed(html: Markup) -> str:
    """Compress part of a page, for its script to unpack on demand."""
    return base64.b64encode(zlib.compress(showable(html).encode(), level=3)).decode()


def asset(name: str) -> Markup:
    return Markup((files("socialrl.reports") / "templates" / name).read_text(encoding="utf-8"))
