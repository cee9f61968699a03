"""What a town has taught the classifier: its past reports, its categories' examples and its staff's corrections."""

from collections.abc import Iterable
from datetime import timedelta
from enum import StrEnum
from hashlib import sha256

from sqlalchemy import Column, Table, Text, delete, func, select

from core import jobs
from core.jobs import JobKind
from core.storage.database import Transaction, Upsert, View
from core.storage.schema import Id, Word, metadata

MOST_FOR_A_CATEGORY = 1000  # the newest; more make training slower and the model no better
LONGEST = 600
RETRAIN_AFTER = timedelta(seconds=20)  # so that a run of corrections is learnt in one go


class Teacher(StrEnum):
    HISTORY = "history"
    CATEGORIES = "categories"
    STAFF = "staff"


lessons = Table(
    "lessons",
    metadata,
    Column("id", Id, primary_key=True),
    Column("digest", Text, nullable=False, unique=True),  # of the text, which has one category: the last one given
    Column("text", Text, nullable=False),
    Column("category", Text, nullable=False),
    Column("teacher", Word(Teacher), nullable=False),
)

# What each label in the town's past reports means. No category means that such reports teach nothing.
history_labels = Table("history_labels", metadata, Column("label", Text, primary_key=True), Column("category", Text))

_TEACH = Upsert(
    lessons,
    lambda new: new.on_conflict_do_update(
        index_elements=["digest"],
        set_={"category": new.excluded.category, "teacher": new.excluded.teacher},
        where=(lessons.c.teacher != Teacher.STAFF) | (new.excluded.teacher == Teacher.STAFF),
    ),
)
_MAP_LABEL = Upsert(
    history_labels,
    lambda new: new.on_conflict_do_update(index_elements=["label"], set_={"category": new.excluded.category}),
)


def teach(tx: Transaction, teacher: Teacher, taught: Iterable[tuple[str, str]]) -> None:
    """Takes (text, category) pairs. A file never overrides what staff have said of the same text."""
    for text, category in {" ".join(text.split())[:LONGEST]: category for text, category in taught}.items():
        tx.defer(_TEACH, digest=sha256(text.encode()).hexdigest()[:32], text=text, category=category, teacher=teacher)


def correct(tx: Transaction, text: str, category: str) -> None:
    teach(tx, Teacher.STAFF, [(text, category)])
    retrain_soon(tx)


def retrain_soon(tx: Transaction) -> None:
    """The job does nothing if the model has caught up by then."""
    jobs.request(tx, JobKind.RETRAIN, 0, RETRAIN_AFTER)


def forget_examples(tx: Transaction, category: str) -> None:
    tx.run(delete(lessons).filter_by(category=category, teacher=Teacher.CATEGORIES))


def for_training(view: View) -> list[tuple[str, str]]:
    newest_first = (lessons.c.teacher == Teacher.HISTORY, lessons.c.id.desc())
    position = func.row_number().over(partition_by=lessons.c.category, order_by=newest_first).label("position")
    ranked = select(lessons.c.text, lessons.c.category, position).subquery()
    chosen = select(ranked.c.text, ranked.c.category).where(ranked.c.position <= MOST_FOR_A_CATEGORY)
    return sorted((row.text, row.category) for row in view.run(chosen))


def label_map(view: View) -> dict[str, str | None]:
    return {row.label: row.category for row in view.run(select(history_labels))}


def map_labels(tx: Transaction, mapping: dict[str, str | None]) -> None:
    for label, category in mapping.items():
        tx.defer(_MAP_LABEL, label=label, category=category)
