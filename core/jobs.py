"""The slow lane's work: downloads, photo checks, model calls and timers. A row lasts until its job is done."""

from datetime import timedelta
from enum import StrEnum
from typing import NamedTuple

from sqlalchemy import Column, Integer, Table, bindparam, delete, insert, select, update

from core.storage.database import Queue, Transaction, View
from core.storage.schema import Id, Moment, Word, columns, metadata

LEASE = timedelta(seconds=20)


class JobKind(StrEnum):
    FETCH_PHOTO = "fetch_photo"
    CHECK_PROOF = "check_proof"
    JUDGE_PROOF = "judge_proof"
    ACKNOWLEDGE_TAP = "acknowledge_tap"
    FILE_ABANDONED_DRAFTS = "file_abandoned_drafts"
    LOOK_UP_PLACE = "look_up_place"
    LOOK_UP_POINT = "look_up_point"
    ROUTE_CASE = "route_case"
    RING_CLOCK = "ring_clock"
    REVIEW_REACH = "review_reach"
    RETRAIN = "retrain"


jobs = Table(
    "jobs",
    metadata,
    Column("id", Id, primary_key=True),
    Column("kind", Word(JobKind), nullable=False),
    Column("subject_id", Id, nullable=False),
    Column("failures", Integer, nullable=False, server_default="0"),
    Column("due_at", Moment, nullable=False, index=True),
    sqlite_autoincrement=True,  # rows are deleted, and a late worker must not finish a newer job by its old id
)


class Job(NamedTuple):
    id: int
    kind: JobKind
    subject_id: int
    failures: int


_ADD = insert(jobs)
_DUE = select(*columns(Job._fields, jobs)).where(jobs.c.due_at <= bindparam("now")).order_by(jobs.c.due_at)
_ANY_DUE = _DUE.limit(1)
_CLAIM = _DUE.limit(bindparam("most")).with_for_update(skip_locked=True)
_CHANGE = update(jobs).where(jobs.c.id == bindparam("job_id"))
_RENEW = _CHANGE.where(jobs.c.failures == bindparam("seen"))
_FINISH = delete(jobs).where(jobs.c.id == bindparam("job_id"))


def request(tx: Transaction, kind: JobKind, subject_id: int, delay: timedelta = timedelta()) -> None:
    tx.defer(_ADD, kind=kind, subject_id=subject_id, due_at=tx.now + delay)
    if delay <= timedelta():
        tx.wake(Queue.SLOW, subject_id)


def any_due(view: View) -> bool:
    return view.run(_ANY_DUE, now=view.now).first() is not None


def claim(tx: Transaction, most: int) -> list[Job]:
    """If the worker dies, its jobs come due again when the lease runs out."""
    claimed = [Job._make(row) for row in tx.run(_CLAIM, now=tx.now, most=most)]
    for job in claimed:
        renew(tx, job)
    return claimed


def renew(tx: Transaction, job: Job) -> None:
    # A job that has failed since has set its own time.
    tx.run(_RENEW, job_id=job.id, seen=job.failures, due_at=tx.now + LEASE)


def finish(tx: Transaction, job: Job) -> bool:
    """False if another worker got there first."""
    return tx.run(_FINISH, job_id=job.id).rowcount == 1


def retry(tx: Transaction, job: Job, wait: timedelta) -> None:
    tx.run(_CHANGE, job_id=job.id, failures=job.failures + 1, due_at=tx.now + wait)
