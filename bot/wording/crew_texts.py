"""What crews and staff are sent."""

from collections.abc import Callable

from babel.lists import format_list

from bot.replies import Reply
from bot.wording import labels
from bot.wording.facts import Facts
from core.cases.moves import Status
from core.cases.tables import ActorKind
from core.evidence.tables import Refusal
from core.messaging.notices import Notice, Trouble
from locales.catalogs import N_

_PHOTO_REFUSED = {
    Refusal.UNREADABLE: N_("%(ref)s: we could not open that file. Please take a new photo of the work and send it."),
    Refusal.NOT_THEIR_JOB: N_("%(ref)s is no longer one of your open jobs, so the photo was not used."),
    Refusal.RESIDENTS_PHOTO: N_(
        "%(ref)s (%(place)s): that looks like a photo from before the work. Please send a new one of %(wanted)s."
    ),
    Refusal.USED_BEFORE: N_(
        "%(ref)s (%(place)s): that looks like a photo that we already have. Please send a new one of %(wanted)s."
    ),
    Refusal.BLANK: N_("%(ref)s: that photo came out blank. Please send another of %(wanted)s."),
    Refusal.DARK: N_("%(ref)s: that photo is too dark to check. Please send another with the flash or a light on."),
    Refusal.BLURRED: N_("%(ref)s: that photo is blurred. Please hold the phone still and send another."),
    Refusal.WRONG_TIME: N_("%(ref)s: that photo's date does not fit this job. Please take a new one of %(wanted)s."),
    Refusal.TAKEN_ELSEWHERE: N_("%(ref)s: that photo seems to be from another place. Please take one at %(place)s."),
    Refusal.PIN_ELSEWHERE: N_("%(ref)s: your location is far from the job. Please send a photo from %(place)s."),
}
_REMINDER = {
    Status.ASSIGNED: N_(
        "%(ref)s (%(what)s, %(place)s) is not yet accepted. Reply OK %(number)s, or %(number)s for choices."
    ),
    Status.ACCEPTED: N_("%(ref)s (%(what)s, %(place)s) is still to do. Due %(due)s. Reply %(number)s for choices."),
    Status.AWAITING_EVIDENCE: N_("%(ref)s (%(place)s) still needs a photo. If you cannot send one, reply %(number)s."),
}
_TROUBLE = {
    Trouble.NO_CREW: N_("has no crew"),
    Trouble.NOT_ACCEPTED: N_("has not been accepted by its crew"),
    Trouble.OVERDUE: N_("is overdue"),
    Trouble.LONG_HOLD: N_("is on hold again, or past its due date"),
    Trouble.NOT_OURS: N_("was handed back as not the crew's"),
    Trouble.NOTHING_FOUND: N_("was handed back: the crew found nothing"),
    Trouble.CREW_UNREACHABLE: N_("is with a crew that we cannot reach"),
    Trouble.NO_PHOTO: N_("is said to be done, but has no photo"),
    Trouble.PHOTOS_REFUSED: N_("has had two photos refused"),
    Trouble.NOT_VERIFIED: N_("has a photo that needs review"),
    Trouble.DISPUTED: N_("is disputed again, and needs an inspection"),
}


def job_label(facts: Facts, case_id: int) -> str:
    job = facts.about(facts.other_cases[case_id])
    return f"{job.ref} {job.what}, {job.place}"


def _lines(*lines: str | None) -> str:
    return "\n".join(filter(None, lines))


def _how_to_prove(facts: Facts) -> str:
    if not facts.the_case.needs_photo:
        return facts.fill(N_("When finished, reply DONE %(number)s."))
    if facts.upload_link:
        return facts.fill(N_("When finished, upload a photo of %(wanted)s: %(upload_link)s"))
    return facts.fill(N_("When finished, send DONE %(number)s with a photo of %(wanted)s."))


def _with_link(facts: Facts, text: str) -> str:
    return _lines(text, facts.upload_link and facts.fill(N_("Upload it here: %(upload_link)s")))


def _job(facts: Facts) -> str:
    case = facts.the_case
    timing = filter(None, [labels.PRIORITY.get(case.priority), N_("Due %(due)s.")])
    return _lines(
        facts.fill(N_("Job %(ref)s: %(what)s, %(place)s.")),
        " ".join(map(facts.fill, timing)),
        facts.map_link,
        case.description and f'"{facts.description}"',
        case.category and facts.categories[case.category].checklist,
        _how_to_prove(facts),
    )


def _job_changed(facts: Facts) -> str:
    has_moved = facts.details["was"] not in (None, facts.the_case.address)
    return _lines(
        facts.fill(N_("Change to %(ref)s: it is now %(what)s, %(place)s.")),
        facts.fill(N_("Do not go to %(was)s.")) if has_moved else None,
        facts.map_link,
    )


def _job_added_to(facts: Facts) -> str:
    opening = facts.fill(N_("More from the resident on %(ref)s, %(place)s."))
    return _lines(opening, facts.details["words"] and f'"{facts.words}"')


def _sent_back(facts: Facts) -> str:
    if facts["by"] == ActorKind.STAFF:
        opening = facts.fill(N_("Please go back to %(ref)s, %(place)s. Staff did not accept the photo."))
    else:
        opening = facts.fill(N_("Please go back to %(ref)s, %(place)s. The resident says it is not fixed."))
    return _lines(opening, facts.details["words"] and f'"{facts.words}"', _how_to_prove(facts))


def _photo_refused(facts: Facts) -> str:
    if facts["to_staff"]:
        return facts.fill(
            N_("%(ref)s: we could not use that photo either, so a supervisor will look. You can move on.")
        )
    text = facts.fill(_PHOTO_REFUSED[facts["refusal"]])
    return text if facts["refusal"] == Refusal.NOT_THEIR_JOB else _with_link(facts, text)


def _photo_wanted(facts: Facts) -> str:
    request = facts.fill(N_("Noted. To close %(ref)s (%(place)s), send a photo of %(wanted)s."))
    return _lines(_with_link(facts, request), facts.fill(N_("If you cannot:")))


def _reminder(facts: Facts) -> str:
    text = facts.fill(_REMINDER[facts.the_case.status])
    return _with_link(facts, text) if facts.the_case.status is Status.AWAITING_EVIDENCE else text


def _which_job(facts: Facts) -> str:
    if facts["photos"]:
        return facts.fill(N_("Which job is that photo for? Reply with a digit or the job number."))
    return facts.fill(N_("Which job is this for? Reply with a digit or the job number."))


def _accepted(facts: Facts) -> str:
    refs = format_list([f"#{number}" for number in facts["refs"]], locale=facts.language)
    return facts.fill(N_("Thanks. You have %(refs)s."), refs=refs)


def _page(facts: Facts) -> str:
    text = facts.fill(N_("%(name)s: a resident may be in danger. Open the console now."))
    return _with_console_link(facts, text, f"conversations/{facts['conversation']}")


def _case_needs_staff(facts: Facts) -> str:
    named = {
        "name": facts.name,
        "ref": facts.ref,
        "what": facts.what,
        "trouble": facts.fill(_TROUBLE[facts["trouble"]]),
    }
    text = facts.fill(N_("%(name)s: %(ref)s (%(what)s) %(trouble)s."), **named)
    priority = labels.PRIORITY.get(facts.the_case.priority)
    return _with_console_link(facts, f"{text} {facts.fill(priority)}" if priority else text, f"cases/{facts.number}")


def _with_console_link(facts: Facts, text: str, path: str) -> str:
    return f"{text} {facts.town.public_url}/{path}" if facts.town.public_url else text


CREW_TEXTS: dict[str, str | Callable[[Facts], str]] = {
    Notice.WORK_ORDER: lambda facts: _lines(
        _job(facts), facts.fill(N_("Reply OK to accept, or %(number)s for choices."))
    ),
    Notice.JOB_CHANGED: _job_changed,
    Notice.JOB_ADDED_TO: _job_added_to,
    Notice.JOB_WITHDRAWN: N_("%(ref)s (%(place)s) is off your list. Nothing more is needed."),
    Notice.REMINDER: _reminder,
    Reply.JOB_LIST: N_(
        "Open jobs: %(total)s. Reply with a digit or a job number for choices. Emergency: call %(emergency)s."
    ),
    Reply.NO_JOBS: N_("You have no jobs to do. Emergency: call %(emergency)s."),
    Reply.JOB_MENU: _job,
    Reply.NO_SUCH_JOB: N_("That is not one of your open jobs. Text STATUS for your list."),
    Reply.WHICH_JOB: _which_job,
    Reply.ACCEPTED: _accepted,
    Reply.ON_SITE_NOTED: lambda facts: _lines(facts.fill(N_("Noted: on site at %(ref)s.")), _how_to_prove(facts)),
    Reply.PIN_NOTED: N_("Got your location. To report a problem, send its pin with or after your words."),
    Reply.WHY_HOLD: N_("Why is %(ref)s on hold? Reply with a digit or your own words."),
    Reply.HOLD_UNTIL: N_("Until when? Reply with a digit, or a day within %(longest)s days."),
    Reply.HELD: N_("%(ref)s is on hold until %(held_until)s. We will remind you."),
    Reply.HANDED_BACK: N_("%(ref)s is off your list. Staff will take it from here."),
    Reply.PHOTO_WANTED: _photo_wanted,
    Reply.DONE_NOTED: N_("Thanks. Staff will close %(ref)s. Nothing more is needed."),
    Reply.LEFT_TO_SUPERVISOR: N_("Thanks. %(ref)s stays open for a supervisor to check. Nothing more is needed."),
    Notice.PHOTO_TAKEN: N_("Photo saved to %(ref)s. We are checking it, and you can move on."),
    Notice.PHOTO_REFUSED: _photo_refused,
    Notice.RETAKE: lambda facts: _with_link(
        facts, facts.fill(N_("%(ref)s, %(place)s: please send another photo, %(shot)s, with DONE %(number)s."))
    ),
    Notice.SENT_BACK: _sent_back,
    Notice.JOB_DONE: N_("%(ref)s is verified and resolved. Thank you."),
    # Joining.
    Reply.SHARE_NUMBER: N_("Crews and staff: send your code, or tap the button to share your number."),
    Reply.JOINED: N_("You are connected. Your work messages will come here."),
    Reply.JOINED_CREW: N_("You have joined %(crew_name)s. Its work orders will come here. Text STATUS for your list."),
    Reply.BAD_CODE: N_(
        "That code is wrong, used or out of date. Please ask for a new one. Emergency: call %(emergency)s."
    ),
    Reply.NOT_ON_ROSTER: N_(
        "That number is not on our crew or staff list. You can still report a problem or ask for help."
    ),
    # Staff.
    Notice.PAGE: _page,
    Notice.CASE_NEEDS_STAFF: _case_needs_staff,
}
