"""What came with a message. Photos are downloaded in the slow lane while their message waits."""

from collections.abc import Sequence
from hashlib import sha256
from typing import Any, NamedTuple, Protocol

from sqlalchemy import ColumnElement, bindparam, insert, select, update

from core import jobs
from core.evidence.pictures import Picture
from core.jobs import JobKind
from core.messaging.tables import Fetch, attachments, inbox
from core.messaging.wire import Attachment, Channel, MediaKind, Point
from core.storage.database import Queue, Transaction, View
from core.storage.schema import columns

LARGEST_FILE = 20_000_000  # the most that Telegram lets a bot download


class Media(Protocol):
    def put(self, key: str, content: bytes) -> None: ...

    def get(self, key: str) -> bytes: ...


class Attached(NamedTuple):
    id: int
    kind: MediaKind
    fetch: Fetch | None
    original_sha256: str | None
    stored_sha256: str | None
    flaw: str | None
    taken_at: str | None
    lat: float | None
    lon: float | None

    @property
    def point(self) -> Point | None:
        return Point.of(self.lat, self.lon)


class Source(NamedTuple):
    channel: Channel
    ref: str


_ADD = insert(attachments).returning(attachments.c.id)
_ATTACHED = select(*columns(Attached._fields, attachments)).order_by(attachments.c.id)
_OF_MESSAGES = _ATTACHED.where(attachments.c.message_id.in_(bindparam("ids", expanding=True)))


def media_key(stored_sha256: str) -> str:
    return f"photos/{stored_sha256[:2]}/{stored_sha256}.jpg"


def features_key(stored_sha256: str) -> str:
    return f"photos/{stored_sha256[:2]}/{stored_sha256}.features"


def keep(media: Media, picture: Picture) -> dict[str, Any]:
    """Put the picture in the media store, outside any transaction, and return what to record about it."""
    stored_sha256 = sha256(picture.jpeg).hexdigest()
    media.put(media_key(stored_sha256), picture.jpeg)
    media.put(features_key(stored_sha256), picture.features)
    lat, lon = picture.position or (None, None)
    return {
        "original_sha256": picture.sha256,
        "stored_sha256": stored_sha256,
        "fingerprint": picture.fingerprint,
        "flaw": picture.flaw and picture.flaw.value,
        "taken_at": picture.taken_at and picture.taken_at.isoformat(),
        "lat": lat,
        "lon": lon,
    }


def expect(tx: Transaction, message_id: int, attachment: Attachment) -> None:
    fetch = Fetch.PENDING if attachment.kind is MediaKind.PHOTO else None
    added = tx.run(_ADD, message_id=message_id, kind=attachment.kind, ref=attachment.ref, fetch=fetch).scalar_one()
    if fetch:
        jobs.request(tx, JobKind.FETCH_PHOTO, added)


def add_upload(tx: Transaction, kept: dict[str, Any]) -> int:
    return int(tx.run(_ADD, kind=MediaKind.PHOTO, ref="", fetch=Fetch.STORED, stored_at=tx.now, **kept).scalar_one())


def source(view: View, attachment_id: int) -> Source:
    found = select(inbox.c.channel, attachments.c.ref).join(inbox).where(attachments.c.id == attachment_id)
    return Source._make(view.run(found).one())


def settle(tx: Transaction, attachment_id: int, outcome: Fetch, **kept: Any) -> None:
    """Record how the download ended, and let the message go on once it has no more to wait for."""
    settled = update(attachments).where(attachments.c.id == attachment_id).returning(attachments.c.message_id)
    message_id = tx.run(settled, fetch=outcome, stored_at=tx.now if kept else None, **kept).scalar_one()
    one_less = update(inbox).where(inbox.c.id == message_id).values(fetching=inbox.c.fetching - 1)
    tx.wake(Queue.INBOX, tx.run(one_less.returning(inbox.c.conversation_id)).scalar_one())


def of_messages(view: View, message_ids: Sequence[int]) -> list[Attached]:
    return [Attached._make(row) for row in view.run(_OF_MESSAGES, ids=message_ids)]


def matching(view: View, *conditions: ColumnElement[bool]) -> list[Attached]:
    return [Attached._make(row) for row in view.run(_ATTACHED.where(*conditions))]


def link(tx: Transaction, attachment_ids: Sequence[int], **owner: int) -> None:
    """File photos under a `case_id`, as before photos, or under a `proof_id`."""
    if attachment_ids:
        tx.run(update(attachments).where(attachments.c.id.in_(attachment_ids)), **owner)
