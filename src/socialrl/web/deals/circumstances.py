"""The Edit form's fields for all that surrounds the terms: need, length, time and rivals."""

from collections.abc import Iterator
from dataclasses import replace

from socialrl.deal.scenario import MOST_ROUNDS
from socialrl.dealfile.kinds import usual_rounds
from socialrl.web.deals.drafts import Draft, Place
from socialrl.web.deals.file_fields import FileFields
from socialrl.web.deals.forms import Answers, Field, FormError, Group
from socialrl.web.deals.inputs import figure, line, lines, percentage, positive, quantity, within
from socialrl.web.deals.presets.common import KINDS, NEED, REASONS, STYLES

_OPENERS = {"me": "You", "them": "They"}
_TIME = "Leave these empty if waiting costs you nothing, and your alternative will keep."


def heading(file: FileFields) -> Group:
    deal = file.deal
    fields = [
        file.field(("title",), "name", line, deal.title),
        file.optional(
            ("unit",), "currency or unit", line, "Every worth and gain is counted in it."
        ),
        file.optional(("counterpart",), "who you are dealing with", line),
        file.field(("need",), NEED.label, str, deal.need, kind="radios", options=NEED.options),
    ]
    return Group("The deal", fields)


def groups(file: FileFields) -> list[Group]:
    rules = Group("How the talks run", _rules(file), folded=True)
    if file.deal.meeting:
        return [rules]
    return [
        replace(REASONS, fields=_reasons(file)),
        Group("Other quotes", list(_figures(file, ("rivals",))), folded=True),
        Group("Other bidders", list(_figures(file, ("bidders",))), folded=True),
        Group("Time", _time(file), _TIME, True),
        rules,
        Group("Figures that you said are right", _confirmed(file), folded=True),
    ]


def settle_length(draft: Draft, answers: Answers) -> None:
    """Talks have an expected length or a firm one, so the one just typed replaces the other."""
    if answers.get("rounds") and answers.get("deadline"):
        raise FormError({"deadline": "give either this or how long you expect the talks to last"})
    for typed, other in (("rounds", "deadline"), ("deadline", "rounds")):
        if answers.get(typed):
            draft.put((other,), None)


def _rules(file: FileFields) -> list[Field]:
    usual = usual_rounds(file.deal.kind)
    expected = f"Offers by both sides together. A range will do. Left empty, about {usual}."
    firm = "Only if both sides know that talks end after this many. It replaces what you expect."
    fields = [
        file.optional(("rounds",), "how many offers you expect", quantity, expected),
        file.optional(
            ("deadline",), "firm limit on offers", within(1, MOST_ROUNDS, whole=True), firm
        ),
        file.field(("opens",), "who offers first", str, "me", options=_OPENERS),
        file.field(("style",), "how they bargain", str, "human", options=STYLES),
        file.field(("breakdown",), "extra risk that each refusal ends the talks", percentage, "0%"),
    ]
    if not file.deal.meeting:
        fields += [
            file.optional(("kind",), "kind of deal", str, options={"": "Something else"} | KINDS),
            file.optional(("list_price",), "list price", positive, "If it is not their offer."),
        ]
    return fields


def _reasons(file: FileFields) -> list[Field]:
    hint = "A sentence to a line."
    if isinstance(file.draft.get("reasons"), str | list):
        return [file.listing(("reasons",), "reasons", lines, hint)]
    named = [file.listing(tuple(f.name.split(".")), f.label, lines, f.hint) for f in REASONS.fields]
    return [*named, file.listing(("reasons", "other"), "other reasons", lines, hint)]


def _confirmed(file: FileFields) -> list[Field]:
    hint = "One to a line. They are not queried as typos."
    field = file.listing(
        ("confirmed",), "figures", lambda typed: [*map(figure, lines(typed))], hint
    )
    return [field] if field.value else []


def _figures(file: FileFields, place: Place) -> Iterator[Field]:
    yield from ()


def _time(file: FileFields) -> list[Field]:
    per = "offer" if file.draft.get("time", "cost per round") else "day"
    cost = ("time", "cost per round" if per == "offer" else "cost per day")
    when = "A date, such as 1 March 2027, or a count, such as 4 offers."
    return [
        file.optional(cost, f"what each further {per} costs you", file.amount),
        file.optional(("time", "days per round"), "days from one offer to the next", quantity),
        file.optional(("time", "alternative expires"), "your alternative expires", line, when),
        *file.package(("time", "after that"), "after that, your walk-away", required=False),
    ]
