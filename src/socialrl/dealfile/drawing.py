"""Turn a deal into a playable scenario by sampling the guesses about the other side."""

import re
from dataclasses import replace
from functools import partial

import numpy as np

from socialrl.deal import Rules, Scenario
from socialrl.dealfile.expectation import spread_quantiles
from socialrl.dealfile.groups import GroupDeal
from socialrl.dealfile.groups.drawing import draw_group
from socialrl.dealfile.model import ME, Deal
from socialrl.dealfile.utilities import TheirGains

_VALUED_IN = ", valued in "
_WORLDS = 16


def unit_in(description: str) -> str:
    """Return the unit of a scenario that was drawn from a deal, and "" for any other."""
    return description.rpartition(_VALUED_IN)[2] if _VALUED_IN in description else ""


def draw_scenario(deal: Deal | GroupDeal, seed: int) -> Scenario:
    """Sample a scenario. I keep my expected worths and my guesses, and only their opening offer."""
    rng = np.random.default_rng(seed)
    quantiles = rng.random(len(deal.guesses))
    rules = Rules(
        rounds=int(rng.integers(*deal.rounds, endpoint=True)),
        opener=deal.opener,
        opening=deal.talks[0].terms if deal.talks and deal.opener != ME else None,
        breakdown=deal.breakdown,
    )
    name = re.sub(r"\W+", "-", deal.title.casefold()).strip("-")
    description = f"{deal.title}{_VALUED_IN}{deal.unit}" if deal.unit else deal.title
    if isinstance(deal, GroupDeal):
        return draw_group(deal, quantiles, f"{name}/{seed}", rules, description)
    if not isinstance(deal.their_gains, TheirGains):
        raise TypeError("only a deal that was read from a deal file can be drawn")
    them = deal.their_gains.party("them", deal.space, quantiles)
    prior = partial(deal.their_gains, spread_quantiles(_WORLDS, len(deal.guesses)))
    me = replace(deal.me, prior=prior)
    return Scenario(f"{name}/{seed}", "deal", deal.space, (me, them), rules, description, ME)
