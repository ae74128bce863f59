"""Agents by name, as the command line gives them: `KIND[:DETAIL]`."""

from collections.abc import Callable

from socialrl.agents.players import RandomPlayer, Scripted, Strategist
from socialrl.files import InputError
from socialrl.games import Agent
from socialrl.strategy.families import FAMILIES


def _scripted(name: str) -> Agent:
    if name == "random":
        return RandomPlayer()
    if name not in FAMILIES:
        raise InputError(f"no tactic is called {name!r}: choose from {', '.join(FAMILIES)}, random")
    return Scripted(FAMILIES[name])


_KINDS: dict[str, Callable[[str], Agent]] = {
    "strategist": lambda checkpoint: Strategist(checkpoint) if checkpoint else Strategist(),
    "scripted": _scripted,
}


def load_agent(spec: str) -> Agent:
    kind, _, detail = spec.partition(":")
    if kind not in _KINDS:
        raise InputError(f"{spec!r} names no agent: it must start with {' or '.join(_KINDS)}")
    return _KINDS[kind](detail)
