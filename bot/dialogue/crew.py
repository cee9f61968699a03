"""Crews say that a job is done, and prove it."""

from collections.abc import Sequence
from datetime import timedelta

from bot.dialogue.state import CrewTalk
from bot.dialogue.turn import Turn
from bot.replies import Reply
from bot.understanding.reading import Intent
from core.cases import case as cases
from core.cases import dispatch
from core.cases.case import Actor, Case
from core.cases.moves import WITH_CREW, Event, Status
from core.cases.tables import ActorKind
from core.evidence import proofs
from core.messaging.notices import Notice
from core.messaging.questions import Question
from core.messaging.tables import Fetch
from core.people import conversations, crews
from core.tasks import TaskKind

MOST_JOBS_LISTED = 6
LAST_JOB_IS_MEANT_FOR = timedelta(hours=2)


def heed(turn: Turn) -> bool:
    """False if the message is not a crew's, or not about its jobs."""
    if not is_about_a_job(turn):
        return False
    reading, open_jobs = turn.reading, jobs(turn)
    photo_ids = [each.id for each in turn.attached if each.fetch in (Fetch.STORED, Fetch.UNREADABLE)]
    named = turn.named_among(open_jobs)
    question = turn.last_question
    is_choosing = question and question.kind == Reply.WHICH_JOB and not question.closed_at

    if question and is_choosing and len(named) == 1 and not photo_ids:
        on_job_chosen(turn, question, str(named[0].id))
    elif not named and (reading.refs or reading.bare_refs or not open_jobs):
        turn.say(Reply.NO_SUCH_JOB)
    elif photo_ids or reading.intent is Intent.DONE:
        _take_claim(turn, named or _jobs_in_mind(turn, open_jobs, bool(photo_ids)), photo_ids)
    elif reading.number is not None:
        turn.say(Notice.WORK_ORDER, named[0], crew=named[0].crew_id, photo=dispatch.first_photo(turn.tx, named[0].id))
    else:
        _take_note(turn, named)
    return True


def is_about_a_job(turn: Turn) -> bool:
    """A crew member can also write as a resident."""
    reading = turn.reading
    if not turn.conversation.is_crew:
        return False
    if reading.refs or reading.bare_refs:
        if turn.named_among(jobs(turn)):
            return True
        if turn.named_among(turn.own_cases):
            return False
    has_photo = any(each.fetch in (Fetch.STORED, Fetch.UNREADABLE) for each in turn.attached)
    if reading.intent is Intent.DONE:
        return has_photo or not (
            turn.last_question and turn.last_question.proof_id and not turn.last_question.closed_at
        )
    return has_photo and not reading.fault and not turn.state.draft and bool(reading.refs or jobs(turn))


def on_job_chosen(turn: Turn, question: Question, case_id: str) -> None:
    turn.close(question.id, case_id)
    held = turn.state.crew.held_photo_ids if turn.state.crew else []
    if chosen := [job for job in jobs(turn) if str(job.id) == case_id]:
        _take_claim(turn, chosen, held)
    else:
        turn.say(Reply.NO_SUCH_JOB)


def jobs(turn: Turn) -> list[Case]:
    return dispatch.jobs_of(turn.tx, [crew.id for crew in crews.of_person(turn.tx, turn.conversation.person_id)])


def list_jobs(turn: Turn) -> None:
    to_do = [job for job in jobs(turn) if job.status in WITH_CREW]
    turn.say(Reply.CREW_MENU, cases=[job.id for job in to_do[:MOST_JOBS_LISTED]], total=len(to_do))


def join(turn: Turn, phone: str) -> None:
    """Telegram hides numbers, so crews and staff share theirs once to get their orders and pages there."""
    conversation = turn.conversation
    conversation.person_id = conversations.link_phone(turn.tx, conversation.id, phone)
    if not conversations.move_duties(turn.tx, conversation.person_id, conversation.id):
        turn.say_idly(Reply.NOT_ON_ROSTER)
        return
    turn.say(Reply.JOINED)
    for crew in crews.of_person(turn.tx, conversation.person_id):
        conversation.is_crew = True
        dispatch.repeat_orders(turn.tx, crew.id, conversation.id)
    dispatch.route_waiting(turn.tx)


def _jobs_in_mind(turn: Turn, open_jobs: Sequence[Case], has_photo: bool) -> Sequence[Case]:
    """With no number given: the job whose photo we have just asked for, or else every job that it could be."""
    talk = turn.state.crew
    last = talk.job if talk and turn.tx.now - talk.at < LAST_JOB_IS_MEANT_FOR else None
    if has_photo and (
        wanted := [job for job in open_jobs if job.id == last and job.status is Status.AWAITING_EVIDENCE]
    ):
        return wanted
    return [job for job in open_jobs if job.status in WITH_CREW or job.id == last] or open_jobs


def _take_claim(turn: Turn, candidates: Sequence[Case], photo_ids: list[int]) -> None:
    if len(candidates) > 1:
        if (earlier := turn.last_question) and earlier.kind == Reply.WHICH_JOB and not earlier.closed_at:
            turn.close(earlier.id)
        turn.state.crew = CrewTalk(at=turn.tx.now, held_photo_ids=photo_ids)
        listed = [job.id for job in candidates[:MOST_JOBS_LISTED]]
        turn.ask(Reply.WHICH_JOB, list(map(str, listed)), cases=listed)
        return
    case = candidates[0]
    turn.state.crew = CrewTalk(at=turn.tx.now, job=case.id)
    if photo_ids and case.has_photo_proof:
        proofs.submit(turn.tx, case.id, turn.conversation.id, photo_ids)
        return
    case = proofs.claim_done(turn.tx, case.id, turn.conversation.id)
    if case.status not in WITH_CREW:
        turn.say(Notice.PHOTO_TAKEN if case.status is Status.VERIFYING else Reply.NO_SUCH_JOB, case)
    else:
        turn.say(Reply.PHOTO_WANTED if case.has_photo_proof else Reply.DONE_NOTED, case)


def _take_note(turn: Turn, named: Sequence[Case]) -> None:
    for case in named:
        cases.record(turn.tx, case, Event.NOTED, Actor(ActorKind.CREW, turn.conversation.id), turn.message.text)
        if turn.reading.intent is not Intent.THANKS:
            turn.tell_staff(TaskKind.NOTE, case)
            turn.say(Reply.NOTE_PASSED_ON, case)
