"""What residents are sent: a template, or a function where the words depend on the facts."""

from collections.abc import Callable

from babel.lists import format_list

from bot.replies import Reply
from bot.wording.crew_texts import CREW_TEXTS
from bot.wording.facts import Facts
from core.aid.directory import programmes
from core.aid.emergency import crisis_line
from core.aid.needs import Danger
from core.cases.moves import Status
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
    if facts["far_pin"] and not facts.details["typed"]:
        return facts.fill(
            N_("That pin is outside the town. Where is the problem? Send the address or the nearest corner.")
        )
    if facts.details["typed"]:
        return facts.fill(N_('We cannot place "%(typed)s" exactly. Send the number and street, or the nearest corner.'))
    if facts["again"]:
        return facts.fill(N_("We still need the place, such as 12 Oak St, or Oak St & 3rd Ave."))
    if facts["corrects"]:
        return facts.fill(N_("What is the right place? Send the address or the nearest corner."))
    if facts.channel is Channel.SMS:
        return facts.fill(N_("Noted: %(what)s. Where is it? Send the address or the nearest corner."))
    return facts.fill(N_("Noted: %(what)s. Where is it? Send a location pin, the address or the nearest corner."))


def _same_one(facts: Facts) -> str:
    twin = facts.about(facts.other_cases[facts["cases"][0]])
    return twin.fill(N_("We already have a report near there: %(ref)s, %(what)s, %(place)s. Same one?"))


def _case_opened(facts: Facts) -> str:
    if facts.the_case.status is Status.NEW:
        return facts.fill(N_("Report %(ref)s: %(what)s, %(place)s. It is waiting for our staff. STOP to opt out."))
    return facts.fill(
        N_("Report %(ref)s: %(what)s, %(place)s. Sent to %(department)s. We will text you the result. STOP to opt out.")
    )


def _is_it_fixed(facts: Facts) -> str:
    if facts.details.get("reminder"):
        return facts.fill(N_("%(name)s: a last reminder. Is %(ref)s (%(what)s, %(place)s) fixed?"))
    if facts.details.get("again"):
        return facts.fill(N_("Is %(ref)s (%(what)s, %(place)s) fully fixed?"))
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


TEXTS: dict[str, str | Callable[[Facts], str]] = {
    Notice.DANGER: _danger,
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
    Reply.STILL_NOT_UNDERSTOOD: N_(
        "Sorry, we still do not understand, so we have asked our staff to help. Emergency: call %(emergency)s."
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
    Reply.WHICH_PLACE: N_("Which place?"),
    Reply.SAME_ONE: _same_one,
    Reply.DRAFT_DROPPED: N_("All right. We have made no report."),
    Reply.CASE_OPENED: _case_opened,
    Reply.FOLLOWING: N_(
        "Thank you. We have added you to %(ref)s (%(status)s), and will text you the result. STOP to opt out."
    ),
    Reply.SMS_AGREED: N_("Thank you. We will use SMS if we cannot reach you here."),
    # Following up.
    Reply.WHICH_REPORT: lambda facts: facts.fill(
        N_("To withdraw a report, reply with its digit.") if facts["to_withdraw"] else N_("Which report do you mean?")
    ),
    Reply.CORRECTED: N_("Changed %(ref)s to %(what)s, %(place)s: %(status)s."),
    Reply.ADDED: N_("We have added that to %(ref)s (%(what)s, %(place)s)."),
    Notice.WITHDRAWN: N_("Your report %(ref)s (%(what)s, %(place)s) is withdrawn."),
    Reply.CASE_STATUS: N_("%(ref)s, %(what)s, %(place)s: %(status)s."),
    Reply.NO_CASES: N_("We have no reports from you. To make one, text the problem and where it is."),
    Reply.NOTE_PASSED_ON: N_("%(ref)s: we have passed your note to our staff. Emergency: call %(emergency)s."),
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
    **CREW_TEXTS,
}
