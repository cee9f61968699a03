"""Changing what an open case says, so that the change reaches its crew."""

from collections.abc import Sequence
from typing import Any

from core import tasks
from core.cases import case as cases
from core.cases import dispatch, duplicates, lessons, lifecycle, news
from core.cases.case import Actor, Case, NotAllowed
from core.cases.lifecycle import Report
from core.cases.location import Location, Source
from core.cases.moves import WITH_CREW, Event, Status
from core.cases.tables import ActorKind
from core.messaging import attachments
from core.messaging.notices import Notice
from core.messaging.wire import Point
from core.people import crews
from core.people.crews import Crew
from core.people.staff import StaffMember
from core.storage.database import Transaction
from core.tasks import TaskKind
from core.town import Town

LONGEST_DESCRIPTION = 4000


def correct(tx: Transaction, town: Town, case: Case, conversation_id: int, report: Report) -> Case:
    """The reporter gives another place, another category, or both. Both versions stay in the history."""
    actor, before = Actor(ActorKind.RESIDENT, conversation_id), case
    changes: dict[str, Any] = {"description": report.description or case.description}
    category, reasons = report.category or case.category, case.reasons.copy()
    if location := report.location:
        reasons["school"] = report.school or ""
        twins = duplicates.near(tx, category, location) if category else ()
        twin_id = next((twin.id for twin in twins if twin.id != case.id), None)
        changes |= {**location.as_columns(), "areas": list(report.areas) or None, "may_duplicate": twin_id}
    if category != case.category:
        changes["department"] = lifecycle.department_for(tx, category)
    changes |= lifecycle.terms(tx, category, reasons, case.opened_at)
    case = cases.amend(tx, case, Event.AMENDED, actor, _was(before), **changes)
    attachments.link(tx, report.photo_ids, case_id=case.id)

    crew = crews.get(tx, case.crew_id) if case.crew_id else None
    if crew and case.has_place and case.department == before.department and crew.may_go_to(case.areas):
        news.tell_crew(tx, case, Notice.JOB_CHANGED, crew=case.crew_id, was=before.address)
        return case
    if case.crew_id:
        news.tell_crew(tx, case, Notice.JOB_WITHDRAWN)
        case = cases.move(tx, case, Event.UNASSIGNED, actor, crew_id=None)
    return dispatch.route(tx, town, case, dispatch.first_photo(tx, case.id))


def add_to(tx: Transaction, case: Case, conversation_id: int, report: Report) -> Case:
    """More words about the fault, or more photos of it. The crew is sent whatever is new to it."""
    actor, is_new = Actor(ActorKind.RESIDENT, conversation_id), report.description not in case.description
    words = report.description if is_new and len(case.description) < LONGEST_DESCRIPTION else ""
    is_first_photo = bool(report.photo_ids) and not dispatch.first_photo(tx, case.id)
    attachments.link(tx, report.photo_ids, case_id=case.id)
    case = lifecycle.reweigh(
        tx,
        case,
        Event.ADDED_TO,
        actor,
        report.description or None,
        risks=report.risks,
        danger=report.danger,
        description=" / ".join(filter(None, [case.description, words])),
    )
    if case.status in WITH_CREW and (words or is_first_photo):
        photo = dispatch.first_photo(tx, case.id) if is_first_photo else None
        news.tell_crew(tx, case, Notice.JOB_ADDED_TO, crew=case.crew_id, words=words, photo=photo)
    return case


def leave_note(tx: Transaction, case: Case, actor: Actor, words: str) -> None:
    """Words that are for staff to read, and not for a crew."""
    cases.record(tx, case, Event.NOTED, actor, words)
    tasks.add(tx, TaskKind.NOTE, actor.id, case_id=case.id)


def name_the_point(tx: Transaction, case_id: int, point: Point, address: str) -> None:
    """The geocoder has found an address for a case that had only coordinates."""
    case = cases.lock(tx, case_id)
    if case.located_by and case.point == point and not case.address:
        named = Location(case.located_by, address, case.point)
        cases.amend(tx, case, Event.AMENDED, cases.SYSTEM, f"The map calls this {address}.", **named.as_columns())


def send_to_crew(
    tx: Transaction,
    member: StaffMember,
    case_id: int,
    category: str,
    address: str,
    crew: Crew,
    point: Point | None = None,
    areas: Sequence[str] = (),
) -> None:
    """Staff supply what the bot could not, or choose another crew. A new category teaches the classifier."""
    case, actor = cases.lock(tx, case_id), Actor(ActorKind.STAFF, member.id)
    changes: dict[str, Any] = {}
    if (address or None) != case.address or not case.has_place:
        # Coordinates that came from the old address would now point elsewhere.
        if not point and case.located_by in (Source.PIN, Source.PHOTO):
            point, areas = case.point, case.areas or ()
        if not address and not point:
            raise NotAllowed("A crew needs a place to go to.")
        changes |= Location(Source.STAFF, address or None, point).as_columns() | {"areas": list(areas) or None}
    if category != case.category:
        changes |= lifecycle.terms(tx, category, case.reasons, case.opened_at)
        if case.description:
            lessons.correct(tx, case.description, category)
    was_waiting, old_address = case.status is Status.NEW, case.address
    if changes:
        case = cases.amend(tx, case, Event.AMENDED, actor, _was(case), **changes)
    if changes and case.crew_id == crew.id and case.status in WITH_CREW:  # it keeps its acceptance, or its hold
        news.tell_crew(tx, case, Notice.JOB_CHANGED, crew=crew.id, was=old_address)
        return
    case = dispatch.assign(tx, case, crew, actor, dispatch.first_photo(tx, case.id))
    if was_waiting:
        news.tell_reporters(tx, case, Notice.CASE_ROUTED, actor)


def _was(case: Case) -> str:
    return f"Was {(case.category or 'no category').replace('_', ' ')}, {case.address or case.point or 'no place'}."
