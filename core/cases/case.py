"""A case, the one function that moves it, and its history."""

from collections.abc import Collection
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, bindparam, insert, select, update

from core.cases.categories import CATEGORIES
from core.cases.moves import MOVES, UNFINISHED, Event, Outcome, Status, VerifiedBy
from core.cases.tables import ActorKind, case_events, cases
from core.messaging.notices import Lane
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
    address: str | None
    lat: float | None
    lon: float | None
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
        return self.address is not None or self.lat is not None

    @property
    def has_photo_proof(self) -> bool:
        return self.category is None or CATEGORIES[self.category].has_photo_proof


FIELDS = columns(Case._fields, cases)
CASES = select(*FIELDS)
_BY_IDS = CASES.where(cases.c.id.in_(bindparam("ids", expanding=True)))
_LOCK = CASES.where(cases.c.id == bindparam("case_id")).with_for_update(key_share=True)
_CHANGE = update(cases).where(cases.c.id == bindparam("case_id"), cases.c.version == bindparam("seen"))
_RECORD = insert(case_events)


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
    ended_at = None if status in UNFINISHED else tx.now
    return _change(tx, case, event, actor, note, {**changes, "status": status, "ended_at": ended_at})


def amend(tx: Transaction, case: Case, event: Event, actor: Actor, note: str | None = None, **changes: Any) -> Case:
    """Change anything but the status."""
    return _change(tx, case, event, actor, note, {**changes, "status": case.status})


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
