"""Every unfinished status has an owner and a clock. When it runs out, the case climbs one rung of a ladder."""

from collections.abc import Callable
from datetime import datetime, timedelta
from enum import IntEnum, StrEnum
from typing import TYPE_CHECKING, NamedTuple

from core.cases.moves import Status

if TYPE_CHECKING:
    from core.cases.case import Case

LONGEST_WAIT_FOR_A_PHOTO = timedelta(hours=2)
WAIT_FOR_A_REPORTER = timedelta(days=1)
TELL_THE_MANAGER_AGAIN_AFTER = timedelta(days=7)


class Owner(StrEnum):
    STAFF = "staff"
    CREW = "crew"
    REPORTER = "reporter"


class Rung(IntEnum):
    """Who is told next."""

    OWNER = 0
    SUPERVISOR = 1
    MANAGER = 2


class Clock(NamedTuple):
    owner: Owner
    runs_out: Callable[["Case", datetime], datetime]


def _to_accept(case: "Case", now: datetime) -> datetime:
    return now + case.time_to_accept


def _to_fix(case: "Case", now: datetime) -> datetime:
    """Accepting a job that is already late buys the time to accept it, and no more."""
    return case.due_at if case.due_at and case.due_at > now else _to_accept(case, now)


def _to_accept_or_fix(case: "Case", now: datetime) -> datetime:
    return min(_to_accept(case, now), _to_fix(case, now))


def _until_the_date(case: "Case", now: datetime) -> datetime:
    assert case.held_until, "a hold needs a date"
    return case.held_until


CLOCKS = {
    Status.NEW: Clock(Owner.STAFF, _to_accept),
    Status.ASSIGNED: Clock(Owner.CREW, _to_accept_or_fix),
    Status.ACCEPTED: Clock(Owner.CREW, _to_fix),
    Status.ON_HOLD: Clock(Owner.CREW, _until_the_date),
    Status.AWAITING_EVIDENCE: Clock(
        Owner.CREW, lambda case, now: now + min(LONGEST_WAIT_FOR_A_PHOTO, case.time_to_accept)
    ),
    Status.VERIFYING: Clock(Owner.REPORTER, lambda case, now: now + WAIT_FOR_A_REPORTER),
}


def wait_after(case: "Case", told: Rung) -> timedelta:
    if told is Rung.MANAGER:
        return TELL_THE_MANAGER_AGAIN_AFTER
    return WAIT_FOR_A_REPORTER if case.status is Status.VERIFYING else case.time_to_accept
