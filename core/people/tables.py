from enum import StrEnum

from sqlalchemy import Boolean, Column, ForeignKey, Index, Integer, Table, Text, UniqueConstraint, false, true

from core.messaging.wire import Channel
from core.storage.schema import Id, Json, Moment, Word, metadata, where_pending


class Role(StrEnum):
    ADMIN = "admin"
    SUPERVISOR = "supervisor"
    CASEWORKER = "caseworker"


people = Table(
    "people",
    metadata,
    Column("id", Id, primary_key=True),
    Column("phone", Text, unique=True),
    Column("language", Text),
    Column("chose_language", Boolean, nullable=False, server_default=false()),
    Column("takes_sms", Boolean, nullable=False, server_default=false()),  # when WhatsApp will not carry our news
    Column("restricted", Boolean, nullable=False, server_default=false()),
)

# One of a person's addresses, and the state of our talk with it.
conversations = Table(
    "conversations",
    metadata,
    Column("id", Id, primary_key=True),
    Column("person_id", ForeignKey("people.id"), nullable=False, index=True),
    Column("channel", Word(Channel), nullable=False),
    Column("address", Text, nullable=False),  # normalised, so that both forms of a number meet
    Column("handle", Text, nullable=False),  # the form that the provider used last
    Column("user_id", Text),
    Column("opted_out", Boolean, nullable=False, server_default=false()),
    Column("unreachable", Boolean, nullable=False, server_default=false()),
    Column("state", Json),
    UniqueConstraint("channel", "address"),
)
Index("conversations_by_user_id", conversations.c.user_id, **where_pending(conversations.c.user_id.is_not(None)))

crews = Table(
    "crews",
    metadata,
    Column("id", Id, primary_key=True),
    Column("name", Text, nullable=False, unique=True),
    Column("department", Text, nullable=False, index=True),
    Column("shift", Text),
    Column("areas", Json),
    Column("capacity", Integer),
)

crew_members = Table(
    "crew_members",
    metadata,
    Column("crew_id", ForeignKey("crews.id"), primary_key=True),
    Column("person_id", ForeignKey("people.id"), primary_key=True, index=True),
    Column("conversation_id", ForeignKey("conversations.id"), nullable=False),  # where work orders go
    Column("invited", Boolean, nullable=False),  # joined with a code, so no roster file lists them
)

invitations = Table(
    "invitations",
    metadata,
    Column("digest", Text, primary_key=True),
    Column("crew_id", ForeignKey("crews.id"), nullable=False),
    Column("expires_at", Moment, nullable=False),
)

staff = Table(
    "staff",
    metadata,
    Column("id", Id, primary_key=True),
    Column("username", Text, nullable=False, unique=True),
    Column("role", Word(Role), nullable=False),
    Column("password_hash", Text, nullable=False),
    Column("person_id", ForeignKey("people.id"), nullable=False),
    Column("conversation_id", ForeignKey("conversations.id"), nullable=False),  # where pages go
    Column("duty", Text, nullable=False),
    Column("active", Boolean, nullable=False, server_default=true()),
    Column("failed_sign_ins", Integer, nullable=False, server_default="0"),
    Column("locked_until", Moment),
)
