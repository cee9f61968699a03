"""The jobs on threads of the web process: a whole gateway with nothing else to run."""

import logging
import threading
from collections.abc import Callable
from functools import partial
from typing import Self

from core.storage.database import Queue, Wake
from workers.drain import drain
from workers.duties import PAUSE_AFTER_ERROR_SECONDS, start_duties
from workers.runtime import Runtime
from workers.sender import Sender
from workers.slow import SlowLane

log = logging.getLogger(__name__)


class EmbeddedWorkers:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._stopping = threading.Event()
        self._sender, self._slow_lane = Sender(runtime), SlowLane(runtime)
        self._bells = {
            Queue.INBOX: threading.Event(),
            Queue.OUTBOX: self._sender.nudged,
            Queue.DISPATCH: self._sender.nudged,
            Queue.SLOW: self._slow_lane.nudged,
        }
        steps: dict[Queue, Callable[[], None]] = {
            Queue.INBOX: self._drain,
            Queue.OUTBOX: partial(self._sender.run_until_idle, self._stopping.is_set),
            Queue.SLOW: partial(self._slow_lane.run_until_idle, self._stopping.is_set),
        }
        self._threads = [
            threading.Thread(target=self._serve, args=(queue, step), name=queue, daemon=True)
            for queue, step in steps.items()
        ]

    def __enter__(self) -> Self:
        self._runtime.warm_up()
        self._runtime.database.wake = self._ring
        self._ring_all()
        for thread in self._threads:
            thread.start()
        self._duties = start_duties(self._runtime)
        return self

    def __exit__(self, *error: object) -> None:
        self._stopping.set()
        self._ring_all()
        for duty in self._duties:
            duty.stop()
        for thread in self._threads:
            thread.join()
        self._sender.close()
        self._slow_lane.close()

    def _ring(self, wakes: set[Wake]) -> None:
        for queue in {wake.queue for wake in wakes}:
            self._bells[queue].set()

    def _ring_all(self) -> None:
        self._ring({Wake(queue, 0) for queue in Queue})

    def _serve(self, queue: Queue, step: Callable[[], None]) -> None:
        bell = self._bells[queue]
        while not self._stopping.is_set() and bell.wait():
            bell.clear()
            try:
                step()
            except Exception:
                log.exception("the %s job failed", queue)
                self._stopping.wait(PAUSE_AFTER_ERROR_SECONDS)
                bell.set()

    def _drain(self) -> None:
        if drain(self._runtime):
            self._bells[Queue.INBOX].set()
