"""What the presets share."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from socialrl.web.deals import inputs
from socialrl.web.deals.drafts import Draft
from socialrl.web.deals.forms import Answers, Field, Form, FormError, Group

STYLES = {
    "human": "Like most people",
    "tough": "Toughly",
    "soft": "Softly",
    "rational": "They take whatever beats no deal",
}
CURRENCY = Field("currency", "Currency", inputs.line, "Such as USD, EUR or £.", required=False)
_FAR_APART = 20


@dataclass(frozen=True)
class Preset:
    title: str
    summary: str
    groups: Sequence[Group]
    sections: Callable[[Answers], Mapping[str, Any]]
    """Builds the deal file's sections from the answers."""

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


def answer_or(answers: Answers, name: str, otherwise: Any) -> Any:
    return otherwise if answers[name] is None else answers[name]


def issue_range(low: float, high: float, steps: int) -> dict[str, float]:
    """Return a range of round numbers that covers `low` to `high` in about `steps` steps."""
    if high <= low:
        return {"min": low, "max": low}
    step = inputs.round_step((high - low) / steps)
    ends = math.floor(low / step + 1e-9), math.ceil(high / step - 1e-9)
    return {"min": ends[0] * step, "max": ends[1] * step, "step": step}


def rounded(*amounts: float) -> list[float]:
    """Round to three digits, so that an assumption does not look more exact than it is."""
    return [float(f"{amount:.3g}") for amount in amounts]


def number_or_range(amounts: Sequence[float]) -> float | Sequence[float]:
    return amounts[0] if len(amounts) == 1 else amounts


def check_scale(name: str, amounts: Sequence[float], usual: float) -> None:
    """Refuse amounts far from the usual one, such as `120` where `120k` was meant."""
    for amount in amounts:
        if not usual / _FAR_APART < amount < usual * _FAR_APART:
            far = f"{inputs.shown(amount)} is far from {inputs.shown(usual)}"
            raise FormError({name: f"{far}; check the thousands and the decimal point of each"})
