"""The pages under /runs."""

from pathlib import Path
from typing import Annotated, Literal
from urllib.parse import urlencode

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.responses import HTMLResponse

from socialrl import reports
from socialrl.bench import compare_runs
from socialrl.files import InputError
from socialrl.reports.page import asset
from socialrl.reports.run_report import comparison_values
from socialrl.web.benchmarks.catalogue import find_runs, last_played, list_runs
from socialrl.web.context import Workers
from socialrl.web.errors import NotFoundError
from socialrl.web.pages import is_signed_in, page, render

MOST_COMPARED = 12
Format = Literal["html", "csv", "jsonl"]
router = APIRouter(prefix="/runs", include_in_schema=False)
_EXPORTS = {
    "html": reports.comparison_page,
    "csv": reports.episodes_csv,
    "jsonl": reports.episodes_jsonl,
}


def _chosen(request: Request, run: Annotated[list[str] | None, Query()] = None) -> dict[str, Path]:
    if not run or len(set(run)) > MOST_COMPARED:
        raise InputError(f"Choose from 1 to {MOST_COMPARED} runs to compare.")
    found = find_runs(request.app.state.runs)
    if not found.keys() >= set(run):
        raise NotFoundError("There is no such run. It may have been moved.")
    # The oldest comes first, so that a difference is the later run less the earlier.
    return {id: found[id] for id in sorted(run, key=lambda id: last_played(found[id]))}


Chosen = Annotated[dict[str, Path], Depends(_chosen)]


@router.get("")
async def browse(request: Request, workers: Workers) -> Response:
    root: Path = request.app.state.runs
    listings, problems = await workers.reports.run(list_runs, root)
    return page(
        request,
        "benchmarks/list.html",
        title="Benchmark runs",
        root=root,
        listings=listings,
        problems=problems,
        most=MOST_COMPARED,
    )


@router.get("/compare")
async def compare(request: Request, runs: Chosen, workers: Workers) -> Response:
    return HTMLResponse(await workers.reports.run(_report, runs, is_signed_in(request)))


@router.get("/compare.{format}")
async def download(format: Format, runs: Chosen, workers: Workers) -> Response:
    content = await workers.reports.run(_export, format, list(runs.values()))
    headers = {"Content-Disposition": f'attachment; filename="runs.{format}"'}
    return Response(content, headers=headers, media_type="application/octet-stream")


@router.get("/filter.js")
def report_script() -> Response:
    return Response(asset("runs/filter.js"), media_type="text/javascript")


def _report(runs: dict[str, Path], signed_in: bool) -> str:
    values = comparison_values(compare_runs(list(runs.values()))) | {"signed_in": signed_in}
    query = urlencode([("run", id) for id in runs])
    return render("runs/page.html", "/runs", shell="benchmarks/report.html", query=query, **values)


def _export(format: Format, folders: list[Path]) -> object:
    return _EXPORTS[format](compare_runs(folders))
