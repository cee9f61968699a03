"""Opening a case, and the ways that it ends other than by a verified repair."""

from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import insert

from core import tasks
from core.cases import case as cases
from core.cases import dispatch, news, reporters
from core.cases.case import Actor, Case, NotAllowed
from core.cases.categories import CATEGORIES
from core.cases.moves import Event, Outcome, Status
from core.cases.tables import ActorKind
from core.cases.tables import cases as case_table
from core.messaging import attachments, questions
from core.messaging.notices import Notice
from core.messaging.wire import Point
from core.people.crews import Crew
from core.people.staff import StaffMember
from core.storage.database import Transaction

_OPEN = insert(case_table).returning(*cases.FIELDS)


@dataclass(frozen=True, slots=True)
class Report:
    description: str
    category: str | None
    address: str | None = None
    point: Point | None = None
    photo_ids: Sequence[int] = ()


def open_case(tx: Transaction, conversation_id: int, report: Report) -> Case:
    lat, lon = report.point or (None, None)
    opened = tx.run(
        _OPEN,
        status=Status.NEW,
        category=report.category,
        department=CATEGORIES[report.category].department if report.category else None,
        description=report.description,
        address=report.address,
        lat=lat,
        lon=lon,
        opened_at=tx.now,
    )
    case = Case._make(opened.one())
    cases.record(tx, case, Event.OPENED, Actor(ActorKind.RESIDENT, conversation_id))
    reporters.add(tx, case.id, conversation_id)
    attachments.link(tx, report.photo_ids, case_id=case.id)
    return dispatch.route(tx, case, dispatch.first_photo(tx, case.id) if report.photo_ids else None)


def send_to_crew(tx: Transaction, member: StaffMember, case_id: int, category: str, address: str, crew: Crew) -> None:
    """Staff supply what the bot could not, or choose another crew."""
    case, actor = cases.lock(tx, case_id), Actor(ActorKind.STAFF, member.id)
    if not address and case.lat is None:
        raise NotAllowed("A crew needs a place to go to.")
    if (category, address or None) != (case.category, case.address):
        was = f"Was {case.category or 'no category'}, {case.address or 'no address'}."
        case = cases.amend(tx, case, Event.AMENDED, actor, was, category=category, address=address or None)
    was_waiting = case.status is Status.NEW
    case = dispatch.assign(tx, case, crew, actor, dispatch.first_photo(tx, case.id))
    if was_waiting:
        news.tell_reporters(tx, case, Notice.CASE_ROUTED, actor)


def close(tx: Transaction, member: StaffMember, case_id: int, outcome: Outcome, reason: str) -> None:
    if not reason:
        raise NotAllowed("Closing a case needs a reason. The reporter will be given it.")
    actor = Actor(ActorKind.STAFF, member.id)
    case = cases.move(tx, cases.lock(tx, case_id), Event.CLOSED, actor, reason, outcome=outcome, proof_id=None)
    questions.withdraw(tx, case.id)
    tasks.finish_for_case(tx, case.id)
    news.tell_reporters(tx, case, Notice.CASE_CLOSED, actor, words=reason)
    news.tell_crew(tx, case, Notice.JOB_WITHDRAWN)
