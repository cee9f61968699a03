"""An SMS number carries only so many segments a second. The surplus waits here, where danger can overtake it."""

from datetime import timedelta

from sqlalchemy import bindparam, select, update

from core.messaging.segments import count_segments
from core.messaging.tables import backlogs
from core.messaging.wire import Channel
from core.storage.database import Transaction, View

LONGEST_BACKLOG = timedelta(seconds=30)

_IS_SMS = backlogs.c.channel == Channel.SMS
_READ = select(backlogs.c.clears_at).where(_IS_SMS)
_LOCK = _READ.with_for_update()
_SAVE = update(backlogs).where(_IS_SMS).values(clears_at=bindparam("clears"))


def sms_has_room(view: View) -> bool:
    return bool(view.run(_READ).scalar_one() - view.now <= LONGEST_BACKLOG)


class Pace:
    """The estimate of the provider's backlog, locked for one transaction so that senders share it."""

    def __init__(self, tx: Transaction, segments_per_second: float) -> None:
        self._tx = tx
        self._rate = segments_per_second
        self._clears_at = max(tx.run(_LOCK).scalar_one(), tx.now)

    @property
    def has_room(self) -> bool:
        return bool(self._clears_at - self._tx.now <= LONGEST_BACKLOG)

    def spend(self, text: str) -> None:
        self._clears_at += timedelta(seconds=count_segments(text) / self._rate)

    def save(self) -> None:
        if self._clears_at > self._tx.now:
            self._tx.run(_SAVE, clears=self._clears_at)
