"""Every likely way to read a message, and the chance of each.

A hypothesis gives the message a speech act and each mention a role. Those that come to the same
move pool their chances, so a number's role matters only where it would change the move.
"""

from typing import NamedTuple

from socialrl.files import InputError
from socialrl.games import Action
from socialrl.language.reading.context import UnlikelyError, UnsureError
from socialrl.language.reading.leftovers import leftovers
from socialrl.language.reading.mentions import Mention, find_mentions
from socialrl.language.reading.message import Message
from socialrl.language.reading.package import Package, assemble

_ACTIONS = {
    "offer": Action.OFFER,
    "accept": Action.ACCEPT,
    "reject": Action.REJECT,
    "leave": Action.WALK_AWAY,
    "say": Action.SAY,
}
_BEAM, _NEGLIGIBLE = 16, 0.002
_UNLIKELY = 0.3
"""The weight left to what people seldom write, such as an offer with no terms or two prices."""
_AT_ODDS = 0.1
"""The same for an act that the roles contradict. The roles are the surer of the two."""
_Choice = tuple[tuple[Mention, str], ...]


class _AtOddsError(UnlikelyError):
    pass


class Hypothesis(NamedTuple):
    chance: float
    result: Package | UnsureError


def hypotheses(message: Message) -> list[Hypothesis]:
    """Return the readings and the doubts, the likeliest first. The chances add up to 1 at most."""
    pooled: dict[object, Hypothesis] = {}
    lost = 0.0
    mentions = find_mentions(message)
    for chance, choice in _role_choices([each for each in mentions if each.roles]):
        for act, act_chance in message.tags.acts.items():
            weight = chance * act_chance
            result = _result(act, choice, mentions, message) if weight > _NEGLIGIBLE else None
            if result is None or isinstance(result, UnlikelyError):
                left = _AT_ODDS if isinstance(result, _AtOddsError) else _UNLIKELY
                lost, weight = lost + weight * (1 - left), weight * left
            if result is not None:
                key = repr(result.move if isinstance(result, Package) else result)
                known = pooled.get(key, Hypothesis(0.0, result))
                pooled[key] = known._replace(chance=known.chance + weight)
    scaled = (each._replace(chance=each.chance / (1 - lost)) for each in pooled.values())
    return sorted(scaled, key=lambda each: -each.chance)


def _role_choices(mentions: list[Mention]) -> list[tuple[float, _Choice]]:
    """Return the likeliest ways to give roles to the mentions, by beam search."""
    beam: list[tuple[float, _Choice]] = [(1.0, ())]
    for mention in mentions:
        unmarked = max(1 - sum(mention.roles.values()), 0)
        beam = [(chance * unmarked, choice) for chance, choice in beam] + [
            (chance * role_chance, (*choice, (mention, role)))
            for chance, choice in beam
            for role, role_chance in mention.roles.items()
        ]
        beam = sorted(beam, key=lambda each: -each[0])[:_BEAM]
    return beam


def _result(
    act: str, marked: _Choice, mentions: list[Mention], message: Message
) -> Package | UnsureError:
    choice = tuple(each for each in marked if each[1] != "limit")
    # To name a limit and no other amount is to stand on it.
    if len(marked) == 1 and not choice and act in ("offer", "reject", "say"):
        act, choice = "offer", marked
    if act != "accept" and any(role == "split" for _, role in choice):
        act = "offer"
    odd = next((mention.span for mention, role in choice if role == "odd"), None)
    try:
        if act == "vague":
            raise UnsureError("it may be a move, but does not plainly say which")
        if choice and act not in ("offer", "accept"):
            words = message.words(choice[0][0].span)
            kind = _AtOddsError if choice[0][1] in ("set", "less", "more") else UnlikelyError
            raise kind(f"it is not clear whether {words!r} is meant as an offer")
        said = [term for mention, role in choice for term in mention.terms(role)]
        package = assemble(_ACTIONS[act], said, message.context)
    except UnsureError as error:
        if odd and act == "offer" and isinstance(error, UnlikelyError):  # as in `1,100 or 1,200`
            return UnsureError(str(error), error.words, error.candidates)
        return error
    except InputError as error:
        return UnsureError(str(error))
    if odd:
        return UnsureError(f"{message.clause(odd)[:100]!r} gives no one plain value")
    others = [each for each in mentions if all(each is not taken for taken, _ in marked)]
    spans = [mention.span for mention, _ in choice]
    return next(leftovers(package, said, spans, others, message), package)
