"""Builds the form that edits a deal from its file. Only the fields that change are written."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from socialrl.deal import DateIssue, Issue, NamedIssue
from socialrl.deal.scenario import MOST_ROUNDS
from socialrl.dealfile import Deal
from socialrl.dealfile.dates import looks_like_date
from socialrl.dealfile.fields import find, simplified
from socialrl.dealfile.reader import USUAL_ROUNDS
from socialrl.files import InputError, parse_number
from socialrl.web.deals import terms
from socialrl.web.deals.drafts import Draft, Place
from socialrl.web.deals.forms import Answers, Field, Form, Group
from socialrl.web.deals.inputs import day, days, figure, line, names, percentage, quantity, shown
from socialrl.web.deals.offers import with_unit
from socialrl.web.deals.presets.common import STYLES

_SIDES = {"me": "you", "them": "them"}
_OPENERS = {"me": "You", "them": "They"}
_RANGE = "A guess may be a range, such as 7k to 9k, or 7k to 8k to 9k with the likeliest between."
_DATES = "A date, or a range such as 1 March 2027 to 20 March 2027."
_PARTS = {"worth": "what no deal is worth", "chance": "chance that it holds"}
_REMOVE = "remove"


class Editor:
    def __init__(self, text: str, deal: Deal) -> None:
        self._draft, self._deal = Draft(text), deal
        self._words = [*(self._draft.get("let") or ()), *deal.space.names, "busy"]
        self.places: dict[str, Place] = {}
        groups = [
            Group("The deal", self._heading()),
            Group("Your walk-away point", self._limit("me"), "Exactly as good as no deal."),
            Group("Their walk-away point", self._limit("them"), _RANGE),
            Group("Assumptions", self._formulas("let")),
            *map(self._term, deal.space.issues),
            Group("Must-haves", self._must_haves(), "What nothing else makes up for.", True),
            Group("How the talks run", self._rules(), folded=True),
            Group("Formulas", self._formulas("worth"), "Added to each term’s worth.", True),
        ]
        self.form = Form([group for group in groups if group.fields])

    def apply(self, answers: Answers, draft: Draft) -> None:
        for name, answer in answers.items():
            if name in self.places:
                draft.put(self.places[name], answer)
        for issue in self._deal.space.names:
            if answers.get(f"{_REMOVE}.{issue}"):
                terms.remove(draft, self._deal, issue)

    def _field(
        self, place: Place, label: str, read: Callable[[str], object], usual: str = "", **rest: Any
    ) -> Field:
        name, held = ".".join(map(str, place)), self._draft.get(*place)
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

    def _heading(self) -> list[Field]:
        hint = "Every worth and gain is counted in it."
        return [
            self._field(("title",), "name", line, self._deal.title),
            self._field(("unit",), "currency or unit", line, hint=hint, required=False),
        ]

    def _rules(self) -> list[Field]:
        hint = f"By both sides together, up to {MOST_ROUNDS:,}. A range will do."
        return [
            self._field(("rounds",), "offers in all", quantity, str(USUAL_ROUNDS), hint=hint),
            self._field(("opens",), "who offers first", str, "me", options=_OPENERS),
            self._field(("style",), "how they bargain", str, "human", options=STYLES),
            self._field(("breakdown",), "risk that a refusal ends the talks", percentage, "0%"),
        ]

    def _limit(self, side: str) -> list[Field]:
        return list(self._package(("walk_away", side), "your" if side == "me" else "their"))

    def _package(self, place: Place, whose: str) -> Iterator[Field]:
        held, space = self._draft.get(*place), self._deal.space
        if not isinstance(held, dict):
            yield self._setting(place, f"{whose} {space.names[0]}", space.issues[0])
            return
        for key in held:
            if name := find(key, space.names):
                issue = space.issues[space.names.index(name)]
                yield self._setting((*place, key), f"{whose} {name}", issue)
            elif simplified(key) == "otherwise":
                yield from self._package((*place, key), f"if it falls through, {whose}")
            else:
                label = f"{whose} side: {_PARTS[simplified(key)]}"
                yield self._field((*place, key), label, self._worth)

    def _setting(self, place: Place, label: str, issue: Issue) -> Field:
        label = with_unit(label, issue)
        if isinstance(issue, NamedIssue):
            return self._field(place, label, str, options={o: o for o in issue.options})
        if not isinstance(issue, DateIssue):
            return self._field(place, label, self._worth)
        # Their date is a guess, so its field must have room for a range.
        if "me" in place and _is_one_date(self._draft.get(*place)):
            return self._field(place, label, day, kind="date")
        return self._field(place, label, partial(self._worth, read=days), hint=_DATES)

    def _term(self, issue: Issue) -> Group:
        at: Place = ("issues", issue.name)
        if isinstance(issue, NamedIssue):
            valued = isinstance(self._draft.get(*at, "options"), dict)
            options = issue.options if valued else ()
            fields = [f for o in options for f in self._worths((*at, "options", o), o, "0")]
        elif isinstance(issue, DateIssue):
            hint = "Its worth is counted from this day."
            fields = [
                self._field((*at, "min"), f"earliest {issue.name}", day, kind="date", hint=hint),
                self._field((*at, "max"), f"latest {issue.name}", day, kind="date"),
                self._field((*at, "step"), "in steps of (days)", line, required=False),
                *self._worths(at, "1 day later"),
            ]
        else:
            fields = [
                self._field((*at, "min"), with_unit(f"lowest {issue.name}", issue), figure),
                self._field((*at, "max"), with_unit(f"highest {issue.name}", issue), figure),
                self._field((*at, "step"), "in steps of", figure, required=False),
                *self._worths(at, "1 more"),
            ]
        fields += [] if self._deal.meeting else self._labels(issue)
        if len(self._deal.space.issues) > 1:
            box = {"yes": f"Remove {issue.name}"}
            name = f"{_REMOVE}.{issue.name}"
            fields.append(Field(name, "Not at stake?", required=False, kind="checks", options=box))
        note = "A cost is negative, and a guess may be a range."
        if self._deal.meeting:
            note = "Type busy where you cannot meet, and -100 where you know that they cannot."
        return Group(f"Term: {issue.name}", fields, note, folded=True)

    def _labels(self, issue: Issue) -> list[Field]:
        at: Place = ("issues", issue.name)
        hint = "What messages may call it, with commas between."
        aliases = self._field((*at, "aliases"), "other names", names, hint=hint, required=False)
        fields = [replace(aliases, value=", ".join(issue.aliases))]
        if not isinstance(issue, DateIssue):
            fields.insert(
                0,
                self._field(
                    (*at, "unit"), "counted in", line, hint=terms.UNIT_HINT, required=False
                ),
            )
        return fields

    def _worths(self, place: Place, what: str, usual: str = "") -> list[Field]:
        """An option's worths are required, because emptying both would delete the option."""
        return [
            self._field(
                (*place, side), f"{what}: worth to {whom}", self._worth, usual, required=bool(usual)
            )
            for side, whom in _SIDES.items()
        ]

    def _must_haves(self) -> list[Field]:
        held = self._draft.get("must_have")
        if isinstance(held, str | list):
            text = "\n".join([held] if isinstance(held, str) else held)
            self.places["must_have"] = ("must_have",)
            return [
                Field(
                    "must_have", "Conditions", _conditions, "One to a line.", text, False, "lines"
                )
            ]
        fields = []
        for issue in () if self._deal.meeting else self._deal.space.issues:
            at: Place = ("must_have", issue.name)
            if isinstance(issue, NamedIssue):
                boxes: dict[str, Any] = {"kind": "checks", "options": {o: o for o in issue.options}}
                fields.append(self._field(at, f"{issue.name}: only", str, required=False, **boxes))
                continue
            if isinstance(issue, DateIssue):
                for end, words in (("min", "not before"), ("max", "not after")):
                    label = f"{issue.name}: {words}"
                    fields.append(self._field((*at, end), label, day, required=False, kind="date"))
                continue
            for end, words in (("min", "at least"), ("max", "at most")):
                label = f"{with_unit(issue.name, issue)}: {words}"
                fields.append(self._field((*at, end), label, figure, required=False))
        return fields

    def _formulas(self, section: str) -> list[Field]:
        keys = self._draft.get(section) or ()
        if section == "let":
            return [self._field((section, key), key, self._assumption) for key in keys]
        labels = {key: f"worth to {_SIDES[simplified(key)]}" for key in keys}
        return [self._field((section, key), labels[key], str, kind="lines") for key in keys]

    def _assumption(self, typed: str) -> object:
        has_dates = any(isinstance(issue, DateIssue) for issue in self._deal.space.issues)
        return self._worth(typed, days if has_dates and looks_like_date(typed) else quantity)

    def _worth(self, typed: str, read: Callable[[str], object] = quantity) -> object:
        """Read a number, a range, or a formula over the deal's own names."""
        try:
            return read(typed)
        except InputError:
            if any(simplified(word) in simplified(typed) for word in self._words):
                return typed
            raise


def _is_one_date(held: object) -> bool:
    with suppress(InputError):
        return isinstance(held, str) and bool(day(held))
    return False


def _conditions(typed: str) -> list[str]:
    return [row.strip() for row in typed.splitlines() if row.strip()]


def _as_typed(held: str | list[str]) -> str:
    if isinstance(held, list):
        return " to ".join(map(_as_typed, held))
    with suppress(InputError):
        return shown(parse_number(held))
    return " ".join(held.split())
