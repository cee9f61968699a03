"""One turn of a conversation: which dialogue a message belongs to."""

from collections.abc import Callable, Sequence

from bot.dialogue import (
    aid,
    commands,
    confirmation,
    crew,
    crew_acts,
    follow_up,
    joining,
    reactions,
    report,
)
from bot.dialogue.state import State
from bot.dialogue.turn import Turn
from bot.explanation import explain
from bot.knowledge import Knowledge
from bot.replies import Reply
from bot.screen import is_stop
from bot.understanding.reading import Command, Intent, Reading
from core.aid.needs import Danger, Need
from core.messaging import inbox, questions
from core.messaging.attachments import Attached
from core.messaging.inbox import Message
from core.messaging.notices import Notice
from core.messaging.questions import Question
from core.messaging.tables import Fetch
from core.messaging.wire import MediaKind
from core.people.conversations import Conversation
from core.storage.database import Transaction
from core.tasks import TaskKind
from core.town import Town

_ON_ANSWER: dict[str, Callable[[Turn, Question, str], None]] = {
    Notice.IS_IT_FIXED: confirmation.on_answer,
    Notice.FIXED: confirmation.on_answer,
    Reply.WHICH_CATEGORY: report.on_category,
    Reply.WHICH_PLACE: report.on_place,
    Reply.SAME_ONE: report.on_same_one,
    Reply.WHICH_REPORT: follow_up.on_report_chosen,
    Reply.WHICH_JOB: crew.on_job_chosen,
    Reply.JOB_LIST: crew.on_job_chosen,
    Reply.JOB_MENU: crew.on_act_chosen,
    Reply.PHOTO_WANTED: crew.on_act_chosen,
    Reply.WHY_HOLD: crew_acts.on_hold_answer,
    Reply.HOLD_UNTIL: crew_acts.on_hold_answer,
    Reply.WHICH_LANGUAGE: commands.on_language_chosen,
}
_DIGRESSIONS = frozenset({Reply.PLAN, Reply.NO_AID_KNOWN, Reply.PERSON_ASKED_FOR, Reply.WHICH_LANGUAGE})


def take_turn(
    tx: Transaction,
    town: Town,
    knowledge: Knowledge,
    conversation: Conversation,
    message: Message,
    reading: Reading,
    attached: Sequence[Attached],
) -> None:
    state = State.model_validate(conversation.state or {})
    turn = Turn(tx, town, knowledge, conversation, state, message, reading, attached)
    _respond(turn)
    state.misunderstood_last = not {Reply.NOT_UNDERSTOOD, Reply.STILL_NOT_UNDERSTOOD}.isdisjoint(turn.said)
    state.digressed_last = bool(reading.danger) or not _DIGRESSIONS.isdisjoint(turn.said)
    if Reply.FOLLOWING not in turn.said:
        state.joined = None
    turn.save()
    inbox.explain(tx, message, explain(turn))


def _respond(turn: Turn) -> None:
    message, reading = turn.message, turn.reading
    if is_stop(message, reading) or reading.command is Command.START or (message.consent and not message.text):
        turn.because("A change of consent, which took effect on arrival.")
        report.file_unasked(turn)
    elif reactions.is_reaction(message, reading):
        reactions.heed(turn)
    elif reading.danger:
        turn.because("The number to call was sent on arrival, and staff were called.")
        _serve_beside_danger(turn)
    elif message.edited:
        _ = crew.heed(turn) or follow_up.heed_edit(turn) or _serve(turn)
    elif message.own_phone:
        joining.by_number(turn, message.own_phone)
    elif message.button:
        _on_button(turn, message.button)
    elif reading.command:
        commands.obey(turn, reading.command)
    elif not (_answer_by_digit(turn) or joining.by_code(turn) or report.unjoin(turn)):
        _own_up_to_lost_attachments(turn)
        if not (crew.heed(turn) or confirmation.heed(turn) or _serve(turn) or turn.said):
            _make_small_talk(turn)


def _serve(turn: Turn) -> bool:
    """A fault and a need in one text are both served. Help comes before any question."""
    if turn.reading.needs:
        aid.give_plan(turn)
        if not turn.reading.faults:
            return True
    return follow_up.heed(turn) or report.heed(turn)


def _serve_beside_danger(turn: Turn) -> None:
    """The alarm may be false, so whatever else the text plainly does is still done."""
    is_emergency = turn.reading.danger is Danger.EMERGENCY
    if is_emergency and set(turn.reading.needs) - {Need.MEDICAL}:
        aid.give_plan(turn)
    if is_emergency and turn.conversation.is_crew and turn.named_among(crew.jobs(turn)):
        crew.heed(turn)
    elif not (turn.message.edited and follow_up.heed_edit(turn)):
        report.file_unasked(turn)


def _answer_by_digit(turn: Turn) -> bool:
    if turn.reading.number is None or not (question := turn.last_question) or question.closed_at:
        return False
    option = question.option(turn.reading.number)
    if option:
        _answer(turn, question, option)
    return option is not None


def _on_button(turn: Turn, payload: str) -> None:
    """A button answers its own question, however many have been asked since."""
    question_id, number = questions.read_button(payload)
    question = questions.by_ids(turn.tx, [question_id]).get(question_id)
    if not question or question.conversation_id != turn.conversation.id or not (option := question.option(number)):
        turn.say_idly(Reply.OLD_BUTTON)
    elif not question.closed_at or confirmation.is_late_no(turn, question, option):
        _answer(turn, question, option)
    elif option != question.answer:  # a double tap needs no second reply
        turn.say_idly(Reply.OLD_BUTTON)


def _answer(turn: Turn, question: Question, option: str) -> None:
    turn.because(f'It answers our question with "{option}".')
    _ON_ANSWER[question.kind](turn, question, option)


def _own_up_to_lost_attachments(turn: Turn) -> None:
    for each in turn.attached:
        if each.kind is not MediaKind.PHOTO:
            turn.say_idly(Reply.CANNOT_READ, what=each.kind)
            return
        is_for_the_gate = each.fetch is Fetch.UNREADABLE and crew.is_about_a_job(turn)
        if each.fetch is not Fetch.STORED and not is_for_the_gate:
            turn.say_idly(Reply.PHOTO_LOST, why=each.fetch)
            return


def _make_small_talk(turn: Turn) -> None:
    intent = turn.reading.intent
    is_about_their_reports = intent in (Intent.STATUS, Intent.NOT_FIXED) or turn.reading.withdraws
    if intent is Intent.PERSON:
        commands.obey(turn, Command.PERSON)
    elif is_about_their_reports or turn.named_among(turn.own_cases):
        commands.obey(turn, Command.STATUS)
    elif intent is Intent.GREETING:
        commands.obey(turn, Command.STATUS if follow_up.is_fresh(turn) else Command.MENU)
    elif intent is Intent.THANKS and turn.reading.agrees is None:
        turn.because("Thanks need no answer, which would only cost them money.")
    elif turn.conversation.is_crew and crew.jobs(turn):
        crew.list_jobs(turn)
    else:
        _admit_not_understanding(turn)


def _admit_not_understanding(turn: Turn) -> None:
    is_second_time = turn.state.misunderstood_last
    if is_second_time:
        turn.because("Nothing was understood, twice in a row, so a person is asked for.")
        turn.tell_staff(TaskKind.NOT_UNDERSTOOD)
    turn.say_idly(Reply.STILL_NOT_UNDERSTOOD if is_second_time else Reply.NOT_UNDERSTOOD)
