"""The SDK's errors as ours. None of their text is passed on, since it can hold the bot's token."""

from datetime import timedelta

from telegram.error import BadRequest, ChatMigrated, Conflict, Forbidden, InvalidToken, RetryAfter, TimedOut

from core.messaging.wire import OptedOut, Rejected, Retryable, SendFailure, TooLarge, Unreachable


def failure_for(error: Exception) -> SendFailure:
    # Telegram has no error codes beyond the HTTP status: the rest is told only in words.
    description = str(error).lower()
    match error:
        case SendFailure():
            return error
        case RetryAfter(retry_after=wait):
            return Retryable("telegram 429", wait.total_seconds() if isinstance(wait, timedelta) else wait)
        case Forbidden() if "blocked" in description:
            return OptedOut("telegram 403 blocked")
        case Forbidden():
            return Unreachable("telegram 403")
        case ChatMigrated():
            return Unreachable("telegram 400 chat moved")
        case BadRequest() if "chat not found" in description:
            return Unreachable("telegram 400 chat not found")
        case BadRequest() if "file is too big" in description:
            return TooLarge("telegram file too large")
        case BadRequest() if "temporarily unavailable" in description:
            return Retryable("telegram file not ready")
        case BadRequest():
            return Rejected("telegram 400")
        case InvalidToken():
            return Rejected("telegram token refused")
        case Conflict() if "webhook" in description:
            return Rejected("telegram 409 webhook is set")
        case Conflict():
            return Retryable("telegram 409 another poller")
        case TimedOut() | TimeoutError():
            return Retryable("telegram timeout")
        case _:  # a lost connection, a 5xx, or an answer that the SDK could not read
            return Retryable(f"telegram {type(error).__name__}")
