"""Doing what a crew has said of one job, and asking for whatever that still needs."""

from collections.abc import Sequence
from datetime import date, datetime, time, timedelta

from bot.dialogue.state import Hold, Said
from bot.dialogue.turn import Turn
from bot.replies import HoldReason, Reply
from bot.understanding.crew_words import Act
from core.cases import amendments, dispatch, work
from core.cases import case as cases
from core.cases.case import Actor, Case
from core.cases.moves import WITH_CREW, Event, Status
from core.cases.tables import ActorKind
from core.cases.work import HandBack
from core.evidence import proofs
from core.messaging import attachments
from core.messaging.questions import Question
from core.people import crews

PIN_COUNTS_FOR = timedelta(minutes=15)
HOLDS_END_AT = time(8)
MONTH_FIRST_COUNTRIES = ("US", "PH")

JOB_MENU = (Act.ACCEPT, Act.ON_SITE, Act.DONE, Act.HOLD, Act.NOT_OURS, Act.NOTHING_FOUND)
WITHOUT_A_PHOTO = (Act.NO_CAMERA, Act.NOTHING_TO_SHOW, Act.NOT_FINISHED)
HOLD_DAYS = ("1", "3", "7")


def show(turn: Turn, job: Case) -> None:
    talk = turn.state.crew
    talk.job, talk.at, talk.is_singled_out = job.id, turn.tx.now, True
    if job.status is Status.AWAITING_EVIDENCE and job.needs_photo:
        turn.ask(Reply.PHOTO_WANTED, WITHOUT_A_PHOTO, job)
    elif job.status in WITH_CREW:
        turn.ask(Reply.JOB_MENU, JOB_MENU, job, photo=dispatch.first_photo(turn.tx, job.id))
    else:
        turn.say(Reply.CASE_STATUS, job)


def accept_all(turn: Turn, offered: Sequence[Case]) -> None:
    accepted = [work.accept(turn.tx, job, _actor(turn)).id for each in offered if (job := _still_theirs(turn, each))]
    if accepted:
        turn.say(Reply.ACCEPTED, refs=accepted)
    else:
        turn.say(Reply.NO_SUCH_JOB)


def perform(turn: Turn, chosen: Case, said: Said) -> None:
    talk, actor = turn.state.crew, _actor(turn)
    talk.job, talk.at, talk.is_singled_out = chosen.id, turn.tx.now, bool(said.photo_ids)
    for kind in (Reply.JOB_MENU, Reply.PHOTO_WANTED):
        if (question := turn.open_question(kind)) and question.case_id == chosen.id:
            turn.close(question.id)
    if said.photo_ids and said.act is Act.DONE and chosen.needs_photo:
        is_fresh = talk.pinned_at and turn.tx.now - talk.pinned_at <= PIN_COUNTS_FOR
        proofs.submit(turn.tx, chosen, turn.conversation.id, said.photo_ids, talk.pin if is_fresh else None)
        talk.pin = talk.pinned_at = None  # the next job is somewhere else
        return
    if not (job := _still_theirs(turn, chosen)):
        _answer_too_late(turn, chosen, said)
        return
    attachments.link(turn.tx, said.photo_ids, case_id=job.id)  # kept for staff, and no claim that the work is done

    match said.act:
        case Act.DONE if job.needs_photo:
            turn.ask(Reply.PHOTO_WANTED, WITHOUT_A_PHOTO, work.claim_done(turn.tx, job, actor))
        case Act.DONE:
            turn.say(Reply.DONE_NOTED, work.claim_done(turn.tx, job, actor))
        case Act.NO_CAMERA | Act.NOTHING_TO_SHOW:
            turn.say(Reply.LEFT_TO_SUPERVISOR, work.cannot_prove(turn.tx, job, actor, _in_words(said)))
        case Act.NOT_OURS | Act.NOTHING_FOUND:
            turn.say(Reply.HANDED_BACK, work.hand_back(turn.tx, turn.town, job, actor, HandBack(said.act), said.words))
        case Act.HOLD:
            why = said.words if turn.knowledge.reader.crew_words.says_why(said.words) else None
            talk.hold = Hold(job=job.id, why=why, until=_day_in(turn, said.words))
            _advance_hold(turn, job)
        case Act.ON_SITE | Act.BEFORE_PHOTO:
            turn.say(Reply.ON_SITE_NOTED, work.accept(turn.tx, job, actor, on_site=True))
        case _:
            if said.act is Act.NOT_FINISHED:
                cases.record(turn.tx, job, Event.NOTED, actor, _in_words(said))
            turn.say(Reply.ACCEPTED, refs=[work.accept(turn.tx, job, actor).id])


def continue_hold(turn: Turn, open_jobs: Sequence[Case]) -> bool:
    """Take their words as the reason or the date that we asked for. False if they are about something else."""
    question = turn.open_question(Reply.WHY_HOLD) or turn.open_question(Reply.HOLD_UNTIL)
    hold, text = turn.state.crew.hold, turn.message.text
    job = next((job for job in open_jobs if hold and job.id == hold.job), None)
    is_another_act = turn.knowledge.reader.crew_words.act(text) not in (None, Act.HOLD)
    if (
        not (question and hold and job and text)
        or is_another_act
        or turn.attached
        or turn.named_among(open_jobs) not in ([], [job])
    ):
        return False
    turn.close(question.id, text)
    if question.kind == Reply.WHY_HOLD and turn.reading.number is None:
        hold.why = text
    hold.until = hold.until or _day_in(turn, text)
    _advance_hold(turn, job, again=(hold.until if question.kind == Reply.HOLD_UNTIL else hold.why) is None)
    return True


def on_hold_answer(turn: Turn, question: Question, answer: str) -> None:
    turn.close(question.id, answer)
    hold = turn.state.crew.hold
    if not hold or hold.job != question.case_id:
        turn.say(Reply.OLD_BUTTON)
        return
    if question.kind == Reply.WHY_HOLD:
        hold.why = answer.replace("_", " ")
    else:
        hold.until = _today(turn) + timedelta(days=int(answer))
    _advance_hold(turn, cases.get(turn.tx, hold.job))


def _answer_too_late(turn: Turn, job: Case, said: Said) -> None:
    if job.status is not Status.VERIFYING:
        turn.say(Reply.NO_SUCH_JOB)
    elif said.act in (Act.DONE, Act.ACCEPT):
        turn.say(Reply.CASE_STATUS, job)
    else:
        amendments.leave_note(turn.tx, job, _actor(turn), _in_words(said))
        turn.say(Reply.NOTE_PASSED_ON, job)


def _advance_hold(turn: Turn, chosen: Case, again: bool = False) -> None:
    hold = turn.state.crew.hold
    assert hold
    if not (job := _still_theirs(turn, chosen)):
        turn.say(Reply.NO_SUCH_JOB)
    elif not hold.why:
        turn.ask(Reply.WHY_HOLD, list(HoldReason), job, again=again)
    elif not hold.until:
        turn.ask(Reply.HOLD_UNTIL, HOLD_DAYS, job, again=again, longest=work.LONGEST_HOLD.days)
    else:
        until = datetime.combine(hold.until, HOLDS_END_AT, turn.town.zone)
        turn.say(Reply.HELD, work.hold(turn.tx, turn.town, job, _actor(turn), hold.why, until))
        turn.state.crew.hold = None


def _day_in(turn: Turn, text: str) -> date | None:
    today = _today(turn)
    day = turn.knowledge.reader.crew_words.day_named(text, today, turn.town.country in MONTH_FIRST_COUNTRIES)
    return day if day and today < day <= today + work.LONGEST_HOLD else None


def _today(turn: Turn) -> date:
    return turn.tx.now.astimezone(turn.town.zone).date()


def _still_theirs(turn: Turn, job: Case) -> Case | None:
    """Locked, if it is theirs to work on: staff may have moved it since we looked."""
    job = cases.lock(turn.tx, job.id)
    is_theirs = any(crew.id == job.crew_id for crew in crews.of_person(turn.tx, turn.conversation.person_id))
    return job if is_theirs and job.status in WITH_CREW else None


def _in_words(said: Said) -> str:
    return said.words or said.act.replace("_", " ")


def _actor(turn: Turn) -> Actor:
    return Actor(ActorKind.CREW, turn.conversation.id)
