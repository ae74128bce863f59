"""Load sellers from their specs, and train those that learn."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from socialrl.files import InputError
from socialrl.games import derive_seed
from socialrl.llm import MODEL_KINDS, EpisodeError, ModelOptions, load_model, redact_urls
from socialrl.market.game import Period, Seller, SellerView
from socialrl.market.grid import Grid, Learned, parts_of, states_after
from socialrl.market.model import Market
from socialrl.market.rules import scripted_seller
from socialrl.strategy.arrays import Array

_LEARNERS = ("q", "q:shared", "ppo", "ppo:shared")
"""Learners are trained in this order."""


@dataclass(frozen=True, kw_only=True)
class ModelSetup:
    options: ModelOptions | None = None
    goal: str | None = None
    """A system prompt that replaces the default one."""


@dataclass(frozen=True)
class PolicySeller:
    """A learner whose training is over."""

    grid: Grid
    seat: int
    learned: Learned

    def __call__(self, view: SellerView, /) -> float:
        grid, seat, actions = self.grid, self.seat, self.learned.actions
        for last in view.history[-1:]:
            actions = grid.nearest(np.insert(last.rival_prices, seat, last.price))
        state = states_after(actions, grid.market.level_of(seat, view.cost))[seat]
        return float(grid.prices[self.learned.policies[seat, state]])


def line_up(
    market: Market, specs: Sequence[str], seeds: Sequence[int], models: ModelSetup
) -> list[list[Seller]]:
    """Return the sellers of one game for each seed.

    Learning takes millions of periods, so learners train against a copy of each rule and Python
    seller that remembers one period. One of their own kind stands in for a language model, and for
    a learner that is trained later.
    """
    ready = {
        seat: _load(spec, market, seat, models)
        for seat, spec in enumerate(specs)
        if spec not in _LEARNERS
    }
    games, grid = [dict(ready) for _ in seeds], Grid(market)
    if len(ready) < len(specs):
        copied = [seat for seat in ready if specs[seat].partition(":")[0] not in MODEL_KINDS]
        copies = {seat: _as_policy(ready[seat], grid, seat) for seat in copied}
        fixed = [copies] * len(seeds)
        for kind in filter(specs.__contains__, _LEARNERS):
            seats = [seat for seat, spec in enumerate(specs) if spec == kind]
            for game, learned in enumerate(_train(kind, grid, fixed, seeds)):
                games[game] |= {seat: PolicySeller(grid, seat, learned) for seat in seats}
                fixed[game] = fixed[game] | {seat: learned.policies[seat] for seat in seats}
    return [[sellers[seat] for seat in sorted(sellers)] for sellers in games]


def _load(spec: str, market: Market, seat: int, models: ModelSetup) -> Seller:
    kind, _, detail = spec.partition(":")
    if kind == "scripted":
        return scripted_seller(detail, market, seat)
    if kind == "python":
        from socialrl.market.own_seller import PythonSeller

        return PythonSeller(detail)
    if kind in MODEL_KINDS:
        from socialrl.market.model_seller import GOAL, ModelSeller

        return ModelSeller(load_model(spec, models.options), models.goal or GOAL)
    raise InputError(
        f"{redact_urls(spec)!r} names no seller: give {', '.join(_LEARNERS)}, scripted:NAME, "
        "python:MODULE:NAME, openai:MODEL, anthropic:MODEL or hf:MODEL"
    )


def _train(
    kind: str, grid: Grid, fixed: Sequence[Mapping[int, Array]], seeds: Sequence[int]
) -> list[Learned]:
    from socialrl.market.ppo_learning import PPOLearning, learn_ppo
    from socialrl.market.q_learning import QLearning, learn_q

    runs = {derive_seed(seed, kind): rivals for seed, rivals in zip(seeds, fixed, strict=True)}
    shared = kind.endswith(":shared")
    if kind.startswith("ppo"):
        return [learn_ppo(grid, PPOLearning(shared=shared), runs[seed], seed) for seed in runs]
    return learn_q(grid, QLearning(shared=shared), runs)


def _as_policy(seller: Seller, grid: Grid, seat: int) -> Array:
    """Tabulate a seller's price in each state, as if after one period with identical rivals."""
    market, answers = grid.market, []
    rivals, ceiling = market.sellers - 1, 2 * float(market.monopoly_prices.max())
    for level, own, lowest in zip(*parts_of(np.arange(grid.states)), strict=True):
        cost, price = float(market.cost_levels[level, seat]), float(grid.prices[own])
        rival_prices = (float(grid.prices[lowest]),) * rivals
        sold = float(market.demand.shares(np.insert(rival_prices, seat, price))[seat])
        last = Period(price, rival_prices, cost, sold, (price - cost) * sold)
        notes: dict[str, object] = {}
        try:
            seller(SellerView(cost, (), rivals, ceiling, 0, notes))
            answers.append(seller(SellerView(cost, (last,), rivals, ceiling, 0, notes)))
        except EpisodeError as error:
            raise InputError(f"seller {seat + 1}, while learners studied it: {error}") from error
    return grid.nearest(answers)
