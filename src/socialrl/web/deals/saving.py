"""Changing a saved deal from a form that may have been open for a while."""

from collections.abc import Callable, Mapping

from socialrl.files import InputError
from socialrl.web.deals.drafts import Draft, Place, as_form_error
from socialrl.web.deals.forms import WHOLE_FORM, FormError
from socialrl.web.store import DealStore, SavedDeal

_STALE = (
    "Nothing was saved, because this deal has changed since the page was opened. "
    "Check what is shown, and send it again if it still holds."
)


def check_fresh(saved: SavedDeal, typed: Mapping[str, str]) -> None:
    """Refuse a stale form, so that a double click or a second tab cannot corrupt the deal."""
    if typed.get("revision", saved.revision) != saved.revision:
        raise FormError({WHOLE_FORM: _STALE}, 409)


def save_change(
    store: DealStore,
    saved: SavedDeal,
    change: Callable[[Draft], None],
    places: Mapping[str, Place] | None = None,
) -> None:
    """Apply and save `change`. `places` maps fields to places in the file, to position errors."""

    def changed(text: str) -> str:
        if text != saved.text:
            raise FormError({WHOLE_FORM: _STALE}, 409)
        draft = Draft(text)
        change(draft)
        return draft.text()

    try:
        store.update(saved.id, changed)
    except InputError as error:
        raise as_form_error(error, places or {}) from error
