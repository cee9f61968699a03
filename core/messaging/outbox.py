"""Every message that we send is first a row here, written in the transaction that gave cause for it."""

from datetime import timedelta
from typing import Any

from sqlalchemy import insert, update

from core.messaging.notices import Lane, Notice
from core.messaging.tables import Sending, outbox
from core.storage.database import Queue, Transaction

_POST = insert(outbox)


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


def release(tx: Transaction, state: Sending, **subject: int) -> None:
    """Let the held or scheduled messages of a `conversation_id` or a `case_id` go now."""
    waiting = update(outbox).filter_by(state=state, finished_at=None, **subject).returning(outbox.c.conversation_id)
    for conversation_id in tx.run(waiting, due_at=tx.now).scalars():
        tx.wake(Queue.OUTBOX, conversation_id)


def try_again(tx: Transaction, outbox_id: int) -> None:
    revived = update(outbox).where(outbox.c.id == outbox_id, outbox.c.state.in_([Sending.FAILED, Sending.DROPPED]))
    fresh = {"failures": 0, "parts_sent": 0, "finished_at": None, "delivery": None, "error": None}
    tx.run(revived, state=Sending.QUEUED, due_at=tx.now, **fresh)
