"""Keeping a pool of threads busy with rows leased from the database."""

import threading
import time
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass
from typing import Generic, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

LOOK_AGAIN_SECONDS = 0.05
RENEW_AFTER_SECONDS = 4


@dataclass(slots=True)
class _Leased(Generic[Item]):
    item: Item
    at: float


class Pump(ABC, Generic[Item, Result]):
    """Leases no more than it has free threads for, so nothing waits in memory, and a slow item holds one thread."""

    def __init__(self, threads: int) -> None:
        self.nudged = threading.Event()
        self._threads = threads
        self._pool = ThreadPoolExecutor(threads, type(self).__name__)
        self._in_hand: dict[Future[Result], _Leased[Item]] = {}

    @abstractmethod
    def exchange(self, results: Sequence[Result], lingering: Sequence[Item], room: int) -> Sequence[Item]:
        """In one transaction: record the results, renew the leases of slow items, and lease up to `room` more."""

    @abstractmethod
    def work(self, item: Item) -> Result:
        """Runs on a pool thread, and does not raise."""

    def run_until_idle(self, is_stopping: Callable[[], bool]) -> None:
        """Once stopping, it still lets what is in hand finish, so that a clean stop repeats nothing."""
        self.nudged.set()
        while self._in_hand or self.nudged.is_set():
            self.nudged.wait(LOOK_AGAIN_SECONDS)
            self.nudged.clear()
            self._step(take_more=not is_stopping())

    def close(self) -> None:
        self._pool.shutdown()

    def _step(self, take_more: bool) -> None:
        now = time.monotonic()
        done = [future for future in self._in_hand if future.done()]
        lingering = [leased for leased in self._in_hand.values() if now - leased.at > RENEW_AFTER_SECONDS]
        room = self._threads - len(self._in_hand) + len(done) if take_more else 0
        items = self.exchange([future.result() for future in done], [leased.item for leased in lingering], room)
        for future in done:  # only now, so that a database outage loses no result
            del self._in_hand[future]
        for leased in lingering:
            leased.at = now
        for item in items:
            future = self._pool.submit(self.work, item)
            self._in_hand[future] = _Leased(item, now)
            future.add_done_callback(lambda _: self.nudged.set())
