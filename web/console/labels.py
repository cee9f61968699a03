"""The console's names for things."""

from flask import g

from bot.wording import labels as in_texts
from core.cases import categories
from core.cases.categories import Category
from core.cases.clocks import Owner, Rung
from core.cases.location import Source
from core.cases.moves import Event, Outcome, Status, VerifiedBy
from core.cases.telling import Told
from core.evidence.checks import Check, Result
from core.evidence.tables import Refusal
from core.evidence.verdict import Action
from core.messaging.notices import Notice, Trouble
from core.messaging.tables import Fetch
from core.messaging.wire import Channel, MediaKind
from core.tasks import TaskKind
from web.context import runtime

LOCATED_BY = {
    Source.MATCHED: "Found on the map",
    Source.PIN: "The resident's pin",
    Source.PHOTO: "Where the photo was taken",
    Source.TYPED: "As the resident typed it",
    Source.STAFF: "Given by staff",
    Source.UNMATCHED: "The resident's words, which match no known place",
}

STATUS = {
    Status.NEW: "Needs staff",
    Status.ASSIGNED: "With crew",
    Status.ACCEPTED: "Accepted",
    Status.ON_HOLD: "On hold",
    Status.AWAITING_EVIDENCE: "Awaiting photo",
    Status.VERIFYING: "In review",
    Status.RESOLVED: "Resolved",
    Status.CLOSED: "Closed",
}

OWNER = {Owner.STAFF: "Staff", Owner.CREW: "The crew", Owner.REPORTER: "The reporter, or staff"}

TOLD_NEXT = {
    Rung.OWNER: "a reminder goes out",
    Rung.SUPERVISOR: "a supervisor is told",
    Rung.MANAGER: "the manager is told",
}

TOLD = {
    Told.YES: "Told how it ended",
    Told.NOT_YET: "Not told yet: the message is waiting",
    Told.OPTED_OUT: "Not told: they have opted out",
    Told.NO: "Not told",
}

OUTCOME = {
    Outcome.DUPLICATE: "Already reported",
    Outcome.NOT_OURS: "Not the town's to fix",
    Outcome.NOTHING_FOUND: "Nothing was found",
    Outcome.WITHDRAWN: "Withdrawn by the reporter",
    Outcome.DONE_WITHOUT_PROOF: "Done, with no photo",
}

VERIFIED_BY = {
    VerifiedBy.MODEL: "the vision model",
    VerifiedBy.REPORTER: "the resident who reported it",
    VerifiedBy.STAFF: "staff",
}

EVENT = {
    Event.OPENED: "Reported",
    Event.ASSIGNED: "Sent to a crew",
    Event.UNASSIGNED: "Taken off the crew",
    Event.ACCEPTED: "Accepted the job",
    Event.ON_SITE: "On site",
    Event.PUT_ON_HOLD: "Put on hold",
    Event.HOLD_ENDED: "The hold ran out",
    Event.HANDED_BACK: "Handed back to staff",
    Event.NO_PHOTO_TO_GIVE: "Has no photo to give",
    Event.REMINDED: "Reminder",
    Event.RAISED: "Time ran out",
    Event.CREW_UNREACHABLE: "The crew cannot be reached",
    Event.ADDED_TO: "Added to the report",
    Event.JOINED: "Reported it too",
    Event.LEFT: "Withdrew their report",
    Event.PIN_FLAGGED: "Sent a pin that was not used",
    Event.CLAIMED_DONE: "Said done, with no photo",
    Event.PHOTO_REFUSED: "Sent a photo that was refused",
    Event.PHOTO_PASSED: "Photo passed the checks",
    Event.RETAKE_REQUESTED: "Another photo asked for",
    Event.SENT_BACK: "Judged not fixed",
    Event.VERIFIED: "Repair verified",
    Event.CLOSED: "Closed",
    Event.AMENDED: "Details changed",
    Event.NOTED: "Note",
    Event.CHECK_OVERRULED: "Check overruled",
    Event.MODEL_ADVISED: "Advice, not a decision",
    Event.ESCALATED: "Escalated to staff",
    Event.CONFIRMED: "Said to be fixed",
    Event.DISPUTED: "Said not to be fixed",
}

REFUSAL = {
    Refusal.UNREADABLE: "The file could not be opened.",
    Refusal.NOT_THEIR_JOB: "It was not this crew's open job.",
    Refusal.RESIDENTS_PHOTO: "It looks like a photo from before the work.",
    Refusal.USED_BEFORE: "It looks like a photo that was used before.",
    Refusal.BLANK: "It is blank.",
    Refusal.DARK: "It is too dark to check.",
    Refusal.BLURRED: "It is blurred.",
    Refusal.WRONG_TIME: "The camera's date does not fit the job.",
    Refusal.TAKEN_ELSEWHERE: "The camera places it far from the job.",
    Refusal.PIN_ELSEWHERE: "The sender's location was far from the job.",
}

CHECK = {
    Check.CREW: "From this crew",
    Check.DECODES: "Opens",
    Check.NEW: "Not a copy",
    Check.CLEAR: "Clear",
    Check.TIME: "Camera's time",
    Check.POSITION: "Camera's place",
    Check.PIN: "Sender's location",
}

RESULT = {Result.PASSED: "passed", Result.FAILED: "failed", Result.UNKNOWN: "unknown"}

MODEL_ACTION = {
    Action.RESOLVE: "Resolve",
    Action.REQUEST_EVIDENCE: "Ask for another photo",
    Action.ESCALATE: "Leave it to staff",
}

NOTICE: dict[str, str] = {
    Notice.STOPPED: "Confirmation of STOP",
    Notice.SET_ASIDE: "Apology",
    Notice.WITHDRAWN: "Confirmation of the withdrawal",
    Notice.REMINDER: "Reminder",
    Notice.CASE_NEEDS_STAFF: "Call to step in",
    Notice.IS_IT_FIXED: "“Is it fixed?”",
    Notice.CASE_ROUTED: "News of the crew",
    Notice.CASE_CLOSED: "News of the closure",
    Notice.FIXED: "News of the repair",
    Notice.FIXED_THANKS: "Thanks",
    Notice.WORK_ORDER: "Work order",
    Notice.JOB_CHANGED: "Change to the job",
    Notice.JOB_ADDED_TO: "More about the job",
    Notice.JOB_WITHDRAWN: "Withdrawal of the job",
    Notice.PHOTO_TAKEN: "Receipt for the photo",
    Notice.PHOTO_REFUSED: "Refusal of the photo",
    Notice.RETAKE: "Request for another photo",
    Notice.SENT_BACK: "Order to go back",
    Notice.JOB_DONE: "News of the verification",
    Notice.DANGER: "Number to call",
    Notice.PAGE: "Page",
}

TASK = {
    TaskKind.DANGER: "Somebody may be in danger",
    TaskKind.PERSON_WANTED: "Asked for a person",
    TaskKind.NOT_UNDERSTOOD: "The bot did not understand",
    TaskKind.NO_AID_KNOWN: "Needs help that the directory lacks",
    TaskKind.MESSAGE_SET_ASIDE: "A message could not be handled",
    TaskKind.UNDELIVERED: "A message was not delivered",
    TaskKind.NOTE: "A note about a case",
    TaskKind.PHOTOS_REFUSED: "A crew's photos keep being refused",
    TaskKind.DONE_WITHOUT_PHOTO: "Done, with nothing to photograph",
    TaskKind.DISPUTE: "A resident disputes a repair",
    TaskKind.HANDED_BACK: "A crew handed a job back",
    TaskKind.LATE: "A case is running late",
    TaskKind.CREW_UNREACHABLE: "A crew cannot be reached",
}

# A crew's reasons for handing a job back are among these.
TROUBLE: dict[str, str] = {
    Trouble.NO_CREW: "It has no crew.",
    Trouble.NOT_ACCEPTED: "Its crew has not accepted it.",
    Trouble.OVERDUE: "It is past its due date.",
    Trouble.LONG_HOLD: "It is on hold again, or until after its due date.",
    Trouble.NOT_OURS: "They say that it is not theirs.",
    Trouble.NOTHING_FOUND: "They found nothing there.",
    Trouble.CREW_UNREACHABLE: "Its crew cannot be reached.",
    Trouble.NO_PHOTO: "It is said to be done, but has no photo.",
    Trouble.PHOTOS_REFUSED: "Its photos keep being refused.",
    Trouble.NOT_VERIFIED: "Its photo is still waiting for a yes.",
    Trouble.DISPUTED: "It is disputed again, and needs an inspection.",
}

CHANNEL = {
    Channel.SMS: "SMS",
    Channel.WHATSAPP: "WhatsApp",
    Channel.TELEGRAM: "Telegram",
    Channel.SIMULATOR: "Pretend phone",
}

MEDIA = {
    MediaKind.PHOTO: "A photo",
    MediaKind.VOICE: "A voice note",
    MediaKind.VIDEO: "A video",
    MediaKind.STICKER: "A sticker",
    MediaKind.OTHER: "A file",
}

NOT_SHOWN = {
    None: "not kept",
    Fetch.PENDING: "on its way",
    Fetch.UNAVAILABLE: "could not be downloaded",
    Fetch.TOO_LARGE: "too large",
    Fetch.UNREADABLE: "could not be opened",
}


def notice(kind: str) -> str:
    return NOTICE.get(kind, "Reply")


def category(key: str | None) -> str:
    """The words that residents and crews are sent, so that everybody on a call uses the same ones."""
    if key is None:
        return "No category yet"
    own = _known_categories()[key].names or {}
    return in_texts.as_heading(own.get("en") or own.get("") or in_texts.CATEGORY[key])


def categories_in_use() -> list[tuple[str, str]]:
    return [(key, category(key)) for key, each in _known_categories().items() if each.active]


def _known_categories() -> dict[str, Category]:
    if "categories" not in g:
        with runtime().database.read() as view:
            g.categories = categories.known(view)
    known: dict[str, Category] = g.categories
    return known
