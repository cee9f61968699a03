"""Wake-ups over Redis, as RQ jobs. They carry ids only, so losing Redis loses nothing."""

import logging
import time

import rq
from redis import Redis, RedisError
from rq.serializers import JSONSerializer

from core.messaging.inbox import SHARDS
from core.storage.database import Queue, Wake

log = logging.getLogger(__name__)

FLAG_SECONDS = 5  # after this a job is taken for lost, and another may be queued
TIMEOUT_SECONDS = 0.5
QUIET_AFTER_ERROR_SECONDS = 2

JOBS = {
    Queue.INBOX: "workers.rq_jobs.drain_inbox",
    Queue.OUTBOX: "workers.rq_jobs.send_outbox",
    Queue.DISPATCH: "workers.rq_jobs.dispatch_order",
    Queue.SLOW: "workers.rq_jobs.run_slow_jobs",
}


class RedisBell:
    def __init__(self, url: str) -> None:
        self._redis = Redis.from_url(url, socket_timeout=TIMEOUT_SECONDS, socket_connect_timeout=TIMEOUT_SECONDS)
        self._queues = {name: rq.Queue(name.value, self._redis, serializer=JSONSerializer) for name in Queue}
        self._quiet_until = 0.0

    def ring(self, wakes: set[Wake]) -> None:
        """Never raises: the work is committed, and the sweeper will ring again."""
        if time.monotonic() < self._quiet_until:
            return  # a dead Redis must not slow every webhook
        try:
            for queue, key in {(queue, key if queue is Queue.DISPATCH else key % SHARDS) for queue, key in wakes}:
                # The flag lets one job wait for each shard or order, however many messages arrive.
                if self._redis.set(_flag(queue, key), 1, nx=True, ex=FLAG_SECONDS):
                    self._queues[queue].enqueue(JOBS[queue], key, job_timeout=-1, result_ttl=0, failure_ttl=3600)
        except RedisError as error:
            log.warning("Redis did not take a wake-up: %s", type(error).__name__)
            self._quiet_until = time.monotonic() + QUIET_AFTER_ERROR_SECONDS

    def answer(self, queue: Queue, key: int) -> None:
        """Call before looking for work, so that whatever arrives later rings afresh."""
        self._redis.delete(_flag(queue, key))


def _flag(queue: Queue, key: int) -> str:
    return f"civicline:rung:{queue}:{key}"
