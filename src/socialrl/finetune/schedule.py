"""Which stages a run takes and where each starts, checked before any model is loaded."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

from socialrl.agents import load_agent
from socialrl.files import InputError
from socialrl.finetune.matches import draw_matches
from socialrl.finetune.settings import BASE, SELF, Distill, Recipe, StageSettings
from socialrl.games import Agent
from socialrl.llm import MODEL_KINDS


class Booking(NamedTuple):
    stage: StageSettings
    start: str


def book_stages(
    recipe: Recipe, wanted: Sequence[str] | None, is_finished: Callable[[str], bool]
) -> list[Booking]:
    """The wanted stages, and the finished ones before them. By default a stage follows the last."""
    names = [stage.name for stage in recipe.stages]
    wanted = wanted or names
    if unknown := [name for name in wanted if name not in names]:
        raise InputError(f"no stage is called {unknown[0]!r}: choose from {', '.join(names)}")
    last = max(map(names.index, wanted))
    bookings, ready = [], [BASE]
    for stage in recipe.stages[: last + 1]:
        if stage.name not in wanted and not is_finished(stage.name):
            continue
        teachers = stage.teachers.values() if isinstance(stage, Distill) else ()
        for needed in (stage.start, *teachers):
            if needed in names and needed not in ready:
                raise InputError(f"stage {stage.name} needs stage {needed} to have run before it")
        bookings.append(Booking(stage, stage.start or ready[-1]))
        ready.append(stage.name)
    return bookings


def check_tables(recipe: Recipe, bookings: Sequence[Booking]) -> None:
    """A mistyped domain or counterpart must not wait to be found until hours of stages have run."""
    tables = [(f"stage {s.name}", s.domains, s.counterparts) for s, _ in bookings]
    if card := recipe.scorecard:
        tables.append(("scorecard", card.domains, (card.counterpart,)))
    for place, domains, specs in tables:
        try:
            for spec in specs:
                _try_table(domains, spec)
        except InputError as error:
            raise InputError(f"{place}: {error}") from None


def _try_table(domains: Sequence[str], spec: str) -> None:
    """Counterparts that cost nothing are played once. Models are not loaded yet."""
    is_free = spec != SELF and not {*MODEL_KINDS, "http", "https", "python"} & set(spec.split(":"))
    counterpart: Agent | None = load_agent(spec) if is_free else None
    for match in draw_matches(domains, {spec: counterpart}, seed=0):
        if counterpart is not None:
            match.trial.play(load_agent("scripted:hardliner"), counterpart)
