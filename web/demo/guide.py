"""What a newcomer might do next: one hint, and messages to tap. All of it follows from the town's records."""

from typing import NamedTuple

from sqlalchemy import select

from bot.replies import Reply
from core.cases import case as cases
from core.cases import dispatch
from core.cases.case import Case
from core.cases.moves import WITH_CREW, Status
from core.cases.tables import case_events
from core.cases.tables import cases as case_table
from core.messaging.notices import Notice
from core.messaging.questions import Question
from core.storage.database import View
from web.console import contacts
from web.demo.samples import Sample, Samples
from web.demo.town import PretendTown
from web.demo.town_map import STREETS

_STREETS = f"{', '.join(STREETS[:-1])} and {STREETS[-1]}"
_SAME_OR_NOT = {"en": ("Same one", "A different one"), "es": ("Es el mismo", "Es otro")}
_YES_AND_NO = {"en": ("Yes, it's fixed", "No, it's still broken"), "es": ("Sí, ya está arreglado", "No, sigue igual")}
_HALF_SAID = (Reply.WHICH_JOB, Reply.WHY_HOLD, Reply.HOLD_UNTIL)  # the crew's other questions are only menus


class Suggestion(NamedTuple):
    text: str
    photo: Sample | str | None = None  # a drawn one, or the name of a stored one
    label: str | None = None  # where the text alone would not say what it does


class Hint(NamedTuple):
    headline: str
    advice: str
    owner: str | None = None  # whose phone is next; its first suggestion is the way on


class Guide(NamedTuple):
    hint: Hint
    suggestions: dict[str, list[Suggestion]]


def case_in_focus(view: View) -> Case | None:
    """The one that something last happened to."""
    case_id = view.run(select(case_events.c.case_id).order_by(case_events.c.id.desc()).limit(1)).scalar()
    return cases.get(view, case_id) if case_id else None


def job_in_hand(view: View) -> Case | None:
    focus = case_in_focus(view)
    if focus and focus.status in WITH_CREW:
        return focus
    return next(iter(cases.matching(view, case_table.c.status.in_(WITH_CREW), most=1)), None)


def advise(view: View, town: PretendTown) -> Guide:
    resident_id = town.phones["resident"].conversation_id
    resident = contacts.by_ids(view, [resident_id])[resident_id]
    question, crews_question = (town.phones[owner].open_question(view) for owner in ("resident", "crew"))
    if resident.opted_out:
        hint = Hint("The resident has opted out.", "Nothing more is sent until they text START.", "resident")
        for_resident = [Suggestion("START")]
    else:
        hint = _hint(case_in_focus(view), question)
        for_resident = _answers(question, resident.language) + _openers(town.samples)
    for_crew = _for_crew(view, town.samples, job_in_hand(view))
    if town.has_opted_out(view, "crew"):
        for_crew = [Suggestion("START")]
    elif crews_question and crews_question.kind in _HALF_SAID:
        hint = Hint("The bot has a question.", "Answer it on the crew's phone, with a digit or in words.", "crew")
        for_crew = _digits(crews_question) + for_crew
    elif crews_question:
        for_crew += _digits(crews_question)
    return Guide(hint, {"resident": for_resident, "crew": for_crew})


def _hint(case: Case | None, question: Question | None) -> Hint:
    if question and question.kind == Notice.IS_IT_FIXED:
        return Hint("A photo alone closes nothing.", "Answer as the resident, or judge it in the console.", "resident")
    if question and question.kind == Reply.WHERE:
        return Hint("Where is it?", f"The town's streets are {_STREETS}. Name one, or drop a pin.", "resident")
    if question and question.kind == Reply.SAME_ONE:
        return Hint("That may be reported already.", "If it is the same one, no second crew is sent.", "resident")
    if question and question.kind != Notice.FIXED:
        return Hint("The bot has a question.", "Answer it on the resident's phone.", "resident")
    if not case:
        return Hint("Report a problem.", "Tap the green message on the resident's phone, or type your own.", "resident")
    match case.status:
        case Status.NEW:
            return Hint("The bot needs a person.", f"Open #{case.id} in the console and send it to a crew.")
        case Status.ASSIGNED | Status.ACCEPTED | Status.ON_HOLD | Status.AWAITING_EVIDENCE if not case.needs_photo:
            return Hint("There is nothing to photograph.", "The crew says DONE, and staff close it in the console.")
        case Status.ASSIGNED:
            return Hint("Now you are the crew.", "Send a photo of the repair, or try to get by without one.", "crew")
        case Status.ACCEPTED:
            return Hint("The crew has the job.", f"Send a photo of the repair, or {case.id} for other choices.", "crew")
        case Status.ON_HOLD:
            return Hint("The job is on hold.", "The crew will be reminded on the day, and can finish sooner.", "crew")
        case Status.AWAITING_EVIDENCE:
            return Hint("That is no proof.", "The case stays open until the crew sends a new photo.", "crew")
        case Status.VERIFYING:
            return Hint("The photo passed the checks.", "It still needs a yes, from the resident or from staff.")
        case Status.RESOLVED:
            return Hint("That is a verified repair.", "Now try Spanish, a plea for help or a danger text.")
        case Status.CLOSED:
            return Hint("Closed, and not counted as a repair.", "Report another problem to go on.", "resident")


def _answers(question: Question | None, language: str | None) -> list[Suggestion]:
    if not question:
        return []
    if question.kind in (Notice.IS_IT_FIXED, Notice.FIXED):
        return [Suggestion(answer) for answer in _YES_AND_NO.get(language or "en", ("1", "2"))]
    if question.kind == Reply.SAME_ONE:
        return [Suggestion(answer) for answer in _SAME_OR_NOT.get(language or "en", ("1", "2"))]
    if question.kind == Reply.WHERE:
        return [Suggestion("Oak St & 3rd Ave"), Suggestion("210 River Rd")]
    return _digits(question)


def _digits(question: Question) -> list[Suggestion]:
    return [Suggestion(str(number)) for number, _ in enumerate(question.options, 1)]


def _openers(samples: Samples) -> list[Suggestion]:
    return [
        Suggestion("There's a deep pothole at 12 Oak St", samples.fresh("pothole", repaired=False)),
        Suggestion(
            "La luz de la calle no funciona en 40 Mill Rd", samples.fresh("streetlight", repaired=False), "En español"
        ),
        Suggestion("Someone dumped trash bags on the sidewalk", samples.fresh("waste", repaired=False), "No address"),
        Suggestion("I lost my job and can't pay rent or buy food", label="Rent and food"),
        Suggestion("Necesito comida para mis hijos", label="Necesito comida"),
        Suggestion("My neighbor collapsed and is not breathing", label="Danger"),
    ]


def _for_crew(view: View, samples: Samples, job: Case | None) -> list[Suggestion]:
    if not job:
        return [Suggestion("STATUS")]
    done = f"DONE {job.id}"
    progress = [
        Suggestion(f"On site {job.id}", label="On site"),
        Suggestion(str(job.id), label="Choices"),
    ]
    if job.status is Status.ASSIGNED:
        progress.insert(0, Suggestion(f"OK {job.id}", label="OK"))
    if not job.needs_photo:
        return [Suggestion(done), *progress]
    offered = [Suggestion(done, samples.repair_of(view, job), f"{done}, with a photo of the repair")]
    if residents_photo := dispatch.first_photo(view, job.id):
        offered.append(Suggestion(done, residents_photo, "Reuse the resident's photo"))
    return [*offered, Suggestion(done, label="DONE, with no photo"), *progress]
