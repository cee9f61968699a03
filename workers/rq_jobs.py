"""The RQ jobs, and the process that serves one queue. The work itself is the same as in embedded mode."""

import logging
from contextlib import ExitStack
from functools import cached_property
from typing import Any

from redis import Redis
from rq import SimpleWorker
from rq.job import Job
from rq.serializers import JSONSerializer

from core.messaging import delivery
from core.messaging.delivery import Share
from core.storage.database import Queue, Wake
from workers.drain import drain
from workers.duties import start_duties
from workers.logs import configure_logging
from workers.redis_bell import RedisBell
from workers.runtime import Runtime
from workers.sender import Sender
from workers.settings import Settings
from workers.slow import SlowLane

log = logging.getLogger(__name__)


class QueueWorker(SimpleWorker):
    """Runs jobs without forking, so the model and the connections last from one job to the next."""

    current: "QueueWorker"

    def __init__(self, runtime: Runtime, queue: Queue, redis_url: str) -> None:
        super().__init__([queue.value], connection=Redis.from_url(redis_url), serializer=JSONSerializer)
        self.runtime = runtime
        self.bell = RedisBell(redis_url)
        runtime.database.wake = self.bell.ring
        QueueWorker.current = self

    @cached_property
    def reply_sender(self) -> Sender:
        return Sender(self.runtime, Share.THE_REST)

    @cached_property
    def order_sender(self) -> Sender:
        return Sender(self.runtime, Share.WORK_ORDERS)

    @cached_property
    def slow_lane(self) -> SlowLane:
        return SlowLane(self.runtime)

    def is_stopping(self) -> bool:
        return bool(self._stop_requested)

    def handle_exception(self, job: Job, *exc_info: Any) -> None:
        """RQ's own report quotes the exception, which may quote a resident."""
        log.error("%s failed", job.func_name, exc_info=exc_info)


def drain_inbox(shard: int) -> None:
    worker = _answer(Queue.INBOX, shard)
    if drain(worker.runtime, shard):
        worker.bell.ring({Wake(Queue.INBOX, shard)})  # to the back of the queue, so that every shard gets its turn


def send_outbox(shard: int) -> None:
    """The shard only spreads wake-ups over the workers. Each takes whatever is due, most urgent first."""
    worker = _answer(Queue.OUTBOX, shard)
    worker.reply_sender.run_until_idle(worker.is_stopping)


def dispatch_order(case_id: int) -> None:
    """Other orders that are due go along, so that a slow provider does not queue them one behind another."""
    worker = _answer(Queue.DISPATCH, case_id)
    with worker.runtime.database.read() as view:
        is_waiting = delivery.has_unsent_order(view, case_id)
    if is_waiting:
        worker.order_sender.run_until_idle(worker.is_stopping)


def run_slow_jobs(shard: int) -> None:
    worker = _answer(Queue.SLOW, shard)
    worker.slow_lane.run_until_idle(worker.is_stopping)


def _answer(queue: Queue, key: int) -> QueueWorker:
    QueueWorker.current.bell.answer(queue, key)
    return QueueWorker.current


def serve_queue(settings: Settings, queue: Queue) -> None:
    """The whole life of one worker process."""
    assert settings.redis_url
    configure_logging()
    with Runtime(settings) as runtime, ExitStack() as running:
        worker = QueueWorker(runtime, queue, settings.redis_url.get_secret_value())
        _ = (
            runtime.library.current()
            if queue is Queue.INBOX
            else (runtime.adapters, runtime.links, runtime.media, runtime.geocoder)
        )
        for duty in start_duties(runtime) if queue is Queue.SLOW else ():
            running.callback(duty.stop)
        worker.work(logging_level="WARNING")
