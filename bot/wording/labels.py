"""Names for things, as they read inside a sentence."""

from bot.replies import DIFFERENT, SAME, SOMETHING_ELSE, HoldReason
from bot.understanding.crew_words import Act
from core.cases.moves import Outcome, Status, VerifiedBy
from core.cases.priority import Priority
from core.evidence.verdict import Shot
from locales.catalogs import N_

CATEGORY = {
    "road": N_("road damage"),
    "sidewalk": N_("sidewalk damage"),
    "streetlight": N_("streetlight fault"),
    "power": N_("power line or outage"),
    "traffic_signal": N_("traffic signal fault"),
    "sign": N_("street sign"),
    "drainage": N_("drain or flooding"),
    "sewer": N_("sewer problem"),
    "water": N_("water leak or supply"),
    "waste": N_("trash or dumping"),
    "graffiti": N_("graffiti"),
    "tree": N_("tree or overgrowth"),
    "park": N_("park upkeep"),
    "vehicle": N_("parked or abandoned vehicle"),
    "noise": N_("noise"),
    "animal": N_("animal problem"),
    SOMETHING_ELSE: N_("something else"),
    None: N_("a problem"),
}

DEPARTMENT = {
    "roads": N_("Roads"),
    "lighting": N_("Lighting"),
    "traffic": N_("Traffic"),
    "drainage": N_("Drainage"),
    "water": N_("Water"),
    "sanitation": N_("Sanitation"),
    "parks": N_("Parks"),
    "enforcement": N_("Enforcement"),
}

# A crew's bare claim is not passed on, so awaiting evidence reads as accepted does.
STATUS = {
    Status.NEW: N_("waiting for our staff"),
    Status.ASSIGNED: N_("sent to %(department)s"),
    Status.ACCEPTED: N_("a crew has accepted it"),
    Status.ON_HOLD: N_("on hold until %(held_until)s"),
    Status.AWAITING_EVIDENCE: N_("a crew has accepted it"),
    Status.VERIFYING: N_("we are checking the crew's photo"),
    Status.RESOLVED: N_("fixed"),
    Status.CLOSED: N_("closed (%(outcome)s)"),
}

OUTCOME = {
    Outcome.DUPLICATE: N_("already reported"),
    Outcome.NOT_OURS: N_("not the town's to fix"),
    Outcome.NOTHING_FOUND: N_("nothing was found"),
    Outcome.WITHDRAWN: N_("withdrawn"),
    Outcome.DONE_WITHOUT_PROOF: N_("reported done, with no photo"),
}

VERIFIED_BY = {
    VerifiedBy.MODEL: N_("the crew's photo passed our check"),
    VerifiedBy.REPORTER: N_("a resident confirmed it"),
    VerifiedBy.STAFF: N_("our staff checked the photo"),
}

SHOT = {
    Shot.WIDER_VIEW: N_("from further back, with the curb or a building in view"),
    Shot.CLOSE_UP: N_("from closer to the repair"),
    Shot.SAME_ANGLE: N_("from the same spot as the resident's photo"),
    Shot.BETTER_LIGHT: N_("in better light, and in focus"),
    Shot.WHOLE_REPAIR: N_("with the whole repair in view"),
}

ANSWER = {
    "yes": N_("Fixed"),
    "no": N_("Not fixed"),
    SAME: N_("Same"),
    DIFFERENT: N_("Different"),
    Act.ACCEPT: N_("Accept"),
    Act.ON_SITE: N_("On site"),
    Act.DONE: N_("Done"),
    Act.HOLD: N_("On hold"),
    Act.NOT_OURS: N_("Not ours"),
    Act.NOTHING_FOUND: N_("Nothing found"),
    Act.NO_CAMERA: N_("No camera"),
    Act.NOTHING_TO_SHOW: N_("Nothing to show"),
    Act.NOT_FINISHED: N_("Not finished"),
    HoldReason.NEEDS_PARTS: N_("Needs parts"),
    HoldReason.NO_ACCESS: N_("No access"),
    HoldReason.WEATHER: N_("Weather"),
    "1": N_("Tomorrow"),
    "3": N_("In three days"),
    "7": N_("In a week"),
}

# These complete "send a photo of".
PHOTO_WANTED = {
    "road": N_("the patch and the curb"),
    "sidewalk": N_("the mended walk and its street"),
    "streetlight": N_("the lamp lit, with its pole"),
    "traffic_signal": N_("the signal lit, with its corner"),
    "sign": N_("the sign and its street"),
    "drainage": N_("the clear drain and its street"),
    "waste": N_("the cleared spot and what is around it"),
    "graffiti": N_("the whole cleaned surface"),
    "vehicle": N_("the spot where it stood"),
    None: N_("the finished work"),
}

PRIORITY = {Priority.HIGH: N_("High priority."), Priority.URGENT: N_("Urgent.")}


def as_heading(name: str) -> str:
    """Unlike `capitalize`, it leaves a town's "ADA ramp" alone."""
    return name[:1].upper() + name[1:]
