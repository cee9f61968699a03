"""Opening a case, joining and leaving one, and the ways that it ends other than by a verified repair."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

from sqlalchemy import insert

from core import tasks
from core.cases import case as cases
from core.cases import categories, dispatch, news, reporters
from core.cases.case import Actor, Case, NotAllowed
from core.cases.categories import Category
from core.cases.clocks import Rung
from core.cases.location import Location
from core.cases.moves import Event, Outcome, Status
from core.cases.priority import Priority, Reasons, weigh
from core.cases.tables import ActorKind
from core.cases.tables import cases as case_table
from core.messaging import attachments, questions
from core.messaging.notices import Notice
from core.people.staff import StaffMember
from core.storage.database import Transaction, View
from core.town import Town

MOST_RISKS = 5

_UNCLASSIFIED = Category("", "", Priority.NORMAL, 7 * 24)
_OPEN = insert(case_table).returning(*cases.FIELDS)


@dataclass(frozen=True, slots=True)
class Report:
    description: str
    category: str | None
    location: Location | None
    message_ids: tuple[int, int]  # the first and the last that it was gathered from
    photo_ids: Sequence[int] = ()
    indoors: bool = False
    risks: Sequence[str] = ()
    school: str | None = None
    areas: Sequence[str] = ()
    danger: bool = False
    unused_pin: str | None = None  # a note for staff on a pin that was not taken for the place
    may_duplicate: int | None = None


def open_case(tx: Transaction, town: Town, conversation_id: int, report: Report) -> Case:
    reasons = Reasons(
        category=Priority.NORMAL, risks=list(report.risks), school=report.school or "", danger=report.danger
    )
    its_terms = terms(tx, report.category, reasons, tx.now)
    clock_at = tx.now + timedelta(minutes=its_terms["accept_minutes"])
    opened = tx.run(
        _OPEN,
        status=Status.NEW,
        description=report.description,
        may_duplicate=report.may_duplicate,
        department=department_for(tx, report.category),
        indoors=report.indoors,
        areas=list(report.areas) or None,
        opened_at=tx.now,
        clock_at=clock_at,
        **(report.location.as_columns() if report.location else {}),
        **its_terms,
    )
    case, actor = Case._make(opened.one()), Actor(ActorKind.RESIDENT, conversation_id)
    cases.record(tx, case, Event.OPENED, actor)
    if report.unused_pin:
        cases.record(tx, case, Event.PIN_FLAGGED, actor, report.unused_pin)
    reporters.add(tx, case.id, conversation_id, report.message_ids)
    attachments.link(tx, report.photo_ids, case_id=case.id)
    case = dispatch.route(tx, town, case, dispatch.first_photo(tx, case.id) if report.photo_ids else None)
    return case if case.crew_id else cases.set_clock(tx, case, clock_at, Rung.OWNER)


def terms(view: View, key: str | None, reasons: Reasons, opened_at: datetime) -> dict[str, Any]:
    """The columns of a case that follow from its category and the reasons for its priority."""
    category = categories.known(view)[key] if key else _UNCLASSIFIED
    reasons = reasons | Reasons(category=category.priority)
    priority = weigh(reasons)
    allowed = category.time_allowed(priority)
    return {
        "category": key,
        "needs_photo": category.needs_photo,
        "needs_sign_off": category.needs_sign_off,
        "priority": priority,
        "reasons": reasons,
        "accept_minutes": round(allowed.to_accept / timedelta(minutes=1)),
        "due_at": opened_at + allowed.to_fix,
    }


def department_for(view: View, key: str | None) -> str | None:
    return categories.known(view)[key].department if key else None


def follow(tx: Transaction, case: Case, conversation_id: int, report: Report) -> None:
    """Another resident has the same fault in mind. They share the work order, and hear how it ends."""
    reporters.add(tx, case.id, conversation_id, report.message_ids)
    attachments.link(tx, report.photo_ids, case_id=case.id)
    actor = Actor(ActorKind.RESIDENT, conversation_id)
    reweigh(tx, case, Event.JOINED, actor, report.description, risks=report.risks, danger=report.danger)


def reweigh(
    tx: Transaction,
    case: Case,
    event: Event,
    actor: Actor,
    note: str | None,
    *,
    risks: Sequence[str],
    danger: bool,
    **changes: Any,
) -> Case:
    """Later words can raise a case's priority, and never lower it."""
    reasons = case.reasons.copy()
    reasons["risks"] = list(dict.fromkeys([*reasons.get("risks", ()), *risks]))[:MOST_RISKS]
    reasons["danger"] = danger or reasons.get("danger", False)
    changes |= (
        terms(tx, case.category, reasons, case.opened_at) if weigh(reasons) != case.priority else {"reasons": reasons}
    )
    return cases.amend(tx, case, event, actor, note, **changes)


def withdraw(tx: Transaction, case_id: int, conversation_id: int) -> Case:
    """The case closes only if nobody else has reported it."""
    case, actor = cases.lock(tx, case_id), Actor(ActorKind.RESIDENT, conversation_id)
    if case.ended_at:
        return case
    if reporters.is_only_one(tx, case_id):
        return _close(tx, case, actor, Outcome.WITHDRAWN, None)
    reporters.remove(tx, case_id, reporters.find(tx, case_id, conversation_id))
    questions.withdraw(tx, case_id, conversation_id)
    cases.record(tx, case, Event.LEFT, actor)
    return case


def close(tx: Transaction, member: StaffMember, case_id: int, outcome: Outcome, reason: str) -> None:
    if not reason:
        raise NotAllowed("Closing a case needs a reason. The reporter will be given it.")
    actor = Actor(ActorKind.STAFF, member.id)
    case = _close(tx, cases.lock(tx, case_id), actor, outcome, reason)
    news.tell_reporters(tx, case, Notice.CASE_CLOSED, actor, words=reason)


def _close(tx: Transaction, case: Case, actor: Actor, outcome: Outcome, reason: str | None) -> Case:
    case = cases.move(tx, case, Event.CLOSED, actor, reason, outcome=outcome, proof_id=None)
    questions.withdraw(tx, case.id)
    tasks.finish_for_case(tx, case.id)
    news.tell_crew(tx, case, Notice.JOB_WITHDRAWN)
    return case
