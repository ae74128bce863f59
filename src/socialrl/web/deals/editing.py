"""The pages that create a deal and edit it."""

from collections.abc import Mapping
from typing import Any

from fastapi import APIRouter, Request, Response
from fastapi.concurrency import run_in_threadpool
from fastapi.responses import RedirectResponse
from starlette.datastructures import UploadFile

from socialrl.files import InputError
from socialrl.web.context import Saved, Store, Workers
from socialrl.web.deals import meetings, new_term, stale, terms, typos
from socialrl.web.deals.drafts import Draft, as_form_error
from socialrl.web.deals.editor import Editor
from socialrl.web.deals.forms import WHOLE_FORM, Form, FormData, FormError, field_errors
from socialrl.web.deals.presets import PRESETS, Preset
from socialrl.web.deals.saving import save_change
from socialrl.web.errors import NotFoundError, RequestError
from socialrl.web.middleware import MOST_CALENDAR_BYTES
from socialrl.web.pages import page
from socialrl.web.store import SavedDeal

router = APIRouter(prefix="/deals")


@router.get("/new/meeting")
def meeting_form(request: Request) -> Response:
    return _meeting(request, meetings.form(), {})


@router.post("/new/meeting")
async def new_meeting(
    request: Request, typed: FormData, store: Store, workers: Workers
) -> Response:
    sent = (await request.form()).getlist("calendar")
    files = {f.filename: await f.read() for f in sent if isinstance(f, UploadFile) and f.filename}
    form, calendars = meetings.form(), {}
    try:
        with field_errors("calendar"):
            calendars = meetings.calendars_in(files, typed.get("kept", ""))
        try:
            text = await workers.reports.run(meetings.deal_text, calendars, form.answers(typed))
            saved = await run_in_threadpool(store.create, text)
        except InputError as error:
            raise meetings.as_form_error(error, calendars) from error
        except RequestError as error:
            raise FormError({WHOLE_FORM: str(error)}, error.status) from error
    except FormError as error:
        readable = {} if "calendar" in error.causes else calendars
        return _meeting(request, form.with_errors(typed, error), readable, error.status)
    return RedirectResponse(f"/deals/{saved.id}", 303)


@router.get("/new/{kind}")
def preset_form(request: Request, kind: str) -> Response:
    preset = _preset(kind)
    return _new(request, preset, preset.form)


@router.post("/new/{kind}")
def new(request: Request, kind: str, typed: FormData, store: Store) -> Response:
    preset = _preset(kind)
    try:
        saved = store.create(preset.text(typed))
    except (FormError, InputError) as error:
        shown = error if isinstance(error, FormError) else as_form_error(error, {})
        return _new(request, preset, preset.form.with_errors(typed, shown), 400)
    return RedirectResponse(f"/deals/{saved.id}/walk-away", 303)


@router.get("/{id}/edit")
def edit_form(request: Request, saved: Saved) -> Response:
    return _change(request, "edit", saved, Editor(saved.text, saved.deal).form)


@router.post("/{id}/edit")
def edit(request: Request, saved: Saved, typed: FormData, store: Store) -> Response:
    editor = Editor(saved.text, saved.deal)
    if stale.is_stale(saved, typed):
        return _change(request, "edit", saved, stale.caught_up(editor.form, typed), 409)

    def change(draft: Draft) -> None:
        editor.apply(editor.form.answers(typed, changed_only=True), draft)
        typos.query(draft, typed, saved.deal)

    try:
        save_change(store, saved, change, editor.places)
    except FormError as error:
        return _change(request, "edit", saved, editor.form.with_errors(typed, error), error.status)
    return RedirectResponse(f"/deals/{saved.id}{'/terms' if 'add' in typed else ''}", 303)


@router.get("/{id}/terms")
def term_form(request: Request, saved: Saved) -> Response:
    return _change(request, "term", saved, new_term.FORM)


@router.post("/{id}/terms")
def add_term(request: Request, saved: Saved, typed: FormData, store: Store) -> Response:
    form = new_term.FORM
    try:
        term = new_term.read_term(form.answers(typed))

        def change(draft: Draft) -> None:
            terms.add(draft, saved.deal, term)
            typos.query(draft, typed, saved.deal)

        at = ("issues", term.name)
        save_change(store, saved, change, {"name": at, "unit": (*at, "unit")})
    except FormError as error:
        return _change(request, "term", saved, form.with_errors(typed, error), error.status)
    return RedirectResponse(f"/deals/{saved.id}/walk-away", 303)


def _preset(kind: str) -> Preset:
    if kind not in PRESETS:
        raise NotFoundError("There is no such kind of deal.")
    return PRESETS[kind]


def _new(request: Request, preset: Preset, form: Form, status: int = 200) -> Response:
    values = {"title": preset.title, "summary": preset.summary, "form": form}
    return page(request, "deals/new.html", status=status, **values)


def _meeting(
    request: Request, form: Form, calendars: Mapping[str, str], status: int = 200
) -> Response:
    values = {"title": meetings.TITLE, "summary": meetings.SUMMARY, "form": form}
    carried: dict[str, Any] = {"kept": meetings.pack(calendars), "names": list(calendars)}
    carried |= {"most_bytes": MOST_CALENDAR_BYTES}
    return page(request, "deals/meeting.html", status=status, **values, **carried)


def _change(
    request: Request, template: str, saved: SavedDeal, form: Form, status: int = 200
) -> Response:
    return page(request, f"deals/{template}.html", status=status, saved=saved, form=form)
