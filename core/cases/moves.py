"""Every way that a case can change its status."""

from enum import StrEnum
from typing import Final


class Status(StrEnum):
    NEW = "new"
    ASSIGNED = "assigned"
    AWAITING_EVIDENCE = "awaiting_evidence"
    VERIFYING = "verifying"
    RESOLVED = "resolved"
    CLOSED = "closed"


class Event(StrEnum):
    # These move a case.
    ASSIGNED = "assigned"
    CLAIMED_DONE = "claimed_done"
    PHOTO_REFUSED = "photo_refused"
    PHOTO_PASSED = "photo_passed"
    RETAKE_REQUESTED = "retake_requested"
    SENT_BACK = "sent_back"
    VERIFIED = "verified"
    CLOSED = "closed"
    # These are only recorded.
    OPENED = "opened"
    AMENDED = "amended"
    NOTED = "noted"
    CHECK_OVERRULED = "check_overruled"
    MODEL_ADVISED = "model_advised"
    ESCALATED = "escalated"
    CONFIRMED = "confirmed"
    DISPUTED = "disputed"


class Outcome(StrEnum):
    """Why a case was closed. None of these counts as a repair."""

    DUPLICATE = "duplicate"
    NOT_OURS = "not_ours"
    NOTHING_FOUND = "nothing_found"
    WITHDRAWN = "withdrawn"
    DONE_WITHOUT_PROOF = "done_without_proof"


class VerifiedBy(StrEnum):
    MODEL = "model"
    REPORTER = "reporter"
    STAFF = "staff"


WITH_CREW: Final = (Status.ASSIGNED, Status.AWAITING_EVIDENCE)
UNFINISHED: Final = (Status.NEW, *WITH_CREW, Status.VERIFYING)

MOVES: Final[dict[tuple[Status, Event], Status]] = {
    **{(status, Event.ASSIGNED): Status.ASSIGNED for status in (Status.NEW, *WITH_CREW)},
    **{(status, Event.CLAIMED_DONE): Status.AWAITING_EVIDENCE for status in WITH_CREW},
    **{(status, Event.PHOTO_REFUSED): Status.AWAITING_EVIDENCE for status in WITH_CREW},
    **{(status, Event.PHOTO_PASSED): Status.VERIFYING for status in (*WITH_CREW, Status.VERIFYING)},
    **{(status, Event.CLOSED): Status.CLOSED for status in UNFINISHED},
    (Status.VERIFYING, Event.PHOTO_REFUSED): Status.VERIFYING,  # the photo that passed still stands
    (Status.VERIFYING, Event.RETAKE_REQUESTED): Status.AWAITING_EVIDENCE,
    (Status.VERIFYING, Event.SENT_BACK): Status.ASSIGNED,
    (Status.VERIFYING, Event.VERIFIED): Status.RESOLVED,
    (Status.RESOLVED, Event.SENT_BACK): Status.ASSIGNED,
}
