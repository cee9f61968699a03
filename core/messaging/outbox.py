"""Every message that we send is first a row here, written in the transaction that gave cause for it."""

from datetime import timedelta
from typing import Any, NamedTuple

from sqlalchemy import bindparam, insert, select, update

from core.messaging.notices import Lane, Notice
from core.messaging.tables import Sending, outbox
from core.storage.database import Queue, Transaction, View
from core.storage.schema import columns


class Sent(NamedTuple):
    text: str
    provider_id: str | None
    question_id: int | None


_POST = insert(outbox)
_WAKE_UP = update(outbox).where(
    outbox.c.conversation_id == bindparam("conversation"),
    outbox.c.finished_at.is_(None),
    (outbox.c.state == Sending.ASLEEP) | (outbox.c.state == Sending.OUT_OF_WINDOW),
)


def post(
    tx: Transaction,
    conversation_id: int,
    kind: str,
    lane: Lane,
    *,
    case_id: int | None = None,
    question_id: int | None = None,
    delay: timedelta = timedelta(),
    **details: Any,
) -> None:
    tx.defer(
        _POST,
        conversation_id=conversation_id,
        kind=str(kind),
        lane=int(lane),
        case_id=case_id,
        question_id=question_id,
        details=details or None,
        state=Sending.SCHEDULED if delay else Sending.QUEUED,
        created_at=tx.now,
        due_at=tx.now + delay,
    )
    if kind == Notice.WORK_ORDER and case_id:
        tx.wake(Queue.DISPATCH, case_id)
    elif not delay:
        tx.wake(Queue.OUTBOX, conversation_id)


def release(tx: Transaction, *states: Sending, **subject: int | str) -> None:
    """Let the waiting messages of a `conversation_id` or a `case_id` go now."""
    waiting = (
        update(outbox)
        .filter_by(finished_at=None, **subject)
        .where(outbox.c.state.in_(states))
        .returning(outbox.c.conversation_id)
    )
    for conversation_id in tx.run(waiting, due_at=tx.now).scalars():
        tx.wake(Queue.OUTBOX, conversation_id)


def wake_up(tx: Transaction, conversation_id: int) -> None:
    """They have written, so they are awake, and WhatsApp's window is open."""
    tx.defer(_WAKE_UP, conversation=conversation_id, due_at=tx.now)
    tx.wake(Queue.OUTBOX, conversation_id)


def recently_sent(view: View, conversation_id: int) -> list[Sent]:
    """Newest first."""
    worded = (
        select(*columns(Sent._fields, outbox))
        .filter_by(conversation_id=conversation_id)
        .where(outbox.c.text.is_not(None))
    )
    return [Sent._make(row) for row in view.run(worded.order_by(outbox.c.id.desc()).limit(20))]


def try_again(tx: Transaction, outbox_id: int) -> None:
    revived = update(outbox).where(outbox.c.id == outbox_id, outbox.c.state.in_([Sending.FAILED, Sending.DROPPED]))
    fresh = {"failures": 0, "parts_sent": 0, "finished_at": None, "delivery": None, "error": None}
    tx.run(revived, state=Sending.QUEUED, due_at=tx.now, **fresh)
