"""The page that checks my walk-away point, and corrects it."""

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import RedirectResponse

from socialrl.deal import Outcome
from socialrl.dealfile import Deal
from socialrl.dealfile.guess_words import guess_words
from socialrl.web.context import Saved, Store, Workers
from socialrl.web.deals import jobs, offers, stale, typos
from socialrl.web.deals.drafts import Draft
from socialrl.web.deals.forms import Form, FormData, FormError, Group
from socialrl.web.deals.saving import save_change
from socialrl.web.pages import page
from socialrl.web.store import SavedDeal

router = APIRouter(prefix="/deals")
_MOST_GUESSES_SHOWN = 12


@router.get("/{id}/walk-away")
async def walk_away(request: Request, saved: Saved, workers: Workers) -> Response:
    packages = (await jobs.brief(saved, workers)).walk_away
    return _page(request, saved, packages, _form(saved.deal, packages))


@router.post("/{id}/walk-away")
async def correct(
    request: Request, saved: Saved, typed: FormData, store: Store, workers: Workers
) -> Response:
    """The package that was typed becomes the one that is exactly as good as no deal."""
    if stale.is_stale(saved, typed):
        packages = (await jobs.brief(saved, workers)).walk_away
        form = stale.caught_up(_form(saved.deal, packages), typed)
        return _page(request, saved, packages, form, 409)

    def change(draft: Draft) -> None:
        answers = _form(saved.deal, ()).answers(typed)
        draft.put(("walk_away", "me"), offers.package_in(answers, saved.deal))
        typos.query(draft, typed, saved.deal)

    try:
        await run_in_threadpool(save_change, store, saved, change)
    except FormError as error:
        packages = (await jobs.brief(saved, workers)).walk_away
        form = _form(saved.deal, packages).with_errors(typed, error)
        return _page(request, saved, packages, form, error.status)
    return RedirectResponse(f"/deals/{saved.id}/walk-away", 303)


def _form(deal: Deal, packages: tuple[Outcome, ...]) -> Form:
    return Form([Group("", offers.package_fields(deal, packages[0] if packages else None))])


def _page(
    request: Request, saved: SavedDeal, packages: tuple[Outcome, ...], form: Form, status: int = 200
) -> Response:
    deal = saved.deal
    return page(
        request,
        "deals/walk_away.html",
        status=status,
        saved=saved,
        packages=packages,
        form=form,
        guesses=[(each, guess_words(deal, each)) for each in deal.guesses[:_MOST_GUESSES_SHOWN]],
        offers=offers,
    )
