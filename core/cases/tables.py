from enum import StrEnum

from sqlalchemy import (
    Boolean,
    CheckConstraint,
    Column,
    Double,
    ForeignKey,
    Identity,
    Index,
    Integer,
    Table,
    Text,
    false,
)

from core.cases.location import Source
from core.cases.moves import Event, Outcome, Status, VerifiedBy
from core.cases.priority import Priority
from core.storage.schema import Id, Json, Moment, Word, metadata, where_pending

FIRST_CASE_NUMBER = 1001


class ActorKind(StrEnum):
    RESIDENT = "resident"
    CREW = "crew"
    STAFF = "staff"
    MODEL = "model"
    SYSTEM = "system"


cases = Table(
    "cases",
    metadata,
    Column("id", Id, Identity(start=FIRST_CASE_NUMBER), primary_key=True),  # the number that people see
    Column("version", Integer, nullable=False, server_default="0"),
    Column("status", Word(Status), nullable=False, index=True),
    Column("category", Text),
    Column("department", Text),
    Column("description", Text, nullable=False),
    Column("located_by", Word(Source)),
    Column("address", Text),
    Column("address_key", Text),
    Column("lat", Double),
    Column("lon", Double),
    Column("indoors", Boolean, nullable=False),
    Column("needs_photo", Boolean, nullable=False),
    Column("priority", Word(Priority), nullable=False),
    Column("reasons", Json, nullable=False),
    Column("needs_sign_off", Boolean, nullable=False),
    Column("areas", Json),
    Column("accept_minutes", Integer, nullable=False),
    Column("due_at", Moment),
    Column("clock_at", Moment),  # when its present owner's time runs out
    Column("rung", Integer, nullable=False, server_default="0"),
    Column("held_until", Moment),
    Column("holds", Integer, nullable=False, server_default="0"),
    Column("hand_backs", Integer, nullable=False, server_default="0"),
    Column("disputes", Integer, nullable=False, server_default="0"),
    Column("may_duplicate", ForeignKey("cases.id")),
    Column("crew_id", ForeignKey("crews.id")),
    Column("proof_id", Id),  # the photo that is being judged, or that was accepted
    Column("escalated", Boolean, nullable=False, server_default=false()),
    Column("refusals", Integer, nullable=False, server_default="0"),
    Column("retakes", Integer, nullable=False, server_default="0"),
    Column("verified_by", Word(VerifiedBy)),
    Column("outcome", Word(Outcome)),
    Column("opened_at", Moment, nullable=False),
    Column("ended_at", Moment),
    CheckConstraint(
        "status != 'resolved' OR (proof_id IS NOT NULL AND verified_by IS NOT NULL)", name="resolved_on_evidence"
    ),
    CheckConstraint("ended_at IS NOT NULL OR clock_at IS NOT NULL", name="unfinished_has_a_clock"),
    sqlite_autoincrement=True,
)
_UNFINISHED = where_pending(cases.c.ended_at.is_(None))
Index("cases_by_point", cases.c.lat, cases.c.lon)
Index("cases_by_address", cases.c.address_key)
Index("cases_unfinished_by_crew", cases.c.crew_id, **_UNFINISHED)
Index("cases_unfinished_by_point", cases.c.category, cases.c.lat, cases.c.lon, **_UNFINISHED)
Index("cases_unfinished_by_address", cases.c.category, cases.c.address_key, **_UNFINISHED)

case_events = Table(
    "case_events",
    metadata,
    Column("id", Id, primary_key=True),
    Column("case_id", ForeignKey("cases.id"), nullable=False, index=True),
    Column("event", Word(Event), nullable=False),
    Column("status", Word(Status), nullable=False),
    Column("actor", Word(ActorKind), nullable=False),
    Column("actor_id", Id),  # a conversation, or for staff their account
    Column("note", Text),
    Column("at", Moment, nullable=False),
)

reporters = Table(
    "reporters",
    metadata,
    Column("case_id", ForeignKey("cases.id"), primary_key=True),
    Column("conversation_id", ForeignKey("conversations.id"), primary_key=True, index=True),
    Column("first_message_id", Id, nullable=False),  # so that an edited message finds its case
    Column("last_message_id", Id, nullable=False),
    Column("joined_at", Moment, nullable=False),
    Column("objects", Boolean, nullable=False, server_default=false()),  # their last word was "not fixed"
)

categories = Table(
    "categories",
    metadata,
    Column("key", Text, primary_key=True),
    Column("department", Text, nullable=False),
    Column("priority", Word(Priority), nullable=False),
    Column("deadline_hours", Double, nullable=False),
    Column("accept_hours", Double),
    Column("by_priority", Json),
    Column("needs_sign_off", Boolean, nullable=False),
    Column("photo_wanted", Text),
    Column("needs_photo", Boolean, nullable=False),
    Column("private", Boolean, nullable=False),
    Column("active", Boolean, nullable=False),
    Column("names", Json),
    Column("checklist", Text),
)
