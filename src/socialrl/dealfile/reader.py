"""Read a deal file. docs/negotiating/deal-files.md describes the format."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import cast, get_args

import numpy as np

from socialrl.deal import Party, Space, Utility
from socialrl.deal.scenario import MOST_ROUNDS
from socialrl.deal.search import ideal
from socialrl.dealfile.expectation import expected
from socialrl.dealfile.expressions import Expression, evaluate, total
from socialrl.dealfile.fields import choice, fields, find, number, one_or_more, text
from socialrl.dealfile.issues import SIDES, read_issue_worths, read_space, said_of
from socialrl.dealfile.kinds import Kind, usual_rounds
from socialrl.dealfile.limits import amounts_in, read_must_haves, read_no_deal
from socialrl.dealfile.meetings import read_meeting, without_busy_slots
from socialrl.dealfile.model import ME, Deal, Need, Style
from socialrl.dealfile.quantities import Quantities, read_guess
from socialrl.dealfile.reasons import with_reasons
from socialrl.dealfile.rivals import with_rivals
from socialrl.dealfile.slots import with_slots
from socialrl.dealfile.talks import read_talks
from socialrl.dealfile.timing import with_timing
from socialrl.dealfile.utilities import MustHave, TheirGains, as_utility
from socialrl.files import Document, parse_yaml, read_yaml

VERSION = 1
USUAL_ROUNDS = 6
MOST_SECRETS = 1000
_KEYS = (
    *("version", "title", "unit", "rounds", "opens", "breakdown", "style"),
    *("issues", "let", "worth", "walk_away", "must_have", "talks", "secrets", "meeting"),
    *("kind", "need", "deadline", "counterpart", "list_price"),
    *("time", "reasons", "rivals", "bidders", "confirmed", "seed"),
)


def read_deal(path: str | Path) -> Deal:
    return deal_from(read_yaml(Path(path)))


def parse_deal(text: str, path: Path = Path("deal")) -> Deal:
    """Parse a deal. `path` only names the text in errors, and is not opened."""
    return deal_from(parse_yaml(text, path))


def describes_deal(document: Document) -> bool:
    keys = document.data if isinstance(document.data, dict) else ()
    return any(find(key, ("issues", "walk_away", "parties")) for key in keys)


def describes_group(document: Document) -> bool:
    return isinstance(document.data, dict) and any(find(key, ["parties"]) for key in document.data)


def deal_from(document: Document) -> Deal:
    check_version(document)
    if describes_group(document):
        raise document.error(
            "describes a group, but this needs a deal between two sides; a group works with "
            "`socialrl plan`, `bench` and `analyze`, and in Python with `read_group`"
        )
    needed = {"issues": "what is to be settled", "walk_away": "each side's limit"}
    given = read_sections(document, _KEYS, needed)
    space = read_space(given["issues"])
    meeting = read_meeting(given["meeting"], given["issues"], space) if "meeting" in given else None
    quantities = Quantities(space, given.get("let"))
    mine, theirs = (read_side(given, side, quantities) for side in SIDES)
    me = read_me(given, *mine, quantities)
    if meeting:
        me = without_busy_slots(me, given["issues"])
    their_gains = TheirGains(*theirs)
    talks = read_talks(given["talks"], space) if "talks" in given else ()
    opener = SIDES.index(choice(given["opens"], SIDES)) if "opens" in given else ME
    kind = cast(Kind, choice(given["kind"], get_args(Kind))) if "kind" in given else None
    style = read_style(given)
    deal = Deal(
        title=text(given["title"]) if "title" in given else document.path.stem,
        unit=text(given["unit"]) if "unit" in given else "",
        space=space,
        me=me,
        guesses=tuple(unknown.guess for unknown in their_gains.unknowns),
        their_gains=their_gains,
        rounds=_length(given, kind),
        opener=talks[0].seat if talks else opener,
        breakdown=read_breakdown(given["breakdown"]) if "breakdown" in given else 0.0,
        style=style,
        talks=talks,
        shared_guesses=tuple(
            each.guess
            for each in their_gains.unknowns
            if any(each in part.unknowns for part in mine)
        ),
        meeting=meeting,
        walk_away_amounts=amounts_in(fields(given["walk_away"], SIDES, "")["me"]),
        kind=kind,
        need=_need(given, style),
        has_deadline="deadline" in given,
        counterpart=text(given["counterpart"]) if "counterpart" in given else "",
        list_price=number(given["list_price"]) if "list_price" in given else None,
        seed=_seed(given["seed"]) if "seed" in given else 0,
    )
    deal = with_slots(deal, (talk.terms for talk in talks))
    if "time" in given:
        deal = with_timing(deal, given["time"], mine[0], quantities)
    if "reasons" in given:
        deal = with_reasons(deal, given["reasons"])
    if "confirmed" in given:
        deal = replace(deal, confirmed=tuple(map(number, one_or_more(given["confirmed"]))))
    return with_rivals(deal, given, quantities)


def _seed(document: Document) -> int:
    seed = number(document)
    if not (0 <= seed <= 1e15 and float(seed).is_integer()):
        raise document.error("must be a whole number of up to 15 digits")
    return int(seed)


def _length(given: dict[str, Document], kind: Kind | None) -> tuple[int, int]:
    if "deadline" in given and "rounds" in given:
        raise given["deadline"].error("is a firm number of offers, so leave out `rounds`")
    stated = given.get("deadline", given.get("rounds"))
    return read_rounds(stated) if stated else (usual_rounds(kind), usual_rounds(kind))


def _need(given: dict[str, Document], style: Style) -> Need:
    """The textbook case is played for the best average, unless the file says otherwise."""
    usual: Need = "low" if style == "rational" else "normal"
    return cast(Need, choice(given["need"], get_args(Need))) if "need" in given else usual


def check_version(document: Document) -> None:
    """Check the version first, since a newer file may have keys that are unknown here."""
    if isinstance(document.data, dict) and "version" in document.data:
        version = number(document.part("version"))
        if version != VERSION:
            hint = "upgrade socialrl" if version > VERSION else f"write {VERSION}"
            raise document.error(f"only version {VERSION} can be read here; {hint}", "version")


def read_sections(
    document: Document, known: Sequence[str], needed: dict[str, str]
) -> dict[str, Document]:
    """Return the sections that are not empty. `needed` says what each required one holds."""
    given = fields(document, known, f"{next(iter(needed))}: ...")
    given = {key: part for key, part in given.items() if part.data not in (None, {})}
    for key, holds in needed.items():
        if key not in given:
            raise document.error(f"needs the section `{key}:`, with {holds}")
    return given


def read_me(
    given: dict[str, Document], worth: Expression, no_deal: Expression, quantities: Quantities
) -> Party:
    me = expected_party(worth, no_deal, quantities.space)
    if "must_have" in given:
        me = _with_must_haves(me, given["must_have"], quantities)
    return replace(me, secrets=_secrets(given["secrets"])) if "secrets" in given else me


def read_style(given: dict[str, Document], usual: Style = "human") -> Style:
    return cast(Style, choice(given["style"], get_args(Style))) if "style" in given else usual


def read_side(
    given: dict[str, Document], side: str, quantities: Quantities, sides: Sequence[str] = SIDES
) -> tuple[Expression, Expression]:
    """Read what a deal and no deal are each worth to one side."""
    whose = {"me": "my", "them": "their"}.get(side, f"{side}’s")
    sections = [given[key] for key in ("issues", "shares") if key in given]
    parts = [
        read_issue_worths(section, side, quantities, sides, meeting="meeting" in given)
        for section in sections
    ]
    formulas = fields(given["worth"], sides, "me: -price * seats") if "worth" in given else {}
    if formula := said_of(side, formulas):
        parts.append(quantities.read(formula, f"the worth to {side} of any deal"))
    worth = total(parts)
    if not worth.columns:
        raise sections[0].error(
            f"no issue is worth anything to `{side}`; add `{side}: 1` to one where more is "
            f"better for that side, or `{side}: -1` where less is"
        )
    example = f"{side}: {{{quantities.space.names[0]}: ...}}"
    limit = said_of(side, fields(given["walk_away"], sides, example))
    if limit is None:
        raise given["walk_away"].error(f"needs `{example}`; a range [low, high] will do")
    return worth, read_no_deal(limit, worth, whose, quantities)


def expected_party(worth: Expression, no_deal: Expression, space: Space) -> Party:
    reservation = float(evaluate(expected(no_deal), np.empty(0), {}))
    return Party("me", as_utility(expected(worth), space), reservation)


def _with_must_haves(me: Party, section: Document, quantities: Quantities) -> Party:
    rules = tuple(MustHave(condition) for condition in read_must_haves(section, quantities))
    # Counting the rules met gives the search a slope to climb, which "ruled out" would not.
    met = as_utility(total([rule.condition for rule in rules]), quantities.space)
    best = ideal(quantities.space, Party("me", met, 0.0))
    if not np.isfinite(Utility(rules)(np.vstack([best, quantities.probe.points]))).any():
        raise section.error("no package has them all; relax one, or widen an issue's range")
    return replace(me, utility=replace(me.utility, terms=me.utility.terms + rules))


def _secrets(document: Document) -> tuple[str, ...]:
    parts = one_or_more(document)
    if len(parts) > MOST_SECRETS:
        raise document.error(f"has more than the limit of {MOST_SECRETS:,} secrets")
    wanted = "a few words, in quotes if they hold a colon"
    return tuple(dict.fromkeys(secret for part in parts if (secret := text(part, wanted))))


def read_rounds(document: Document) -> tuple[int, int]:
    counts = [number(part) for part in one_or_more(document)]
    whole = all(count.is_integer() and 1 <= count <= MOST_ROUNDS for count in counts)
    if not whole or len(counts) not in (1, 2) or counts[0] > counts[-1]:
        raise document.error(
            f"should be a whole number of offers from 1 to {MOST_ROUNDS:,}, or the fewest and "
            "the most, such as [4, 8]"
        )
    return int(counts[0]), int(counts[-1])


def read_breakdown(document: Document) -> float:
    """Read the risk of breakdown. A range counts as its mean."""
    risk = read_guess(document, "the risk of breakdown")
    if not 0 <= risk.low <= risk.high < 1:
        raise document.error("should be at least 0% and under 100%; write it as 5% or 0.05")
    return risk.mean
