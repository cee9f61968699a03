from enum import StrEnum

from sqlalchemy import Boolean, Column, ForeignKey, Table, false

from core.storage.schema import Id, Json, Moment, Word, metadata


class ProofState(StrEnum):
    CHECKING = "checking"
    REFUSED = "refused"
    PASSED = "passed"


class Refusal(StrEnum):
    UNREADABLE = "unreadable"
    NOT_THEIR_JOB = "not_their_job"
    RESIDENTS_PHOTO = "residents_photo"
    USED_BEFORE = "used_before"


# One attempt to prove a repair: the photos of one message, or a supervisor's inspection photo.
proofs = Table(
    "proofs",
    metadata,
    Column("id", Id, primary_key=True),
    Column("case_id", ForeignKey("cases.id"), nullable=False, index=True),
    Column("conversation_id", ForeignKey("conversations.id")),
    Column("inspector_id", ForeignKey("staff.id")),
    Column("arrived_at", Moment, nullable=False),
    Column("state", Word(ProofState), nullable=False),
    Column("refusal", Word(Refusal)),
    Column("identical", Boolean, nullable=False, server_default=false()),  # the very same file as an earlier photo
    Column("verdict", Json),
)
