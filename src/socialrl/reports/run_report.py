"""The page that compares runs."""

from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_uppercase
from typing import Any

from markupsafe import Markup

from socialrl.bench import Comparison, StoredRun
from socialrl.reports import transcripts
from socialrl.reports.page import render_page, showable
from socialrl.reports.run_charts import Interval, interval_chart, outcome_chart, outcome_shares
from socialrl.reports.svg import SERIES, series_colour

_SCORES = {"outcome_optimality": "Outcome Optimality", "due_diligence": "Due Diligence"}


@dataclass(frozen=True)
class _Column:
    """A run, with the name and colour that stand for it throughout the page."""

    run: StoredRun
    key: str
    series: int

    @property
    def name(self) -> str:
        agent, prompt = self.run.settings.agent, self.run.settings.prompt
        if agent.startswith("strategist:"):
            return "strategist"  # the list of runs gives the checkpoint's path
        return f"{agent}, {prompt}" if prompt else agent

    def label(self, with_counterpart: bool) -> str:
        against = f", against {self.run.settings.counterpart}" if with_counterpart else ""
        return f"{self.key} · {self.name}{against}"


def run_letter(index: int) -> str:
    """Label runs A to Z, then AA and so on."""
    before, last = divmod(index, len(ascii_uppercase))
    return (run_letter(before - 1) if before else "") + ascii_uppercase[last]


def run_names(runs: Sequence[StoredRun]) -> list[str]:
    """Name each run by its folder, with as many parents as tell it from the others."""
    paths = [run.path.resolve().parts for run in runs]

    def name(parts: tuple[str, ...]) -> str:
        depths = range(1, len(parts))
        own = (n for n in depths if [other[-n:] for other in paths].count(parts[-n:]) == 1)
        return showable("/".join(parts[-next(own, len(parts)) :]))

    return list(map(name, paths))


def comparison_page(comparison: Comparison) -> str:
    return render_page("runs/page.html", script="runs/filter.js", **comparison_values(comparison))


def comparison_values(comparison: Comparison) -> dict[str, Any]:
    """Return the values that `runs/page.html` shows."""
    runs = comparison.runs
    names = run_names(runs)
    columns = [_Column(run, names[n], n % len(SERIES)) for n, run in enumerate(runs)]
    faults = {fault for run in runs for r in run.records for fault in transcripts.faults(r)}
    scenario_sets = {frozenset((r.domain, r.scenario) for r in run.records) for run in runs}
    counterparts = list(dict.fromkeys(run.settings.counterpart for run in runs))
    scores = [(c.label(len(counterparts) > 1), c.series, c.run.summary) for c in columns]
    differences = [
        (f"{names[pair.run]} − {names[pair.baseline]} · {pair.label}", pair.run, pair)
        for pair in comparison.paired
    ]
    return {
        "title": f"{len(runs)} runs compared" if len(runs) > 1 else columns[0].name,
        "comparison": comparison,
        "columns": columns,
        "episodes": sum(len(run.records) for run in runs),
        "counterparts": counterparts,
        "domains": list(dict.fromkeys(domain for run in runs for domain in run.domains)),
        "same_scenarios": len(scenario_sets) == 1,
        "score_charts": _interval_charts("{} of each run", scores),
        "difference_charts": _interval_charts("Paired differences in {}", differences, signed=True),
        "outcome_charts": _outcome_charts(columns),
        "all_faults": sorted(faults),
        "faults": transcripts.faults,
        "lines": transcripts.lines,
    }


def _outcome_charts(columns: Sequence[_Column]) -> list[Markup]:
    shares = [outcome_shares(column.run) for column in columns]
    top = max(map(max, shares))
    return [
        outcome_chart(
            f"Episodes of run {column.key} by Outcome Optimality",
            own,
            series_colour(column.series),
            top,
        )
        for column, own in zip(columns, shares, strict=True)
    ]


def _interval_charts(
    description: str, subjects: Sequence[tuple[str, int, object]], *, signed: bool = False
) -> dict[str, Markup]:
    """Chart each score. A subject is a label, a series and the object that holds the scores."""
    charts = {}
    for score, title in _SCORES.items():
        rows = [
            Interval(label, series_colour(series), value)
            for label, series, scores in subjects
            if (value := getattr(scores, score))
        ]
        if rows:
            described = f"{description.format(title)}, with 95% intervals"
            charts[title] = interval_chart(described, rows, signed=signed)
    return charts
