"""A reporter's word on whether the repair is real."""

from datetime import timedelta

from bot.dialogue import filing
from bot.dialogue.turn import Turn
from bot.dialogue.whereabouts import may_be_at
from bot.replies import Reply
from bot.understanding.reading import Intent
from core.cases import case as cases
from core.cases import categories
from core.cases.case import Actor, Case
from core.cases.lifecycle import Report
from core.cases.moves import Event, Status
from core.cases.tables import ActorKind
from core.evidence import gate
from core.evidence.gate import Effect
from core.messaging import attachments, outbox, questions
from core.messaging.notices import YES_OR_NO, Notice
from core.messaging.questions import Question

YES, NO = YES_OR_NO
YES_CAN_BE_TAKEN_BACK_FOR = timedelta(hours=1)
_ASKS_IF_FIXED = (Notice.IS_IT_FIXED, Notice.FIXED)


def heed(turn: Turn) -> bool:
    """False if the message is no answer about a repair."""
    reading = turn.reading
    denies = reading.agrees is False or reading.intent is Intent.NOT_FIXED
    if (
        not denies
        and not reading.agrees
        and (reading.faults or reading.needs or reading.where or turn.pin or reading.withdraws)
    ):
        return False
    if _is_about_another_fault(turn):
        return False  # "still no light at 9 Oak St" is a report unless we said that it was mended

    question = _question_in_mind(turn)
    option = NO if denies else YES if reading.agrees else question and question.option(_digit_meant(turn))
    if question and not question.closed_at and option == YES and not _is_plainly_the_answer(turn, question):
        ask_again(turn, question)
    elif question and option and (not question.closed_at or is_late_no(turn, question, option)):
        on_answer(turn, question, option)
    elif reading.intent is Intent.NOT_FIXED and (repairs := _disputable(turn)):
        _deny(turn, (_at_the_place_named(turn, repairs) or repairs)[0].id)
    elif reading.intent is Intent.NOT_FIXED and (case := _repaired_long_ago(turn)):
        _report_anew(turn, case)
    elif (unanswered := _unanswered(turn, question, option)) and unanswered.kind == Notice.IS_IT_FIXED:
        ask_again(turn, unanswered)
    else:
        return False
    return True


def on_answer(turn: Turn, question: Question, option: str) -> None:
    assert question.case_id and question.proof_id
    cases.lock(turn.tx, question.case_id)  # before the question's row, as every other path takes them
    turn.close(question.id, option)
    if option == NO:
        _deny(turn, question.case_id)
        return
    effect = gate.hear_yes(turn.tx, question.case_id, question.proof_id, turn.conversation.id)
    case = cases.lock(turn.tx, question.case_id)
    if effect is Effect.LEFT_TO_STAFF:
        turn.say(Reply.CONFIRMATION_NOTED, case)
    elif effect is Effect.NONE:
        turn.say(Notice.FIXED_THANKS if case.status is Status.RESOLVED else Reply.CASE_STATUS, case)


def ask_again(turn: Turn, question: Question) -> None:
    assert question.case_id
    case, reading = cases.lock(turn.tx, question.case_id), turn.reading
    turn.because("It is neither a plain yes nor a no to whether the fault is fixed.")
    if reading.agrees is None and not reading.intent and reading.fault_words:
        cases.record(turn.tx, case, Event.NOTED, Actor(ActorKind.RESIDENT, turn.conversation.id), reading.fault_words)
    if case.proof_id == question.proof_id and case.status is Status.VERIFYING and turn.may_reply_idly():
        turn.close(question.id)
        turn.ask(Notice.IS_IT_FIXED, YES_OR_NO, case, again=True)


def is_late_no(turn: Turn, question: Question, option: str) -> bool:
    """Somebody else's yes may have closed the question while this no was on its way, or their own was a slip."""
    is_fresh = question.closed_at is not None and turn.tx.now - question.closed_at <= YES_CAN_BE_TAKEN_BACK_FOR
    is_slip = question.answer == YES and is_fresh
    return question.kind in _ASKS_IF_FIXED and option == NO and (question.answer is None or is_slip)


def _digit_meant(turn: Turn) -> int | None:
    """By itself, or at the end of "oops, I meant 2"."""
    last = turn.message.text.rstrip(".! ").rpartition(" ")[2]
    return int(last) if turn.reading.corrects and last.isdecimal() and len(last) == 1 else turn.reading.number


def _is_plainly_the_answer(turn: Turn, question: Question) -> bool:
    """A bare yes answers whatever we said last, which may have been something else."""
    if question.kind != Notice.IS_IT_FIXED or turn.named_among(turn.own_cases):
        return True
    return any(sent.question_id == question.id for sent in outbox.recently_sent(turn.tx, turn.conversation.id)[:1])


def _deny(turn: Turn, case_id: int) -> None:
    words = turn.reading.fault_words if turn.reading.number is None and " " in turn.reading.fault_words else None
    effect = gate.hear_no(turn.tx, turn.town, case_id, turn.conversation.id, words)
    if effect is Effect.NONE and (case := cases.get(turn.tx, case_id)).status is Status.RESOLVED:
        _report_anew(turn, case)
        return
    if effect is not Effect.NONE:
        attachments.link(turn.tx, turn.photo_ids, case_id=case_id)
    replies = {Effect.SENT_BACK: Reply.CREW_SENT_BACK, Effect.LEFT_TO_STAFF: Reply.DISPUTE_NOTED}
    turn.say(replies.get(effect, Reply.CASE_STATUS), cases.lock(turn.tx, case_id))


def _repaired_long_ago(turn: Turn) -> Case | None:
    meant = turn.named_among(turn.own_cases) or ([] if turn.reading.refs or turn.reading.where else turn.own_cases)
    return meant[0] if meant and meant[0].status is Status.RESOLVED else None


def _report_anew(turn: Turn, old: Case) -> None:
    turn.because(f"The time to dispute #{old.id} has passed, so this is a new report, linked to it.")
    ids, areas = (turn.message.id, turn.message.id), old.areas or ()
    report = Report(
        old.description, old.category, old.location, ids, turn.photo_ids, old.indoors, areas=areas, may_duplicate=old.id
    )
    filing.open_case(turn, report)


def _question_in_mind(turn: Turn) -> Question | None:
    """The one about the case that they name, by number or by place, or else the last one sent."""
    names_one = turn.reading.refs or turn.reading.bare_refs or turn.reading.where
    if named := names_one and (turn.named_among(turn.own_cases) or _at_the_place_named(turn, _disputable(turn))):
        question = questions.last_sent_about(turn.tx, turn.conversation.id, named[0].id, turn.message.received_at)
    else:
        question = None if turn.reading.refs else turn.last_question
    return question if question and question.kind in _ASKS_IF_FIXED else None


def _at_the_place_named(turn: Turn, repairs: list[Case]) -> list[Case]:
    return [case for case in repairs if turn.reading.where and may_be_at(case, turn.reading.where)]


def _is_about_another_fault(turn: Turn) -> bool:
    """It names a place or a kind of fault that no repair of theirs had."""
    reading, where = turn.reading, turn.reading.where
    if not (reading.sure or where):
        return False
    repairs = _disputable(turn)
    if turn.named_among(repairs) or _at_the_place_named(turn, repairs):
        return False
    if where:
        return reading.sure or bool(where.options) or where.typed[0].isdecimal()
    # By department, since "still a hole in the sidewalk" may well be about their pothole.
    department = categories.known(turn.tx)[reading.faults[0].categories[0]].department
    return bool(repairs) and all(case.department != department for case in repairs)


def _disputable(turn: Turn) -> list[Case]:
    """The repairs that they name, or else all that they can still dispute. Latest first."""
    candidates = turn.named_among(turn.own_cases) or ([] if turn.reading.refs else turn.own_cases)
    disputable = [case for case in candidates if gate.can_be_disputed(turn.tx, case, turn.conversation.id)]
    return sorted(disputable, key=lambda case: case.ended_at or turn.tx.now, reverse=True)


def _unanswered(turn: Turn, question: Question | None, option: str | None) -> Question | None:
    """They hedged over the open question, or said yes or no when another had taken its place."""
    if turn.state.drafts or turn.attached or turn.reading.intent in (Intent.PERSON, Intent.STATUS):
        return None
    if question:
        return None if question.closed_at else question
    for case in turn.named_among(turn.own_cases) if option else ():
        for waiting in questions.open_about(turn.tx, case.id):  # perhaps not yet sent, behind another
            if waiting.conversation_id == turn.conversation.id:
                return waiting
    for case in turn.own_cases if option and not (turn.reading.refs or turn.reading.bare_refs) else ():
        asked = questions.last_sent_about(turn.tx, turn.conversation.id, case.id, turn.tx.now)
        if asked and asked.kind == Notice.IS_IT_FIXED and not asked.closed_at:
            return asked
    return None
