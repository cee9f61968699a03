"""Messages that have arrived, handled once each and in order within a conversation."""

from collections.abc import Collection, Sequence
from datetime import datetime, timedelta
from typing import Any, NamedTuple

from sqlalchemy import bindparam, exists, or_, select, update

from core import jobs, tasks
from core.jobs import JobKind
from core.messaging import attachments, outbox
from core.messaging.notices import Lane, Notice
from core.messaging.tables import inbox
from core.messaging.wire import Consent, Inbound, MediaKind
from core.people import conversations
from core.retries import wait_after
from core.storage.database import Queue, Transaction, Upsert, View
from core.storage.schema import columns
from core.tasks import TaskKind

SHARDS = 4
MOST_ATTACHMENTS = 10
MOST_TRIES = 3
ALBUM_WAIT = timedelta(seconds=1.25)


class AlreadyHandled(Exception):
    """Another worker got to a message first."""


class Message(NamedTuple):
    ready: bool  # its turn has come; if not, it is only to be screened
    id: int
    conversation_id: int
    text: str
    lat: float | None
    lon: float | None
    button: str | None
    consent: Consent | None
    own_phone: str | None
    album: bool
    message_key: str | None
    edited: bool
    reacts_to: str | None
    has_attachments: bool
    received_at: datetime
    screened: bool
    failures: int


_STORE = Upsert(inbox, lambda new: new.on_conflict_do_nothing().returning(inbox.c.id))
_PENDING = inbox.c.finished_at.is_(None)
_other = inbox.alias("other")
_IN_ITS_ALBUM = inbox.c.album & _other.c.album & (_other.c.received_at <= inbox.c.due_at)
_READY = ~exists().where(
    _other.c.conversation_id == inbox.c.conversation_id,
    _other.c.finished_at.is_(None),
    or_(_other.c.id <= inbox.c.id, _IN_ITS_ALBUM),
    or_(_other.c.fetching > 0, _other.c.due_at > bindparam("now")),
)
_NEEDS_WORK = _PENDING & (_READY | (~inbox.c.screened & (inbox.c.failures == 0)))
_SHARD = inbox.c.conversation_id % SHARDS
_NEXT = (
    select(_READY, *columns(Message._fields[1:], inbox))
    .where(_NEEDS_WORK)
    .order_by(inbox.c.id)
    .limit(bindparam("most"))
)
_NEXT_IN_SHARD = _NEXT.where(bindparam("shard") == _SHARD)
_SHARDS_WITH_WORK = select(_SHARD).where(_NEEDS_WORK).distinct()
_THESE = update(inbox).where(inbox.c.id.in_(bindparam("ids", expanding=True)), _PENDING)
_EXPLAIN = update(inbox).where(inbox.c.id == bindparam("message_id"))
_MARK_SCREENED = _THESE.where(~inbox.c.screened).values(screened=True)
_FINISH = _THESE.where(inbox.c.screened == bindparam("was_screened")).values(screened=True)


def store(tx: Transaction, inbound: Inbound) -> None:
    """A message that the provider has delivered before changes nothing."""
    conversation_id = conversations.identify(tx, inbound.sender)
    attached = inbound.attachments[:MOST_ATTACHMENTS]
    lat, lon = inbound.pin or (None, None)
    message_id = tx.run(
        _STORE,
        conversation_id=conversation_id,
        channel=inbound.sender.channel,
        provider_id=inbound.provider_id,
        text=storable(inbound.text),
        lat=lat,
        lon=lon,
        button=inbound.button and storable(inbound.button),
        tap_id=inbound.tap_id,
        consent=inbound.consent,
        own_phone=inbound.own_phone,
        album=inbound.album,
        message_key=inbound.message_key,
        edited=inbound.edited,
        reacts_to=inbound.reacts_to,
        has_attachments=bool(attached),
        fetching=sum(attachment.kind is MediaKind.PHOTO for attachment in attached),
        received_at=tx.now,
        due_at=tx.now + ALBUM_WAIT if inbound.album else tx.now,
    ).scalar()
    if message_id is None:
        return
    for attachment in attached:
        attachments.expect(tx, message_id, attachment)
    if inbound.tap_id:
        jobs.request(tx, JobKind.ACKNOWLEDGE_TAP, message_id)
    tx.wake(Queue.INBOX, conversation_id)


def storable(text: str) -> str:
    """PostgreSQL refuses NUL, and nothing can encode half a surrogate pair."""
    return text.replace("\0", "").encode(errors="replace").decode()


def next_batch(view: View, most: int, shard: int | None = None) -> list[Message]:
    query = _NEXT if shard is None else _NEXT_IN_SHARD
    return [Message._make(row) for row in view.run(query, now=view.now, most=most, shard=shard)]


def original_of(view: View, edit: Message) -> int | None:
    same = select(inbox.c.id).filter_by(
        conversation_id=edit.conversation_id, message_key=edit.message_key, edited=False
    )
    return view.run(same).scalar()


def explain(tx: Transaction, message: Message, why: dict[str, Any]) -> None:
    tx.defer(_EXPLAIN, message_id=message.id, why=why)


def tap_of(view: View, message_id: int) -> str:
    return str(view.run(select(inbox.c.tap_id).where(inbox.c.id == message_id)).scalar_one())


def shards_with_work(view: View) -> Sequence[int]:
    return view.run(_SHARDS_WITH_WORK, now=view.now).scalars().all()


def mark_screened(tx: Transaction, messages: Collection[Message]) -> None:
    if messages and tx.run(_MARK_SCREENED, ids=[message.id for message in messages]).rowcount != len(messages):
        raise AlreadyHandled


def finish(tx: Transaction, messages: Collection[Message]) -> None:
    """Claim the messages for this transaction, provided that they are still as they were read."""
    for screened in {message.screened for message in messages}:
        ids = [message.id for message in messages if message.screened == screened]
        if tx.run(_FINISH, ids=ids, was_screened=screened, finished_at=tx.now).rowcount != len(ids):
            raise AlreadyHandled


def fail(tx: Transaction, message: Message, error: str) -> None:
    """Try again shortly; a message that keeps failing goes to staff, and its conversation moves on."""
    failures = message.failures + 1
    if wait := wait_after(failures, MOST_TRIES):
        tx.run(_THESE, ids=[message.id], failures=failures, due_at=tx.now + wait)
    elif tx.run(_THESE, ids=[message.id], failures=failures, finished_at=tx.now, set_aside=True).rowcount:
        tasks.add(tx, TaskKind.MESSAGE_SET_ASIDE, message.conversation_id, message_id=message.id, detail=error)
        outbox.post(tx, message.conversation_id, Notice.SET_ASIDE, Lane.REPLY)
        tx.wake(Queue.INBOX, message.conversation_id)


def try_again(tx: Transaction, message_id: int) -> None:
    revived = update(inbox).where(inbox.c.id == message_id, inbox.c.set_aside)
    tx.run(revived, set_aside=False, finished_at=None, failures=0, due_at=tx.now)
