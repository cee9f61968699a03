"""Keeping a pool of threads busy with rows leased from the database."""

import threading
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Generic, TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")

LOOK_AGAIN_SECONDS = 0.05


class Pump(ABC, Generic[Item, Result]):
    """Leases no more than it has free threads for, so nothing waits in memory, and a slow item holds one thread."""

    def __init__(self, threads: int) -> None:
        self.nudged = threading.Event()
        self._threads = threads
        self._pool = ThreadPoolExecutor(threads, type(self).__name__)
        self._results: deque[Result] = deque()
        self._busy = 0

    @abstractmethod
    def exchange(self, results: Sequence[Result], room: int) -> Sequence[Item]:
        """Record the results and lease up to `room` new items, in one transaction."""

    @abstractmethod
    def work(self, item: Item) -> Result:
        """Runs on a pool thread, and does not raise."""

    def step(self, take_more: bool = True) -> None:
        results = list(self._results.copy())
        items = self.exchange(results, self._threads - self._busy + len(results) if take_more else 0)
        for _ in results:  # only now, so that a database outage loses none
            self._results.popleft()
        self._busy += len(items) - len(results)
        for item in items:
            self._pool.submit(self._run, item)

    def run_until_idle(self, is_stopping: Callable[[], bool]) -> None:
        self.nudged.set()
        while self._busy or self.nudged.is_set():
            self.nudged.wait(LOOK_AGAIN_SECONDS)
            self.nudged.clear()
            self.step(take_more=not is_stopping())

    def close(self) -> None:
        """Let what is in flight finish, so that a clean stop repeats nothing."""
        self._pool.shutdown()
        self.step(take_more=False)

    def _run(self, item: Item) -> None:
        self._results.append(self.work(item))
        self.nudged.set()
