from enum import StrEnum

from sqlalchemy import Boolean, Column, Double, ForeignKey, Table, false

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
    BLANK = "blank"
    DARK = "dark"
    BLURRED = "blurred"
    WRONG_TIME = "wrong_time"
    TAKEN_ELSEWHERE = "taken_elsewhere"
    PIN_ELSEWHERE = "pin_elsewhere"


# One attempt to prove a repair: the photos of one message, or a supervisor's inspection photo.
proofs = Table(
    "proofs",
    metadata,
    Column("id", Id, primary_key=True),
    Column("case_id", ForeignKey("cases.id"), nullable=False, index=True),
    Column("conversation_id", ForeignKey("conversations.id")),
    Column("crew_id", ForeignKey("crews.id"), index=True),
    Column("lat", Double),  # where the sender said that they were
    Column("lon", Double),
    Column("checks", Json),  # every check's result
    Column("inspector_id", ForeignKey("staff.id")),
    Column("arrived_at", Moment, nullable=False),
    Column("state", Word(ProofState), nullable=False),
    Column("refusal", Word(Refusal)),
    Column("identical", Boolean, nullable=False, server_default=false()),  # the very same file as an earlier photo
    Column("verdict", Json),
)
