"""A reporter's word on whether the repair is real."""

from bot.dialogue.turn import Turn
from bot.replies import Reply
from bot.understanding.reading import Intent
from core.cases import case as cases
from core.cases.case import Actor, Case
from core.cases.moves import Event, Status
from core.cases.tables import ActorKind
from core.evidence import gate
from core.evidence.gate import Effect
from core.messaging import attachments, questions
from core.messaging.notices import YES_OR_NO, Notice
from core.messaging.questions import Question

YES, NO = YES_OR_NO
_ASKS_IF_FIXED = (Notice.IS_IT_FIXED, Notice.FIXED)


def heed(turn: Turn) -> bool:
    """False if the message is no answer about a repair."""
    reading = turn.reading
    denies = reading.agrees is False or reading.intent is Intent.NOT_FIXED
    if not denies and not reading.agrees and (reading.fault or reading.needs or reading.place or turn.pin):
        return False
    if reading.sure and reading.place and not _is_about_a_recent_repair(turn):
        return False  # "still no light at 9 Oak St" is a report unless we said that it was mended

    question = _question_in_mind(turn)
    option = NO if denies else YES if reading.agrees else question and question.option(reading.number)
    if question and option and (not question.closed_at or is_late_no(question, option)):
        on_answer(turn, question, option)
    elif reading.intent is Intent.NOT_FIXED and (case := _disputable(turn)):
        _deny(turn, case.id)
    elif case := _awaiting_their_word(turn, question, option):
        _ask_again(turn, case, question)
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


def is_late_no(question: Question, option: str) -> bool:
    """Somebody else's yes may have closed the question while this no was on its way."""
    return question.kind in _ASKS_IF_FIXED and option == NO and question.answer is None


def _deny(turn: Turn, case_id: int) -> None:
    words = turn.reading.fault_words if turn.reading.number is None and " " in turn.reading.fault_words else None
    effect = gate.hear_no(turn.tx, case_id, turn.conversation.id, words)
    if effect is not Effect.NONE:
        attachments.link(turn.tx, turn.photo_ids, case_id=case_id)
    replies = {Effect.SENT_BACK: Reply.CREW_SENT_BACK, Effect.LEFT_TO_STAFF: Reply.DISPUTE_NOTED}
    turn.say(replies.get(effect, Reply.CASE_STATUS), cases.lock(turn.tx, case_id))


def _question_in_mind(turn: Turn) -> Question | None:
    """The one about the case that they name, or else the last one sent."""
    if named := turn.named_among(turn.own_cases) if turn.reading.refs or turn.reading.bare_refs else ():
        question = questions.last_sent_about(turn.tx, turn.conversation.id, named[0].id, turn.message.received_at)
    else:
        question = None if turn.reading.refs else turn.last_question
    return question if question and question.kind in _ASKS_IF_FIXED else None


def _is_about_a_recent_repair(turn: Turn) -> bool:
    case, reading = _disputable(turn), turn.reading
    same_place = case and case.address and reading.place and case.address.casefold() == reading.place.casefold()
    return bool(case and (same_place or turn.named_among([case])))


def _disputable(turn: Turn) -> Case | None:
    """The repair that they name, or else the latest one."""
    candidates = turn.named_among(turn.own_cases) or ([] if turn.reading.refs else turn.own_cases)
    disputable = [case for case in candidates if gate.can_be_disputed(turn.tx, case)]
    return max(disputable, key=lambda case: case.ended_at or turn.tx.now, default=None)


def _awaiting_their_word(turn: Turn, question: Question | None, option: str | None) -> Case | None:
    """They hedged over the open question, or said yes or no when another had taken its place."""
    if turn.state.draft or turn.attached or turn.reading.intent in (Intent.PERSON, Intent.STATUS):
        return None
    is_open = question and not question.closed_at
    if not is_open and not option:
        return None
    for case in turn.named_among(turn.own_cases) or turn.own_cases:
        if case.status is Status.VERIFYING and (not question or question.case_id == case.id):
            asked = questions.last_sent_about(turn.tx, turn.conversation.id, case.id, turn.tx.now)
            if asked and asked.proof_id == case.proof_id and not asked.closed_at:
                return case
    return None


def _ask_again(turn: Turn, case: Case, question: Question | None) -> None:
    if turn.reading.agrees is None and not turn.reading.intent:
        cases.record(
            turn.tx, case, Event.NOTED, Actor(ActorKind.RESIDENT, turn.conversation.id), turn.reading.fault_words
        )
    if turn.may_reply_idly():
        if question:
            turn.close(question.id)
        turn.ask(Notice.IS_IT_FIXED, YES_OR_NO, case, again=True)
