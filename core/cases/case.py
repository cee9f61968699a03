"""A case, the one function that moves it, and its history."""

from collections.abc import Collection
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, bindparam, insert, select, update

from core import jobs
from core.cases.clocks import CLOCKS, Rung
from core.cases.location import Location, Source
from core.cases.moves import MOVES, UNFINISHED, Event, Outcome, Status, VerifiedBy
from core.cases.priority import Priority, Reasons
from core.cases.tables import ActorKind, case_events, cases
from core.jobs import JobKind
from core.messaging.notices import Lane
from core.messaging.wire import Point
from core.storage.database import Transaction, View
from core.storage.schema import columns


class NotAllowed(Exception):
    """The rules forbid this step. The message says why, in words for staff."""


class Actor(NamedTuple):
    kind: ActorKind
    id: int | None = None

    def lane_to(self, conversation_id: int) -> Lane:
        """What is news to everybody else is a reply to the person who caused it."""
        is_author = self.kind in (ActorKind.RESIDENT, ActorKind.CREW) and self.id == conversation_id
        return Lane.REPLY if is_author else Lane.NOTICE


SYSTEM = Actor(ActorKind.SYSTEM)


class Case(NamedTuple):
    id: int
    version: int
    status: Status
    category: str | None
    department: str | None
    description: str
    located_by: Source | None
    address: str | None
    address_key: str | None
    lat: float | None
    lon: float | None
    indoors: bool
    needs_photo: bool
    priority: Priority
    reasons: Reasons
    needs_sign_off: bool
    areas: list[str] | None
    accept_minutes: int
    due_at: datetime | None
    clock_at: datetime | None
    rung: int
    held_until: datetime | None
    holds: int
    hand_backs: int
    disputes: int
    may_duplicate: int | None
    crew_id: int | None
    proof_id: int | None
    escalated: bool
    refusals: int
    retakes: int
    verified_by: VerifiedBy | None
    outcome: Outcome | None
    opened_at: datetime
    ended_at: datetime | None

    @property
    def has_place(self) -> bool:
        """One that a crew can be sent to."""
        return self.located_by not in (None, Source.UNMATCHED)

    @property
    def needs_staff(self) -> bool:
        """No other yes will do."""
        return self.escalated or self.needs_sign_off or self.disputes > 0

    @property
    def time_to_accept(self) -> timedelta:
        return timedelta(minutes=self.accept_minutes)

    @property
    def location(self) -> Location | None:
        return Location(self.located_by, self.address, self.point, self.address_key) if self.located_by else None

    @property
    def is_disputed_again(self) -> bool:
        return self.disputes > 1 and self.status is Status.ASSIGNED

    @property
    def point(self) -> Point | None:
        return Point.of(self.lat, self.lon)


FIELDS = columns(Case._fields, cases)
CASES = select(*FIELDS)
_BY_IDS = CASES.where(cases.c.id.in_(bindparam("ids", expanding=True)))
_LOCK = CASES.where(cases.c.id == bindparam("case_id")).with_for_update(key_share=True)
_CHANGE = update(cases).where(cases.c.id == bindparam("case_id"), cases.c.version == bindparam("seen"))
_RECORD = insert(case_events)
_RESTART_THE_CLOCK = (Event.ASSIGNED, Event.PUT_ON_HOLD, Event.PHOTO_PASSED)


def get(view: View, case_id: int) -> Case:
    return by_ids(view, [case_id])[case_id]


def by_ids(view: View, ids: Collection[int]) -> dict[int, Case]:
    return {row.id: Case._make(row) for row in view.run(_BY_IDS, ids=list(ids))} if ids else {}


def matching(view: View, *conditions: ColumnElement[bool], most: int | None = None) -> list[Case]:
    """Newest first."""
    return [Case._make(row) for row in view.run(CASES.where(*conditions).order_by(cases.c.id.desc()).limit(most))]


def lock(tx: Transaction, case_id: int) -> Case:
    """The case as it stands, kept from other workers until this transaction ends."""
    return Case._make(tx.run(_LOCK, case_id=case_id).one())


def move(tx: Transaction, case: Case, event: Event, actor: Actor, note: str | None = None, **changes: Any) -> Case:
    if (status := MOVES.get((case.status, event))) is None:
        raise NotAllowed(f"#{case.id} is {case.status.replace('_', ' ')}, so that is no longer possible.")
    changes |= {"status": status, "ended_at": None if status in UNFINISHED else tx.now}
    # Saying the same thing again buys a crew no time.
    if status is not case.status or event in _RESTART_THE_CLOCK:
        clock_at = CLOCKS[status].runs_out(case._replace(**changes), tx.now) if status in UNFINISHED else None
        changes |= _setting_the_clock(tx, case, clock_at, Rung.OWNER)
    return _change(tx, case, event, actor, note, changes)


def amend(tx: Transaction, case: Case, event: Event, actor: Actor, note: str | None = None, **changes: Any) -> Case:
    """Change anything but the status. A shorter time allowed brings the clock forward."""
    if case.clock_at and case.rung == Rung.OWNER and "accept_minutes" in changes:
        clock_at = CLOCKS[case.status].runs_out(case._replace(**changes), tx.now)
        changes |= _setting_the_clock(tx, case, clock_at, Rung.OWNER) if clock_at < case.clock_at else {}
    return _change(tx, case, event, actor, note, {**changes, "status": case.status})


def set_clock(tx: Transaction, case: Case, clock_at: datetime, rung: Rung) -> Case:
    changes = _setting_the_clock(tx, case, clock_at, rung)
    tx.run(_CHANGE, case_id=case.id, seen=case.version, **changes)
    return case._replace(**changes)


def _setting_the_clock(tx: Transaction, case: Case, clock_at: datetime | None, rung: Rung) -> dict[str, Any]:
    if clock_at:
        jobs.request(tx, JobKind.RING_CLOCK, case.id, clock_at - tx.now)
    return {"clock_at": clock_at, "rung": int(rung)}


def record(tx: Transaction, case: Case, event: Event, actor: Actor, note: str | None = None) -> None:
    by = {"actor": actor.kind, "actor_id": actor.id}
    tx.defer(_RECORD, case_id=case.id, event=event, status=case.status, note=note, at=tx.now, **by)


def _change(tx: Transaction, case: Case, event: Event, actor: Actor, note: str | None, changes: dict[str, Any]) -> Case:
    changes["version"] = case.version + 1
    if not tx.run(_CHANGE, case_id=case.id, seen=case.version, **changes).rowcount:
        raise NotAllowed(f"#{case.id} has just been changed by somebody else.")
    changed = case._replace(**changes)
    record(tx, changed, event, actor, note)
    return changed
