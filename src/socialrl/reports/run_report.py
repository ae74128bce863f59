"""The page that compares runs."""

from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_uppercase
from typing import Any

from markupsafe import Markup

from socialrl.bench import Comparison, StoredRun
from socialrl.reports import transcripts
from socialrl.reports.page import render_page
from socialrl.reports.run_charts import Interval, interval_chart, outcome_chart, outcome_shares
from socialrl.reports.svg import SERIES, series_colour

_SCORES = {"outcome_optimality": "Outcome Optimality", "due_diligence": "Due Diligence"}


@dataclass(frozen=True)
class _Column:
    """A run, with the letter and colour that stand for it throughout the page."""

    run: StoredRun
    letter: str
    series: int

    @property
    def name(self) -> str:
        agent, prompt = self.run.settings.agent, self.run.settings.prompt
        if agent.startswith("strategist:"):
            return "strategist"  # the list of runs gives the checkpoint's path
        return f"{agent}, {prompt}" if prompt else agent


def run_letter(index: int) -> str:
    """Label runs A to Z, then AA and so on."""
    before, last = divmod(index, len(ascii_uppercase))
    return (run_letter(before - 1) if before else "") + ascii_uppercase[last]


def comparison_page(comparison: Comparison) -> str:
    return render_page("runs/page.html", script="runs/filter.js", **comparison_values(comparison))


def comparison_values(comparison: Comparison) -> dict[str, Any]:
    """Return the values that `runs/page.html` shows."""
    runs = comparison.runs
    columns = [_Column(run, run_letter(n), n % len(SERIES)) for n, run in enumerate(runs)]
    faults = {fault for run in runs for r in run.records for fault in transcripts.faults(r)}
    scenario_sets = {frozenset((r.domain, r.scenario) for r in run.records) for run in runs}
    return {
        "title": f"{len(runs)} runs compared" if len(runs) > 1 else columns[0].name,
        "comparison": comparison,
        "columns": columns,
        "episodes": sum(len(run.records) for run in runs),
        "counterparts": list(dict.fromkeys(run.settings.counterpart for run in runs)),
        "domains": list(dict.fromkeys(domain for run in runs for domain in run.domains)),
        "same_scenarios": len(scenario_sets) == 1,
        "score_charts": _score_charts(columns),
        "difference_charts": _difference_charts(comparison, columns),
        "outcome_charts": _outcome_charts(columns),
        "all_faults": sorted(faults),
        "faults": transcripts.faults,
        "lines": transcripts.lines,
    }


def _score_charts(columns: Sequence[_Column]) -> dict[str, Markup]:
    mixed = len({column.run.settings.counterpart for column in columns}) > 1

    def label(column: _Column) -> str:
        against = f", against {column.run.settings.counterpart}" if mixed else ""
        return f"{column.letter} · {column.name}{against}"

    charts = {}
    for score, title in _SCORES.items():
        rows = [
            Interval(label(column), series_colour(column.series), value)
            for column in columns
            if (value := getattr(column.run.summary, score))
        ]
        if rows:
            charts[title] = interval_chart(f"{title} of each run, with 95% intervals", rows)
    return charts


def _difference_charts(comparison: Comparison, columns: Sequence[_Column]) -> dict[str, Markup]:
    charts = {}
    for score, title in _SCORES.items():
        rows = [
            Interval(
                f"{columns[pair.run].letter} − {columns[pair.baseline].letter} · {pair.label}",
                series_colour(pair.run),
                value,
            )
            for pair in comparison.paired
            if (value := getattr(pair, score))
        ]
        if rows:
            description = f"Paired differences in {title}, with 95% intervals"
            charts[title] = interval_chart(description, rows, signed=True)
    return charts


def _outcome_charts(columns: Sequence[_Column]) -> list[Markup]:
    shares = [outcome_shares(column.run) for column in columns]
    top = max(map(max, shares))
    return [
        outcome_chart(
            f"Episodes of run {column.letter} by Outcome Optimality",
            own,
            series_colour(column.series),
            top,
        )
        for column, own in zip(columns, shares, strict=True)
    ]
