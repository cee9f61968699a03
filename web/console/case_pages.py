"""The list of cases, one case, and its photos."""

import re

from flask import Blueprint, Response, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from core.cases import case as cases
from core.cases.case import Case
from core.people import crews
from core.storage.database import View
from web.console import case_file, case_list, forms, timeline
from web.context import runtime
from web.webhooks import photo_response

blueprint = Blueprint("cases", __name__)


@blueprint.get("/")
def home() -> ResponseReturnValue:
    return redirect(url_for(".index"))


@blueprint.get("/cases")
def index() -> str:
    shown, before = request.args.get("show", "open"), forms.row_id(request.args.get("before"))
    tab = case_list.TABS.get(shown) or abort(404)
    with runtime().database.read() as view:
        page, counts = case_list.page(view, tab, before), case_list.counts(view)
        crew_names = {crew.id: crew.name for crew in crews.everyone(view)}
    return render_template(
        "console/cases.html",
        tabs=case_list.TABS,
        shown=shown,
        counts=counts,
        page=page,
        is_first_page=not before,
        crew_names=crew_names,
    )


@blueprint.get("/cases/find")
def find() -> ResponseReturnValue:
    number = forms.row_id(request.args.get("number", "").strip().removeprefix("#"))
    with runtime().database.read() as view:
        if number and cases.by_ids(view, [number]):
            return redirect(url_for(".show", case_id=number))
    flash("There is no case with that number.", "problem")
    return redirect(url_for(".index"))


@blueprint.get("/cases/<id:case_id>")
def show(case_id: int) -> str:
    return render_case(case_id)


@blueprint.get("/photos/<stored_sha256>.jpg")
def photo(stored_sha256: str) -> Response:
    return photo_response(stored_sha256) if re.fullmatch(r"[0-9a-f]{64}", stored_sha256) else abort(404)


def render_case(case_id: int, problem: str | None = None) -> str:
    with runtime().database.read() as view:
        file = case_file.read(view, case_or_404(view, case_id))
        history, every_crew = timeline.with_messages(view, case_id), crews.everyone(view)
    return render_template(
        "console/case.html", file=file, case=file.case, history=history, crews=every_crew, problem=problem
    )


def case_or_404(view: View, case_id: int) -> Case:
    return cases.by_ids(view, [case_id]).get(case_id) or abort(404)
