"""What one process does for all of them, under a lease: sweeping for due work, and polling Telegram."""

import logging
import secrets
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from functools import partial
from typing import TYPE_CHECKING

from sqlalchemy.exc import SQLAlchemyError

from core import jobs
from core.messaging import delivery, inbox, pace
from core.messaging.delivery import Share
from core.messaging.notices import Notice
from core.messaging.wire import SendFailure
from core.storage import leases
from core.storage.database import Database, Queue, View, Wake
from workers.runtime import Runtime

if TYPE_CHECKING:
    from channels.telegram import TelegramAdapter

log = logging.getLogger(__name__)

SWEEP_EVERY_SECONDS = 0.25
POLL_SECONDS = 10
PAUSE_AFTER_ERROR_SECONDS = 2


class Duty:
    """Repeats `step` on a thread for as long as this process holds the lease."""

    def __init__(self, database: Database, name: str, lease: timedelta, step: Callable[[], float]) -> None:
        self._database, self._name, self._lease = database, name, lease
        self._step = step  # returns the seconds to rest
        self._holder = secrets.token_hex(8)
        self._renew_at = 0.0
        self._stopping = threading.Event()
        threading.Thread(target=self._repeat, name=name, daemon=True).start()

    def stop(self) -> None:
        self._stopping.set()
        with suppress(SQLAlchemyError), self._database.write() as tx:  # at worst the lease runs out
            leases.release(tx, self._name, self._holder)

    def _repeat(self) -> None:
        rest = 0.0
        while not self._stopping.wait(rest):
            try:
                rest = self._step() if self._holds_lease() else 1
            except Exception:
                log.exception("the %s failed", self._name)
                rest = PAUSE_AFTER_ERROR_SECONDS

    def _holds_lease(self) -> bool:
        if time.monotonic() >= self._renew_at:
            with self._database.write() as tx:
                if self._stopping.is_set() or not leases.hold(tx, self._name, self._holder, self._lease):
                    return False
            self._renew_at = time.monotonic() + self._lease.total_seconds() / 3
        return True


def start_duties(runtime: Runtime) -> list[Duty]:
    duties = [Duty(runtime.database, "sweeper", timedelta(seconds=5), partial(_sweep, runtime.database))]
    if runtime.telegram and not runtime.settings.telegram_webhook_secret:
        poller = _Poller(runtime, runtime.telegram)
        duties.append(Duty(runtime.database, "telegram poller", timedelta(seconds=2 * POLL_SECONDS), poller.poll))
    return duties


def due_work(view: View) -> set[Wake]:
    """Retries and timers that have come due, and whatever a crash or a lost wake-up left behind."""
    wakes = {Wake(Queue.INBOX, shard) for shard in inbox.shards_with_work(view)}
    for letter in delivery.peek(view, Share.ALL, most=32, sms_has_room=pace.sms_has_room(view)):
        if letter.kind == Notice.WORK_ORDER and letter.case_id:
            wakes.add(Wake(Queue.DISPATCH, letter.case_id))
        else:
            wakes.add(Wake(Queue.OUTBOX, letter.conversation_id))
    if jobs.any_due(view):
        wakes.add(Wake(Queue.SLOW, 0))
    return wakes


def _sweep(database: Database) -> float:
    with database.read() as view:
        wakes = due_work(view)
    database.wake(wakes)
    return SWEEP_EVERY_SECONDS


class _Poller:
    """The offset need not be stored: Telegram repeats what was not confirmed, and the inbox drops repeats."""

    def __init__(self, runtime: Runtime, telegram: "TelegramAdapter") -> None:
        self._runtime, self._telegram = runtime, telegram
        self._offset: int | None = None

    def poll(self) -> float:
        try:
            messages, offset = self._telegram.poll(self._offset, POLL_SECONDS)
        except SendFailure as failure:
            log.warning("polling Telegram failed: %s", failure.code)
            return max(getattr(failure, "after", 0), 2 * PAUSE_AFTER_ERROR_SECONDS)
        self._runtime.intake.accept(messages)
        self._offset = offset  # the next poll confirms these, so only once they are committed
        return 0
