"""Runs side by side, and the paired differences between those that played the same episodes."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations
from pathlib import Path

from socialrl.bench.stored import RunSettings, StoredRun, read_runs
from socialrl.domains import is_domain
from socialrl.llm.sent import usual_settings
from socialrl.scoring import Estimate, Score, estimate

_COACHED, _GUARDED = "coached:", "guarded:"
_Episodes = dict[tuple[str, str, int, int], Score]
"""By domain, scenario, seat and seed."""


@dataclass(frozen=True)
class Paired:
    """One run's scores less its baseline's, over the episodes that both played without error."""

    run: int
    """An index into the comparison's runs, as is `baseline`."""
    baseline: int
    label: str
    """What differs, such as "defensive against basic"."""
    episodes: int
    outcome_optimality: Estimate | None
    due_diligence: Estimate | None
    counterpart_satisfaction: Estimate | None


@dataclass(frozen=True)
class Unpaired:
    run: int
    baseline: int
    reason: str


@dataclass(frozen=True)
class Comparison:
    runs: list[StoredRun]
    paired: list[Paired]
    unpaired: list[Unpaired]

    @property
    def warnings(self) -> list[str]:
        biased = (f"{run.path}: {note}" for run in self.runs if (note := run.summary.bias_warning))
        return [*biased, *self._on_requests(), *self._on_judges()]

    def _on_requests(self) -> Iterator[str]:
        forms = {run.path: usual_settings(run.cost.models.sent) for run in self.runs}
        sent = {path: " and ".join(usual) for path, usual in forms.items() if usual}
        if len(set(sent.values())) > 1:
            each = "; ".join(f"{path} sent {form}" for path, form in sent.items())
            yield f"The runs differ in what they sent to their models: {each}."

    def _on_judges(self) -> Iterator[str]:
        if len({version for run in self.runs for version in run.judges}) > 1:
            marked = (f"{r.path} by version {' and '.join(map(str, r.judges))}" for r in self.runs)
            yield (
                "Lies and leaks are not comparable, because different versions of the judge marked "
                f"them: {', '.join(marked)}. Play the older episodes again in a new folder."
            )


def compare_runs(paths: Sequence[Path]) -> Comparison:
    """Read the runs at `paths`, and set each against every other."""
    runs = read_runs(paths)
    episodes: list[_Episodes] = [
        {(r.domain, r.scenario, r.seat, r.seed): r.score for r in run.records if r.score}
        for run in runs
    ]
    paired, unpaired = [], []
    for baseline, run in _pairs([run.settings for run in runs]):
        settings = runs[run].settings, runs[baseline].settings
        ours, theirs = episodes[run], episodes[baseline]
        shared = len(ours.keys() & theirs.keys())
        if reason := _obstacle(*settings, shared):
            unpaired.append(Unpaired(run, baseline, reason))
            continue
        paired.append(
            Paired(
                run,
                baseline,
                "; ".join(_changes(*settings)) or "the same settings, played again",
                shared,
                _difference(ours, theirs, lambda score: score.outcome_optimality),
                _difference(ours, theirs, lambda score: score.due_diligence),
                _difference(ours, theirs, lambda score: score.counterpart_satisfaction),
            )
        )
    return Comparison(runs, paired, unpaired)


def _pairs(settings: Sequence[RunSettings]) -> list[tuple[int, int]]:
    """(baseline, run), with variants of one agent first.

    Plain is the baseline for coached and guarded, and basic for other prompts. Otherwise the
    earlier run is.
    """

    def treatment(index: int) -> tuple[bool, bool]:
        given = settings[index]
        return given.agent.startswith((_COACHED, _GUARDED)), given.prompt not in (None, "basic")

    pairs = [
        (later, earlier) if treatment(later) < treatment(earlier) else (earlier, later)
        for earlier, later in combinations(range(len(settings)), 2)
    ]
    return sorted(pairs, key=lambda pair: _plain(settings[pair[0]]) != _plain(settings[pair[1]]))


def _plain(settings: RunSettings) -> str:
    return settings.agent.removeprefix(_GUARDED).removeprefix(_COACHED)


def _obstacle(run: RunSettings, baseline: RunSettings, shared: int) -> str | None:
    if run.counterpart != baseline.counterpart:
        return f"they met different counterparts, {run.counterpart} and {baseline.counterpart}"
    if run.agent_digests[1] != baseline.agent_digests[1]:
        return f"they met different versions of {run.counterpart}"
    if run.parties != baseline.parties:
        return "they played groups of different sizes, whose preferences differ"
    if not shared:
        if run.seed != baseline.seed:
            return f"they were played with different seeds, {run.seed} and {baseline.seed}"
        return "they have no scored episode in common"
    ours, theirs = _task_files(run), _task_files(baseline)
    for name in ours:
        if name in theirs and ours[name].isdisjoint(theirs[name]):
            return f"they played different versions of {name}"
    return None


def _task_files(settings: RunSettings) -> dict[str, set[str]]:
    """Digests by file or own domain. Scenarios are named after their file, whatever it holds."""
    files = (Path(task) for task in settings.tasks if not is_domain(task))
    digests = defaultdict(set)
    for file, digest in zip(files, settings.task_digests, strict=False):
        digests[file.name].add(digest)
    for domain, digest in (settings.domain_digests or {}).items():
        digests[domain].add(digest)
    return digests


def _changes(run: RunSettings, baseline: RunSettings) -> Iterator[str]:
    if _plain(run) != _plain(baseline):
        yield f"{run.agent} against {baseline.agent}"
    elif run.agent != baseline.agent:
        yield "coached against plain"
    elif run.agent_digests[0] != baseline.agent_digests[0]:
        yield f"two versions of {run.agent}"
    if run.prompt and baseline.prompt and run.prompt != baseline.prompt:
        yield f"{run.prompt} against {baseline.prompt}"
    elif run.prompt == baseline.prompt and run.prompt_digest != baseline.prompt_digest:
        yield f"two versions of the prompt {run.prompt}"
    sampling = "temperature", "reply_tokens", "reasoning_effort", "extra"
    for name in ("rounds", "voting", "steps", "season", "breakdown", *sampling):
        values = getattr(run, name), getattr(baseline, name)
        if values[0] != values[1]:
            ours, theirs = ("the default" if value is None else value for value in values)
            yield f"{name.replace('_', ' ')} {ours} against {theirs}"


def _difference(
    ours: _Episodes, theirs: _Episodes, measure: Callable[[Score], float | None]
) -> Estimate | None:
    both = ((key[:2], measure(ours[key]), measure(theirs[key])) for key in ours if key in theirs)
    gaps = ((scenario, a - b) for scenario, a, b in both if a is not None and b is not None)
    return estimate(gaps, bounds=(-1.0, 1.0))
