"""The slow lane. A job does its waiting outside any transaction, and returns what to commit."""

import logging
import threading
from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from bot.dialogue import report
from core import jobs
from core.cases import case as cases
from core.evidence import checks, gate, pictures, proofs
from core.evidence.checks import Finding
from core.evidence.tables import Refusal
from core.evidence.verdict import NoVerdict
from core.jobs import Job, JobKind
from core.messaging import attachments, inbox
from core.messaging.attachments import Attached, media_key
from core.messaging.tables import Fetch
from core.messaging.wire import Rejected, SendFailure, TooLarge
from core.retries import wait_after
from core.storage.database import Transaction
from workers.pump import Pump
from workers.runtime import Runtime

log = logging.getLogger(__name__)

THREADS = 24
MOST_PHOTOS_FOR_THE_MODEL = 3

Commit = Callable[[Transaction], object]

# Threads are many so that slow providers starve nobody, but a picture being decoded can take 200 MB.
_decoding = threading.BoundedSemaphore(2)


def _nothing(*_: object) -> None:
    """For a job that leaves no trace."""


def fetch_photo(runtime: Runtime, attachment_id: int) -> Commit:
    with runtime.database.read() as view:
        channel, ref = attachments.source(view, attachment_id)
    settle = partial(attachments.settle, attachment_id=attachment_id)
    try:
        content = runtime.adapters[channel].fetch(ref, attachments.LARGEST_FILE)
        with _decoding:
            picture = pictures.prepare(content)
    except (TooLarge, pictures.PictureTooLarge):
        return partial(settle, outcome=Fetch.TOO_LARGE)
    except pictures.NotAPicture:
        return partial(settle, outcome=Fetch.UNREADABLE)
    except Rejected:
        return partial(settle, outcome=Fetch.UNAVAILABLE)
    return partial(settle, outcome=Fetch.STORED, **attachments.keep(runtime.media, picture))


def check_proof(runtime: Runtime, proof_id: int) -> Commit:
    with runtime.database.read() as view:
        proof = proofs.get(view, proof_id)
        finding = checks.examine(view, proof.case_id, proof.id, proofs.photos(view, proof.id))
    return lambda tx: proofs.settle(tx, runtime.town, proof, finding)


def judge_proof(runtime: Runtime, proof_id: int) -> Commit:
    with runtime.database.read() as view:
        proof = proofs.get(view, proof_id)
        case = cases.get(view, proof.case_id)
        before, after = proofs.before_photos_for_model(view, proof), proofs.photos(view, proof_id)
    if not runtime.vision or not gate.is_being_judged(case, proof_id):
        return _nothing

    def read(photos: Sequence[Attached]) -> list[bytes]:
        stored = [photo.stored_sha256 for photo in photos if photo.stored_sha256]
        return [runtime.media.get(media_key(name)) for name in stored[:MOST_PHOTOS_FOR_THE_MODEL]]

    verdict = runtime.vision.judge(case.category or "unknown", read(before), read(after))
    return lambda tx: gate.hear_model(tx, runtime.town, proof_id, verdict, saw_before_photo=bool(before))


def acknowledge_tap(runtime: Runtime, message_id: int) -> Commit:
    with runtime.database.read() as view:
        tap_id = inbox.tap_of(view, message_id)
    if runtime.telegram:
        runtime.telegram.acknowledge_tap(tap_id)
    return _nothing


def file_abandoned_draft(runtime: Runtime, conversation_id: int) -> Commit:
    return lambda tx: report.file_abandoned(tx, conversation_id)


def _photo_is_lost(tx: Transaction, runtime: Runtime, attachment_id: int) -> None:
    attachments.settle(tx, attachment_id, Fetch.UNAVAILABLE)


def _ask_for_another_photo(tx: Transaction, runtime: Runtime, proof_id: int) -> None:
    proofs.settle(tx, runtime.town, proofs.get(tx, proof_id), Finding(Refusal.UNREADABLE))


def _ask_reporters(tx: Transaction, runtime: Runtime, proof_id: int) -> None:
    gate.ask_reporters_now(tx, proofs.get(tx, proof_id).case_id)


class Recipe(NamedTuple):
    run: Callable[[Runtime, int], Commit]
    most_tries: int
    on_each_failure: Callable[[Transaction, Runtime, int], None] = _nothing
    on_giving_up: Callable[[Transaction, Runtime, int], None] = _nothing


RECIPES = {
    JobKind.FETCH_PHOTO: Recipe(fetch_photo, 5, on_giving_up=_photo_is_lost),
    JobKind.CHECK_PROOF: Recipe(check_proof, 5, on_giving_up=_ask_for_another_photo),
    JobKind.JUDGE_PROOF: Recipe(judge_proof, 10, on_each_failure=_ask_reporters),
    JobKind.ACKNOWLEDGE_TAP: Recipe(acknowledge_tap, 1),
    JobKind.FILE_ABANDONED_DRAFT: Recipe(file_abandoned_draft, 10),
}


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
        except (SendFailure, NoVerdict) as failure:
            log.warning("%s %d failed: %s", job.kind, job.subject_id, failure)
        except Exception:
            log.exception("%s %d failed", job.kind, job.subject_id)
        with runtime.database.write() as tx:
            recipe.on_each_failure(tx, runtime, job.subject_id)
            if wait := wait_after(job.failures + 1, recipe.most_tries):
                jobs.retry(tx, job, wait)
            elif jobs.finish(tx, job):
                recipe.on_giving_up(tx, runtime, job.subject_id)
