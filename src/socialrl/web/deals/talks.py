"""A deal's own page: the offers so far, the next move, and a meeting's invitation."""

from dataclasses import replace

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import RedirectResponse
from starlette.datastructures import UploadFile

from socialrl.dealfile import Deal
from socialrl.dealfile.calendars import invitation
from socialrl.files import InputError
from socialrl.reports.brief import CAVEAT, next_move
from socialrl.web.context import Saved, Store, Workers
from socialrl.web.deals import jobs, offers, typos
from socialrl.web.deals.downloads import download
from socialrl.web.deals.drafts import Draft
from socialrl.web.deals.forms import Form, FormData, FormError, Group, field_errors
from socialrl.web.deals.messages import Pasted, read_pasted
from socialrl.web.deals.saving import check_fresh, save_change
from socialrl.web.errors import NotFoundError, RequestError
from socialrl.web.pages import page
from socialrl.web.store import DealStore, SavedDeal
from socialrl.web.workers import WorkerPool

router = APIRouter(prefix="/deals/{id}")


@router.get("")
async def talks(request: Request, saved: Saved, workers: Workers) -> Response:
    return await _talks(request, saved, workers)


@router.post("")
async def log(
    request: Request, saved: Saved, typed: FormData, store: Store, workers: Workers
) -> Response:
    try:
        await run_in_threadpool(_log, store, saved, typed)
    except FormError as error:
        latest = await run_in_threadpool(store.get, saved.id)
        form = offers.form(latest.deal).with_errors(typed, error)
        form = form if "by" in typed else replace(form, typed=None)
        return await _talks(request, latest, workers, error.status, form=form)
    return RedirectResponse(f"/deals/{saved.id}", 303)


@router.post("/message")
async def read(request: Request, saved: Saved, typed: FormData, workers: Workers) -> Response:
    """Show what a message means. It is logged only by the form that this fills in."""
    sent = (await request.form()).get("mail")
    file = await sent.read() if isinstance(sent, UploadFile) and sent.filename else None
    text, side = typed.get("message", ""), typed.get("writer", "them")
    pasted = await workers.quick.run(read_pasted, saved.text, text, file, side)
    if pasted.error:
        return await _talks(request, saved, workers, 400, pasted=pasted)
    filled = {"by": side} | offers.as_typed(saved.deal, pasted.terms)
    form = replace(offers.form(saved.deal), typed=filled)
    return await _talks(request, saved, workers, form=form, pasted=pasted)


@router.post("/invitation")
async def invite(request: Request, saved: Saved, typed: FormData, workers: Workers) -> Response:
    deal = saved.deal
    if deal.meeting is None:
        raise NotFoundError("This deal is not a meeting, so it has no invitation.")
    form = _agreed(deal)
    try:
        with field_errors("agreed"):
            text = invitation(deal, {deal.space.names[0]: form.answers(typed)["agreed"]})
    except FormError as error:
        return await _talks(
            request, saved, workers, error.status, agreed=form.with_errors(typed, error)
        )
    return download(text, deal.title, ".ics", "text/calendar")


def _log(store: DealStore, saved: SavedDeal, typed: dict[str, str]) -> None:
    check_fresh(saved, typed)
    turn = None if "undo" in typed else offers.typed_turn(saved.deal, typed)

    def change(draft: Draft) -> None:
        turns = draft.get("talks") or []
        draft.put(("talks",), [*turns, turn] if turn else turns[:-1] or None)
        if turn:
            typos.query(draft, typed, saved.deal)

    save_change(store, saved, change)


def _agreed(deal: Deal) -> Form:
    made = (offer.terms for offer in reversed(deal.transcript.offers))
    last_free = next((terms for terms in made if offers.against_limit(deal, terms)[0]), None)
    [time] = offers.package_fields(deal, deal.transcript.agreed or last_free)
    return Form([Group("", [replace(time, name="agreed", label="Agreed time")])])


async def _talks(
    request: Request,
    saved: SavedDeal,
    workers: WorkerPool,
    status: int = 200,
    *,
    form: Form | None = None,
    agreed: Form | None = None,
    pasted: Pasted | None = None,
) -> Response:
    deal, advice, trouble = saved.deal, None, ""
    try:
        advice = await jobs.advice(saved, workers)
    except (InputError, RequestError) as error:  # show the page anyway, so an offer can be undone
        trouble = str(error)
    proposes = advice and advice.action in ("open", "counter")
    advised = advice.package.terms if advice and advice.package and proposes else None
    starts = offers.starting_points(deal, advised)
    return await run_in_threadpool(
        page,
        request,
        "deals/talks.html",
        status=status,
        saved=saved,
        move=advice and next_move(deal, advice),
        advice=advice,
        trouble=trouble,
        caveat=CAVEAT,
        form=form or offers.form(deal, advised),
        starts={side: offers.as_typed(deal, terms) for side, terms in starts.items()},
        agreed=deal.meeting and (agreed or _agreed(deal)),
        pasted=pasted or Pasted(),
        offers=offers,
    )
