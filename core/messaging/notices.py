"""What the rules have to tell people. The words are chosen when the message is sent."""

from enum import IntEnum, StrEnum


class Lane(IntEnum):
    """The outbox serves the lower lane first."""

    DANGER = 0  # danger replies and pages
    REPLY = 1  # replies and work orders
    NOTICE = 2


class Notice(StrEnum):
    # To anybody.
    DANGER = "danger"
    STOPPED = "stopped"
    SET_ASIDE = "set_aside"
    # To reporters.
    CASE_ROUTED = "case_routed"
    IS_IT_FIXED = "is_it_fixed"
    FIXED = "fixed"
    FIXED_THANKS = "fixed_thanks"
    CASE_CLOSED = "case_closed"
    WITHDRAWN = "withdrawn"
    # To crews.
    WORK_ORDER = "work_order"
    REMINDER = "reminder"
    JOB_CHANGED = "job_changed"
    JOB_ADDED_TO = "job_added_to"
    JOB_WITHDRAWN = "job_withdrawn"
    PHOTO_TAKEN = "photo_taken"
    PHOTO_REFUSED = "photo_refused"
    RETAKE = "retake"
    SENT_BACK = "sent_back"
    JOB_DONE = "job_done"
    # To staff.
    PAGE = "page"
    CASE_NEEDS_STAFF = "case_needs_staff"


class Trouble(StrEnum):
    """Why a case needs a supervisor or the manager."""

    NO_CREW = "no_crew"
    NOT_ACCEPTED = "not_accepted"
    OVERDUE = "overdue"
    LONG_HOLD = "long_hold"
    NOT_OURS = "not_ours"
    NOTHING_FOUND = "nothing_found"
    CREW_UNREACHABLE = "crew_unreachable"
    NO_PHOTO = "no_photo"
    PHOTOS_REFUSED = "photos_refused"
    NOT_VERIFIED = "not_verified"
    DISPUTED = "disputed"


SENT_DESPITE_STOP = frozenset({Notice.DANGER, Notice.STOPPED})
YES_OR_NO = ("yes", "no")
