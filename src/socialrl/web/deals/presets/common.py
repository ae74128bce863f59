"""What the presets share."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from socialrl.files import InputError
from socialrl.web.deals import inputs, typos
from socialrl.web.deals.drafts import Draft, Place, as_form_error
from socialrl.web.deals.forms import Answers, Doubt, Field, Form, Group

STYLES = {
    "human": "Like most people",
    "tough": "Toughly",
    "soft": "Softly",
    "rational": "They take whatever beats no deal",
}
KINDS = {
    "listing": "Something listed online",
    "car": "A car",
    "house": "A home",
    "rent": "Rent",
    "supplier": "A supplier’s goods or services",
    "job": "A job",
}
_NEEDS = {
    "low": "Not much: push for the best terms",
    "normal": "I would like it to happen",
    "high": "Badly: do not risk losing it",
}
NEED = Field(
    "need",
    "How much do you need this deal?",
    value="normal",
    required=False,
    kind="radios",
    options=_NEEDS,
)
CURRENCY = Field("currency", "Currency", inputs.line, "Such as USD, EUR or £.", required=False)
_REASONS = {
    "comparables": (
        "Comparable prices",
        "What similar ones go for: a figure or a sentence to a line.",
    ),
    "competing offer": ("A competing offer", "Only if you have one: a figure, or a sentence."),
    "current rate": ("Your current rate", "What you pay or earn now, if they may know it."),
}
REASONS = Group(
    "True reasons that you can give them",
    [
        Field(f"reasons.{key}", label, inputs.lines, hint, required=False, kind="lines")
        for key, (label, hint) in _REASONS.items()
    ],
    "The words that we suggest may say these to the other side, and use no other reasons.",
    folded=True,
)
_FAR_APART = 4


@dataclass(frozen=True)
class Preset:
    title: str
    summary: str
    groups: Sequence[Group]
    sections: Callable[[Answers], dict[str, Any]]
    """Builds the deal file's sections from the answers."""
    alike: Sequence[str]
    """Fields whose amounts should be near the first one's. The deal's ranges are built around
    these amounts, so the deal alone cannot show that one is mistyped."""
    places: Mapping[str, Place] = field(default_factory=dict)
    """Where other answers go in the file, so that an error there is shown beside its field."""

    @property
    def form(self) -> Form:
        return Form([*self.groups, REASONS])

    def text(self, typed: Mapping[str, str]) -> str:
        draft, answers = Draft(), self.form.answers(typed)
        for name, section in self.sections(answers).items():
            draft.put((name,), section or None)
        as_typed = {each.name: tuple(each.name.split(".")) for each in (NEED, *REASONS.fields)}
        for name, place in as_typed.items():
            draft.put(place, answers[name])
        try:
            typos.query(draft, typed, own=list(self._doubts(answers)))
        except InputError as error:
            raise as_form_error(error, {**as_typed, **self.places}) from error
        return draft.text()

    def _doubts(self, answers: Answers) -> Iterator[Doubt]:
        labels = {each.name: each.label for each in self.form.fields}
        first, *others = self.alike
        usual = answers[first]
        for name in others:
            given = answers[name]
            for amount in filter(None, given if isinstance(given, list) else [given]):
                if not usual / _FAR_APART < amount < usual * _FAR_APART:
                    question = (
                        f"{labels[name]}: {inputs.shown(amount)} is far from the "
                        f"{labels[first].lower()}, {inputs.shown(usual)}. Is one of them mistyped?"
                    )
                    yield Doubt(inputs.written(amount), question, name)


def optional(name: str, label: str, read: Callable[[str], object], hint: str = "") -> Field:
    return Field(name, label, read, hint, required=False)


def answer_or(answers: Answers, name: str, otherwise: Any) -> Any:
    return otherwise if answers[name] is None else answers[name]


def issue_range(low: float, high: float, steps: int) -> dict[str, float]:
    """Return a range of round numbers that covers `low` to `high` in about `steps` steps."""
    if high <= low:
        return {"min": low, "max": low}
    step = inputs.round_step((high - low) / steps)
    ends = math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9)
    return {"min": ends[0] * step, "max": ends[1] * step, "step": step}


def range_up_to(low: float, high: float, steps: int) -> dict[str, float]:
    """As `issue_range`, but it ends exactly at `high`, which the user may have typed."""
    return issue_range(low, high, steps) | {"max": max(low, high)}


def rounded(*amounts: float) -> list[float]:
    """Round to three digits, so that an assumption does not look more exact than it is."""
    return [float(f"{amount:.3g}") for amount in amounts]


def number_or_range(amounts: Sequence[float]) -> float | Sequence[float]:
    return amounts[0] if len(amounts) == 1 else amounts
