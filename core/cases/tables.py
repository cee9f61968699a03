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

from core.cases.moves import Event, Outcome, Status, VerifiedBy
from core.storage.schema import Id, Moment, Word, metadata, where_pending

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
    Column("address", Text),
    Column("lat", Double),
    Column("lon", Double),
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
    sqlite_autoincrement=True,
)
Index("cases_unfinished_by_crew", cases.c.crew_id, **where_pending(cases.c.ended_at.is_(None)))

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
    Column("joined_at", Moment, nullable=False),
    Column("objects", Boolean, nullable=False, server_default=false()),  # their last word was "not fixed"
)
