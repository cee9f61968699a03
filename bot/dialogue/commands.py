"""The words that always work."""

from bot.dialogue import aid, crew
from bot.dialogue.turn import Turn
from bot.replies import Reply
from bot.understanding.reading import Command
from core.messaging.questions import Question
from core.messaging.wire import Channel
from core.people import conversations
from core.tasks import TaskKind
from locales.catalogs import languages

MOST_CASES_IN_A_STATUS = 3


def obey(turn: Turn, command: Command) -> None:
    match command:
        case Command.JOIN if turn.conversation.channel is Channel.TELEGRAM:
            turn.say_idly(Reply.SHARE_NUMBER)
        case Command.STATUS | Command.MENU | Command.HELP if turn.conversation.is_crew and crew.jobs(turn):
            crew.list_jobs(turn)
        case Command.STATUS:
            _give_status(turn)
        case Command.PLAN:
            aid.repeat_plan(turn)
        case Command.MORE:
            aid.continue_plan(turn)
        case Command.LANGUAGE if turn.reading.language:
            _set_language(turn, turn.reading.language)
        case Command.LANGUAGE:
            if turn.may_reply_idly():
                turn.ask(Reply.WHICH_LANGUAGE, languages())
        case Command.PERSON:
            turn.tell_staff(TaskKind.PERSON_WANTED)
            turn.say_idly(Reply.PERSON_ASKED_FOR)
        case Command.SMS if turn.can_fall_back_on_sms:
            conversations.agree_to_sms(turn.tx, turn.conversation)
            turn.say_idly(Reply.SMS_AGREED)
        case Command.ALERTS:
            turn.say_idly(Reply.NO_ALERTS)
        case _:
            turn.say_idly(Reply.MENU)


def on_language_chosen(turn: Turn, question: Question, language: str) -> None:
    turn.close(question.id, language)
    _set_language(turn, language)


def _set_language(turn: Turn, language: str) -> None:
    conversations.set_language(turn.tx, turn.conversation, language, chosen=True)
    turn.say_idly(Reply.LANGUAGE_SET)


def _give_status(turn: Turn) -> None:
    """Only ever of their own reports, whatever number they name."""
    unfinished = [case for case in turn.own_cases if not case.ended_at]
    wanted = turn.named_among(turn.own_cases) or unfinished or turn.own_cases[:1]
    for case in wanted[:MOST_CASES_IN_A_STATUS]:
        turn.say_idly(Reply.CASE_STATUS, case)
    if not wanted:
        turn.say_idly(Reply.NO_CASES)
