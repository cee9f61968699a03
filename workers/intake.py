"""Storing what providers deliver. Nothing is acknowledged before it is committed."""

import threading
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass

from core.messaging import delivery, inbox
from core.messaging.wire import Inbound, Receipt
from core.storage.database import Database


@dataclass(slots=True)
class _Delivery:
    events: Sequence[Inbound | Receipt]
    is_stored: bool = False


class Intake:
    """Group commit: one thread commits for all that are waiting. There is no timer, so a lone request never waits."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self._waiting: deque[_Delivery] = deque()
        self._committing = threading.Lock()

    def accept(self, events: Sequence[Inbound | Receipt]) -> None:
        if not events:
            return
        own = _Delivery(events)
        self._waiting.append(own)
        with self._committing:
            if not own.is_stored and (group := [self._waiting.popleft() for _ in range(len(self._waiting))]):
                try:
                    self._store(group)
                except Exception:
                    if group == [own]:
                        raise
            if not own.is_stored:
                self._store([own])  # the group failed, and one bad message must not take the others with it

    def _store(self, group: list[_Delivery]) -> None:
        with self._database.write() as tx:
            for event in (event for each in group for event in each.events):
                if isinstance(event, Inbound):
                    inbox.store(tx, event)
                else:
                    delivery.apply_receipt(tx, event)
        for each in group:
            each.is_stored = True
