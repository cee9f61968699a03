"""Every way that a case can change its status."""

from enum import StrEnum
from typing import Final


class Status(StrEnum):
    NEW = "new"
    ASSIGNED = "assigned"
    ACCEPTED = "accepted"
    ON_HOLD = "on_hold"
    AWAITING_EVIDENCE = "awaiting_evidence"
    VERIFYING = "verifying"
    RESOLVED = "resolved"
    CLOSED = "closed"


class Event(StrEnum):
    # These move a case.
    ASSIGNED = "assigned"
    UNASSIGNED = "unassigned"
    ACCEPTED = "accepted"
    ON_SITE = "on_site"
    PUT_ON_HOLD = "put_on_hold"
    HOLD_ENDED = "hold_ended"
    HANDED_BACK = "handed_back"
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
    ADDED_TO = "added_to"
    JOINED = "joined"
    LEFT = "left"
    PIN_FLAGGED = "pin_flagged"
    NOTED = "noted"
    NO_PHOTO_TO_GIVE = "no_photo_to_give"
    REMINDED = "reminded"
    RAISED = "raised"
    CREW_UNREACHABLE = "crew_unreachable"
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


WITH_CREW: Final = (Status.ASSIGNED, Status.ACCEPTED, Status.ON_HOLD, Status.AWAITING_EVIDENCE)
UNFINISHED: Final = (Status.NEW, *WITH_CREW, Status.VERIFYING)

_FROM_ANY_CREW_STATUS: Final = {
    Event.ASSIGNED: Status.ASSIGNED,
    Event.UNASSIGNED: Status.NEW,
    Event.ACCEPTED: Status.ACCEPTED,
    Event.ON_SITE: Status.ACCEPTED,
    Event.PUT_ON_HOLD: Status.ON_HOLD,
    Event.HANDED_BACK: Status.NEW,
    Event.CLAIMED_DONE: Status.AWAITING_EVIDENCE,
    Event.PHOTO_REFUSED: Status.AWAITING_EVIDENCE,
    Event.PHOTO_PASSED: Status.VERIFYING,
}

MOVES: Final[dict[tuple[Status, Event], Status]] = {
    **{(status, event): to for status in WITH_CREW for event, to in _FROM_ANY_CREW_STATUS.items()},
    **{(status, Event.CLOSED): Status.CLOSED for status in UNFINISHED},
    (Status.NEW, Event.ASSIGNED): Status.ASSIGNED,
    (Status.ON_HOLD, Event.HOLD_ENDED): Status.ACCEPTED,
    (Status.VERIFYING, Event.PHOTO_PASSED): Status.VERIFYING,  # a later photo takes its place
    (Status.VERIFYING, Event.PHOTO_REFUSED): Status.VERIFYING,  # the photo that passed still stands
    (Status.VERIFYING, Event.RETAKE_REQUESTED): Status.AWAITING_EVIDENCE,
    (Status.VERIFYING, Event.SENT_BACK): Status.ASSIGNED,
    (Status.VERIFYING, Event.VERIFIED): Status.RESOLVED,
    (Status.RESOLVED, Event.SENT_BACK): Status.ASSIGNED,
}
