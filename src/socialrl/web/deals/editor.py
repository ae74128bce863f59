"""Builds the form that edits a deal from its file. Only the fields that change are written."""

from dataclasses import replace
from typing import Any

from socialrl.deal import DateIssue, Issue, NamedIssue
from socialrl.dealfile import Deal
from socialrl.dealfile.fields import simplified
from socialrl.dealfile.guess_words import change_words
from socialrl.web.deals import circumstances, terms
from socialrl.web.deals.drafts import Draft, Place
from socialrl.web.deals.file_fields import FileFields
from socialrl.web.deals.forms import Answers, Field, Form, Group, field_errors
from socialrl.web.deals.inputs import day, figure, line, lines, names
from socialrl.web.deals.new_term import UNIT_HINT
from socialrl.web.deals.offers import with_unit

_SIDES = {"me": "you", "them": "them"}
_RANGE = "A guess may be a range, such as 7k to 9k, or 7k to 8k to 9k with the likeliest between."
_FORMULAS = "How the terms and assumptions add up. You seldom need to change these."
_REMOVE = "remove"


class Editor:
    def __init__(self, text: str, deal: Deal) -> None:
        self._file, self._deal = FileFields(text, deal), deal
        self.places = self._file.places
        mine = list(self._file.package(("walk_away", "me"), "your"))
        theirs = list(self._file.package(("walk_away", "them"), "their"))
        groups = [
            circumstances.heading(self._file),
            Group("Your walk-away point", mine, "Exactly as good as no deal."),
            Group("Their walk-away point", theirs, _RANGE),
            Group("Assumptions", self._assumptions()),
            *map(self._term, deal.space.issues),
            Group("Must-haves", self._must_haves(), "What nothing else makes up for.", True),
            *circumstances.groups(self._file),
            Group("Formulas", self._formulas(), _FORMULAS, True),
        ]
        self.form = Form([group for group in groups if group.fields])

    def apply(self, answers: Answers, draft: Draft) -> None:
        for name, answer in answers.items():
            if name in self.places:
                draft.put(self.places[name], answer)
        circumstances.settle_length(draft, answers)
        for issue in self._deal.space.names:
            if answers.get(box := f"{_REMOVE}.{issue}"):
                draft.deal()  # so that no other mistake is blamed on the removal
                with field_errors(box):
                    terms.remove(draft, issue)

    def _term(self, issue: Issue) -> Group:
        at: Place = ("issues", issue.name)
        file = self._file
        if isinstance(issue, NamedIssue):
            options = issue.options if isinstance(file.draft.get(*at, "options"), dict) else ()
            # An option's worths are required, because emptying both would delete the option.
            fields = [
                file.worth((*at, "options", option, side), change_words(issue, option), "0")
                for option in options
                for side in _SIDES
            ]
        else:
            change = change_words(issue, unit=self._deal.unit)
            fields = [*self._span(issue), *(file.worth((*at, side), change) for side in _SIDES)]
        fields += [] if self._deal.meeting else self._labels(issue)
        if len(self._deal.space.issues) > 1:
            box = {"yes": f"Remove {issue.name}"}
            name = f"{_REMOVE}.{issue.name}"
            fields.append(Field(name, "Not at stake?", required=False, kind="checks", options=box))
        note = "A guess may be a range. A worth with a minus sign is a cost."
        if self._deal.meeting:
            note = "Type busy where you cannot meet, and -100 where you know that they cannot."
        return Group(f"Term: {issue.name}", fields, note, folded=True)

    def _span(self, issue: Issue) -> list[Field]:
        at: Place = ("issues", issue.name)
        field, optional = self._file.field, self._file.optional
        if isinstance(issue, DateIssue):
            hint = "Its worth is counted from this day."
            return [
                field((*at, "min"), f"earliest {issue.name}", day, kind="date", hint=hint),
                field((*at, "max"), f"latest {issue.name}", day, kind="date"),
                optional((*at, "step"), "in steps of (days)", line, digits=True),
            ]
        digits = _is_unsigned(issue)
        return [
            field((*at, "min"), with_unit(f"lowest {issue.name}", issue), figure, digits=digits),
            field((*at, "max"), with_unit(f"highest {issue.name}", issue), figure, digits=digits),
            optional((*at, "step"), "in steps of", figure, digits=True),
        ]

    def _labels(self, issue: Issue) -> list[Field]:
        at: Place = ("issues", issue.name)
        hint = "What messages may call it, with commas between."
        aliases = self._file.optional((*at, "aliases"), "other names", names, hint)
        fields = [replace(aliases, value=", ".join(issue.aliases))]
        if not isinstance(issue, DateIssue):
            fields.insert(0, self._file.optional((*at, "unit"), "counted in", line, UNIT_HINT))
        return fields

    def _must_haves(self) -> list[Field]:
        held, optional = self._file.draft.get("must_have"), self._file.optional
        if isinstance(held, str | list):
            return [self._file.listing(("must_have",), "conditions", lines, "One to a line.")]
        fields = []
        for issue in () if self._deal.meeting else self._deal.space.issues:
            at: Place = ("must_have", issue.name)
            if isinstance(issue, NamedIssue):
                boxes: dict[str, Any] = {"kind": "checks", "options": {o: o for o in issue.options}}
                fields.append(optional(at, f"{issue.name}: only", str, **boxes))
            elif isinstance(issue, DateIssue):
                for end, words in (("min", "not before"), ("max", "not after")):
                    fields.append(optional((*at, end), f"{issue.name}: {words}", day, kind="date"))
            else:
                for end, words in (("min", "at least"), ("max", "at most")):
                    label = f"{with_unit(issue.name, issue)}: {words}"
                    fields.append(optional((*at, end), label, figure, digits=_is_unsigned(issue)))
        return fields

    def _assumptions(self) -> list[Field]:
        file = self._file
        return [
            file.field(("let", key), key, file.assumption) for key in file.draft.get("let") or ()
        ]

    def _formulas(self) -> list[Field]:
        return [
            self._file.field(
                ("worth", key),
                f"what a deal is worth to {_SIDES[simplified(key)]}",
                str,
                kind="lines",
            )
            for key in self._file.draft.get("worth") or ()
        ]


def _is_unsigned(issue: Issue) -> bool:
    return not isinstance(issue, NamedIssue) and issue.low >= 0
