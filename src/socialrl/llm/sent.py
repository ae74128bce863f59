"""What was really sent to a model, which may not be what was asked for."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace

_USUAL_SHARE = 0.2


@dataclass(frozen=True)
class Sent:
    """One form of request. None means that the field was left out."""

    model: str
    api: str
    output: str
    """How the reply was asked for, such as `forced tools`, `JSON schema` or `text`."""
    temperature: float | None = None
    reply_tokens: int | None = None
    reasoning_effort: str | None = None
    extra: str | None = None
    """The user's own parameters, as JSON."""
    calls: int = 1

    @property
    def settings(self) -> str:
        limit = f"replies of up to {self.reply_tokens:,} tokens" if self.reply_tokens else None
        parts = [
            self.api,
            self.output,
            "no temperature" if self.temperature is None else f"temperature {self.temperature:g}",
            limit or "no limit on replies",
            self.reasoning_effort and f"reasoning effort {self.reasoning_effort}",
            self.extra,
        ]
        return ", ".join(filter(None, parts))


def tally(forms: Iterable[Sent]) -> tuple[Sent, ...]:
    """Add up the calls of like forms, the commonest first."""
    counts: Counter[Sent] = Counter()
    for form in forms:
        counts[replace(form, calls=0)] += form.calls
    return tuple(replace(form, calls=calls) for form, calls in counts.most_common())


def usual_settings(forms: Iterable[Sent]) -> list[str]:
    """Leave out the forms that only a few calls took, such as last attempts in JSON."""
    forms = tally(replace(form, model="") for form in forms)
    least = _USUAL_SHARE * sum(form.calls for form in forms)
    return sorted(f.settings for f in forms if f.calls >= least or f is forms[0])
