"""Telegram behind the adapter interface."""

import hmac
import json
from urllib.parse import urlencode

from pydantic import BaseModel, ConfigDict, TypeAdapter
from telegram import (
    Bot,
    InlineKeyboardButton,
    InlineKeyboardMarkup,
    KeyboardButton,
    LinkPreviewOptions,
    Message,
    ReplyKeyboardMarkup,
)
from telegram.error import InvalidToken

from channels.adapter import BadSignature, Webhook
from channels.parsing import header
from channels.telegram.connection import TIMEOUT_SECONDS, TRANSFER_SECONDS, Connection
from channels.telegram.updates import UPDATE_KINDS, read_update
from core.messaging.wire import Abilities, Channel, Inbound, Outbound, Receipt, Rejected, Retryable, TooLarge

API_URL = "https://api.telegram.org"
# Telegram allows more and longer buttons than a phone's screen shows well.
ABILITIES = Abilities(text_length=4096, caption_length=1024, button_counts=range(1, 11), button_length=40)
NO_PREVIEW = LinkPreviewOptions(is_disabled=True)


class Numbered(BaseModel):
    """Just enough of an update to move past it, whatever else it holds."""

    model_config = ConfigDict(extra="allow")

    update_id: int


BATCH = TypeAdapter(list[Numbered])


class TelegramAdapter:
    def __init__(self, *, token: str, webhook_secret: str | None = None, api_url: str | None = None) -> None:
        self._bot_id, _, key = token.partition(":")
        if not (self._bot_id.isdecimal() and key):  # or else the whole secret would pass for the bot's id
            raise ValueError("A Telegram bot token is the bot's id, a colon and a key, as BotFather gives it")
        self._webhook_secret = webhook_secret
        self._connection = Connection(token, (api_url or API_URL).rstrip("/"))

    def receive(self, hook: Webhook) -> list[Inbound | Receipt]:
        offered = header(hook, "X-Telegram-Bot-Api-Secret-Token")
        if not (self._webhook_secret and offered.isascii()):
            raise BadSignature
        if not hmac.compare_digest(offered.encode(), self._webhook_secret.encode()):
            raise BadSignature
        try:
            payload = json.loads(hook.body)
        except (ValueError, RecursionError):
            return []
        message = read_update(payload, self._bot_id)
        return [message] if message else []

    def poll(self, offset: int | None, seconds: int) -> tuple[list[Inbound], int | None]:
        """Wait for messages. Store them before polling with the returned offset, which makes Telegram forget them."""
        query = urlencode({"offset": offset or 0, "timeout": seconds, "allowed_updates": json.dumps(UPDATE_KINDS)})
        patience = seconds + TIMEOUT_SECONDS

        async def get_updates(bot: Bot) -> list[Numbered]:
            # Not Bot.get_updates, which fails a whole batch, for ever, on one update that it cannot parse.
            batch = await bot.request.post(f"{bot.base_url}/getUpdates?{query}", read_timeout=patience)
            return BATCH.validate_python(batch)

        updates = self._connection.call(get_updates, patience)
        messages = [message for update in updates if (message := read_update(update.model_dump(), self._bot_id))]
        return messages, updates[-1].update_id + 1 if updates else offset

    def abilities(self, channel: Channel, handle: str) -> Abilities:
        return ABILITIES

    def fetch(self, ref: str, limit: int) -> bytes:
        return self._connection.call(lambda bot: _download(bot, ref, limit), TRANSFER_SECONDS)

    def send(self, message: Outbound) -> str:
        chat, text, keyboard = message.handle, message.text, _keyboard(message)
        sent: Message
        if message.photo:
            try:
                photo = message.photo.read()  # here, so that a slow store does not hold up the event loop
            except FileNotFoundError:
                raise Rejected("photo missing") from None
            except OSError:
                raise Retryable("photo store unavailable") from None
            sent = self._connection.call(
                lambda bot: bot.send_photo(chat, photo, caption=text, filename="photo.jpg", reply_markup=keyboard),
                TRANSFER_SECONDS,
            )
        else:
            sent = self._connection.call(
                lambda bot: bot.send_message(chat, text, link_preview_options=NO_PREVIEW, reply_markup=keyboard)
            )
        if not isinstance(sent, Message):
            raise Retryable("telegram answer malformed")
        return f"{chat}:{sent.message_id}"  # a message's id is unique only within its chat

    def acknowledge_tap(self, tap_id: str) -> None:
        """Stop the spinner on a tapped button. Rejected if the tap is too old."""
        self._connection.call(lambda bot: bot.answer_callback_query(tap_id))

    def close(self) -> None:
        self._connection.close()


def _keyboard(message: Outbound) -> InlineKeyboardMarkup | ReplyKeyboardMarkup | None:
    """A message carries one keyboard at most."""
    if message.buttons:
        return InlineKeyboardMarkup.from_column(
            [InlineKeyboardButton(button.label, callback_data=button.payload) for button in message.buttons]
        )
    if message.contact_button:
        button = KeyboardButton(message.contact_button, request_contact=True)
        return ReplyKeyboardMarkup.from_button(button, resize_keyboard=True, one_time_keyboard=True)
    return None


async def _download(bot: Bot, file_id: str, limit: int) -> bytes:
    file = await bot.get_file(file_id)
    if (file.file_size or 0) > limit:
        raise TooLarge("telegram file too large")
    if not (file.file_path or "").startswith(bot.base_file_url):  # the SDK would read a path from our own disk
        raise Rejected("telegram file has no link")
    try:
        content = await file.download_as_bytearray()  # Telegram serves bots no more than 20 MB
    except InvalidToken:  # the SDK's name for any 404, though getFile has just accepted the token
        raise Retryable("telegram file not ready") from None
    if len(content) > limit:
        raise TooLarge("telegram file too large")
    return bytes(content)
