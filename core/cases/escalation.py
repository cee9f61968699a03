"""What happens when a case's clock runs out: a reminder, then the supervisor, then the manager. Never a closure."""

from datetime import datetime

from core import tasks
from core.cases import case as cases
from core.cases import clocks, dispatch, news
from core.cases.case import SYSTEM, Case
from core.cases.clocks import CLOCKS, Owner, Rung
from core.cases.moves import WITH_CREW, Event, Status
from core.cases.priority import Priority
from core.messaging import questions
from core.messaging.notices import YES_OR_NO, Lane, Notice, Trouble
from core.people import crews, paging
from core.people.tables import Role
from core.storage.database import Transaction
from core.tasks import TaskKind
from core.town import Town

_TROUBLE = {
    Status.NEW: Trouble.NO_CREW,
    Status.ASSIGNED: Trouble.NOT_ACCEPTED,
    Status.ACCEPTED: Trouble.OVERDUE,
    Status.AWAITING_EVIDENCE: Trouble.NO_PHOTO,
    Status.VERIFYING: Trouble.NOT_VERIFIED,
}


def ring(tx: Transaction, town: Town, case_id: int) -> None:
    """Each setting of the clock leaves a timer behind, and only the last finds that its time has come."""
    case = cases.lock(tx, case_id)
    if not case.clock_at or tx.now < case.clock_at:
        return
    if case.status is Status.ON_HOLD:
        case = cases.move(tx, case, Event.HOLD_ENDED, SYSTEM)
        cases.set_clock(tx, case, tx.now, Rung.OWNER)  # so that the crew hears of it, on its next shift
    elif case.rung > Rung.OWNER or not _REMINDERS[CLOCKS[case.status].owner](tx, town, case):
        _raise(tx, town, case, Rung(max(case.rung, Rung.SUPERVISOR)))


def review_reach(tx: Transaction, town: Town, conversation_id: int) -> None:
    """An address has opted out, gone bad or come back. If it is a crew's only one, that decides who can do its jobs."""
    for crew in crews.contacted_at(tx, conversation_id):
        is_reachable = crews.can_be_reached(tx, crew.id)
        for job in dispatch.jobs_of(tx, [crew.id]):
            if is_reachable:
                tasks.finish_for_case(tx, job.id, Trouble.CREW_UNREACHABLE)
            elif job.status in WITH_CREW and tasks.add(
                tx, TaskKind.CREW_UNREACHABLE, conversation_id, case_id=job.id, detail=Trouble.CREW_UNREACHABLE
            ):
                cases.record(tx, job, Event.CREW_UNREACHABLE, SYSTEM, crew.name)
                paging.call_for_case(tx, town, job, Trouble.CREW_UNREACHABLE, Role.SUPERVISOR)
        if is_reachable:
            dispatch.route_waiting(tx, town)


def _remind_crew(tx: Transaction, town: Town, case: Case) -> bool:
    assert case.crew_id
    starts_at = crews.get(tx, case.crew_id).next_on_shift(tx.now, town.zone)
    is_off_shift = starts_at != tx.now
    if (
        not starts_at
        or (is_off_shift and case.priority is Priority.URGENT)
        or not crews.can_be_reached(tx, case.crew_id)
    ):
        return False
    if is_off_shift:
        cases.set_clock(tx, case, starts_at, Rung.OWNER)
    else:
        news.tell_crew(tx, case, Notice.REMINDER, crew=case.crew_id, status=case.status)
        _climb(tx, case, Event.REMINDED, Rung.OWNER, "the crew")
    return True


def _remind_reporters(tx: Transaction, town: Town, case: Case) -> bool:
    waiting = [] if case.needs_staff else [each for each in questions.open_about(tx, case.id) if each.sent_at]
    for question in waiting:
        questions.ask(
            tx,
            question.conversation_id,
            Notice.IS_IT_FIXED,
            Lane.NOTICE,
            YES_OR_NO,
            case_id=case.id,
            proof_id=case.proof_id,
            reminder=True,
        )
    if waiting:
        _climb(tx, case, Event.REMINDED, Rung.OWNER, "the reporter")
    return bool(waiting)


def _leave_to_staff(tx: Transaction, town: Town, case: Case) -> bool:
    """A case that only waits for a crew's shift to begin needs nobody yet."""
    starts_at = dispatch.next_chance(tx, town, case)
    if starts_at and case.due_at and tx.now < starts_at < case.due_at and case.priority is not Priority.URGENT:
        cases.set_clock(tx, case, starts_at + case.time_to_accept, Rung.SUPERVISOR)
        return True
    return False


_REMINDERS = {Owner.CREW: _remind_crew, Owner.REPORTER: _remind_reporters, Owner.STAFF: _leave_to_staff}


def _raise(tx: Transaction, town: Town, case: Case, rung: Rung) -> None:
    role = Role.ADMIN if rung is Rung.MANAGER else Role.SUPERVISOR
    trouble = Trouble.DISPUTED if case.is_disputed_again else _TROUBLE[case.status]
    tasks.add(tx, TaskKind.LATE, None, case_id=case.id, detail=trouble)
    told_at = paging.call_for_case(tx, town, case, trouble, role)
    _climb(tx, case, Event.RAISED, rung, f"{trouble.replace('_', ' ')}; to the {rung.name.lower()}", told_at)


def _climb(tx: Transaction, case: Case, event: Event, told: Rung, note: str, told_at: datetime | None = None) -> None:
    """The next wait runs from when this message goes, which may be the start of somebody's duty."""
    cases.record(tx, case, event, SYSTEM, note)
    cases.set_clock(tx, case, (told_at or tx.now) + clocks.wait_after(case, told), Rung(min(told + 1, Rung.MANAGER)))
