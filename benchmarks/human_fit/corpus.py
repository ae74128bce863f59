"""Recorded games as sequences of offers, split into a fitting part and a held-out part."""

import hashlib
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from socialrl.deal import Outcome, Points
from socialrl.domains.readers import read_human_games
from socialrl.domains.readers.human_game import HumanGame
from socialrl.games import Action
from socialrl.language.reading.context import Context
from socialrl.language.reading.package import Package
from socialrl.language.reading.reader import analyze

LOWEST_PRICE = 0.3
"""As a share of the listing. A lower figure in a message is rarely an offer."""
CAMPSITE_POINTS = 36
_LEAST_CAMPER_ASKS = 16


@dataclass(frozen=True)
class Talks:
    game: HumanGame
    offers: tuple[tuple[int, Outcome], ...]
    """Each new offer, with its seat. If there was a deal, it is the last."""

    @property
    def cluster(self) -> str:
        return self.game.listing or self.game.scenario.id

    @property
    def listed(self) -> float | None:
        opening = self.game.scenario.rules.opening
        return float(opening["price"]) if opening else None


def craigslist(folder: Path, *, held_out: bool) -> list[Talks]:
    games = read_human_games(folder / "craigslist" / "dev-luis-post-new.json.gz")
    return _read([game for game in games if (int(game.listing or "", 16) % 5 < 2) == held_out])


def casino(folder: Path, *, held_out: bool) -> list[Talks]:
    games = [
        game
        for game in read_human_games(folder / "casino" / "casino_train.json.gz")
        if (hashlib.sha256(game.scenario.id.encode()).digest()[0] % 5 < 2) == held_out
    ]
    if held_out:
        games += read_human_games(folder / "casino" / "casino_valid.json.gz")
    return _read(games)


def offers_in(game: HumanGame) -> tuple[tuple[int, Outcome], ...]:
    """The listing, then every formal or spoken offer that does not repeat the one before."""
    rules, space = game.scenario.rules, game.scenario.space
    offers = [(rules.opener, rules.opening)] if rules.opening else []
    answered = True
    for seat, move in game.turns:
        answered = answered or seat != offers[-1][0]
        spoken = move.action is Action.SAY
        if spoken:
            standing = next((outcome for by, outcome in reversed(offers) if by != seat), None)
            # A fit gains more from every likely offer than from only the sure ones.
            likeliest = analyze(move.text, Context(space, seat, standing)).hypotheses[0].result
            move = likeliest.move if isinstance(likeliest, Package) else move
        if move.action is not Action.OFFER or not move.outcome or not _is_sane(game, move.outcome):
            continue
        if spoken and _is_self_denying(game, seat, move.outcome):
            continue
        if not offers or move.outcome != offers[-1][1]:
            # An offer that is revised before the other side speaks was never refused.
            offers[len(offers) - (not answered) :] = [(seat, move.outcome)]
            answered = False
    return tuple(offers)


def haggled_deals(every: Sequence[Talks]) -> list[Talks]:
    """Return the sales in which the buyer made an offer."""
    return [t for t in every if t.game.deal and any(seat == 0 for seat, _ in t.offers)]


def item_worths(talks: Talks, seat: int, values: Sequence[int] | None) -> Points:
    """Return a camper's share of all the points for one of each item: their own, or `values`."""
    party = talks.game.scenario.parties[seat]
    own = np.abs(party.utility(np.eye(3)) - party.utility(np.zeros((1, 3))))
    return np.array(own if values is None else values) / CAMPSITE_POINTS


def camper_worth(talks: Talks, seat: int, each: Points, outcome: Outcome) -> float:
    first_seats = float(talks.game.scenario.space.encode(outcome) @ each)
    return 1 - first_seats if seat else first_seats


def _read(games: list[HumanGame]) -> list[Talks]:
    every = (Talks(game, offers_in(game)) for game in games)
    return [t for t in every if t.offers and t.game.deal in (None, t.offers[-1][1])]


def _is_self_denying(game: HumanGame, seat: int, outcome: Outcome) -> bool:
    """A camper who seems to ask for this few points has nearly always been misread."""
    points = game.scenario.parties[seat].utility(game.scenario.space.encode(outcome))
    return game.listing is None and bool(points < _LEAST_CAMPER_ASKS)


def _is_sane(game: HumanGame, outcome: Outcome) -> bool:
    listing = game.scenario.rules.opening
    return not listing or LOWEST_PRICE <= float(outcome["price"]) / float(listing["price"]) <= 1
