"""One turn of a conversation: which dialogue a message belongs to."""

from collections.abc import Callable, Sequence

from bot.dialogue import aid, commands, confirmation, crew, report
from bot.dialogue.state import State
from bot.dialogue.turn import Turn
from bot.replies import Reply
from bot.screen import is_stop
from bot.understanding.reading import Command, Intent, Reading
from core.aid.needs import Danger
from core.messaging import questions
from core.messaging.attachments import Attached
from core.messaging.inbox import Message
from core.messaging.notices import Notice
from core.messaging.questions import Question
from core.messaging.tables import Fetch
from core.messaging.wire import MediaKind
from core.people import conversations
from core.people.conversations import Conversation
from core.storage.database import Transaction
from core.tasks import TaskKind
from core.town import Town

_ON_ANSWER: dict[str, Callable[[Turn, Question, str], None]] = {
    Notice.IS_IT_FIXED: confirmation.on_answer,
    Notice.FIXED: confirmation.on_answer,
    Reply.WHICH_CATEGORY: report.on_category,
    Reply.WHICH_JOB: crew.on_job_chosen,
    Reply.WHICH_LANGUAGE: commands.on_language_chosen,
}


def take_turn(
    tx: Transaction,
    town: Town,
    conversation: Conversation,
    message: Message,
    reading: Reading,
    attached: Sequence[Attached],
) -> None:
    state = State.model_validate(conversation.state or {})
    _respond(Turn(tx, town, conversation, state, message, reading, attached))
    conversations.save_state(tx, conversation, state.stored())


def _respond(turn: Turn) -> None:
    message, reading = turn.message, turn.reading
    if is_stop(message, reading) or reading.command is Command.START or (message.consent and not message.text):
        return  # the screen has dealt with it
    if reading.danger:
        _serve_beside_danger(turn)
    elif message.own_phone:
        crew.join(turn, message.own_phone)
    elif message.button:
        _on_button(turn, message.button)
    elif reading.command:
        commands.obey(turn, reading.command)
    elif not _answer_by_digit(turn):
        _own_up_to_lost_attachments(turn)
        if not (crew.heed(turn) or confirmation.heed(turn) or _serve(turn) or turn.has_replied):
            _make_small_talk(turn)


def _serve(turn: Turn) -> bool:
    """A fault and a need in one text are both served. Help comes before any question."""
    if turn.reading.needs:
        aid.give_plan(turn)
    return (turn.reading.fault or not turn.reading.needs) and report.heed(turn)


def _serve_beside_danger(turn: Turn) -> None:
    """The screen has answered already. A fault is still filed, since the alarm may be false."""
    reading = turn.reading
    if reading.fault and reading.fault_words and reading.place:
        report.file_without_questions(turn)
    elif reading.sure and reading.danger is Danger.EMERGENCY:
        report.heed(turn)


def _answer_by_digit(turn: Turn) -> bool:
    if turn.reading.number is None or not (question := turn.last_question) or question.closed_at:
        return False
    option = question.option(turn.reading.number)
    if option:
        _ON_ANSWER[question.kind](turn, question, option)
    return option is not None


def _on_button(turn: Turn, payload: str) -> None:
    """A button answers its own question, however many have been asked since."""
    question_id, number = questions.read_button(payload)
    question = questions.by_ids(turn.tx, [question_id]).get(question_id)
    if not question or question.conversation_id != turn.conversation.id or not (option := question.option(number)):
        turn.say_idly(Reply.OLD_BUTTON)
    elif not question.closed_at or confirmation.is_late_no(question, option):
        _ON_ANSWER[question.kind](turn, question, option)
    elif option != question.answer:  # a double tap needs no second reply
        turn.say_idly(Reply.OLD_BUTTON)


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
    if intent is Intent.PERSON:
        commands.obey(turn, Command.PERSON)
    elif intent is Intent.STATUS or turn.named_among(turn.own_cases):
        commands.obey(turn, Command.STATUS)
    elif intent is Intent.GREETING:
        commands.obey(turn, Command.MENU)
    elif intent is Intent.THANKS and turn.reading.agrees is None:
        return  # an answer would only cost them money
    elif turn.conversation.is_crew and crew.jobs(turn):
        crew.list_jobs(turn)
    else:
        if turn.state.idle:
            turn.tell_staff(TaskKind.NOT_UNDERSTOOD)
        turn.say_idly(Reply.NOT_UNDERSTOOD)
