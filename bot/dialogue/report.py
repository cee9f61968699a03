"""Gathering a resident's words, photos and pin, in any order, into drafts."""

from datetime import timedelta

from bot.dialogue import filing
from bot.dialogue.filing import Lack
from bot.dialogue.state import Draft
from bot.dialogue.turn import Turn
from bot.dialogue.whereabouts import revise
from bot.places import wording
from bot.replies import DIFFERENT, SAME, SOMETHING_ELSE, Reply
from bot.understanding.reading import Fault, Intent, Where
from core.aid.needs import Danger
from core.cases import lifecycle
from core.messaging.questions import Question

LONGEST_NAME_OF_A_CHOICE = 4  # words
ANOTHER_ONE_IS_ALIKE_FOR = timedelta(hours=1)


def heed(turn: Turn) -> bool:
    """False if the message has nothing to do with a report."""
    reading, drafts = turn.reading, turn.state.drafts
    faults = list(reading.faults)
    if drafts and reading.withdraws:
        drafts.pop(0)
        turn.say_idly(Reply.DRAFT_DROPPED)
    elif drafts and not (faults and _is_another_report(turn, drafts[0], faults[0])):
        if not _continue(turn, drafts[0], faults.pop(0) if faults else None):
            return False
        drafts += [begin(turn, fault, with_attachments=False) for fault in faults]
    elif faults:
        drafts[:0] = [begin(turn, fault, with_attachments=not index) for index, fault in enumerate(faults)]
    elif turn.photo_ids or turn.pin or reading.where:
        drafts.append(begin(turn, None))
    else:
        return False
    filing.advance(turn)
    return True


def file_unasked(turn: Turn) -> None:
    """A fault beside a danger or a STOP is still filed. Nobody in danger is asked more than where it is."""
    for index, fault in enumerate(turn.reading.faults):
        draft = begin(turn, fault, with_attachments=not index)
        if draft.words and (draft.where.typed or draft.where.pin):
            filing.file(turn, draft)
        elif draft.words and fault.sure and draft.danger:
            turn.state.drafts.insert(0, draft)
            filing.advance(turn)


def begin(turn: Turn, fault: Fault | None, with_attachments: bool = True) -> Draft:
    draft = Draft(message_ids=(turn.message.id, turn.message.id), danger=turn.reading.danger is Danger.EMERGENCY)
    draft.where.hear(fault.where if fault else turn.reading.where)
    if with_attachments:
        take_attachments(turn, draft)
    if fault:
        _take_fault(draft, fault)
    if turn.reading.another and (category := _kind_just_reported(turn)):
        draft.category, draft.choices, draft.words = category, [], draft.words or turn.reading.fault_words
    return draft


def unjoin(turn: Turn) -> bool:
    """False unless they take back the "same one" that they have just said."""
    draft, question = turn.state.joined, turn.last_question
    if not (draft and draft.twin and question):
        return False
    if turn.reading.same is not False and question.option(turn.reading.number) != DIFFERENT:
        return False
    turn.because(f"It is not #{draft.twin} after all, so it is a report of its own.")
    lifecycle.withdraw(turn.tx, draft.twin, turn.conversation.id)
    filing.open_case(turn, filing.as_report(turn, draft))
    return True


def take_attachments(turn: Turn, draft: Draft) -> None:
    draft.photo_ids += turn.photo_ids
    draft.where.take_pin(turn.knowledge.gazetteer, turn.pin)
    draft.where.take_photo_point(turn.knowledge.gazetteer, turn.photo_point)


def on_category(turn: Turn, question: Question, category: str) -> None:
    if draft := _answered(turn, question, category):
        draft.category, draft.choices = None if category == SOMETHING_ELSE else category, []
        filing.advance(turn)


def on_place(turn: Turn, question: Question, label: str) -> None:
    if draft := _answered(turn, question, label):
        draft.where.options = [option for option in draft.where.options if option.label == label][:1]
        draft.where.looked_up = True
        draft.failed_questions += not draft.where.options
        filing.advance(turn)


def on_same_one(turn: Turn, question: Question, answer: str) -> None:
    if draft := _answered(turn, question, answer):
        filing.settle_twin(turn, draft, is_same=answer == SAME)
        filing.advance(turn)


def _answered(turn: Turn, question: Question, answer: str) -> Draft | None:
    turn.close(question.id, answer)
    if question.id != turn.state.question_id:
        return None
    turn.state.question_id, draft = None, turn.state.drafts[0]
    draft.message_ids = draft.message_ids[0], turn.message.id
    return draft


def _kind_just_reported(turn: Turn) -> str | None:
    """What "another one" is, when the text does not say."""
    reading, place = turn.reading, turn.reading.where.typed if turn.reading.where else None
    if reading.sure or turn.knowledge.reader.subjects.faults_in(reading.fault_words, place):
        return None
    recent = (each.case for each in turn.own_reports if turn.tx.now - each.made_at <= ANOTHER_ONE_IS_ALIKE_FOR)
    return next((case.category for case in recent), None)


def _is_another_report(turn: Turn, draft: Draft, fault: Fault) -> bool:
    if turn.reading.corrects or turn.message.edited or not (draft.words or draft.corrects):
        return False
    is_other_kind = fault.sure and draft.category not in (None, fault.categories[0])
    is_other_place = draft.twin is not None and fault.where is not None and fault.where.typed != draft.where.typed
    return is_other_kind or is_other_place or (turn.reading.another and turn.reading.same is None)


def _continue(turn: Turn, draft: Draft, fault: Fault | None) -> bool:
    """Take the message as an answer to what the draft lacks. False if it is plainly about something else."""
    reading, text, lacked = turn.reading, turn.message.text, filing.lack_of(turn, draft)
    if lacked is Lack.SAME_ONE and reading.same is not None and (question := turn.open_question(Reply.SAME_ONE)):
        take_attachments(turn, draft)
        _answered(turn, question, text)
        filing.settle_twin(turn, draft, reading.same)
        return True
    where = _place_given(turn, draft, fault, lacked)
    if not (fault or where or turn.photo_ids or turn.pin) and (
        reading.intent not in (None, Intent.NOT_FIXED) or not text
    ):
        return False

    draft.message_ids = draft.message_ids[0], turn.message.id
    take_attachments(turn, draft)
    if where:
        draft.where.hear(where)
        draft.twin = None
    if lacked is Lack.CATEGORY and not where and (named := _choice_named(turn, draft)):
        draft.category, draft.choices = named, []
    elif fault and (not where or not draft.words or reading.corrects or _says_more_than(fault, where)):
        _take_fault(draft, fault, replaces=reading.corrects or turn.message.edited)
    elif not where and not draft.words and draft.photo_ids and reading.fault_words and reading.number is None:
        # Whatever they say of their photo is the problem, even if it reads like none that we know.
        _take_fault(draft, Fault(reading.categories, False, reading.fault_words))
    elif not where and draft.words and reading.number is None and reading.agrees is None:
        draft.words = _joined(draft.words, reading.fault_words)  # no use to us, but staff may make sense of it
    if filing.lack_of(turn, draft) is lacked and (text or turn.pin) and not (where and lacked is Lack.CATEGORY):
        draft.failed_questions += 1
    return True


def _place_given(turn: Turn, draft: Draft, fault: Fault | None, lacked: Lack | None) -> Where | None:
    where = fault.where if fault else turn.reading.where
    offered = {option.label: option for option in draft.where.options}
    if lacked is Lack.WHICH_PLACE and (label := wording.chosen_among(list(offered), turn.message.text)):
        return Where(label, (offered[label],))
    was_asked = lacked in (Lack.PLACE, Lack.WHICH_PLACE)
    if not turn.message.text or not (was_asked or turn.reading.corrects):
        return where
    if not (where and where.options) and not turn.reading.corrects:
        where = turn.knowledge.reader.place_in_answer(turn.message.text) or where
    earlier = draft.where.options[0].label if len(draft.where.options) == 1 else draft.where.typed
    return revise(turn.knowledge.gazetteer, earlier, turn.message.text, where)


def _choice_named(turn: Turn, draft: Draft) -> str | None:
    reading = turn.reading
    is_name = len(turn.message.text.split()) <= LONGEST_NAME_OF_A_CHOICE and bool(reading.faults)
    return reading.categories[0] if is_name and reading.categories[0] in draft.choices else None


def _says_more_than(fault: Fault, where: Where) -> bool:
    """An answer such as "by the Light St bridge" may read like a fault, and is none."""
    return fault.sure and fault.where is not None and fault.where.typed == where.typed


def _take_fault(draft: Draft, fault: Fault, replaces: bool = False) -> None:
    is_first = not draft.words
    draft.words = _joined(draft.words, fault.words)
    draft.risks += fault.risks
    draft.indoors |= fault.indoors
    if fault.sure and (replaces or not draft.category):
        draft.category, draft.choices = fault.categories[0], []
    elif is_first and not draft.corrects:
        draft.choices = list(fault.categories)


def _joined(words: str, more: str) -> str:
    return words if more in words else " / ".join(filter(None, [words, more]))
