"""A crew's message: which of its jobs it is about, and what it says. The bot asks, and never guesses."""

from collections.abc import Sequence
from datetime import timedelta

from bot.dialogue import crew_acts
from bot.dialogue.state import Said
from bot.dialogue.turn import Turn
from bot.dialogue.whereabouts import may_be_at
from bot.replies import Reply
from bot.understanding.crew_words import Act
from bot.understanding.reading import Intent
from core.cases import amendments, dispatch
from core.cases.case import Actor, Case
from core.cases.moves import WITH_CREW, Status
from core.cases.tables import ActorKind
from core.messaging.notices import Notice
from core.messaging.questions import Question
from core.messaging.tables import Fetch
from core.people import crews
from core.places.geometry import metres_between

MOST_JOBS_LISTED = 6
LAST_JOB_IS_MEANT_FOR = timedelta(hours=2)
ON_SITE_WITHIN_METRES = 150
_ABOUT_ONE_JOB = (Reply.JOB_MENU, Reply.PHOTO_WANTED)
_ASKED_OF_RESIDENTS = (Notice.IS_IT_FIXED, Notice.FIXED, Reply.SAME_ONE)


def heed(turn: Turn) -> bool:
    """False if the message is not a crew's, or not about its jobs."""
    if not turn.conversation.is_crew:
        return False
    if crew_acts.continue_hold(turn, jobs(turn)):
        return True
    if not is_about_a_job(turn):
        return False
    turn.because("A crew member's message about their jobs.")
    reading, open_jobs, act = turn.reading, jobs(turn), _act(turn)
    named = turn.named_among(open_jobs)
    if turn.pin:
        turn.state.crew.pin, turn.state.crew.pinned_at = turn.pin, turn.tx.now

    held = turn.state.crew.held
    only_names_it = len(named) == 1 and act in (None, held and held.act) and not _photo_ids(turn)
    if only_names_it and (question := turn.open_question(Reply.WHICH_JOB)):
        on_job_chosen(turn, question, str(named[0].id))
    elif act is Act.LIST:
        list_jobs(turn)
    elif not named and (reading.refs or reading.bare_refs or not open_jobs):
        turn.say(Reply.NO_SUCH_JOB)
    elif act or _photo_ids(turn):
        _act_on(turn, act or Act.DONE, named, open_jobs)
    elif turn.pin:
        _take_pin(turn, named or open_jobs)
    elif reading.number is not None or not any(map(str.isalpha, turn.message.text)) or reading.intent is Intent.STATUS:
        crew_acts.show(turn, named[0])
    else:
        for job in named:
            amendments.leave_note(turn.tx, job, Actor(ActorKind.CREW, turn.conversation.id), turn.message.text)
            turn.say(Reply.NOTE_PASSED_ON, job)
    return True


def is_about_a_job(turn: Turn) -> bool:
    """A crew member can also write as a resident."""
    if not turn.conversation.is_crew:
        return False
    reading, act = turn.reading, _act(turn)
    if turn.named_among(jobs(turn)):
        return True
    if turn.named_among(turn.own_cases) or (reading.faults and reading.where and act is not Act.DONE):
        return False
    if _photo_ids(turn) and act:
        return True
    is_yes_or_no = reading.agrees is not None or reading.same is not None or act is Act.ACCEPT
    may_answer_a_draft = turn.state.drafts and act in (None, Act.ACCEPT, Act.ON_SITE)
    if may_answer_a_draft or (is_yes_or_no and any(map(turn.open_question, _ASKED_OF_RESIDENTS))):
        return False
    if act:
        return act is not Act.ACCEPT or any(job.status is Status.ASSIGNED for job in jobs(turn)) or bool(reading.refs)
    return bool(_photo_ids(turn) or turn.pin) and not reading.faults and bool(reading.refs or jobs(turn))


def on_job_chosen(turn: Turn, question: Question, case_id: str) -> None:
    """For the list of jobs too, where choosing one shows it."""
    turn.close(question.id, case_id)
    talk = turn.state.crew
    held, talk.held = talk.held, None
    if not (job := next((job for job in jobs(turn) if str(job.id) == case_id), None)):
        turn.say(Reply.NO_SUCH_JOB)
    elif held and question.kind == Reply.WHICH_JOB:
        crew_acts.perform(turn, job, held)
    else:
        crew_acts.show(turn, job)


def on_act_chosen(turn: Turn, question: Question, act: str) -> None:
    turn.close(question.id, act)
    if job := next((job for job in jobs(turn) if job.id == question.case_id), None):
        crew_acts.perform(turn, job, Said(act=Act(act)))
    else:
        turn.say(Reply.NO_SUCH_JOB)


def jobs(turn: Turn) -> list[Case]:
    """Most pressing first."""
    crew_ids = [crew.id for crew in crews.of_person(turn.tx, turn.conversation.person_id)]
    return sorted(dispatch.jobs_of(turn.tx, crew_ids), key=dispatch.by_urgency)


def list_jobs(turn: Turn) -> None:
    to_do = [job.id for job in jobs(turn) if job.status in WITH_CREW]
    if listed := to_do[:MOST_JOBS_LISTED]:
        turn.ask(Reply.JOB_LIST, list(map(str, listed)), cases=listed, total=len(to_do))
    else:
        turn.say(Reply.NO_JOBS)


def _act(turn: Turn) -> Act | None:
    act = turn.knowledge.reader.crew_words.act(turn.message.text)
    if turn.message.text.rstrip().endswith("?") and act is not Act.LIST:
        return None
    return act or (Act.DONE if turn.reading.intent is Intent.DONE else None)


def _photo_ids(turn: Turn) -> list[int]:
    """One that does not decode is an attempt too, and is stored as one."""
    return [each.id for each in turn.attached if each.fetch in (Fetch.STORED, Fetch.UNREADABLE)]


def _act_on(turn: Turn, act: Act, named: Sequence[Case], open_jobs: Sequence[Case]) -> None:
    said = Said(act=act, words=turn.message.text, photo_ids=_photo_ids(turn))
    if act is Act.ACCEPT and not said.photo_ids:
        crew_acts.accept_all(turn, named or [job for job in open_jobs if job.status is Status.ASSIGNED])
        return
    where = turn.reading.where
    at_place = [job for job in open_jobs if where and may_be_at(job, where)]
    is_elsewhere = bool(where and not named and not at_place)
    candidates = named or at_place or (open_jobs if is_elsewhere else _jobs_in_mind(turn, said, open_jobs))
    if (len(candidates) == 1 and not is_elsewhere) or (named and not said.photo_ids and act is not Act.HOLD):
        for job in candidates:
            crew_acts.perform(turn, job, said)
    else:
        _ask_which_job(turn, said, candidates)


def _ask_which_job(turn: Turn, said: Said, candidates: Sequence[Case]) -> None:
    talk = turn.state.crew
    if earlier := turn.open_question(Reply.WHICH_JOB):
        turn.close(earlier.id)
        if talk.held and talk.held.act is said.act:
            said.photo_ids[:0] = talk.held.photo_ids
    talk.held = said
    listed = [job.id for job in candidates[:MOST_JOBS_LISTED]]
    turn.ask(Reply.WHICH_JOB, list(map(str, listed)), cases=listed, photos=len(said.photo_ids))


def _jobs_in_mind(turn: Turn, said: Said, open_jobs: Sequence[Case]) -> Sequence[Case]:
    """With no number: the job that we have just asked about or asked a photo of, or else every one that it could be."""
    talk = turn.state.crew
    last = talk.job if talk.at and turn.tx.now - talk.at < LAST_JOB_IS_MEANT_FOR else None
    asked = next(filter(None, map(turn.open_question, _ABOUT_ONE_JOB)), None)
    want_a_photo = [job for job in open_jobs if said.photo_ids and job.status is Status.AWAITING_EVIDENCE]
    for job in (job for job in open_jobs if job.id == last):
        if job in want_a_photo and (talk.is_singled_out or len(want_a_photo) == 1):
            return [job]
        if job not in want_a_photo and asked and asked.case_id == job.id:
            return [job]
    return [job for job in open_jobs if job.status in WITH_CREW or (said.photo_ids and job.id == last)] or open_jobs


def _take_pin(turn: Turn, candidates: Sequence[Case]) -> None:
    pin, waiting = turn.pin, [job for job in candidates if job.status in (Status.ASSIGNED, Status.ACCEPTED)]
    here = [job for job in waiting if pin and job.point and metres_between(pin, job.point) <= ON_SITE_WITHIN_METRES]
    if len(here) == 1:
        crew_acts.perform(turn, here[0], Said(act=Act.ON_SITE))
    else:
        turn.say(Reply.PIN_NOTED)
