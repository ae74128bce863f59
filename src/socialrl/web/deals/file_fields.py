"""Form fields that each show one place in a deal file, and write their answer back to it."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from socialrl.deal import DateIssue, Issue, NamedIssue
from socialrl.dealfile import Deal
from socialrl.dealfile.dates import looks_like_date
from socialrl.dealfile.fields import find, simplified
from socialrl.dealfile.guess_words import worth_subject
from socialrl.files import InputError, parse_number
from socialrl.web.deals.drafts import Draft, Place
from socialrl.web.deals.forms import Field
from socialrl.web.deals.inputs import day, days, quantity, shown, written
from socialrl.web.deals.offers import with_unit

_DATES = "A date, or a range such as 1 March 2027 to 20 March 2027."
_PARTS = {"worth": "what walking away is worth", "chance": "chance that the alternative holds"}


class FileFields:
    def __init__(self, text: str, deal: Deal) -> None:
        self.draft, self.deal = Draft(text), deal
        self.places: dict[str, Place] = {}
        """Where in the file each field belongs, by its name."""
        self._words = [*(self.draft.get("let") or ()), *deal.space.names, "busy"]

    def field(
        self, place: Place, label: str, read: Callable[[str], object], usual: str = "", **rest: Any
    ) -> Field:
        name, held = ".".join(map(str, place)), self.draft.get(*place)
        self.places[name] = place
        value = usual if held is None else _as_typed(held)
        if rest.get("kind") == "date" and held is not None:
            value = day(held)
        if "options" in rest:
            rest.setdefault("kind", "select")
            chosen = held if isinstance(held, list) else [held or usual]
            meant = {find(each, rest["options"]) for each in chosen}
            value = "\n".join(option for option in rest["options"] if option in meant)
        return Field(name, label[:1].upper() + label[1:], read, value=value, **rest)

    def optional(
        self, place: Place, label: str, read: Callable[[str], object], hint: str = "", **rest: Any
    ) -> Field:
        return self.field(place, label, read, hint=hint, required=False, **rest)

    def listing(self, place: Place, label: str, read: Callable[[str], object], hint: str) -> Field:
        """A list in the file, shown with an item to a line."""
        held = self.draft.get(*place) or []
        rows = "\n".join([held] if isinstance(held, str) else held)
        return replace(self.optional(place, label, read, hint, kind="lines"), value=rows)

    def worth(self, place: Place, change: str, usual: str = "") -> Field:
        """What `change` is worth to the side that `place` ends in. A loss is shown as a cost."""
        held = self.draft.get(*place)
        is_cost = not self.deal.meeting and _is_loss(held)
        label = worth_subject(change, str(place[-1]), is_cost=is_cost)
        field = self.field(place, label, self.amount, usual, required=bool(usual))
        if not is_cost:
            return field
        # Under its own name, a cost that was typed in a stale form is never taken for a worth.
        name = f"{field.name}.cost"
        self.places[name] = self.places.pop(field.name)
        return replace(field, name=name, value=_as_typed(_negated(held)), read=self._cost)

    def package(self, place: Place, whose: str, *, required: bool = True) -> Iterator[Field]:
        held, space = self.draft.get(*place), self.deal.space
        if held is None:
            held = dict.fromkeys(space.names)
        if not isinstance(held, dict):
            yield self._setting(place, f"{whose} {space.names[0]}", space.issues[0], required)
            return
        for key in held:
            if name := find(key, space.names):
                issue = space.issues[space.names.index(name)]
                yield self._setting((*place, key), f"{whose} {name}", issue, required)
            elif simplified(key) == "otherwise":
                yield from self.package((*place, key), f"if it falls through, {whose}")
            else:
                label = f"{whose} side: {_PARTS[simplified(key)]}"
                yield self.field((*place, key), label, self.amount, required=required)

    def amount(self, typed: str, read: Callable[[str], object] = quantity) -> object:
        """Read a number, a range, or a formula over the deal's own names."""
        try:
            return read(typed)
        except InputError:
            if any(simplified(word) in simplified(typed) for word in self._words):
                return typed
            raise

    def assumption(self, typed: str) -> object:
        has_dates = any(isinstance(issue, DateIssue) for issue in self.deal.space.issues)
        return self.amount(typed, days if has_dates and looks_like_date(typed) else quantity)

    def _cost(self, typed: str) -> object:
        cost = self.amount(typed)
        if not _numbers(cost):
            return f"-({cost})"
        if _is_loss(cost):
            raise InputError("is a cost already, so leave out the minus sign")
        return _negated(cost)

    def _setting(self, place: Place, label: str, issue: Issue, required: bool) -> Field:
        field = partial(self.field, place, with_unit(label, issue), required=required)
        held, is_guess = self.draft.get(*place), "them" in place
        if isinstance(issue, NamedIssue):
            unset = {} if required else {"": ""}
            return field(str, options=unset | {o: o for o in issue.options})
        if not isinstance(issue, DateIssue):
            is_figure = len(_numbers(held)) == 1 and not is_guess
            return field(self.amount, digits=is_figure and issue.low >= 0)
        # Their date is a guess, so its field must have room for a range.
        if not is_guess and _is_one_date(held):
            return field(day, kind="date")
        return field(partial(self.amount, read=days), hint=_DATES)


def _numbers(held: Any) -> list[float]:
    """Return the ends of a number or a range, and none for anything else."""
    with suppress(InputError):
        ends = held if isinstance(held, list) else [held] * isinstance(held, str)
        return [parse_number(end.removesuffix("%")) for end in ends]
    return []


def _is_loss(held: Any) -> bool:
    ends = _numbers(held)
    return bool(ends) and min(ends) < 0 and max(ends) <= 0


def _negated(held: Any) -> Any:
    if isinstance(held, list):
        return [*map(_negated, reversed(held))]
    return written(-_numbers(held)[0]) + "%" * held.endswith("%")


def _is_one_date(held: object) -> bool:
    with suppress(InputError):
        return isinstance(held, str) and bool(day(held))
    return False


def _as_typed(held: str | list[str]) -> str:
    if isinstance(held, list):
        return " to ".join(map(_as_typed, held))
    with suppress(InputError):
        return shown(parse_number(held))
    return " ".join(held.split())
