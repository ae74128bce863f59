"""The pages on which a deal is described, and changed later."""

from collections.abc import Mapping
from functools import partial

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import RedirectResponse
from starlette.datastructures import UploadFile

from socialrl.files import InputError
from socialrl.web.context import Saved, Store, Workers
from socialrl.web.deals import meetings, terms
from socialrl.web.deals.drafts import placed
from socialrl.web.deals.editor import Editor
from socialrl.web.deals.forms import WHOLE_FORM, Form, FormError, Typed, beside
from socialrl.web.deals.saving import check_fresh, save_change
from socialrl.web.deals.starters import STARTERS, Starter
from socialrl.web.errors import NotFoundError, RequestError
from socialrl.web.pages import page
from socialrl.web.store import SavedDeal

router = APIRouter(prefix="/deals")


@router.get("/new/meeting")
def meeting_form(request: Request) -> Response:
    return _meeting(request, meetings.form(), {})


@router.post("/new/meeting")
async def new_meeting(request: Request, typed: Typed, store: Store, workers: Workers) -> Response:
    sent = (await request.form()).getlist("calendar")
    files = {f.filename: await f.read() for f in sent if isinstance(f, UploadFile) and f.filename}
    form, calendars = meetings.form(), {}
    try:
        with beside("calendar"):
            calendars = meetings.calendars_in(files, typed.get("kept", ""))
        try:
            text = await workers.reports.run(meetings.deal_text, calendars, form.answers(typed))
            saved = await run_in_threadpool(store.create, text)
        except InputError as error:
            raise meetings.placed(error, calendars) from error
        except RequestError as error:
            raise FormError({WHOLE_FORM: str(error)}, error.status) from error
    except FormError as error:
        readable = {} if "calendar" in error.causes else calendars
        return _meeting(request, form.again(typed, error), readable, error.status)
    return RedirectResponse(f"/deals/{saved.id}", 303)


@router.get("/new/{kind}")
def starter_form(request: Request, kind: str) -> Response:
    starter = _starter(kind)
    return _new(request, starter, starter.form)


@router.post("/new/{kind}")
def new(request: Request, kind: str, typed: Typed, store: Store) -> Response:
    starter = _starter(kind)
    try:
        saved = store.create(starter.text(typed))
    except (FormError, InputError) as error:
        shown = error if isinstance(error, FormError) else placed(error, {})
        return _new(request, starter, starter.form.again(typed, shown), 400)
    return RedirectResponse(f"/deals/{saved.id}/walk-away", 303)


@router.get("/{id}/edit")
def edit_form(request: Request, saved: Saved) -> Response:
    return _change(request, "edit", saved, Editor(saved.text, saved.deal).form)


@router.post("/{id}/edit")
def edit(request: Request, saved: Saved, typed: Typed, store: Store) -> Response:
    editor = Editor(saved.text, saved.deal)
    try:
        check_fresh(saved, typed)
        answers = editor.form.answers(typed, changed_only=True)
        save_change(store, saved, partial(editor.apply, answers), editor.places)
    except FormError as error:
        return _change(request, "edit", saved, editor.form.again(typed, error), error.status)
    return RedirectResponse(f"/deals/{saved.id}{'/terms' if 'add' in typed else ''}", 303)


@router.get("/{id}/terms")
def term_form(request: Request, saved: Saved) -> Response:
    return _change(request, "term", saved, terms.FORM)


@router.post("/{id}/terms")
def add_term(request: Request, saved: Saved, typed: Typed, store: Store) -> Response:
    try:
        answers = terms.FORM.answers(typed)
        change = partial(terms.add, deal=saved.deal, answers=answers)
        save_change(store, saved, change, {"name": ("issues", answers["name"])})
    except FormError as error:
        return _change(request, "term", saved, terms.FORM.again(typed, error), error.status)
    return RedirectResponse(f"/deals/{saved.id}/walk-away", 303)


def _starter(kind: str) -> Starter:
    if kind not in STARTERS:
        raise NotFoundError("There is no such kind of deal.")
    return STARTERS[kind]


def _new(request: Request, starter: Starter, form: Form, status: int = 200) -> Response:
    values = {"title": starter.title, "summary": starter.summary, "form": form}
    return page(request, "deals/new.html", status=status, **values)


def _meeting(
    request: Request, form: Form, calendars: Mapping[str, str], status: int = 200
) -> Response:
    values = {"title": meetings.TITLE, "summary": meetings.SUMMARY, "form": form}
    carried = {"kept": meetings.kept(calendars), "names": list(calendars)}
    return page(request, "deals/meeting.html", status=status, **values, **carried)


def _change(
    request: Request, template: str, saved: SavedDeal, form: Form, status: int = 200
) -> Response:
    return page(request, f"deals/{template}.html", status=status, saved=saved, form=form)
