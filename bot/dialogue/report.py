"""From a resident's words, photos and pin, in any order, to a case."""

from datetime import timedelta

from bot.dialogue.state import Draft, State
from bot.dialogue.turn import Turn
from bot.replies import SOMETHING_ELSE, Reply
from core import jobs
from core.cases import lifecycle
from core.cases.case import Case
from core.cases.lifecycle import Report
from core.jobs import JobKind
from core.messaging import outbox, questions
from core.messaging.notices import Lane
from core.messaging.questions import Question
from core.people import conversations
from core.storage.database import Transaction

ABANDONED_AFTER = timedelta(hours=1)
MOST_FAILED_QUESTIONS = 2


def heed(turn: Turn) -> bool:
    """False if the message has nothing to do with a report."""
    reading, draft = turn.reading, turn.state.draft
    if draft and _is_another_report(turn, draft):
        _file(turn, draft)
        draft = None
    if reading.fault or turn.photo_ids or turn.pin or reading.place:
        draft = turn.state.draft = draft or Draft(touched_at=turn.tx.now)
        _gather(turn, draft)
    elif draft and turn.message.text and not reading.intent:
        # No answer that we can use, but staff may make sense of it.
        draft.failed_questions += 1
        draft.words = _joined(draft.words, reading.fault_words)
    else:
        return False
    _advance(turn, draft)
    return True


def file_without_questions(turn: Turn) -> None:
    draft = Draft(touched_at=turn.tx.now)
    _gather(turn, draft)
    turn.say(Reply.CASE_OPENED, _open(turn.tx, turn.conversation.id, draft))


def on_category(turn: Turn, question: Question, category: str) -> None:
    turn.close(question.id, category)
    if draft := turn.state.draft:
        draft.category, draft.choices = None if category == SOMETHING_ELSE else category, []
        _advance(turn, draft)


def file_abandoned(tx: Transaction, conversation_id: int) -> None:
    """A problem or a photo with no place is still worth a person's look."""
    conversation = conversations.lock(tx, [conversation_id])[conversation_id]
    state = State.model_validate(conversation.state or {})
    if not (draft := state.draft):
        return
    if (left := draft.touched_at + ABANDONED_AFTER - tx.now) > timedelta():
        jobs.request(tx, JobKind.FILE_ABANDONED_DRAFT, conversation_id, left)
        return
    state.draft = None
    conversations.save_state(tx, conversation, state.stored())
    if draft.question_id:
        questions.close(tx, conversation_id, draft.question_id)
    if draft.words or draft.photo_ids:
        case = _open(tx, conversation_id, draft)
        outbox.post(tx, conversation_id, Reply.CASE_OPENED, Lane.NOTICE, case_id=case.id)


def _is_another_report(turn: Turn, draft: Draft) -> bool:
    return turn.reading.sure and draft.category not in (None, turn.reading.categories[0])


def _gather(turn: Turn, draft: Draft) -> None:
    reading = turn.reading
    draft.photo_ids += turn.photo_ids
    draft.point = turn.pin or draft.point
    draft.address = reading.place or draft.address
    if not reading.fault:
        return
    was_asked_again = bool(draft.words) and not reading.place
    draft.words = _joined(draft.words, reading.fault_words)
    if reading.sure and not draft.category:
        draft.category, draft.choices = reading.categories[0], []
    elif was_asked_again:
        draft.failed_questions += 1
    elif not draft.category:
        draft.choices = list(reading.categories)


def _advance(turn: Turn, draft: Draft) -> None:
    """Ask for the next thing that is missing, or open the case."""
    is_complete = draft.words and not draft.choices and draft.has_place
    if is_complete or draft.failed_questions >= MOST_FAILED_QUESTIONS:
        _file(turn, draft)
        return
    draft.touched_at = turn.tx.now
    if draft.question_id:
        turn.close(draft.question_id)
    else:
        jobs.request(turn.tx, JobKind.FILE_ABANDONED_DRAFT, turn.conversation.id, ABANDONED_AFTER)
    if not turn.may_reply_idly():
        return
    if draft.choices:
        draft.question_id = turn.ask(Reply.WHICH_CATEGORY, [*draft.choices, SOMETHING_ELSE])
    elif not draft.category and not draft.words:
        draft.question_id = turn.ask(Reply.WHAT_PROBLEM, photos=len(draft.photo_ids), placed=draft.has_place)
    else:
        draft.question_id = turn.ask(Reply.WHERE_AGAIN if draft.failed_questions else Reply.WHERE, what=draft.category)


def _file(turn: Turn, draft: Draft) -> None:
    turn.state.draft = None
    if draft.question_id:
        turn.close(draft.question_id)
    case = _open(turn.tx, turn.conversation.id, draft)
    (turn.say if case.has_place else turn.say_idly)(Reply.CASE_OPENED, case)


def _open(tx: Transaction, conversation_id: int, draft: Draft) -> Case:
    report = Report(draft.words, draft.category, draft.address, draft.point, draft.photo_ids)
    return lifecycle.open_case(tx, conversation_id, report)


def _joined(words: str, more: str) -> str:
    return f"{words} / {more}" if words and more else words or more
