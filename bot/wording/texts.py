"""Every text that we send: a template, or a function where the words depend on the facts."""

from collections.abc import Callable

from babel.lists import format_list

from bot.replies import Reply
from bot.wording.facts import Facts
from core.aid.directory import programmes
from core.aid.emergency import crisis_line
from core.aid.needs import Danger
from core.cases.moves import Status
from core.cases.tables import ActorKind
from core.evidence.tables import Refusal
from core.messaging.notices import Notice
from core.messaging.tables import Fetch
from core.messaging.wire import Channel, MediaKind
from locales.catalogs import N_

_CANNOT_READ = {
    MediaKind.VOICE: N_("We cannot listen to voice notes. Please type your message. Emergency: call %(emergency)s."),
    MediaKind.VIDEO: N_("We cannot play videos. Please send a photo or words instead. Emergency: call %(emergency)s."),
    MediaKind.STICKER: N_("We cannot read stickers. Tell us in words what you need. Emergency: call %(emergency)s."),
    MediaKind.OTHER: N_("We can read only words, photos and location pins. Emergency: call %(emergency)s."),
}
_PHOTO_LOST = {
    Fetch.UNAVAILABLE: N_("Your photo did not come through. Please send it again. Emergency: call %(emergency)s."),
    Fetch.TOO_LARGE: N_("That file is too large for us. Please send a smaller photo. Emergency: call %(emergency)s."),
    Fetch.UNREADABLE: N_("We could not open that file. Please send it as a photo. Emergency: call %(emergency)s."),
}
_PHOTO_REFUSED = {
    Refusal.UNREADABLE: N_("%(ref)s: we could not open that file. Please take a new photo of the work and send it."),
    Refusal.NOT_THEIR_JOB: N_("%(ref)s is no longer one of your open jobs, so the photo was not used."),
    Refusal.RESIDENTS_PHOTO: N_(
        "%(ref)s: that looks like the resident's photo. Please send a new one of the finished work at %(place)s."
    ),
    Refusal.USED_BEFORE: N_(
        "%(ref)s: we have had that photo before. Please send a new one of the finished work at %(place)s."
    ),
}
_CRISIS = {
    Danger.SELF_HARM: N_(
        "Please call or text %(line)s now. Someone will listen, at any hour. In danger? Call %(emergency)s."
    ),
    Danger.ABUSE: N_(
        "In danger now? Call %(emergency)s. Help at any hour: %(line)s. Calls and texts may show on this phone."
    ),
}


def _danger(facts: Facts) -> str:
    danger = Danger(facts["danger"])
    if line := crisis_line(facts.town.country, danger):
        text = facts.fill(_CRISIS[danger], line=line, emergency=facts.emergency)
    else:
        text = facts.fill(N_("Call %(emergency)s now. This line cannot send emergency help."))
    # An abuser may read the phone, and must not learn that anybody was told.
    if facts["staffed"] and danger is not Danger.ABUSE:
        return text + " " + facts.fill(N_("We are alerting our staff on duty."))
    return text


def _page(facts: Facts) -> str:
    text = facts.fill(N_("%(name)s: a resident may be in danger. Open the console now."))
    return f"{text} {facts.town.public_url}/conversations/{facts['conversation']}" if facts.town.public_url else text


def _what_problem(facts: Facts) -> str:
    if facts["photos"]:
        got = (
            N_("Got your photo. What is the problem?")
            if facts["placed"]
            else N_("Got your photo. What is the problem, and where?")
        )
        return facts.fill(got)
    return facts.fill(N_("Got the place. What is the problem there?"))


def _where(facts: Facts) -> str:
    if facts.channel is Channel.SMS:
        return facts.fill(N_("Noted: %(what)s. Where is it? Send the address or the nearest corner."))
    return facts.fill(N_("Noted: %(what)s. Where is it? Send a location pin, the address or the nearest corner."))


def _case_opened(facts: Facts) -> str:
    if facts.the_case.status is Status.NEW:
        return facts.fill(N_("Report %(ref)s: %(what)s, %(place)s. It is waiting for our staff. STOP to opt out."))
    return facts.fill(
        N_("Report %(ref)s: %(what)s, %(place)s. Sent to %(department)s. We will text you the result. STOP to opt out.")
    )


def _is_it_fixed(facts: Facts) -> str:
    if facts.details.get("again"):
        return facts.fill(N_("Is %(ref)s (%(what)s, %(place)s) fully fixed? Emergency: call %(emergency)s."))
    return facts.fill(N_("%(name)s: we have a photo of the work on %(ref)s (%(what)s, %(place)s). Is it fixed?"))


def _plan(facts: Facts) -> str:
    directory = programmes(facts.town.country)
    lines: list[str] = []
    for step in facts["steps"]:
        first = directory[step[0]]
        template = N_("Then %(phone)s for %(offers)s.") if lines else N_("Call %(phone)s for %(offers)s.")
        offers = format_list([facts.fill(directory[name].offers) for name in step], locale=facts.language)
        line = facts.fill(template, phone=first.phones.get(facts.language, first.phone), offers=offers)
        lines.append(line + " " + facts.fill(N_("Closed now.")) if first.is_closed(facts.now) else line)
    if facts["more"]:
        lines.append(facts.fill(N_("Reply MORE for others.")))
    return "\n".join(lines)


def _work_order(facts: Facts) -> str:
    lines = [facts.fill(N_("Job %(ref)s: %(what)s, %(place)s."))]
    if facts.the_case.address and facts.the_case.lat is not None:
        lines.append(f"{facts.the_case.lat:.5f},{facts.the_case.lon:.5f}")
    if facts.the_case.description:
        lines.append(f'"{facts.description}"')
    if facts.the_case.has_photo_proof:
        lines.append(facts.fill(N_("When finished, send a photo with DONE %(number)s.")))
    else:
        lines.append(facts.fill(N_("When finished, reply DONE %(number)s.")))
    return "\n".join(lines)


def _sent_back(facts: Facts) -> str:
    if facts["by"] == ActorKind.STAFF:
        lines = [facts.fill(N_("Please go back to %(ref)s, %(place)s. Staff did not accept the photo."))]
    else:
        lines = [facts.fill(N_("Please go back to %(ref)s, %(place)s. The resident says it is not fixed."))]
    if facts.details["words"]:
        lines.append(f'"{facts.words}"')
    return "\n".join([*lines, facts.fill(N_("When finished, send a photo with DONE %(number)s."))])


def _crew_menu(facts: Facts) -> str:
    listed = [job_label(facts, case_id) for case_id in facts["cases"]]
    return "\n".join(
        [
            facts.fill(N_("Open jobs: %(total)s.")),
            *listed,
            facts.fill(N_("Send a photo with DONE and the job number. Emergency: call %(emergency)s.")),
        ]
    )


def job_label(facts: Facts, case_id: int) -> str:
    job = facts.about(facts.other_cases[case_id])
    return f"{job.ref} {job.what}, {job.place}"


TEXTS: dict[str, str | Callable[[Facts], str]] = {
    Notice.DANGER: _danger,
    Notice.PAGE: _page,
    Notice.STOPPED: N_("We will not text you again. Your reports stay open. To hear from us, text START."),
    Notice.SET_ASIDE: N_(
        "Sorry, we could not process your message. We have passed it to our staff. Emergency: call %(emergency)s."
    ),
    Reply.STARTED: N_("%(name)s texts are back on. Text STATUS for your reports."),
    Reply.MENU: N_(
        "%(name)s: text a street problem and where it is, or the help you need. "
        "Also STATUS, PERSON, LANGUAGE, STOP. Emergency: call %(emergency)s."
    ),
    Reply.NOT_UNDERSTOOD: N_(
        "Sorry, we did not understand. Text a street problem and where it is, or the help you need, or PERSON. "
        "Emergency: call %(emergency)s."
    ),
    Reply.CANNOT_READ: lambda facts: facts.fill(_CANNOT_READ[facts.details["what"]]),
    Reply.PHOTO_LOST: lambda facts: facts.fill(_PHOTO_LOST[facts["why"]]),
    Reply.PERSON_ASKED_FOR: N_(
        "We have passed your request to our staff. It may take a while. Emergency: call %(emergency)s."
    ),
    Reply.NO_ALERTS: N_("This line does not send town alerts. Text MENU to see what it does."),
    Reply.WHICH_LANGUAGE: N_("Which language?"),
    Reply.LANGUAGE_SET: N_("We will text you in English."),
    Reply.OLD_BUTTON: N_("That question is closed. Text STATUS for your reports."),
    # Reporting a fault.
    Reply.WHAT_PROBLEM: _what_problem,
    Reply.WHICH_CATEGORY: N_("What kind of problem is it?"),
    Reply.WHERE: _where,
    Reply.WHERE_AGAIN: N_(
        "We still need the place, such as 12 Oak St, or Oak St & 3rd Ave. Emergency: call %(emergency)s."
    ),
    Reply.CASE_OPENED: _case_opened,
    Reply.CASE_STATUS: N_("%(ref)s, %(what)s, %(place)s: %(status)s."),
    Reply.NO_CASES: N_("We have no reports from you. To make one, text the problem and where it is."),
    Reply.NOTE_PASSED_ON: N_("%(ref)s: we have passed your note to our staff."),
    Notice.CASE_ROUTED: N_("%(name)s: your report %(ref)s (%(what)s, %(place)s) was sent to %(department)s."),
    Notice.CASE_CLOSED: N_('%(name)s: %(ref)s (%(what)s, %(place)s) is closed: %(outcome)s. "%(words)s"'),
    # Saying whether it is fixed.
    Notice.IS_IT_FIXED: _is_it_fixed,
    Notice.FIXED: N_("%(name)s: %(ref)s (%(what)s, %(place)s) is resolved: %(verified_by)s. Is that right?"),
    Notice.FIXED_THANKS: N_("Thank you. %(ref)s is resolved."),
    Reply.CONFIRMATION_NOTED: N_("Thank you. Our staff will make the last check on %(ref)s."),
    Reply.CREW_SENT_BACK: N_("Sorry about that. %(ref)s is open, and we are sending it back to the crew."),
    Reply.DISPUTE_NOTED: N_("Sorry about that. We have asked our staff to look at %(ref)s again."),
    # Aid.
    Reply.PLAN: _plan,
    Reply.NO_PLAN: N_("Tell us what help you need, such as food, rent or a doctor, and we will say whom to call."),
    Reply.NO_MORE: N_("That is all we know of. Text PLAN to see the numbers again, or PERSON for our staff."),
    Reply.NO_AID_KNOWN: N_(
        "We have no number for that, so we have passed it to our staff. Emergency: call %(emergency)s."
    ),
    # Crews.
    Notice.WORK_ORDER: _work_order,
    Notice.JOB_WITHDRAWN: N_("%(ref)s (%(place)s) is off your list. Nothing more is needed."),
    Reply.CREW_MENU: _crew_menu,
    Reply.NO_SUCH_JOB: N_("That is not one of your open jobs. Text STATUS for your list."),
    Reply.WHICH_JOB: N_("Which job is this for? Reply with a digit or the job number."),
    Reply.PHOTO_WANTED: N_("Noted. To close %(ref)s, send a photo of the finished work at %(place)s."),
    Reply.DONE_NOTED: N_("Thanks. Staff will close %(ref)s. Nothing more is needed."),
    Notice.PHOTO_TAKEN: N_("Photo saved to %(ref)s. We are checking it, and you can move on."),
    Notice.PHOTO_REFUSED: lambda facts: facts.fill(_PHOTO_REFUSED[facts["refusal"]]),
    Notice.RETAKE: N_("%(ref)s, %(place)s: please send another photo, %(shot)s, with DONE %(number)s."),
    Notice.SENT_BACK: _sent_back,
    Notice.JOB_DONE: N_("%(ref)s is verified and resolved. Thank you."),
    Reply.SHARE_NUMBER: N_("Crews and staff: tap the button to share your number and get your messages here."),
    Reply.JOINED: N_("You are connected. Your work messages will come here."),
    Reply.NOT_ON_ROSTER: N_(
        "That number is not on our crew or staff list. You can still report a problem or ask for help."
    ),
}
