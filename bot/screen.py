"""What cannot wait its turn: danger, STOP and START."""

from bot.dialogue import reactions
from bot.replies import Reply
from bot.understanding.reading import Command, Reading
from core.messaging import outbox
from core.messaging.inbox import Message
from core.messaging.notices import Lane, Notice
from core.messaging.wire import Channel, Consent
from core.people import conversations, paging
from core.people.conversations import Conversation
from core.storage.database import Transaction
from core.town import Town


def screen(tx: Transaction, town: Town, conversation: Conversation, message: Message, reading: Reading) -> None:
    """Runs once for every message, as soon as it is stored."""
    is_new_language = reading.language != (conversation.language or town.language)
    if reading.language and is_new_language and not conversation.chose_language:
        conversations.set_language(tx, conversation, reading.language, chosen=False)
    if conversation.unreachable:
        conversation.unreachable = False
        conversations.set_unreachable(tx, conversation.id, False)

    is_night = town.quiet_hours.include(tx.now.astimezone(town.zone))
    if conversation.channel is Channel.WHATSAPP or conversation.restricted or is_night:
        outbox.wake_up(tx, conversation.id)

    if reading.danger and not (reading.tapback and reactions.target_of(tx, message, reading)):  # not our own words
        if reading.danger.is_restricted:
            conversations.restrict(tx, conversation.person_id)
        is_staffed = paging.call_for_danger(tx, town, conversation.id)
        # A chosen language yields here: this reply must be read by whoever holds the phone.
        outbox.post(
            tx,
            conversation.id,
            Notice.DANGER,
            Lane.DANGER,
            danger=reading.danger,
            staffed=is_staffed,
            language=reading.language,
        )
    _heed_consent(tx, conversation, message, reading)


def is_stop(message: Message, reading: Reading) -> bool:
    return message.consent is Consent.STOPPED or reading.command is Command.STOP


def _heed_consent(tx: Transaction, conversation: Conversation, message: Message, reading: Reading) -> None:
    stops = is_stop(message, reading)
    starts = message.consent is Consent.STARTED or reading.command is Command.START
    provider_confirms = message.consent is not None
    if (stops or starts) and stops != conversation.opted_out:
        conversation.opted_out = stops
        conversations.set_opted_out(tx, conversation.id, stops)
        if not provider_confirms:
            outbox.post(tx, conversation.id, Notice.STOPPED if stops else Reply.STARTED, Lane.REPLY)
    elif starts and not provider_confirms:
        outbox.post(tx, conversation.id, Reply.MENU, Lane.REPLY)  # how every Telegram chat begins
