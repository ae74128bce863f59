"""Forms as data: what is asked, how each answer is read, and what was wrong with it."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from fastapi import Depends, Request

from socialrl.files import InputError
from socialrl.web.deals.inputs import needs_only_digits
from socialrl.web.middleware import MOST_BYTES

Answers = dict[str, Any]
WHOLE_FORM = ""
"""The key of an error that belongs to no single field."""
_LONGEST_ANSWER = 10_000
_MOST_FIELDS = 20_000


@dataclass(frozen=True)
class Field:
    name: str
    label: str
    read: Callable[[str], object] = str
    hint: str = ""
    value: str = ""
    """The initial value."""
    required: bool = True
    kind: Literal["text", "lines", "date", "file", "select", "radios", "checks"] = "text"
    options: Mapping[str, str] = field(default_factory=dict)
    """The label of each value. For a text field, they are only suggestions."""
    digits: bool = False
    """If true, a phone shows its keypad even though `read` takes more than digits."""

    @property
    def has_keypad(self) -> bool:
        return self.digits or needs_only_digits(self.read)

    def answer(self, typed: str) -> object:
        """Parse what was typed. Return None if an optional field is empty."""
        if len(typed) > _LONGEST_ANSWER:
            raise InputError(f"is longer than the limit of {_LONGEST_ANSWER:,} characters")
        if not typed.strip():
            if self.required:
                raise InputError("this is needed")
            return None
        chosen = typed.split("\n") if self.kind == "checks" else [typed]
        if self.kind in ("select", "radios", "checks") and not set(chosen) <= set(self.options):
            raise InputError("choose from the list")
        return chosen if self.kind == "checks" else self.read(typed.strip())


@dataclass(frozen=True)
class Group:
    title: str
    fields: Sequence[Field]
    note: str = ""
    folded: bool = False


@dataclass(frozen=True)
class Doubt:
    """A question about a figure that looks mistyped."""

    figure: str
    question: str
    field: str = WHOLE_FORM


class FormError(Exception):
    def __init__(
        self, causes: Mapping[str, str], status: int = 400, doubts: Sequence[Doubt] = ()
    ) -> None:
        self.doubts = doubts
        self.causes = {name: _sentence(cause) for name, cause in causes.items()}
        self.status = status


@dataclass(frozen=True)
class Form:
    groups: Sequence[Group]
    typed: Mapping[str, str] | None = None
    errors: Mapping[str, str] = field(default_factory=dict)
    doubts: Sequence[Doubt] = ()

    @property
    def fields(self) -> list[Field]:
        return [each for group in self.groups for each in group.fields]

    @property
    def first_values(self) -> dict[str, str]:
        """A form sends these back, so that what was typed can be told from what was shown."""
        return {each.name: each.value for each in self.fields}

    def value(self, of: Field) -> str:
        return of.value if self.typed is None else self.typed.get(of.name, "")

    def answers(self, typed: Mapping[str, str], *, changed_only: bool = False) -> Answers:
        """Parse every field. One `FormError` reports all those that are wrong."""
        answers, causes = {}, {}
        for each in self.fields:
            given = typed.get(each.name, "")
            if changed_only and given == each.value:
                continue
            try:
                answers[each.name] = each.answer(given)
            except InputError as error:
                causes[each.name] = str(error)
        if causes:
            raise FormError(causes)
        return answers

    def with_errors(self, typed: Mapping[str, str], error: FormError) -> "Form":
        return Form(self.groups, typed, error.causes, error.doubts)


@contextmanager
def field_errors(name: str) -> Iterator[None]:
    """Turn an `InputError` into an error that is shown beside the field `name`."""
    try:
        yield
    except InputError as error:
        raise FormError({name: str(error)}) from error


async def _typed(request: Request) -> dict[str, str]:
    """Read the posted form. The values of checkboxes that share a name are joined by newlines."""
    sent = await request.form(max_fields=_MOST_FIELDS, max_part_size=MOST_BYTES)
    values: dict[str, list[str]] = {}
    for name, value in sent.multi_items():
        if isinstance(value, str):
            values.setdefault(name, []).append(value.replace("\r\n", "\n"))
    return {name: "\n".join(given) for name, given in values.items()}


FormData = Annotated[dict[str, str], Depends(_typed)]


def _sentence(cause: str) -> str:
    cause = cause.replace("`", "")
    if cause.startswith(("is ", "should ", "must ", "cannot ", "does ", "has ", "needs ")):
        cause = f"this {cause}"
    return cause[:1].upper() + cause[1:] + ("" if cause.endswith((".", "?")) else ".")
