"""Telling crews and reporters about a case, and only while it is still true."""

from typing import Any

from core.cases import reporters
from core.cases.case import Actor, Case
from core.cases.moves import UNFINISHED, WITH_CREW, Status
from core.messaging import outbox
from core.messaging.notices import Lane, Notice
from core.people import crews
from core.storage.database import Transaction

_TRUE_WHILE: dict[str, tuple[Status, ...]] = {
    Notice.CASE_ROUTED: UNFINISHED,
    Notice.WORK_ORDER: UNFINISHED,
    Notice.JOB_CHANGED: UNFINISHED,
    Notice.JOB_ADDED_TO: WITH_CREW,
    Notice.RETAKE: WITH_CREW,
    Notice.SENT_BACK: WITH_CREW,
    Notice.JOB_DONE: (Status.RESOLVED,),
}


def tell_crew(
    tx: Transaction, case: Case, notice: Notice, lane: Lane = Lane.REPLY, but_not: int | None = None, **details: Any
) -> None:
    for contact in crews.contacts(tx, case.crew_id) if case.crew_id else ():
        if contact != but_not:
            outbox.post(tx, contact, notice, lane, case_id=case.id, **details)


def tell_reporters(tx: Transaction, case: Case, notice: Notice, actor: Actor, **details: Any) -> None:
    for reporter in reporters.of_case(tx, case.id):
        lane = actor.lane_to(reporter.conversation_id)
        outbox.post(tx, reporter.conversation_id, notice, lane, case_id=case.id, **details)


def is_stale(kind: str, details: dict[str, Any], case: Case) -> bool:
    """A message can wait for hours behind a fault, and the case does not wait with it."""
    if details.get("crew", case.crew_id) != case.crew_id or details.get("status", case.status) != case.status:
        return True
    return kind in _TRUE_WHILE and case.status not in _TRUE_WHILE[kind]
