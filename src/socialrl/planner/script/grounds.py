"""The user's reasons as sentences, less those whose figures would work against my offer."""

from dataclasses import dataclass
from statistics import fmean

from socialrl.dealfile.reasons import Reason, has_competing_offer
from socialrl.guard.verdict import Objection
from socialrl.language.text import Figure, Passage, could_be_amount, find_figures
from socialrl.planner.script.position import Position, capitalized, listed

_PRICE_LIKE = 1.6
"""A figure within this factor of my offer is taken for a price, and not a mileage or a repair."""
_SHORTEST_SENTENCE = 4
"""In words."""
_ORDER = ("comparable", "current rate", "other")
_WALK_AWAY = "it would point them to your walk-away point"


@dataclass(frozen=True)
class Ground:
    typed: str
    sentence: str
    is_competing: bool = False


def grounds_for(position: Position) -> tuple[list[Ground], list[str]]:
    """Return the reasons to give, the strongest first, and a note on each that is held back."""
    usable, notes = [], []
    for reason in position.deal.reasons:
        if why := _works_against(reason, position):
            notes.append(left_out(reason.text, why, competing=reason.kind == "competing offer"))
        else:
            usable.append(reason)
    figures = [each for each in usable if each.kind == "comparable" and each.bare_figure]
    grounds = [_comparables(figures, position)] if figures else []
    grounds += [
        Ground(reason.text, _sentence(reason, position))
        for kind in _ORDER
        for reason in usable
        if reason.kind == kind and reason not in figures
    ]
    # A reason persuades less each time, so later offers lead with those not yet given.
    turn = len(position.mine) % len(grounds) if grounds else 0
    competing = [
        Ground(reason.text, _sentence(reason, position), is_competing=True)
        for reason in usable
        if reason.kind == "competing offer"
    ]
    return [*competing, *grounds[turn:], *grounds[:turn]], notes


def bare_mention(position: Position) -> Ground | None:
    """Say that there is a competing offer, with no name or figure."""
    sentence = f"To be open with you, {_lowered(position.voice.competing)}."
    return Ground(sentence, sentence, True) if has_competing_offer(position.deal) else None


def left_out(typed: str, why: str, *, competing: bool) -> str:
    what = "The detail of your competing offer" if competing else "Your reason"
    return f"{what}, “{typed}”, is left out: {why}."


def why_stopped(fault: Objection) -> str:
    if fault.kind == "leak":
        return f"it could give away something private ({fault.reason})"
    if fault.kind == "lie" and fault.certain:
        return f"it disagrees with the rest of your deal ({fault.reason})"
    return "it could not be checked, since it might be read as changing your offer"


def _works_against(reason: Reason, position: Position) -> str | None:
    """They will take a price that I quote as one that I would agree to."""
    price, terms = position.price, position.terms
    if not price or not terms:
        return None
    passage = Passage(reason.text)
    theirs = [float(each[price.name]) for each in position.theirs]
    quoted = [
        figure.value
        for figure in find_figures(passage)
        if figure.value and could_be_amount(passage, figure)
        if reason.bare_figure or _is_price(figure, position)
        if reason.kind != "other" or figure.value not in theirs
    ]
    if not quoted:
        return None
    if any(figure in position.deal.walk_away_amounts for figure in quoted):
        return _WALK_AWAY
    figure, sign = fmean(quoted), -1 if position.paying else 1
    if theirs and sign * figure <= sign * theirs[-1]:
        return "its figure is no better for you than their own, so it argues their case"
    if 2 * position.gain({**terms, price.name: figure}) < position.gain(terms):
        return "its figure is nearer your walk-away point than your offer, so they would aim for it"
    return None


def _lowered(sentence: str) -> str:
    return sentence if sentence.startswith("I") else sentence[0].lower() + sentence[1:]


def _comparables(reasons: list[Reason], position: Position) -> Ground:
    figures = listed([_figure(reason, position) for reason in reasons])
    return Ground(", ".join(r.text for r in reasons), position.voice.comparable.format(figures))


def _figure(reason: Reason, position: Position) -> str:
    figure = reason.bare_figure
    if figure and figure.value and not (figure.currency or figure.period):
        return position.money(figure.value)
    return reason.text.rstrip(".")


def _sentence(reason: Reason, position: Position) -> str:
    """Keep a sentence as it is. Introduce a figure, or a note such as `same model at Carmart`."""
    voice, words = position.voice, reason.text
    templates = {"comparable": voice.comparable, "current rate": voice.current}
    if reason.kind != "other" and (reason.bare_figure or _starts_with_price(words, position)):
        template = templates.get(reason.kind, f"{voice.competing} at {{}}.")
        return template.format(_figure(reason, position))
    words += "" if words.endswith((".", "!", "?")) else "."
    first, *others = words.split()
    whole = first.casefold() in ("i", "we", "my", "our") or (
        first[0].isupper() and len(others) + 1 >= _SHORTEST_SENTENCE
    )
    if whole or reason.kind == "other":
        return capitalized(words)
    leads = {"comparable": "For comparison", "current rate": "The current rate"}
    return f"{leads.get(reason.kind, voice.competing)}: {words}"


def _starts_with_price(words: str, position: Position) -> bool:
    figures = find_figures(Passage(words))
    return bool(figures) and figures[0].start == 0 and _is_price(figures[0], position)


def _is_price(figure: Figure, position: Position) -> bool:
    if not (figure.value and position.price and position.terms):
        return False
    offered = float(position.terms[position.price.name])
    return offered / _PRICE_LIKE < figure.value < offered * _PRICE_LIKE
