"""From drafts to cases: file those that are whole, and ask one question about the first that is not."""

from dataclasses import replace
from datetime import timedelta
from enum import Enum, auto

from bot.dialogue.state import Draft, State
from bot.dialogue.talk import Talk
from bot.replies import DIFFERENT, SAME, SOMETHING_ELSE, Reply
from core import jobs
from core.cases import amendments, categories, duplicates, lifecycle, reporters
from core.cases import case as cases
from core.cases.case import Actor, Case
from core.cases.lifecycle import Report
from core.cases.moves import Status
from core.cases.priority import SCHOOL_WITHIN_METRES
from core.cases.tables import ActorKind
from core.jobs import JobKind
from core.places.geocoder import Place
from core.tasks import TaskKind

ABANDONED_AFTER = timedelta(hours=1)
SAME_ONE_WAITS = timedelta(minutes=10)
MOST_FAILED_QUESTIONS = 2
MOST_DRAFTS = 3
MOST_PLACES_OFFERED = 3


class Lack(Enum):
    PROBLEM = auto()
    CATEGORY = auto()
    LOOK_UP = auto()
    WHICH_PLACE = auto()
    PLACE = auto()
    SAME_ONE = auto()


def lack_of(talk: Talk, draft: Draft) -> Lack | None:
    where, gazetteer = draft.where, talk.knowledge.gazetteer
    if not (draft.words or draft.category or draft.choices or draft.corrects):
        return Lack.PROBLEM
    if draft.choices:
        return Lack.CATEGORY
    # Without the town's bounds, a geocoder would find a street of that name in any town.
    can_look_up = talk.town.has_geocoder and gazetteer is not None and not where.looked_up
    if can_look_up and where.typed and not where.options and not where.pin:
        return Lack.LOOK_UP
    changes_only_the_category = draft.corrects and draft.category and not where.typed
    if not changes_only_the_category and not where.settle(gazetteer):
        return Lack.WHICH_PLACE if where.options else Lack.PLACE
    return Lack.SAME_ONE if draft.twin else None


def advance(talk: Talk) -> None:
    state, waiting = talk.state, list[Draft]()
    if state.question_id:
        talk.close(state.question_id)
    for draft in state.drafts:
        if draft.failed_questions >= MOST_FAILED_QUESTIONS or len(waiting) == MOST_DRAFTS:
            _hand_to_staff(talk, draft)
        elif lack_of(talk, draft) or not file(talk, draft, may_ask=True):
            waiting.append(draft)
    state.drafts, state.question_id, state.abandoned_at = waiting, None, None
    if waiting:
        _ask_about(talk, waiting[0])
        patience = SAME_ONE_WAITS if any(draft.twin for draft in waiting) else ABANDONED_AFTER
        state.abandoned_at = talk.tx.now + patience
        jobs.request(talk.tx, JobKind.FILE_ABANDONED_DRAFTS, talk.conversation.id, patience)


def file(talk: Talk, draft: Draft, may_ask: bool = False) -> Case | None:
    """None if the resident must first say whether it is a fault that we know of."""
    report = as_report(talk, draft)
    if draft.corrects:
        return _correct(talk, cases.lock(talk.tx, draft.corrects), report)
    twins = duplicates.near(talk.tx, report.category, report.location) if report.category and report.location else []
    if own := next((twin for twin in twins if reporters.find(talk.tx, twin.id, talk.conversation.id)), None):
        talk.because(f"They have already reported #{own.id}, of the same kind in the same place.")
        own = amendments.add_to(talk.tx, cases.lock(talk.tx, own.id), talk.conversation.id, report)
        talk.say_idly(Reply.ADDED, own)
        return own
    if may_ask and (twin := next((twin for twin in twins if _may_be_shown(talk, draft, twin)), None)):
        talk.because(f"#{twin.id} is open, of the same kind and in the same place.")
        draft.twin = twin.id
        return None
    return open_case(talk, replace(report, may_duplicate=twins[0].id if twins else None))


def settle_twin(talk: Talk, draft: Draft, is_same: bool) -> None:
    assert draft.twin
    talk.state.drafts.remove(draft)
    twin, report = cases.lock(talk.tx, draft.twin), as_report(talk, draft)
    if not is_same or twin.ended_at:
        open_case(talk, report)
    elif reporters.find(talk.tx, twin.id, talk.conversation.id):
        talk.say(Reply.ADDED, amendments.add_to(talk.tx, twin, talk.conversation.id, report))
    else:
        lifecycle.follow(talk.tx, twin, talk.conversation.id, report)
        talk.state.joined = draft
        talk.say(Reply.FOLLOWING, twin, **talk.sms_offer)


def file_abandoned(talk: Talk) -> None:
    """Each question sets a timer, and only the last one's finds that its time has come."""
    state = talk.state
    if not state.abandoned_at or talk.tx.now < state.abandoned_at:
        return
    for draft in state.drafts:
        if draft.words or draft.photo_ids or draft.corrects:
            file(talk, draft)
    state.drafts = []
    advance(talk)


def to_look_up(state: State) -> str | None:
    where = state.drafts[0].where if state.drafts else None
    return where.typed if where and not where.looked_up else None


def resume_with(talk: Talk, typed: str | None, found: list[Place]) -> None:
    """The geocoder has answered, or failed. They may have given another place meanwhile."""
    gazetteer = talk.knowledge.gazetteer
    if typed and gazetteer and typed == to_look_up(talk.state):
        where = talk.state.drafts[0].where
        in_town = {place.label: place for place in reversed(found) if not gazetteer.is_far_outside(place.point)}
        where.options, where.looked_up = list(reversed(in_town.values()))[:MOST_PLACES_OFFERED], True
        advance(talk)


def as_report(talk: Talk, draft: Draft) -> Report:
    gazetteer = talk.knowledge.gazetteer
    location = draft.where.settle(gazetteer) or draft.where.as_unmatched()
    point = location.point if location else None
    return Report(
        description=draft.words,
        category=draft.category if draft.category in categories.in_use(talk.tx) else None,
        location=location,
        message_ids=draft.message_ids,
        photo_ids=draft.photo_ids,
        indoors=draft.indoors,
        risks=draft.risks,
        school=gazetteer.landmark_near(point, "school", SCHOOL_WITHIN_METRES) if gazetteer and point else None,
        areas=gazetteer.areas_around(point) if gazetteer and point else (),
        danger=draft.danger,
        unused_pin=draft.where.unused_pin(location),
    )


def _ask_about(talk: Talk, draft: Draft) -> None:
    lack, where = lack_of(talk, draft), draft.where
    if lack is Lack.LOOK_UP:
        talk.because("The place is not in the street list, so the geocoder is being asked.")
        jobs.request(talk.tx, JobKind.LOOK_UP_PLACE, talk.conversation.id)
        return
    if not talk.may_reply_idly():
        return
    again = bool(draft.failed_questions)
    if lack is Lack.PROBLEM:
        is_placed = where.settle(talk.knowledge.gazetteer) is not None
        asked = talk.ask(Reply.WHAT_PROBLEM, photos=len(draft.photo_ids), placed=is_placed, again=again)
    elif lack is Lack.CATEGORY:
        talk.because("No category was clearly ahead of the others.")
        asked = talk.ask(Reply.WHICH_CATEGORY, [*draft.choices, SOMETHING_ELSE], again=again)
    elif lack is Lack.WHICH_PLACE:
        asked = talk.ask(Reply.WHICH_PLACE, [*(option.label for option in where.options), SOMETHING_ELSE], again=again)
    elif lack is Lack.SAME_ONE:
        asked = talk.ask(Reply.SAME_ONE, (SAME, DIFFERENT), cases=[draft.twin], again=again)
    else:
        talk.because("The pin is far outside the town." if where.far_pin else "There is no place that a crew can find.")
        clues = {"typed": where.typed, "far_pin": bool(where.far_pin), "corrects": draft.corrects}
        asked = talk.ask(Reply.WHERE, (), None, what=draft.category, again=again, **clues)
    talk.state.question_id = asked


def _may_be_shown(talk: Talk, draft: Draft, twin: Case) -> bool:
    is_private = twin.indoors or draft.indoors or categories.known(talk.tx)[twin.category or ""].private
    return not is_private and twin.has_place


def _hand_to_staff(talk: Talk, draft: Draft) -> None:
    talk.because("Two questions have failed, so a person must finish this report.")
    case = file(talk, draft) if draft.words or draft.photo_ids or draft.corrects else None
    if not case:
        talk.say_idly(Reply.PERSON_ASKED_FOR)
    if not case or case.status is Status.NEW:
        talk.tell_staff(TaskKind.NOT_UNDERSTOOD, case)


def open_case(talk: Talk, report: Report) -> Case:
    case = lifecycle.open_case(talk.tx, talk.town, talk.conversation.id, report)
    _name_the_point(talk, case)
    (talk.say if case.has_place else talk.say_idly)(Reply.CASE_OPENED, case, **talk.sms_offer)
    return case


def _correct(talk: Talk, case: Case, report: Report) -> Case:
    actor = Actor(ActorKind.RESIDENT, talk.conversation.id)
    if case.status is Status.VERIFYING or case.ended_at or not (report.location or report.category):
        place = report.location.address if report.location else None
        amendments.leave_note(talk.tx, case, actor, f"Wants a correction: {place or report.category or 'unclear'}.")
        talk.say_idly(Reply.NOTE_PASSED_ON, case)
    elif reporters.is_only_one(talk.tx, case.id):
        case = amendments.correct(talk.tx, talk.town, case, talk.conversation.id, report)
        _name_the_point(talk, case)
        talk.say(Reply.CORRECTED, case)
    else:
        talk.because(f"Others have reported #{case.id} as it stands, so the correction is a report of its own.")
        lifecycle.withdraw(talk.tx, case.id, talk.conversation.id)
        location = report.location or case.location
        case = open_case(talk, replace(report, category=report.category or case.category, location=location))
    return case


def _name_the_point(talk: Talk, case: Case) -> None:
    if talk.town.has_geocoder and case.point and not case.address:
        jobs.request(talk.tx, JobKind.LOOK_UP_POINT, case.id)
