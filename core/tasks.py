"""The staff queue: whatever the bot cannot finish lands here."""

from datetime import datetime
from enum import StrEnum
from typing import NamedTuple

from sqlalchemy import Column, ForeignKey, Index, Table, Text, insert, select, update

from core.storage.database import Transaction, View
from core.storage.schema import Id, Moment, Word, columns, metadata, where_pending


class TaskKind(StrEnum):
    DANGER = "danger"
    PERSON_WANTED = "person_wanted"
    NOT_UNDERSTOOD = "not_understood"
    NO_AID_KNOWN = "no_aid_known"
    MESSAGE_SET_ASIDE = "message_set_aside"
    UNDELIVERED = "undelivered"
    NOTE = "note"
    PHOTOS_REFUSED = "photos_refused"
    DONE_WITHOUT_PHOTO = "done_without_photo"
    HANDED_BACK = "handed_back"
    LATE = "late"
    CREW_UNREACHABLE = "crew_unreachable"
    DISPUTE = "dispute"


_ABOUT_PROGRESS = (
    TaskKind.PHOTOS_REFUSED,
    TaskKind.DONE_WITHOUT_PHOTO,
    TaskKind.HANDED_BACK,
    TaskKind.LATE,
    TaskKind.DISPUTE,
    TaskKind.CREW_UNREACHABLE,
)

tasks = Table(
    "tasks",
    metadata,
    Column("id", Id, primary_key=True),
    Column("kind", Word(TaskKind), nullable=False),
    Column("conversation_id", ForeignKey("conversations.id")),
    Column("case_id", ForeignKey("cases.id")),
    Column("message_id", Id),  # the inbox or outbox row that failed
    Column("detail", Text),  # a code, never anybody's words
    Column("created_at", Moment, nullable=False),
    Column("done_at", Moment),
    Column("done_by", ForeignKey("staff.id")),
)
_OPEN = tasks.c.done_at.is_(None)
Index("tasks_open", tasks.c.conversation_id, **where_pending(_OPEN))
Index("tasks_open_by_case", tasks.c.case_id, **where_pending(_OPEN))


class Task(NamedTuple):
    id: int
    kind: TaskKind
    conversation_id: int | None
    case_id: int | None
    message_id: int | None
    detail: str | None
    created_at: datetime


def add(
    tx: Transaction,
    kind: TaskKind,
    conversation_id: int | None,
    *,
    case_id: int | None = None,
    message_id: int | None = None,
    detail: str | None = None,
    repeat_if_before: datetime | None = None,
) -> bool:
    """False if the same task is already waiting."""
    subject = {"kind": kind, "conversation_id": conversation_id, "case_id": case_id, "message_id": message_id}
    twin = select(tasks.c.id).filter_by(**subject, detail=detail).where(_OPEN)
    if repeat_if_before:
        twin = twin.where(tasks.c.created_at >= repeat_if_before)
    if tx.run(twin).first():
        return False
    tx.run(insert(tasks), **subject, detail=detail, created_at=tx.now)
    return True


def waiting(view: View, most: int) -> list[Task]:
    """Danger first, then the oldest."""
    found = select(*columns(Task._fields, tasks)).where(_OPEN).order_by(tasks.c.kind != TaskKind.DANGER, tasks.c.id)
    return [Task._make(row) for row in view.run(found.limit(most))]


def finish(tx: Transaction, task_id: int, staff_id: int) -> Task | None:
    """None if somebody else already has."""
    done = update(tasks).where(tasks.c.id == task_id, _OPEN).returning(*columns(Task._fields, tasks))
    row = tx.run(done, done_at=tx.now, done_by=staff_id).first()
    return Task._make(row) if row else None


def finish_for_case(tx: Transaction, case_id: int, detail: str | None = None) -> None:
    """The case has ended or moved on, so tasks about getting it moving have too."""
    moot = update(tasks).where(tasks.c.case_id == case_id, tasks.c.kind.in_(_ABOUT_PROGRESS), _OPEN)
    tx.run(moot.where(tasks.c.detail == detail) if detail else moot, done_at=tx.now)
