"""What a crew can say of a job, short of proving it done."""

from datetime import datetime, timedelta
from enum import StrEnum

from core import tasks
from core.cases import case as cases
from core.cases import clocks, news
from core.cases.case import Actor, Case
from core.cases.clocks import Rung
from core.cases.moves import Event, Status
from core.messaging import questions
from core.messaging.notices import Notice, Trouble
from core.people import crews, paging
from core.people.tables import Role
from core.storage.database import Transaction
from core.tasks import TaskKind
from core.town import Town

LONGEST_HOLD = timedelta(days=90)


class HandBack(StrEnum):
    NOT_OURS = "not_ours"
    NOTHING_FOUND = "nothing_found"


def accept(tx: Transaction, case: Case, actor: Actor, on_site: bool = False) -> Case:
    if case.status is Status.ACCEPTED and not on_site:
        return case
    tasks.finish_for_case(tx, case.id, Trouble.NOT_ACCEPTED)
    return cases.move(tx, case, Event.ON_SITE if on_site else Event.ACCEPTED, actor)


def hold(tx: Transaction, town: Town, case: Case, actor: Actor, why: str, until: datetime) -> Case:
    """The due date stands. A hold that passes it, or is not the first, is the supervisor's business too."""
    case = cases.move(tx, case, Event.PUT_ON_HOLD, actor, why, held_until=until, holds=case.holds + 1)
    if case.holds > 1 or (case.due_at and until > case.due_at):
        tasks.add(tx, TaskKind.LATE, None, case_id=case.id, detail=Trouble.LONG_HOLD)
        paging.call_for_case(tx, town, case, Trouble.LONG_HOLD, Role.SUPERVISOR)
    return case


def hand_back(tx: Transaction, town: Town, case: Case, actor: Actor, why: HandBack, words: str) -> Case:
    """No word of a crew's closes a case: staff decide what becomes of it. A second hand-back goes to the manager."""
    assert case.crew_id
    note = f"{crews.get(tx, case.crew_id).name}: {why.replace('_', ' ')}. {words}".strip()
    questions.withdraw(tx, case.id)
    tasks.finish_for_case(tx, case.id)
    news.tell_crew(tx, case, Notice.JOB_WITHDRAWN, but_not=actor.id)
    case = cases.move(tx, case, Event.HANDED_BACK, actor, note, crew_id=None, hand_backs=case.hand_backs + 1)
    tasks.add(tx, TaskKind.HANDED_BACK, actor.id, case_id=case.id, detail=why)
    paging.call_for_case(tx, town, case, Trouble(why), Role.ADMIN if case.hand_backs > 1 else Role.SUPERVISOR)
    return case


def claim_done(tx: Transaction, case: Case, actor: Actor) -> Case:
    """The crew's word is recorded, and closes nothing."""
    case = cases.move(tx, case, Event.CLAIMED_DONE, actor)
    return case if case.needs_photo else _leave_to_staff(tx, case, actor)


def cannot_prove(tx: Transaction, case: Case, actor: Actor, why: str) -> Case:
    case = case if case.status is Status.AWAITING_EVIDENCE else cases.move(tx, case, Event.CLAIMED_DONE, actor)
    cases.record(tx, case, Event.NO_PHOTO_TO_GIVE, actor, why)
    return _leave_to_staff(tx, case, actor)


def _leave_to_staff(tx: Transaction, case: Case, actor: Actor) -> Case:
    """The crew has done all that it can, so it gets no reminder."""
    tasks.add(tx, TaskKind.DONE_WITHOUT_PHOTO, actor.id, case_id=case.id)
    return cases.set_clock(tx, case, tx.now + clocks.wait_after(case, Rung.OWNER), Rung.SUPERVISOR)
