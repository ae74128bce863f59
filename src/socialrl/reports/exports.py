"""Export a comparison as CSV or JSON Lines with a row per episode, or as one JSON object."""

import csv
import io
import json
import re
from dataclasses import asdict

from pydantic import TypeAdapter

from socialrl.bench import Comparison, StoredRun
from socialrl.reports.wording import terms
from socialrl.runs import Record
from socialrl.scoring import LEAK, LIE, Score
from socialrl.scoring.diligence import CHECKS

FORMAT_VERSION = 1

_SCORES = (
    "deal",
    "outcome_optimality",
    "due_diligence",
    "counterpart_satisfaction",
    "archetype",
    "below_reservation",
    "refused",
    "pareto_optimal",
    "paper_reward",
    "moves",
    "invalid_moves",
)
_REFERENCE = ("task_completed", "outcome_optimality", "due_diligence", "counted")
_PLAYERS = {"agent", "counterpart", "prompt"}
_EPISODE = ("number", "domain", "scenario", "seat", "seed", "error")
_COLUMNS = (
    *("format_version", "run", "agent", "counterpart", "prompt"),
    *(*_EPISODE, "ending", "terms", *_SCORES, "lies", "leaks", *CHECKS),
    *(f"reference_{name}" for name in _REFERENCE),
)
# This matches where a spreadsheet may start a formula. Many locales split cells at ";".
_FORMULA = re.compile(r'(^|[;\t\r\n])(?=[\s"]{0,256}[=+\-@\uff1d\uff0b\uff0d\uff20])')
_RECORD = TypeAdapter(Record)


def episodes_csv(comparison: Comparison) -> bytes:
    """Return UTF-8 with a byte-order mark, without which Excel misreads it."""
    text = io.StringIO()
    writer = csv.DictWriter(text, _COLUMNS)
    writer.writeheader()
    for run in comparison.runs:
        about = _about(run)
        for record in run.records:
            writer.writerow({name: _cell(value) for name, value in (about | _row(record)).items()})
    return text.getvalue().encode("utf-8-sig", errors="replace")


def episodes_jsonl(comparison: Comparison) -> str:
    """Return each episode with its scores, marks and whole event log."""
    return "".join(
        json.dumps(_about(run) | _RECORD.dump_python(record, mode="json")) + "\n"
        for run in comparison.runs
        for record in run.records
    )


def comparison_json(comparison: Comparison) -> dict[str, object]:
    runs = [
        {
            **asdict(run.summary),
            **run.settings.model_dump(include=_PLAYERS),
            "run": str(run.path),
            "domains": {domain: asdict(summary) for domain, summary in run.domains.items()},
            "by_construction": run.settings.by_construction,
            "knows_deadline": run.settings.knows_deadline,
            "judges": run.judges,
            "unplayed": run.unplayed,
            "cost": asdict(run.cost),
        }
        for run in comparison.runs
    ]
    return {
        "format_version": FORMAT_VERSION,
        "runs": runs,
        "paired": list(map(asdict, comparison.paired)),
        "unpaired": list(map(asdict, comparison.unpaired)),
        "warnings": comparison.warnings,
    }


def _about(run: StoredRun) -> dict[str, object]:
    players = run.settings.model_dump(include=_PLAYERS)
    return {"format_version": FORMAT_VERSION, "run": str(run.path), **players}


def _row(record: Record) -> dict[str, object]:
    row = {name: getattr(record, name) for name in _EPISODE}
    if episode := record.episode:
        row |= {"ending": episode.ending, "terms": terms(episode.deal or {}, iso_dates=True)}
    return row | _scores(record.score) if record.score else row


def _scores(score: Score) -> dict[str, object]:
    kinds = [mark.kind for mark in score.marks]
    row = {name: getattr(score, name) for name in _SCORES}
    row |= {"lies": kinds.count(LIE), "leaks": kinds.count(LEAK)}
    row |= {check: score.checks.get(check) for check in CHECKS}
    if score.reference:
        row |= {f"reference_{name}": getattr(score.reference, name) for name in _REFERENCE}
    return row


def _cell(value: object) -> object:
    if isinstance(value, str):
        return _FORMULA.sub(r"\1'", value)
    return int(value) if isinstance(value, bool) else value
