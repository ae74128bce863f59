"""A form that was sent after its deal had changed, as from a second tab."""

import json
from collections.abc import Mapping
from contextlib import suppress

from socialrl.web.deals.forms import WHOLE_FORM, Field, Form, FormError
from socialrl.web.store import SavedDeal

_MOST_LISTED = 8


def is_stale(saved: SavedDeal, typed: Mapping[str, str]) -> bool:
    return typed.get("revision", saved.revision) != saved.revision


def caught_up(form: Form, typed: Mapping[str, str]) -> Form:
    """Return the deal's present `form`, with only what was typed over the stale one's values.

    Sending it can then never bring back an old value. Where both changed a field, the saved value
    stays, and what was typed is shown beside it.
    """
    first = _first_values(typed)
    values, causes, news = {}, {}, []
    for each in form.fields:
        given = typed.get(each.name, "")
        was = first.pop(each.name, None)
        is_typed = given != each.value and given != (was or "")
        values[each.name] = given if is_typed and was == each.value else each.value
        if was is not None and was != each.value:
            news.append(f"{each.label}: now {_said(each, each.value)}, was {_said(each, was)}.")
        if is_typed and was != each.value:
            causes[each.name] = (
                f"this is now {_said(each, each.value)}. You typed {_said(each, given)}: "
                "enter it again if it still holds"
            )
    gone = [typed[name] for name, was in first.items() if typed.get(name, "") not in (was, "")]
    lines = ["Nothing was saved, because this deal has changed since the page was opened."]
    lines += news[:_MOST_LISTED]
    if gone:
        lines.append(f"You typed {'; '.join(gone)} where the deal no longer has a place for it.")
    lines.append("The form now shows the newer deal, with your changes. Check it and send it again")
    return form.with_errors(values, FormError(causes | {WHOLE_FORM: "\n".join(lines)}))


def _first_values(typed: Mapping[str, str]) -> dict[str, str]:
    with suppress(ValueError, AttributeError, RecursionError):
        return {name: str(value) for name, value in json.loads(typed.get("first", "")).items()}
    return {}


def _said(field: Field, value: str) -> str:
    return ", ".join(field.options.get(each, each) for each in value.split("\n")) or "empty"
