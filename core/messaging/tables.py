from enum import StrEnum

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    Table,
    Text,
    UniqueConstraint,
    false,
)

from core.messaging.wire import Channel, Consent, Delivery, MediaKind
from core.storage.schema import Id, Json, Moment, Word, metadata, where_pending


class Fetch(StrEnum):
    """What became of an attached photo."""

    PENDING = "pending"
    STORED = "stored"
    UNAVAILABLE = "unavailable"
    TOO_LARGE = "too_large"
    UNREADABLE = "unreadable"


class Sending(StrEnum):
    SCHEDULED = "scheduled"  # not before its time
    HELD = "held"  # a question, behind the one that is open
    ASLEEP = "asleep"  # until quiet hours end, or they write
    OUT_OF_WINDOW = "out_of_window"  # until they write on WhatsApp again
    QUEUED = "queued"
    IN_FLIGHT = "in_flight"
    SENT = "sent"
    DROPPED = "dropped"  # opted out, or no longer true
    FAILED = "failed"


inbox = Table(
    "inbox",
    metadata,
    Column("id", Id, primary_key=True),
    Column("conversation_id", ForeignKey("conversations.id"), nullable=False, index=True),
    Column("channel", Word(Channel), nullable=False),
    Column("provider_id", Text, nullable=False),
    Column("text", Text, nullable=False),
    Column("lat", Double),
    Column("lon", Double),
    Column("button", Text),
    Column("tap_id", Text),
    Column("consent", Word(Consent)),
    Column("own_phone", Text),
    Column("album", Boolean, nullable=False),
    Column("message_key", Text),
    Column("reacts_to", Text),
    Column("edited", Boolean, nullable=False),
    Column("has_attachments", Boolean, nullable=False),
    Column("received_at", Moment, nullable=False),
    Column("screened", Boolean, nullable=False, server_default=false()),
    Column("fetching", Integer, nullable=False),  # photos still to download
    Column("due_at", Moment, nullable=False),
    Column("failures", Integer, nullable=False, server_default="0"),
    Column("finished_at", Moment),
    Column("why", Json),  # what was understood, and what was done about it
    Column("set_aside", Boolean, nullable=False, server_default=false()),
    UniqueConstraint("channel", "provider_id"),
)
Index("inbox_pending", inbox.c.id, **where_pending(inbox.c.finished_at.is_(None)))
Index("inbox_pending_by_conversation", inbox.c.conversation_id, **where_pending(inbox.c.finished_at.is_(None)))

attachments = Table(
    "attachments",
    metadata,
    Column("id", Id, primary_key=True),
    Column("message_id", ForeignKey("inbox.id"), index=True),  # null for an upload
    Column("kind", Word(MediaKind), nullable=False),
    Column("ref", Text, nullable=False),
    Column("fetch", Word(Fetch)),  # null for what we do not download
    Column("original_sha256", Text, index=True),
    Column("stored_sha256", Text, index=True),  # names the upright copy in the media store
    Column("stored_at", Moment, index=True),
    Column("fingerprint", BigInteger),
    Column("flaw", Text),
    Column("taken_at", Text),  # by the camera, in ISO form, and often with no zone
    Column("lat", Double),
    Column("lon", Double),
    Column("case_id", ForeignKey("cases.id"), index=True),  # set on a before photo
    Column("proof_id", ForeignKey("proofs.id"), index=True),  # set on an after photo
)

questions = Table(
    "questions",
    metadata,
    Column("id", Id, primary_key=True),
    Column("conversation_id", ForeignKey("conversations.id"), nullable=False, index=True),
    Column("kind", Text, nullable=False),
    Column("case_id", ForeignKey("cases.id"), index=True),
    Column("proof_id", ForeignKey("proofs.id")),
    Column("options", Json, nullable=False),
    Column("sent_at", Moment),
    Column("closed_at", Moment),
    Column("answer", Text),
)

outbox = Table(
    "outbox",
    metadata,
    Column("id", Id, primary_key=True),
    Column("conversation_id", ForeignKey("conversations.id"), nullable=False, index=True),
    Column("lane", Integer, nullable=False),
    Column("kind", Text, nullable=False),
    Column("case_id", ForeignKey("cases.id"), index=True),
    Column("question_id", ForeignKey("questions.id")),
    Column("details", Json),
    Column("created_at", Moment, nullable=False),
    Column("state", Word(Sending), nullable=False),
    Column("due_at", Moment, nullable=False),  # in flight: when the lease ends
    Column("failures", Integer, nullable=False, server_default="0"),
    Column("parts_sent", Integer, nullable=False, server_default="0"),
    Column("text", Text),
    Column("by_template", Boolean, nullable=False, server_default=false()),
    Column("photo_sha256", Text),
    Column("finished_at", Moment),
    Column("provider_id", Text, index=True),
    Column("delivery", Word(Delivery)),
    Column("error", Text),
)
Index("outbox_pending", outbox.c.lane, outbox.c.id, **where_pending(outbox.c.finished_at.is_(None)))
Index("outbox_pending_by_conversation", outbox.c.conversation_id, **where_pending(outbox.c.finished_at.is_(None)))

# When the provider will have worked off what we have handed it, by our estimate.
backlogs = Table(
    "backlogs",
    metadata,
    Column("channel", Word(Channel), primary_key=True),
    Column("clears_at", Moment, nullable=False),
)
