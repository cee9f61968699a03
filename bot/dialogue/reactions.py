"""An emoji on a message, or a phone's words for one. It opens nothing, and speaks only of the message it is on."""

from bot.dialogue import confirmation
from bot.dialogue.turn import Turn
from bot.understanding.reading import Reading
from core.messaging import outbox
from core.messaging.inbox import Message
from core.messaging.notices import Notice
from core.messaging.outbox import Sent
from core.storage.database import View

_CUT_SHORT = "….\n "


def is_reaction(message: Message, reading: Reading) -> bool:
    return message.reacts_to is not None or reading.tapback is not None


def target_of(view: View, message: Message, reading: Reading) -> Sent | None:
    """The message of ours that it is on."""
    quoted = _squeezed((reading.tapback or "").rstrip(_CUT_SHORT))
    for sent in outbox.recently_sent(view, message.conversation_id):
        if (message.reacts_to and sent.provider_id == message.reacts_to) or (quoted and quoted in _squeezed(sent.text)):
            return sent
    return None


def heed(turn: Turn) -> None:
    """A thumb on "is it fixed?" may mean yes or only "seen", so it draws the question again, and is no yes."""
    turn.because("A reaction, which opens nothing.")
    question, target = turn.open_question(Notice.IS_IT_FIXED), target_of(turn.tx, turn.message, turn.reading)
    is_removal = not turn.message.text
    if question and target and target.question_id == question.id and not is_removal:
        confirmation.ask_again(turn, question)


def _squeezed(text: str) -> str:
    return " ".join(text.split())
