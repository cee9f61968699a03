"""What staff do to a case. Each view reads its form and calls one use case, which holds the rules."""

from collections.abc import Callable
from functools import wraps

from flask import Blueprint, abort, flash, redirect, request, url_for
from flask.typing import ResponseReturnValue

from core.cases import amendments, categories, lifecycle
from core.cases import case as cases
from core.cases.case import NotAllowed
from core.cases.moves import Outcome
from core.evidence import gate, overrides, pictures, proofs
from core.evidence.pictures import Picture
from core.messaging import attachments
from core.people import crews
from core.storage.database import View
from web.console import forms
from web.console.access import demand_supervisor
from web.console.case_pages import case_or_404, render_case
from web.console.forms import BadInput
from web.context import runtime
from web.sessions import signed_in_member

blueprint = Blueprint("actions", __name__, url_prefix="/cases/<id:case_id>")


def action(perform: Callable[[int], str]) -> Callable[[int], ResponseReturnValue]:
    """Routes an action under its own name. It returns what to tell the user; a refusal keeps what they typed."""

    @blueprint.post(f"/{perform.__name__}")
    @wraps(perform)
    def respond(case_id: int) -> ResponseReturnValue:
        with runtime().database.read() as view:
            case_or_404(view, case_id)
        try:
            flash(perform(case_id), "done")
        except (BadInput, NotAllowed) as refusal:
            return render_case(case_id, problem=str(refusal)), 422
        return redirect(url_for("console.cases.show", case_id=case_id), 303)

    return respond


@action
def approve(case_id: int) -> str:
    with runtime().database.write() as tx:
        gate.approve(tx, signed_in_member(), case_id, _named_proof(tx, case_id))
    return f"#{case_id} is resolved."


@action
def refuse(case_id: int) -> str:
    with runtime().database.write() as tx:
        gate.refuse(tx, signed_in_member(), case_id, _named_proof(tx, case_id), forms.text("reason"))
    return f"#{case_id} is back with the crew."


@action
def overrule(case_id: int) -> str:
    demand_supervisor()
    with runtime().database.write() as tx:
        overrides.overrule(tx, runtime().town, signed_in_member(), _named_proof(tx, case_id), forms.text("reason"))
    return "The photo was let through. It still needs a yes."


@action
def inspect(case_id: int) -> str:
    demand_supervisor()
    reason = forms.text("reason")
    kept = attachments.keep(runtime().media, _uploaded_picture())
    with runtime().database.write() as tx:
        photo_id = attachments.add_upload(tx, kept)
        overrides.attach_inspection(tx, runtime().town, signed_in_member(), case_id, photo_id, reason)
    return "The inspection photo is attached. It still needs a yes."


@action
def assign(case_id: int) -> str:
    address = forms.text("address", forms.LONGEST_ADDRESS)
    knowledge = runtime().library.current()
    where = knowledge.reader.place_in_answer(address)
    point = where.options[0].point if where and len(where.options) == 1 else None
    areas = knowledge.gazetteer.areas_around(point) if point and knowledge.gazetteer else ()
    with runtime().database.write() as tx:
        category = forms.choice("category", categories.in_use(tx))
        roster = {str(crew.id): crew for crew in crews.everyone(tx)}
        crew = roster[forms.choice("crew", roster)]
        amendments.send_to_crew(tx, signed_in_member(), case_id, category, address, crew, point, areas)
    return f"#{case_id} is assigned to {crew.name}."


@action
def resend(case_id: int) -> str:
    with runtime().database.write() as tx:
        case = cases.lock(tx, case_id)
        if not case.crew_id or not case.category:
            raise NotAllowed(f"#{case_id} has no crew to send again.")
        crew = crews.get(tx, case.crew_id)
        amendments.send_to_crew(tx, signed_in_member(), case_id, case.category, case.address or "", crew)
    return f"#{case_id} is back with {crew.name}."


@action
def close(case_id: int) -> str:
    with runtime().database.write() as tx:
        lifecycle.close(tx, signed_in_member(), case_id, forms.choice("outcome", Outcome), forms.text("reason"))
    return f"#{case_id} is closed."


def _named_proof(view: View, case_id: int) -> int:
    """The photo that the user was looking at, which may no longer be the current one."""
    named = forms.row_id(request.form.get("proof"))
    return next((proof.id for proof in proofs.of_case(view, case_id) if proof.id == named), None) or abort(400)


def _uploaded_picture() -> Picture:
    if not (upload := request.files.get("photo")):
        raise BadInput("Choose a photo to attach.")
    try:
        return pictures.prepare(upload.read())
    except (pictures.NotAPicture, pictures.PictureTooLarge) as error:
        raise BadInput(f"That photo cannot be used: {error}.") from None
