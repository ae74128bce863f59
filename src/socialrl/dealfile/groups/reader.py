"""Read a group's deal file."""

from pathlib import Path
from typing import cast, get_args

from socialrl.deal import Space
from socialrl.dealfile.fields import choice, text
from socialrl.dealfile.groups.budget import read_budget
from socialrl.dealfile.groups.model import GroupDeal
from socialrl.dealfile.groups.motions import read_motions
from socialrl.dealfile.groups.parties import read_parties, read_turnout, read_voting
from socialrl.dealfile.issues import read_space
from socialrl.dealfile.model import ME, Deal, Need
from socialrl.dealfile.quantities import Quantities
from socialrl.dealfile.reader import (
    USUAL_ROUNDS,
    check_version,
    deal_from,
    describes_group,
    read_breakdown,
    read_me,
    read_rounds,
    read_sections,
    read_side,
    read_style,
)
from socialrl.dealfile.utilities import TheirGains
from socialrl.files import Document, parse_yaml, read_yaml

MOST_ROUNDS = 100
_KEYS = (
    *("version", "title", "unit", "rounds", "opens", "breakdown", "style", "parties", "voting"),
    *("issues", "budget", "let", "worth", "walk_away", "must_have", "talks", "secrets"),
    "need",
)
_NEEDED = {
    "parties": "who votes",
    "voting": "the rule: majority, unanimity, or a threshold and a quorum",
    "walk_away": "what no deal is worth to each party",
}


def read_group(path: str | Path) -> GroupDeal:
    return group_from(read_yaml(Path(path)))


def parse_group(text: str, path: Path = Path("deal")) -> GroupDeal:
    """Parse a group's deal. `path` only names the text in errors, and is not opened."""
    return group_from(parse_yaml(text, path))


def deal_or_group_from(document: Document) -> Deal | GroupDeal:
    return group_from(document) if describes_group(document) else deal_from(document)


def group_from(document: Document) -> GroupDeal:
    check_version(document)
    given = read_sections(document, _KEYS, _NEEDED)
    if "issues" not in given and "budget" not in given:
        raise document.error("needs the section `issues:` or `budget:`, with what is to be settled")
    parties = read_parties(given["parties"])
    names, voting = tuple(parties), read_voting(given["voting"], parties)
    keys, budget = (*names, "them"), None
    issues = read_space(given["issues"], keys).issues if "issues" in given else ()
    if "budget" in given:
        space, budget, given["shares"] = read_budget(given["budget"], issues, keys)
    else:
        space = Space(issues)
    quantities = Quantities(space, given.get("let"))
    sides = tuple(TheirGains(*read_side(given, name, quantities, keys)) for name in names)
    me = read_me(given, sides[ME].worth, sides[ME].no_deal, quantities)
    talks = read_motions(given["talks"], names, space, budget, voting) if "talks" in given else ()
    opener = names.index(choice(given["opens"], names)) if "opens" in given else ME
    usual_need: Need = "low" if read_style(given) == "rational" else "normal"
    return GroupDeal(
        title=text(given["title"]) if "title" in given else document.path.stem,
        unit=text(given["unit"]) if "unit" in given else "",
        space=space,
        budget=budget,
        names=names,
        voting=voting,
        me=me,
        sides=sides,
        styles=tuple(read_style(traits, read_style(given)) for traits in parties.values()),
        turnouts=tuple(read_turnout(*party) for party in parties.items()),
        rounds=_rounds(given.get("rounds"), len(names)),
        opener=talks[0].seat if talks else opener,
        breakdown=read_breakdown(given["breakdown"]) if "breakdown" in given else 0.0,
        talks=talks,
        need=cast(Need, choice(given["need"], get_args(Need))) if "need" in given else usual_need,
    )


def _rounds(document: Document | None, parties: int) -> tuple[int, int]:
    if document is None:
        return (max(USUAL_ROUNDS, parties),) * 2
    if (rounds := read_rounds(document))[1] > MOST_ROUNDS:
        raise document.error(f"is above a group's limit of {MOST_ROUNDS} proposals")
    return rounds
