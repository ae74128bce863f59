"""What the starting forms share."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from socialrl.web.deals import typing_in
from socialrl.web.deals.drafts import Draft
from socialrl.web.deals.forms import Answers, Field, Form, FormError, Group

STYLES = {
    "human": "Like most people",
    "tough": "Toughly",
    "soft": "Softly",
    "rational": "They take whatever beats no deal",
}
CURRENCY = Field("currency", "Currency", typing_in.line, "Such as USD, EUR or £.", required=False)
_FAR_APART = 20


@dataclass(frozen=True)
class Starter:
    title: str
    summary: str
    groups: Sequence[Group]
    sections: Callable[[Answers], Mapping[str, Any]]
    """The deal file's, from the answers."""

    @property
    def form(self) -> Form:
        return Form(self.groups)

    def text(self, typed: Mapping[str, str]) -> str:
        draft = Draft()
        for name, section in self.sections(self.form.answers(typed)).items():
            draft.put((name,), section or None)
        return draft.text()


def optional(name: str, label: str, read: Callable[[str], object], hint: str = "") -> Field:
    return Field(name, label, read, hint, required=False)


def given(answers: Answers, name: str, otherwise: Any) -> Any:
    return otherwise if answers[name] is None else answers[name]


def span(low: float, high: float, steps: int) -> dict[str, float]:
    """Round ends that take in `low` and `high`, about so many round steps apart."""
    if high <= low:
        return {"min": low, "max": low}
    step = typing_in.round_step((high - low) / steps)
    ends = math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9)
    return {"min": ends[0] * step, "max": ends[1] * step, "step": step}


def about(*amounts: float) -> list[float]:
    """An assumption should not look more exact than it is."""
    return [float(f"{amount:.3g}") for amount in amounts]


def guessed(amounts: Sequence[float]) -> float | Sequence[float]:
    return amounts[0] if len(amounts) == 1 else amounts


def check_scale(name: str, amounts: Sequence[float], usual: float) -> None:
    """Catches `120` where `120k` was meant."""
    for amount in amounts:
        if not usual / _FAR_APART < amount < usual * _FAR_APART:
            far = f"{typing_in.shown(amount)} is far from {typing_in.shown(usual)}"
            raise FormError({name: f"{far}; check the thousands and the decimal point of each"})
