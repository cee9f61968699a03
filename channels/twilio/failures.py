"""Twilio's error codes, sorted by what we can do about them."""

from core.messaging.wire import OptedOut, OutsideWindow, Rejected, Retryable, SendFailure, Unreachable

OPTED_OUT = 21610
OUTSIDE_WINDOW = 63016
BAD_ADDRESS = frozenset({21211, 21614, 30004, 30005, 30006, 63003, 63024})
BUSY = frozenset({20429, 20500, 20503, 21611, 30001, 30017, 30022, 63018})
HANDSET_AWAY = frozenset({30003, 30008})
HANDSET_AWAY_SECONDS = 900  # each try is billed, and a phone that is off stays off for a while


def failure_for(code: int, status: int | None = None, retry_after: float = 0) -> SendFailure:
    """`status` is that of the HTTP answer, and decides for a code that we do not know. A receipt has none."""
    name = f"twilio {code}"
    if code == OPTED_OUT:
        return OptedOut(name)
    if code == OUTSIDE_WINDOW:
        return OutsideWindow(name)
    if code in BAD_ADDRESS:
        return Unreachable(name)
    if code in HANDSET_AWAY:
        return Retryable(name, HANDSET_AWAY_SECONDS)
    if code in BUSY or (status is not None and is_passing(status)):
        return Retryable(name, retry_after)
    return Rejected(name)


def is_passing(status: int) -> bool:
    return status in (408, 429) or status >= 500
