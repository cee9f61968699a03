"""The inbox job: understand a batch of messages, then screen and answer them in one transaction."""

import logging
from collections.abc import Sequence

from bot.engine import take_turn
from bot.knowledge import Knowledge
from bot.screen import screen
from bot.understanding.reading import Reading
from core.messaging import attachments, inbox
from core.messaging.inbox import AlreadyHandled, Message
from core.people import conversations
from workers.runtime import Runtime

log = logging.getLogger(__name__)

BATCH = 64

Bundle = list[Message]  # what makes one turn: a message, or the messages of an album


def drain(runtime: Runtime, shard: int | None = None) -> bool:
    """Handle one batch. True if more may be waiting that no wake-up will announce."""
    with runtime.database.read() as view:
        if not (messages := inbox.next_batch(view, BATCH, shard)):
            return False
        knowledge = runtime.library.current(view)
    try:
        _handle(runtime, knowledge, _bundled(messages))
    except AlreadyHandled:
        return True
    except Exception:
        _handle_one_by_one(runtime, knowledge, messages)
    return len(messages) == BATCH


def _handle(runtime: Runtime, knowledge: Knowledge, bundles: Sequence[Bundle]) -> None:
    messages = [message for bundle in bundles for message in bundle]
    readings = {
        message.id: Reading() if message.reacts_to else knowledge.reader.read(message.text) for message in messages
    }
    with runtime.database.write() as tx:
        inbox.finish(tx, [message for message in messages if message.ready])
        inbox.mark_screened(tx, [message for message in messages if not message.ready])
        locked = conversations.lock(tx, {message.conversation_id for message in messages})
        for bundle in bundles:
            conversation = locked[bundle[0].conversation_id]
            for message in bundle:
                if not message.screened:
                    screen(tx, runtime.town, conversation, message, readings[message.id])
            lead = max(bundle, key=lambda message: len(message.text))
            if lead.ready:
                attached = attachments.of_messages(tx, [each.id for each in bundle]) if lead.has_attachments else ()
                take_turn(tx, runtime.town, knowledge, conversation, lead, readings[lead.id], attached)


def _handle_one_by_one(runtime: Runtime, knowledge: Knowledge, messages: Sequence[Message]) -> None:
    """Find the message that spoiled its batch. Screening goes first, so that no failing turn can swallow a danger."""
    stuck: set[int] = set()

    def attempt(bundle: Bundle) -> None:
        try:
            _handle(runtime, knowledge, [bundle])
        except Exception as error:
            stuck.add(bundle[0].conversation_id)
            if not isinstance(error, AlreadyHandled):
                log.exception("message %d failed", bundle[0].id)
                with runtime.database.write() as tx:
                    inbox.fail(tx, bundle[0], type(error).__name__)

    for message in messages:
        if not message.screened:
            attempt([message._replace(ready=False)])
    for bundle in _bundled([message._replace(screened=True) for message in messages if message.ready]):
        if bundle[0].conversation_id not in stuck:
            attempt(bundle)


def _bundled(messages: Sequence[Message]) -> list[Bundle]:
    bundles: list[Bundle] = []
    latest: dict[int, Bundle] = {}
    for message in messages:
        bundle = latest.get(message.conversation_id)
        if not bundle or not _continues_album(bundle, message):
            bundle = latest[message.conversation_id] = []
            bundles.append(bundle)
        bundle.append(message)
    return bundles


def _continues_album(bundle: Bundle, message: Message) -> bool:
    last = bundle[-1]
    is_close_behind = message.received_at - last.received_at <= inbox.ALBUM_WAIT
    # Two captions are two things said, such as two jobs done.
    is_second_caption = bool(message.text) and any(each.text for each in bundle)
    return last.album and message.album and message.ready and is_close_behind and not is_second_caption
