"""A town's past reports, and what the labels on them mean."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from core.cases.categories import Category
from core.cases.category_file import key_for
from core.sheets import Column, read_table


class History(NamedTuple):
    lessons: list[tuple[str, str]]  # (text, category), oldest first
    skipped: int  # rows with no text or no label, or whose label means no category
    unmapped: dict[str, list[str]]  # the texts under each label that means nothing to us yet


def read_history(paths: Iterable[Path], known: Mapping[str, Category], labels: Mapping[str, str | None]) -> History:
    meanings = _by_name(known) | dict(labels)
    columns = [
        Column("text", aliases=("description", "public description", "complaint", "details"), may_be_empty=True),
        Column("category", aliases=("label", "service name", "request type", "type"), may_be_empty=True),
    ]
    taught, skipped, unmapped, spelling = [], 0, defaultdict(list), dict[str, str]()
    for row in (row for path in paths for row in read_table(path, columns)):
        text, label = row["text"], key_for(row["category"] or "")
        if text and label and label not in meanings:
            unmapped[spelling.setdefault(label, row["category"])].append(text)
        elif text and label and (category := meanings[label]):
            taught.append((text, category))
        else:
            skipped += 1
    return History(taught, skipped, dict(unmapped))


def read_labels(path: Path, known: Mapping[str, Category]) -> dict[str, str | None]:
    by_name = _by_name(known)

    def category(cell: str) -> str | None:
        if key_for(cell) not in by_name:
            raise ValueError(f'"{cell}" is none of {", ".join(known)}')
        return by_name[key_for(cell)]

    rows = read_table(path, [Column("label", key_for), Column("category", category, may_be_empty=True)])
    return {row["label"]: row["category"] for row in rows}


def _by_name(known: Mapping[str, Category]) -> dict[str, str | None]:
    named = {key_for(name): key for key, category in known.items() for name in (category.names or {}).values()}
    return {**named, **{key: key for key in known}}
