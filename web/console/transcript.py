"""Messages both ways, and what truly became of each."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import datetime
from typing import Any, NamedTuple

from sqlalchemy import ColumnElement, Row, func, select

from core.messaging.tables import Fetch, Sending, attachments, inbox, outbox, questions
from core.messaging.wire import Channel, Delivery, MediaKind, Point
from core.people.tables import conversations
from core.storage.database import View
from core.storage.schema import columns

BY_STATE = {
    Sending.SCHEDULED: "Scheduled",
    Sending.HELD: "Held behind an open question",
    Sending.ASLEEP: "Waiting for a fit time",
    Sending.OUT_OF_WINDOW: "Held until they write",
    Sending.QUEUED: "Waiting to be sent",
    Sending.IN_FLIGHT: "Being sent",
    Sending.SENT: "Handed to the provider",
    Sending.DROPPED: "Not sent",
    Sending.FAILED: "Not delivered",
}
_BY_RECEIPT = {
    Delivery.QUEUED: BY_STATE[Sending.SENT],
    Delivery.SENT: "Sent",
    Delivery.FAILED: "Not delivered",
    Delivery.DELIVERED: "Delivered",
    Delivery.READ: "Read",
}


class File(NamedTuple):
    kind: MediaKind
    fetch: Fetch | None
    stored_sha256: str | None


class Incoming(NamedTuple):
    id: int
    at: datetime
    text: str
    pin: Point | None
    is_tap: bool
    remark: str | None
    why: dict[str, Any] | None
    set_aside: bool
    files: Sequence[File]

    @property
    def is_ours(self) -> bool:
        return False


class Outgoing(NamedTuple):
    at: datetime
    id: int
    conversation_id: int
    kind: str
    text: str | None  # None until it is sent, which is when it is worded
    photo_sha256: str | None
    state: Sending
    delivery: Delivery | None
    error: str | None
    by_template: bool
    channel: Channel

    @property
    def is_ours(self) -> bool:
        return True

    @property
    def has_failed(self) -> bool:
        return self.state is Sending.FAILED or self.delivery is Delivery.FAILED

    @property
    def progress(self) -> str:
        if self.state is not Sending.SENT:
            return f"{BY_STATE[self.state]}: {self.error}" if self.error else BY_STATE[self.state]
        if self.channel is Channel.SIMULATOR:  # a pretend phone reads the outbox itself, and sends no receipt
            return _BY_RECEIPT[Delivery.DELIVERED]
        receipt = _BY_RECEIPT[self.delivery or Delivery.QUEUED]
        return f"{receipt}, by template" if self.by_template else receipt


Line = Incoming | Outgoing

# A question can be held for minutes, and belongs where it was asked: a digit answers the last one sent.
_WENT_AT = func.coalesce(questions.c.sent_at, outbox.c.created_at)
_OUTGOING = (
    select(_WENT_AT, *columns(Outgoing._fields[1:], outbox, conversations))
    .select_from(outbox.join(conversations).outerjoin(questions, questions.c.id == outbox.c.question_id))
    .order_by(_WENT_AT.desc(), outbox.c.id.desc())
)


def latest(view: View, conversation_id: int, most: int, until: datetime | None = None) -> list[Line]:
    """The last `most` messages, oldest first."""
    theirs, ours = [inbox.c.conversation_id == conversation_id], [outbox.c.conversation_id == conversation_id]
    if until:
        theirs.append(inbox.c.received_at <= until)
        ours.append(until >= _WENT_AT)
    lines: list[Line] = [*_incoming(view, *theirs, most=most), *outgoing(view, *ours, most=most)]
    return sorted(lines, key=lambda line: (line.at, line.is_ours, line.id))[-most:]


def outgoing(view: View, *conditions: ColumnElement[bool], most: int | None = None) -> list[Outgoing]:
    """Newest first."""
    return [Outgoing._make(row) for row in view.run(_OUTGOING.where(*conditions).limit(most))]


def _incoming(view: View, *conditions: ColumnElement[bool], most: int) -> list[Incoming]:
    rows = view.run(select(inbox).where(*conditions).order_by(inbox.c.id.desc()).limit(most)).all()
    files = defaultdict(list)
    if with_files := [row.id for row in rows if row.has_attachments]:
        found = select(attachments).where(attachments.c.message_id.in_(with_files)).order_by(attachments.c.id)
        for file in view.run(found):
            files[file.message_id].append(File(file.kind, file.fetch, file.stored_sha256))
    return [
        Incoming(
            row.id,
            row.received_at,
            row.text,
            Point.of(row.lat, row.lon),
            row.button is not None,
            _remark(row),
            row.why,
            row.set_aside,
            files[row.id],
        )
        for row in rows
    ]


def _remark(row: Row[Any]) -> str | None:
    if row.reacts_to:
        return "Reacted to a message" if row.text else "Took a reaction back"
    return "Edited an earlier message" if row.edited else None
