"""Every likely way to read a message, and the chance of each.

A hypothesis gives the message a speech act and each mention a role. Those that come to the same
move pool their chances, so a number's role matters only where it would change the move.
"""

from collections.abc import Iterator
from typing import NamedTuple

from socialrl.files import InputError
from socialrl.games import Action
from socialrl.language.reading.context import Context, UnlikelyError, UnsureError
from socialrl.language.reading.mentions import Mention, Message
from socialrl.language.reading.package import Package, assemble
from socialrl.language.text import NEGATION, Passage, any_of, find_figures

_ACTIONS = {
    "offer": Action.OFFER,
    "accept": Action.ACCEPT,
    "reject": Action.REJECT,
    "leave": Action.WALK_AWAY,
    "say": Action.SAY,
}
_BEAM, _NEGLIGIBLE = 24, 0.002
_UNLIKELY = 0.3
"""The weight left to what people seldom write, such as an offer with no terms or with two prices."""
_CONDITION = any_of(
    "if|unless|provided|providing|(?:as|so) long as|on (?:the |one )?condition|assuming",
    "subject to|pending|contingent|conditional|depend(?:s|ing)|in principle|except",
)
_COURTESY = any_of(
    r"(?:let (?:me|us) know|shout|call me|ring me) if|if you (?:have|need) any\w*",
    r"if (?:you (?:like|want|wish|insist)|that is (?:ok|okay|all right|alright|the best))",
)
_Choice = tuple[tuple[Mention, str], ...]


class Hypothesis(NamedTuple):
    chance: float
    result: Package | UnsureError


def hypotheses(message: Message, context: Context) -> list[Hypothesis]:
    """Return the readings and the doubts, the likeliest first. Their chances add up to at most 1."""
    pooled: dict[object, Hypothesis] = {}
    mentions, lost = message.mentions(), 0.0
    for chance, marked in _role_choices(mentions):
        for act, act_chance in message.tags.acts.items():
            if (weight := chance * act_chance) < _NEGLIGIBLE:
                lost += weight * (1 - _UNLIKELY)
                continue
            # A limit is what is offered, where an offer names nothing else.
            choice = tuple(each for each in marked if each[1] != "limit")
            choice = choice or marked if act == "offer" else choice
            at_odds = bool(choice) != (act == "offer") and act not in ("accept", "vague")
            result = _at_odds(choice) if at_odds else _result(act, choice, message, context)
            if isinstance(result, UnlikelyError):
                lost, weight = lost + weight * (1 - _UNLIKELY), weight * _UNLIKELY
            key = (
                str(result)
                if isinstance(result, UnsureError)
                else (result.action, repr(result.terms))
            )
            known = pooled.get(key, Hypothesis(0.0, result))
            pooled[key] = known._replace(chance=known.chance + weight)
    scaled = (each._replace(chance=each.chance / (1 - lost)) for each in pooled.values())
    return sorted(scaled, key=lambda each: -each.chance)


def _role_choices(mentions: list[Mention]) -> list[tuple[float, _Choice]]:
    """Return the likeliest ways to give roles to the mentions, by beam search."""
    beam: list[tuple[float, _Choice]] = [(1.0, ())]
    for mention in mentions:
        unmarked = max(1 - sum(mention.roles.values()), 0)
        beam = [
            *((chance * unmarked, choice) for chance, choice in beam),
            *(
                (chance * role_chance, (*choice, (mention, role)))
                for chance, choice in beam
                for role, role_chance in mention.roles.items()
            ),
        ]
        beam = sorted(beam, key=lambda each: -each[0])[:_BEAM]
    return beam


def _at_odds(choice: _Choice) -> UnsureError:
    if not choice:
        return UnlikelyError("it seems to make an offer, but names no terms")
    return UnlikelyError(f"it is not clear whether {choice[0][0].words!r} is meant as an offer")


def _result(act: str, choice: _Choice, message: Message, context: Context) -> Package | UnsureError:
    try:
        if act == "vague":
            raise UnsureError("it may be a move, but does not plainly say which")
        said = [term for mention, role in choice for term in mention.terms(role)]
        package = assemble(_ACTIONS[act], said, context)
        for doubt in _unexplained(package, choice, message):
            raise doubt
    except UnsureError as error:
        return error
    except InputError as error:
        return UnsureError(str(error))
    return package


def _unexplained(package: Package, choice: _Choice, message: Message) -> Iterator[UnsureError]:
    """Yield what the move leaves unaccounted for. Closing the talks takes the most evidence."""
    passage = message.passage
    if package.action in (Action.ACCEPT, Action.WALK_AWAY):
        plain = _COURTESY.sub(lambda found: " " * len(found[0]), passage.text)
        if condition := _CONDITION.search(plain):
            words = condition[0] + passage.after(condition.end())
            yield UnsureError(f"it depends on a condition: {words!r}")
    if package.action is Action.OFFER:
        for label in message.labels:
            if not label.issue or label.issue.name in package.stated or label.is_main:
                continue
            clause = (
                passage.before(label.start)
                + passage.text[label.start : label.end]
                + passage.after(label.end)
            )
            if not (find_figures(Passage(clause)) or NEGATION.search(clause)):
                yield UnsureError(
                    f"{clause.strip()!r} names {label.issue.name}, but gives it no value"
                )
