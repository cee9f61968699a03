"""Private chats with a Telegram bot."""

from channels.telegram.adapter import TelegramAdapter

__all__ = ["TelegramAdapter"]
