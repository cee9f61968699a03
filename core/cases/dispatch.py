"""Choosing a crew and ordering the work."""

from collections.abc import Iterable

from sqlalchemy import bindparam, func, select

from core.cases import case as cases
from core.cases import news
from core.cases.case import SYSTEM, Actor, Case
from core.cases.moves import WITH_CREW, Event, Status
from core.cases.tables import cases as case_table
from core.messaging import attachments, outbox
from core.messaging.notices import Lane, Notice
from core.messaging.tables import attachments as attachment_table
from core.people import crews
from core.people.crews import Crew
from core.people.tables import conversations, crew_members
from core.people.tables import crews as crew_table
from core.storage.database import Transaction, View

_UNFINISHED = case_table.c.ended_at.is_(None)
_LOAD = select(func.count()).where(case_table.c.crew_id == crew_table.c.id, _UNFINISHED).scalar_subquery()
_LEAST_BUSY = (
    select(crew_table.c.id, crew_table.c.name, crew_table.c.department)
    .select_from(crew_table.join(crew_members).join(conversations))
    .where(crew_table.c.department == bindparam("department"), ~conversations.c.opted_out, ~conversations.c.unreachable)
    .order_by(_LOAD, crew_table.c.id)
    .limit(1)
)


def route(tx: Transaction, case: Case, photo: str | None) -> Case:
    """Give a new case to its department's least busy crew that we can reach. Failing that, it waits for staff."""
    if not case.department or not case.has_place:
        return case
    row = tx.run(_LEAST_BUSY, department=case.department).first()
    return assign(tx, case, Crew._make(row), SYSTEM, photo) if row else case


def assign(tx: Transaction, case: Case, crew: Crew, actor: Actor, photo: str | None) -> Case:
    if case.crew_id != crew.id:
        news.tell_crew(tx, case, Notice.JOB_WITHDRAWN)
    case = cases.move(tx, case, Event.ASSIGNED, actor, crew.name, crew_id=crew.id, department=crew.department)
    news.tell_crew(tx, case, Notice.WORK_ORDER, crew=crew.id, photo=photo)
    return case


def route_waiting(tx: Transaction) -> int:
    """Try again for the cases that found no crew. Returns how many now have one."""
    routed = 0
    for waiting in reversed(cases.matching(tx, case_table.c.status == Status.NEW)):
        case = cases.lock(tx, waiting.id)
        if case.status is Status.NEW and (case := route(tx, case, first_photo(tx, case.id))).crew_id:
            news.tell_reporters(tx, case, Notice.CASE_ROUTED, SYSTEM)
            routed += 1
    return routed


def repeat_orders(tx: Transaction, crew_id: int, conversation_id: int) -> None:
    """Bring a new member, or a member's new address, up to date."""
    for case in jobs_of(tx, [crew_id]):
        if case.status in WITH_CREW:
            photo = first_photo(tx, case.id)
            outbox.post(tx, conversation_id, Notice.WORK_ORDER, Lane.REPLY, case_id=case.id, crew=crew_id, photo=photo)


def jobs_of(view: View, crew_ids: Iterable[int]) -> list[Case]:
    """Oldest first."""
    return cases.matching(view, case_table.c.crew_id.in_(list(crew_ids)), _UNFINISHED)[::-1]


def first_photo(view: View, case_id: int) -> str | None:
    before = attachments.matching(view, attachment_table.c.case_id == case_id)
    return before[0].stored_sha256 if before else None


def import_roster(tx: Transaction, members: Iterable[crews.Member]) -> int:
    """Returns how many waiting cases found a crew."""
    for crew_id, conversation_id in crews.save_roster(tx, members):
        repeat_orders(tx, crew_id, conversation_id)
    return route_waiting(tx)
