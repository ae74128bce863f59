"""The pages that need a whole plan: the brief, and the walk-away point."""

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import RedirectResponse

from socialrl.language.packages import amount
from socialrl.language.vocabulary import date_words
from socialrl.reports.page import asset
from socialrl.web.context import Saved, Store, Workers
from socialrl.web.deals import jobs, offers
from socialrl.web.deals.downloads import download
from socialrl.web.deals.forms import Form, FormData, FormError, Group
from socialrl.web.deals.saving import check_fresh, save_change
from socialrl.web.pages import page
from socialrl.web.store import SavedDeal
from socialrl.web.workers import WorkerPool

router = APIRouter()
_MOST_GUESSES_SHOWN = 12


@router.get("/static/brief.js")
def script() -> Response:
    return Response(asset("brief/explore.js"), media_type="text/javascript")


@router.get("/deals/{id}/brief")
async def brief(request: Request, saved: Saved, workers: Workers) -> Response:
    return page(request, "deals/brief.html", saved=saved, brief=await jobs.brief(saved, workers))


@router.get("/deals/{id}/brief.html")
async def brief_file(saved: Saved, workers: Workers) -> Response:
    alone = (await jobs.brief(saved, workers)).page
    return download(alone, saved.deal.title, "-brief.html", "text/html")


@router.get("/deals/{id}/walk-away")
async def walk_away(request: Request, saved: Saved, workers: Workers) -> Response:
    return await _walk_away(request, saved, workers)


@router.post("/deals/{id}/walk-away")
async def correct(
    request: Request, saved: Saved, typed: FormData, store: Store, workers: Workers
) -> Response:
    """The package that was typed becomes the one that is exactly as good as no deal."""
    form = Form([Group("", offers.package_fields(saved.deal, None))])
    try:
        check_fresh(saved, typed)
        package = offers.package_in(form.answers(typed), saved.deal)
        await run_in_threadpool(
            save_change, store, saved, lambda draft: draft.put(("walk_away", "me"), package)
        )
    except FormError as error:
        return await _walk_away(
            request, saved, workers, form.with_errors(typed, error), error.status
        )
    return RedirectResponse(f"/deals/{saved.id}/walk-away", 303)


async def _walk_away(
    request: Request,
    saved: SavedDeal,
    workers: WorkerPool,
    form: Form | None = None,
    status: int = 200,
) -> Response:
    deal, packages = saved.deal, (await jobs.brief(saved, workers)).walk_away
    fields = offers.package_fields(deal, packages[0] if packages else None)
    return page(
        request,
        "deals/walk_away.html",
        status=status,
        saved=saved,
        packages=packages,
        form=form or Form([Group("", fields)]),
        guesses=deal.guesses[:_MOST_GUESSES_SHOWN],
        offers=offers,
        figure=_figure,
    )


def _figure(value: float | str) -> str:
    return date_words(value) if isinstance(value, str) else amount(value, "", exact=True)
