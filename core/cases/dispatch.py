"""Choosing a crew and ordering the work."""

from collections.abc import Iterable
from datetime import datetime, timedelta

from sqlalchemy import bindparam, func, select

from core import jobs, tasks
from core.cases import case as cases
from core.cases import news
from core.cases.case import SYSTEM, Actor, Case
from core.cases.moves import WITH_CREW, Event, Status
from core.cases.priority import Priority
from core.cases.tables import cases as case_table
from core.jobs import JobKind
from core.messaging import attachments, outbox, questions
from core.messaging.notices import Lane, Notice, Trouble
from core.messaging.tables import attachments as attachment_table
from core.people import crews, paging
from core.people.crews import Crew
from core.people.tables import Role
from core.people.tables import crews as crew_table
from core.storage.database import Transaction, View
from core.tasks import TaskKind
from core.town import Town

LOOK_FOR_ROOM_EVERY = timedelta(minutes=15)

_UNFINISHED = case_table.c.ended_at.is_(None)
# Work that is on hold or being verified takes none of a crew's time.
_TO_DO = (case_table.c.status != Status.VERIFYING) & (case_table.c.status != Status.ON_HOLD)
_LOAD = select(func.count()).where(case_table.c.crew_id == crew_table.c.id, _UNFINISHED, _TO_DO).scalar_subquery()
_REACHABLE_CREWS = (
    crews.CREWS.add_columns(_LOAD.label("load"))
    .where(crew_table.c.department == bindparam("department"), crews.CAN_BE_REACHED)
    .order_by("load", crew_table.c.id)
)


def route(tx: Transaction, town: Town, case: Case, photo: str | None) -> Case:
    """Give a new case to the least busy crew of its department and area that is on shift and has room."""
    if not _is_routable(case):
        return case
    suitable = _suitable_crews(tx, case)
    for crew, load in suitable:
        has_room = crew.capacity is None or load < crew.capacity or case.priority is Priority.URGENT
        if has_room and crew.is_on_shift(tx.now, town.zone):
            return assign(tx, case, crew, SYSTEM, photo)
    if case.priority is Priority.URGENT and tasks.add(tx, TaskKind.LATE, None, case_id=case.id, detail=Trouble.NO_CREW):
        paging.call_for_case(tx, town, case, Trouble.NO_CREW, Role.SUPERVISOR)
    if starts_at := _next_chance(tx.now, town, [crew for crew, _ in suitable]):
        jobs.request(tx, JobKind.ROUTE_CASE, case.id, starts_at - tx.now)
    return case


def next_chance(view: View, town: Town, case: Case) -> datetime | None:
    """When a crew may next be able to take it."""
    return _next_chance(view.now, town, [crew for crew, _ in _suitable_crews(view, case)] if _is_routable(case) else [])


def route_again(tx: Transaction, town: Town, case_id: int) -> bool:
    case = cases.lock(tx, case_id)
    if case.status is not Status.NEW or not (case := route(tx, town, case, first_photo(tx, case.id))).crew_id:
        return False
    news.tell_reporters(tx, case, Notice.CASE_ROUTED, SYSTEM)
    return True


def route_waiting(tx: Transaction, town: Town) -> int:
    """Try again for the cases that found no crew, most pressing first. Returns how many now have one."""
    waiting = filter(_is_routable, cases.matching(tx, case_table.c.status == Status.NEW))
    return sum(route_again(tx, town, case.id) for case in sorted(waiting, key=by_urgency))


def assign(tx: Transaction, case: Case, crew: Crew, actor: Actor, photo: str | None) -> Case:
    is_fresh = case.version == 0 and case.opened_at == tx.now  # so no question or task can be about it yet
    if not is_fresh:
        questions.withdraw(tx, case.id)
        tasks.finish_for_case(tx, case.id)
    if case.crew_id != crew.id:
        news.tell_crew(tx, case, Notice.JOB_WITHDRAWN)
    case = cases.move(tx, case, Event.ASSIGNED, actor, crew.name, crew_id=crew.id, department=crew.department)
    news.tell_crew(tx, case, Notice.WORK_ORDER, crew=crew.id, photo=photo)
    return case


def repeat_orders(tx: Transaction, crew_id: int, conversation_id: int) -> None:
    """Bring a new member, or a member's new address, up to date."""
    for case in jobs_of(tx, [crew_id]):
        if case.status in WITH_CREW:
            photo = first_photo(tx, case.id)
            outbox.post(tx, conversation_id, Notice.WORK_ORDER, Lane.REPLY, case_id=case.id, crew=crew_id, photo=photo)


def jobs_of(view: View, crew_ids: Iterable[int]) -> list[Case]:
    """Oldest first."""
    return cases.matching(view, case_table.c.crew_id.in_(list(crew_ids)), _UNFINISHED)[::-1]


def by_urgency(case: Case) -> tuple[int, datetime, int]:
    return -case.priority.level, case.due_at or case.opened_at, case.id


def first_photo(view: View, case_id: int) -> str | None:
    before = attachments.matching(view, attachment_table.c.case_id == case_id)
    return before[0].stored_sha256 if before else None


def import_roster(tx: Transaction, town: Town, members: Iterable[crews.Member]) -> int:
    """Returns how many waiting cases found a crew."""
    for crew_id, conversation_id in crews.save_roster(tx, members):
        repeat_orders(tx, crew_id, conversation_id)
    return route_waiting(tx, town)


def _is_routable(case: Case) -> bool:
    """What a crew has handed back would only bounce, so staff choose who gets it next."""
    return case.department is not None and case.has_place and not case.hand_backs


def _suitable_crews(view: View, case: Case) -> list[tuple[Crew, int]]:
    """With their loads, least busy first: the area's own crews, then those that go anywhere."""
    every = [(Crew._make(row[:-1]), row.load) for row in view.run(_REACHABLE_CREWS, department=case.department)]
    willing = [(crew, load) for crew, load in every if crew.may_go_to(case.areas)]
    # A gap between the crews' areas must not leave work undone.
    return sorted(willing, key=lambda pair: not (pair[0].areas and case.areas)) or every


def _next_chance(now: datetime, town: Town, suitable: Iterable[Crew]) -> datetime | None:
    starts = filter(None, (crew.next_on_shift(now, town.zone) for crew in suitable))
    return min((now + LOOK_FOR_ROOM_EVERY if start == now else start for start in starts), default=None)
