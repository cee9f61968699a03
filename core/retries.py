"""How long to wait before trying again."""

from datetime import timedelta

# Twice more within 20 seconds, since most faults pass quickly; then for about eight hours.
_WAITS = (1, 4, 20, 60, 300, 900, 3600, 3 * 3600, 4 * 3600)


def wait_after(failures: int, most_tries: int = len(_WAITS) + 1) -> timedelta | None:
    """None when it is time to give up."""
    return timedelta(seconds=_WAITS[failures - 1]) if failures < most_tries else None
