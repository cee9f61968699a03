"""An outbox row's way out: leased to a sender, settled by the provider's answer, then by its receipts."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from enum import Enum, auto
from typing import Any, NamedTuple

from sqlalchemy import Boolean, bindparam, exists, or_, select, update

from core import tasks
from core.messaging import questions
from core.messaging.notices import Lane, Notice
from core.messaging.tables import Sending, outbox
from core.messaging.wire import (
    Channel,
    Delivery,
    OptedOut,
    OutsideWindow,
    Receipt,
    Rejected,
    Retryable,
    SendFailure,
    Unreachable,
)
from core.people import conversations as conversation_changes
from core.people.tables import conversations, people
from core.retries import wait_after
from core.storage.database import Queue, Transaction, View
from core.storage.schema import columns
from core.tasks import TaskKind

LEASE = timedelta(seconds=20)  # after a crash, the time that a receipt has to show that no repeat is needed
LOOK_AT_HELD_AGAIN = timedelta(days=1)  # in case a template or consent to SMS has come since
MOST_WINDOW_REFUSALS = 3
RESEND_AFTER_RECEIPT = timedelta(minutes=5)

_RANK = {delivery: rank for rank, delivery in enumerate(Delivery)}
# If one of these goes undelivered, work stops or a danger is missed, whatever the reason.
_MUST_ARRIVE = frozenset(
    {Notice.WORK_ORDER, Notice.JOB_CHANGED, Notice.SENT_BACK, Notice.RETAKE, Notice.PAGE, Notice.CASE_NEEDS_STAFF}
)


class Share(Enum):
    """The part of the outbox that a sender looks after."""

    ALL = auto()
    WORK_ORDERS = auto()
    THE_REST = auto()


class Letter(NamedTuple):
    """An outbox row with what we know of its recipient."""

    id: int
    conversation_id: int
    lane: int
    kind: str
    case_id: int | None
    question_id: int | None
    details: dict[str, Any] | None
    failures: int
    parts_sent: int
    text: str | None
    by_template: bool
    channel: Channel
    handle: str
    opted_out: bool
    unreachable: bool
    language: str | None
    restricted: bool


_LETTERS = select(*columns(Letter._fields, outbox, conversations, people)).select_from(
    outbox.join(conversations).join(people)
)
_earlier = outbox.alias("earlier")
_IS_BEHIND_ANOTHER = exists().where(
    _earlier.c.conversation_id == outbox.c.conversation_id,
    _earlier.c.finished_at.is_(None),
    _earlier.c.id < outbox.c.id,
    _earlier.c.lane <= outbox.c.lane,
    or_(_earlier.c.state == Sending.QUEUED, _earlier.c.state == Sending.IN_FLIGHT),
)
_FITS_THE_PACE = or_(
    bindparam("sms_has_room", type_=Boolean), outbox.c.lane == int(Lane.DANGER), conversations.c.channel != Channel.SMS
)
_DUE = (
    _LETTERS.where(outbox.c.finished_at.is_(None), outbox.c.due_at <= bindparam("now"))
    .where(_FITS_THE_PACE, ~_IS_BEHIND_ANOTHER)
    .order_by(outbox.c.lane, outbox.c.id)
    .limit(bindparam("most"))
)
_DUE_BY_SHARE = {
    Share.ALL: _DUE,
    Share.WORK_ORDERS: _DUE.where(outbox.c.kind == Notice.WORK_ORDER.value),
    Share.THE_REST: _DUE.where(outbox.c.kind != Notice.WORK_ORDER.value),
}
_LOCK_DUE = {share: due.with_for_update(of=outbox, skip_locked=True) for share, due in _DUE_BY_SHARE.items()}
_CHANGE = update(outbox).where(outbox.c.id == bindparam("letter_id"))
_LEASE = _CHANGE.values(state=Sending.IN_FLIGHT)
# An early receipt may have settled the row already, and it knows better than the send's own answer.
_SETTLE = _CHANGE.where(outbox.c.state == Sending.IN_FLIGHT)
_SETTLE_AS_SENT = _SETTLE.values(state=Sending.SENT, delivery=Delivery.QUEUED, error=None)


def peek(view: View, share: Share, most: int, sms_has_room: bool) -> list[Letter]:
    rows = view.run(_DUE_BY_SHARE[share], now=view.now, most=most, sms_has_room=sms_has_room)
    return [Letter._make(row) for row in rows]


def has_unsent_order(view: View, case_id: int) -> bool:
    unsent = select(outbox.c.id).filter_by(case_id=case_id, kind=Notice.WORK_ORDER.value, finished_at=None)
    return view.run(unsent).first() is not None


def lock_due(tx: Transaction, share: Share, most: int, sms_has_room: bool) -> list[Letter]:
    """What may go now, most urgent first. Each must be leased, held, dropped or failed, or it stays due."""
    return [Letter._make(row) for row in tx.run(_LOCK_DUE[share], now=tx.now, most=most, sms_has_room=sms_has_room)]


def lease(tx: Transaction, letter: Letter, text: str, photo_sha256: str | None) -> None:
    tx.defer(
        _LEASE,
        letter_id=letter.id,
        by_template=letter.by_template,
        due_at=tx.now + LEASE,
        text=text,
        photo_sha256=photo_sha256,
    )
    if letter.question_id:
        # Stamped before the send, since the answer can arrive before the provider's own.
        questions.set_sent(tx, letter.question_id, tx.now)


def renew(tx: Transaction, letter: Letter) -> None:
    tx.run(_SETTLE, letter_id=letter.id, due_at=tx.now + LEASE)


def hold(tx: Transaction, letter: Letter, state: Sending, until: datetime) -> None:
    tx.run(_CHANGE, letter_id=letter.id, state=state, due_at=until)


def hold_until_they_write(tx: Transaction, letter: Letter) -> None:
    hold(tx, letter, Sending.OUT_OF_WINDOW, tx.now + LOOK_AT_HELD_AGAIN)
    if letter.kind in _MUST_ARRIVE:
        _tell_staff(tx, letter, "held: WhatsApp's window is closed")


def drop(tx: Transaction, letter: Letter, reason: str) -> None:
    tx.run(_CHANGE, letter_id=letter.id, state=Sending.DROPPED, finished_at=tx.now, error=reason)


def sent(tx: Transaction, letter: Letter, provider_id: str) -> None:
    tx.defer(_SETTLE_AS_SENT, letter_id=letter.id, provider_id=provider_id, finished_at=tx.now)


def part_sent(tx: Transaction, letter: Letter) -> None:
    tx.run(_SETTLE, letter_id=letter.id, state=Sending.QUEUED, due_at=tx.now, parts_sent=letter.parts_sent + 1)


def failed(tx: Transaction, letter: Letter, failure: SendFailure, had_photo: bool = False) -> None:
    """Settle a send that the provider did not take, unless a receipt has shown that it did."""
    if tx.run(_SETTLE, letter_id=letter.id, error=failure.code).rowcount:
        give_up_or_retry(tx, letter, failure, had_photo)


def give_up_or_retry(tx: Transaction, letter: Letter, failure: SendFailure, had_photo: bool = False) -> None:
    failures = letter.failures + 1
    if letter.question_id:
        questions.set_sent(tx, letter.question_id, None)
    changes = {"letter_id": letter.id, "failures": failures, "error": failure.code}
    if isinstance(failure, Retryable) and (wait := wait_after(failures)):
        due_at = tx.now + max(wait, timedelta(seconds=failure.after))
        tx.run(_CHANGE, **changes, state=Sending.QUEUED, due_at=due_at)
    elif adaptation := _adaptation(tx, letter, failure, had_photo):
        again = {"state": Sending.QUEUED, "due_at": tx.now, "finished_at": None, "delivery": None}
        tx.run(_CHANGE, **changes, **again, details={**(letter.details or {}), **adaptation})
        tx.wake(Queue.OUTBOX, letter.conversation_id)
    else:
        state = Sending.DROPPED if isinstance(failure, OptedOut) else Sending.FAILED
        tx.run(_CHANGE, **changes, state=state, finished_at=tx.now)
        _note_undelivered(tx, letter, failure)


def apply_receipt(tx: Transaction, receipt: Receipt) -> None:
    """Receipts come late, early, twice and out of order, so one counts only if it moves the message forward."""
    named = outbox.c.id == receipt.outbox_id if receipt.outbox_id else outbox.c.provider_id == receipt.provider_id
    known: Sequence[Any] = outbox.c.provider_id, outbox.c.delivery, outbox.c.photo_sha256
    if not (row := tx.run(_LETTERS.add_columns(*known).where(named).with_for_update(of=outbox)).first()):
        return
    letter = Letter._make(row[: -len(known)])
    if row.provider_id == receipt.provider_id and not row.delivery:
        return  # about an attempt that we have since given up on and queued again
    if row.delivery and row.provider_id != receipt.provider_id and receipt.delivery is Delivery.FAILED:
        return  # an earlier attempt's failure says nothing of this one
    if row.delivery and _RANK[receipt.delivery] <= _RANK[row.delivery]:
        return
    tx.run(
        _CHANGE,
        letter_id=letter.id,
        state=Sending.SENT,
        finished_at=tx.now,
        provider_id=receipt.provider_id,
        delivery=receipt.delivery,
        error=None,
    )
    if receipt.delivery is not Delivery.FAILED:
        if letter.question_id:
            questions.confirm_sent(tx, letter.question_id)
    elif isinstance(receipt.failure, Retryable) and letter.failures == 0:
        again = {"state": Sending.SCHEDULED, "due_at": tx.now + RESEND_AFTER_RECEIPT, "finished_at": None}
        tx.run(_CHANGE, letter_id=letter.id, failures=1, error=receipt.failure.code, delivery=None, **again)
    else:
        failure = receipt.failure or Rejected("undelivered")
        final = Rejected(failure.code) if isinstance(failure, Retryable) else failure
        give_up_or_retry(tx, letter, final, had_photo=row.photo_sha256 is not None)


def _adaptation(tx: Transaction, letter: Letter, failure: SendFailure, had_photo: bool) -> dict[str, Any] | None:
    """What to change so that a refused message may yet arrive."""
    details = letter.details or {}
    if letter.by_template and not isinstance(failure, OptedOut) and not details.get("template_refused"):
        return {"template_refused": True, "window_closed_at": tx.now.isoformat()}
    if isinstance(failure, OutsideWindow) and letter.failures < MOST_WINDOW_REFUSALS:
        return {"window_closed_at": tx.now.isoformat()}
    # The photo may be what was refused, and the words matter more.
    return {"photo": None} if had_photo and type(failure) is Rejected else None


def _note_undelivered(tx: Transaction, letter: Letter, failure: SendFailure) -> None:
    if isinstance(failure, OptedOut) and not letter.opted_out:
        conversation_changes.set_opted_out(tx, letter.conversation_id, True)
    elif isinstance(failure, Unreachable) and not letter.unreachable:
        conversation_changes.set_unreachable(tx, letter.conversation_id, True)
    if letter.kind in _MUST_ARRIVE or not isinstance(failure, OptedOut):
        _tell_staff(tx, letter, failure.code)


def _tell_staff(tx: Transaction, letter: Letter, why: str) -> None:
    tasks.add(
        tx, TaskKind.UNDELIVERED, letter.conversation_id, case_id=letter.case_id, message_id=letter.id, detail=why
    )
