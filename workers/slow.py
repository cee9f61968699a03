"""The slow lane: many jobs at once, each tried again until its recipe gives up."""

import logging
from collections.abc import Sequence

from core import jobs
from core.evidence.verdict import NoVerdict
from core.jobs import Job
from core.messaging.wire import SendFailure
from core.places.geocoder import GeocoderFailed
from core.retries import wait_after
from workers.pump import Pump
from workers.runtime import Runtime
from workers.slow_jobs import RECIPES

log = logging.getLogger(__name__)

THREADS = 24


class SlowLane(Pump[Job, None]):
    def __init__(self, runtime: Runtime) -> None:
        super().__init__(THREADS)
        self._runtime = runtime

    def exchange(self, results: Sequence[None], lingering: Sequence[Job], room: int) -> list[Job]:
        with self._runtime.database.write() as tx:
            for job in lingering:
                jobs.renew(tx, job)
            return jobs.claim(tx, room)

    def work(self, item: Job) -> None:
        try:
            self._attempt(item)
        except Exception:
            log.exception("job %d will run again when its lease ends", item.id)

    def _attempt(self, job: Job) -> None:
        runtime, recipe = self._runtime, RECIPES[job.kind]
        try:
            commit = recipe.run(runtime, job.subject_id)
            with runtime.database.write() as tx:
                if jobs.finish(tx, job):
                    commit(tx)
            return
        except (SendFailure, NoVerdict, GeocoderFailed) as failure:
            log.warning("%s %d failed: %s", job.kind, job.subject_id, failure)
        except Exception:
            log.exception("%s %d failed", job.kind, job.subject_id)
        with runtime.database.write() as tx:
            recipe.on_each_failure(tx, runtime, job.subject_id)
            if wait := wait_after(job.failures + 1, recipe.most_tries):
                jobs.retry(tx, job, wait)
            elif jobs.finish(tx, job):
                recipe.on_giving_up(tx, runtime, job.subject_id)
