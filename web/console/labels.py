"""The console's names for things."""

from bot.wording import labels as in_texts
from core.cases.categories import CATEGORIES
from core.cases.moves import Event, Outcome, Status, VerifiedBy
from core.evidence.tables import Refusal
from core.evidence.verdict import Action
from core.messaging.notices import Notice
from core.messaging.tables import Fetch
from core.messaging.wire import Channel, MediaKind
from core.tasks import TaskKind

# The words that residents and crews are sent, so that everybody on a call uses the same ones.
CATEGORY = {category: in_texts.CATEGORY[category].capitalize() for category in CATEGORIES}
NO_CATEGORY = "No category yet"
DEPARTMENT = in_texts.DEPARTMENT

STATUS = {
    Status.NEW: "Needs staff",
    Status.ASSIGNED: "With crew",
    Status.AWAITING_EVIDENCE: "Awaiting photo",
    Status.VERIFYING: "In review",
    Status.RESOLVED: "Resolved",
    Status.CLOSED: "Closed",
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
    Event.CLAIMED_DONE: "Said done, with no photo",
    Event.PHOTO_REFUSED: "Sent a photo that was refused",
    Event.PHOTO_PASSED: "Photo passed the checks",
    Event.RETAKE_REQUESTED: "Another photo asked for",
    Event.SENT_BACK: "Sent back to the crew",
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
    Refusal.RESIDENTS_PHOTO: "It looks like the resident's own photo.",
    Refusal.USED_BEFORE: "It looks like a photo that was used before.",
}

MODEL_ACTION = {
    Action.RESOLVE: "Resolve",
    Action.REQUEST_EVIDENCE: "Ask for another photo",
    Action.ESCALATE: "Leave it to staff",
}

_NOTICE: dict[str, str] = {
    Notice.IS_IT_FIXED: "“Is it fixed?”",
    Notice.CASE_ROUTED: "News of the crew",
    Notice.CASE_CLOSED: "News of the closure",
    Notice.FIXED: "News of the repair",
    Notice.FIXED_THANKS: "Thanks",
    Notice.WORK_ORDER: "Work order",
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
    TaskKind.NOTE: "A crew sent a note",
    TaskKind.PHOTOS_REFUSED: "A crew's photos keep being refused",
    TaskKind.DONE_WITHOUT_PHOTO: "Done, with nothing to photograph",
    TaskKind.DISPUTE: "A resident disputes a repair",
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
    return _NOTICE.get(kind, "Reply")
