"""Compare the searched advice with stock styles and the strategist, and advise the best."""

import numpy as np

from socialrl.planner.advice import SearchResult
from socialrl.planner.results import Package, Step, Strategy, StrategyName
from socialrl.planner.simulator import NONE, Player, take
from socialrl.planner.situation import Situation
from socialrl.planner.strategist import StrategistPlayer
from socialrl.planner.tree import Endings, Tree
from socialrl.scoring import Estimate

_DEPTH = 3
_STRATEGIST_WORLDS = 2000
_STYLES: dict[StrategyName, tuple[float, float]] = {
    "firm": (0.97, 0.6),
    "balanced": (0.8, 0.25),
    "quick": (0.5, 0.12),
}
"""For each style, the shares of possible counterparts that its first and last offer price out."""


def best_of_all(situation: Situation, found: SearchResult) -> tuple[Step, Endings, list[Strategy]]:
    """Return the tree to advise, how it ends, and how the other strategies compare."""
    tree, endings = Tree(situation, _DEPTH).grow(found.player)
    if tree.action in ("accept", "walk away"):
        return tree, endings, []
    players: dict[StrategyName, Player] = {n: found.search.between(*q) for n, q in _STYLES.items()}
    players["strategist"] = StrategistPlayer(situation.simulator)
    strategies = []
    for name, player in players.items():
        worlds = _STRATEGIST_WORLDS if name == "strategist" else None
        strategy = _tried(situation, name, player, endings, worlds)
        if strategy.expected_gain.mean > endings.gains.mean():
            followed = Tree(situation, _DEPTH, searches=False).grow(player)
            strategy = summarize(name, strategy.first_offer, followed[1])
            tree, endings = max((tree, endings), followed, key=lambda grown: grown[0].expected_gain)
        strategies.append(strategy)
    return tree, endings, strategies


def summarize(name: StrategyName, first_offer: Package | None, endings: Endings) -> Strategy:
    mean = float(endings.gains.mean())
    margin = 1.96 * float(endings.gains.std()) / len(endings.gains) ** 0.5
    no_deal, rounds = float((endings.deal == NONE).mean()), float(endings.proposals.mean())
    return Strategy(
        name, first_offer, Estimate(mean, mean - margin, mean + margin), no_deal, rounds
    )


def _tried(
    situation: Situation, name: StrategyName, player: Player, advised: Endings, worlds: int | None
) -> Strategy:
    """Play a strategy in the first `worlds`, using the advice there as a control variate."""
    simulator, talks = situation.simulator, take(situation.talks, slice(worlds))
    ended, wait = (
        simulator.play_out(talks, player, mine=situation.my_turn),
        int(not situation.my_turn),
    )
    first = None
    if (offered := ended.proposals > wait).any():
        first = situation.package(
            np.bincount(ended.offers[len(talks.offers) + wait][offered]).argmax()
        )
    luck = advised.gains[:worlds].mean() - advised.gains.mean()
    return summarize(
        name, first, Endings(simulator.gains(ended) - luck, ended.deal, ended.proposals)
    )
