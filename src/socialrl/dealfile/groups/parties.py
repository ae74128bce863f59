"""The `parties` and `voting` sections: who is in the group, and what carries a proposal."""

import re

from socialrl.deal import Voting, VotingKind
from socialrl.deal.scenario import MOST_PARTIES
from socialrl.dealfile.fields import choice, entries, fields, find, items, number, simplified, text
from socialrl.dealfile.issues import ISSUE_KEYS
from socialrl.files import Document

Traits = dict[str, Document]
FEWEST_PARTIES = 3
_RESERVED = (*ISSUE_KEYS, "them", "for", "against")
_TRAITS = ("weight", "veto", "turnout", "style")
_ANSWERS = {"yes": True, "true": True, "no": False, "false": False}
_FRACTION = re.compile(r"(\d{1,9}) ?/ ?([1-9]\d{0,8})")


def read_parties(section: Document) -> dict[str, Traits]:
    """Read the parties in their listed order, rotated so that I come first."""
    if isinstance(section.data, list):
        listed = [(text(part, "a name"), part, Traits()) for part in items(section, "me")]
    else:
        listed = [
            (name, part, {} if part.data in (None, {}) else fields(part, _TRAITS, "weight: 20"))
            for name, part in entries(section, "me: {weight: 20}").items()
        ]
    if not FEWEST_PARTIES <= len(listed) <= MOST_PARTIES:
        hint = "list the smallest as one bloc" if len(listed) > 2 else "for two, leave it out"
        raise section.error(
            f"should list {FEWEST_PARTIES} to {MOST_PARTIES} parties, not {len(listed)}; {hint}"
        )
    parties: dict[str, Traits] = {}
    for name, part, traits in listed:
        if find(name, _RESERVED) or not name.strip():
            raise part.error("cannot be the name of a party; choose another word")
        if find(name, parties):
            raise part.error("is listed twice; give each party its own name")
        parties["me" if simplified(name) == "me" else name] = traits
    if "me" not in parties:
        raise section.error("should list you too, as `me`")
    names = list(parties)
    return {name: parties[name] for name in names[names.index("me") :] + names[: names.index("me")]}


def read_voting(section: Document, parties: dict[str, Traits]) -> Voting:
    given = {"rule": section}
    if not isinstance(section.data, str):
        given = fields(section, ("rule", "threshold", "quorum"), "threshold: 2/3")
    unanimous = "rule" in given and choice(given["rule"], list(VotingKind)) == VotingKind.UNANIMITY
    if unanimous and "threshold" in given:
        raise given["threshold"].error("cannot stand beside unanimity; remove one of them")
    vetoes = [
        "veto" in each and _ANSWERS[choice(each["veto"], _ANSWERS)] for each in parties.values()
    ]
    usual = 1.0 if unanimous else 0.5
    return Voting(
        threshold=_share(given["threshold"], 0.5) if "threshold" in given else usual,
        weights=_weights(parties),
        quorum=_share(given["quorum"]) if "quorum" in given else 0.0,
        vetoes=tuple(seat for seat, veto in enumerate(vetoes) if veto),
    )


def read_turnout(name: str, traits: Traits) -> float:
    if name == "me" and "turnout" in traits:
        raise traits["turnout"].error("is for the others; the plan takes it that you always vote")
    return _share(traits["turnout"]) if "turnout" in traits else 1.0


def _weights(parties: dict[str, Traits]) -> tuple[float, ...]:
    given = [traits["weight"] for traits in parties.values() if "weight" in traits]
    if given and (missing := [name for name, traits in parties.items() if "weight" not in traits]):
        raise given[0].error(f"is not given for {', '.join(missing)}; give all a weight, or none")
    for part in given:
        if number(part) <= 0:
            raise part.error("must be above 0; leave out a party that has no vote")
        if text(part).endswith("%") != text(given[0]).endswith("%"):
            raise part.error("mixes percentages with plain numbers; write every weight one way")
    return tuple(map(number, given))


def _share(document: Document, least: float = 0.0) -> float:
    fraction = _FRACTION.fullmatch(text(document, "a share, such as 60% or 2/3"))
    share = int(fraction[1]) / int(fraction[2]) if fraction else number(document)
    if not least <= share <= 1:
        raise document.error(f"should be from {least:.0%} to 100%; write it as 60%, 0.6 or 3/5")
    return share
