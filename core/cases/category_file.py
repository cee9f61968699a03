"""A town's own categories, as it keeps them in a spreadsheet."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from core.cases import categories, lessons
from core.cases.categories import Category
from core.cases.lessons import Teacher
from core.cases.priority import Priority
from core.sheets import Column, Row, TableError, one_of, read_table
from core.storage.database import Transaction

LONGEST_NAME = 40
LONGEST_CHECKLIST = 500
LONGEST_DEADLINE_HOURS = 2 * 365 * 24

_HOURS_IN = {"m": 1 / 60, "h": 1, "d": 24, "w": 7 * 24}
_DEADLINE = re.compile(r"(\d+(?:[.,]\d\d?)?) ?(min(?:ute)?s?|h(?:rs?|ours?)?|d(?:ays?)?|w(?:eeks?)?)?")
_YES_OR_NO = {"yes": True, "y": True, "true": True, "1": True, "no": False, "n": False, "false": False, "0": False}
_BY_PRIORITY = [f"{priority} {time}" for priority in Priority for time in ("accept", "deadline")]
_UNLESS_GIVEN = Category("", "", Priority.NORMAL, 7 * 24)


class Defined(NamedTuple):
    category: Category
    examples: list[str]


def key_for(name: str) -> str:
    return "_".join(re.findall(r"[^\W_]+", name.casefold()))


def read_categories(paths: Iterable[Path], known: Mapping[str, Category], languages: Sequence[str]) -> list[Defined]:
    """An empty cell keeps what a known category has. Raises TableError unless every row is sound."""
    columns = [
        Column("name", partial(_line, longest=LONGEST_NAME), aliases=("category",)),
        Column("key", key_for, required=False),
        Column("department", lambda name: _line(name, LONGEST_NAME).casefold(), required=False, aliases=("dept",)),
        Column("priority", one_of(list(Priority)), required=False, aliases=("default priority",)),
        Column("deadline", _hours, required=False),
        Column("deadline hours", partial(_hours, unit="h"), required=False),
        Column("deadline days", partial(_hours, unit="d"), required=False),
        Column("checklist", partial(_line, longest=LONGEST_CHECKLIST), required=False, aliases=("repair checklist",)),
        Column("accept", _hours, required=False),
        Column("accept hours", partial(_hours, unit="h"), required=False),
        *(Column(name, _hours, required=False) for name in _BY_PRIORITY),
        Column("photo wanted", partial(_line, longest=LONGEST_CHECKLIST), required=False),
        Column("examples", required=False),
        *(Column(flag, _yes_or_no, required=False) for flag in ("photo", "sign off", "private", "active")),
        *(Column(f"name {language}", partial(_line, longest=LONGEST_NAME), required=False) for language in languages),
    ]
    defined: dict[str, Defined] = {}
    problems = []
    for path in paths:
        for row in read_table(path, columns):
            key, where = row["key"] or key_for(row["name"]), f"{path.name}, row {row.number}"
            if not key or key in defined:
                problems.append(f"{where}, column name: {'an earlier row has it too' if key else 'it has no letters'}")
            elif key not in known and not row["department"]:
                problems.append(f"{where}, column department: a new category needs one")
            else:
                defined[key] = _define(key, row, known.get(key, _UNLESS_GIVEN), languages)
    afterwards = {**known, **{key: each.category for key, each in defined.items()}}
    if sum(category.active for category in afterwards.values()) < 3:
        problems.append("At least three categories must stay active, since the bot offers three when it is unsure.")
    if problems:
        raise TableError(problems)
    return list(defined.values())


def save(tx: Transaction, defined: Sequence[Defined]) -> None:
    categories.save(tx, [each.category for each in defined])
    for category, examples in defined:
        if examples:
            lessons.forget_examples(tx, category.key)
        names = list(category.names.values()) if category.names else []
        lessons.teach(tx, Teacher.CATEGORIES, [(text, category.key) for text in (*names, *examples)])


def _define(key: str, row: Row, before: Category, languages: Sequence[str]) -> Defined:
    names = dict(before.names or {})
    if key not in categories.DEFAULTS or key_for(row["name"]) != key:  # else the catalogs' names are better
        names[""] = row["name"]
    names |= {language: name for language in languages if (name := row[f"name {language}"])}
    given = {
        "department": row["department"],
        "priority": row["priority"],
        "deadline_hours": row["deadline"] or row["deadline hours"] or row["deadline days"],
        "accept_hours": row["accept"] or row["accept hours"],
        "by_priority": {**(before.by_priority or {}), **{name: row[name] for name in _BY_PRIORITY if row[name]}}
        or None,
        "needs_sign_off": row["sign off"],
        "photo_wanted": row["photo wanted"],
        "checklist": row["checklist"],
        "needs_photo": row["photo"],
        "private": row["private"],
        "active": row["active"],
    }
    category = before._replace(key=key, names=names or None, **{k: v for k, v in given.items() if v is not None})
    return Defined(category, [text.strip() for text in re.split(r"[;|\n]", row["examples"] or "") if text.strip()])


def _line(cell: str, longest: int) -> str:
    if len(line := " ".join(cell.split())) > longest:
        raise ValueError(f"it goes into text messages, so keep it to {longest} characters")
    return line


def _hours(cell: str, unit: str | None = None) -> float:
    match = _DEADLINE.fullmatch(cell.casefold())
    if not match or not (unit := match[2] or unit):
        raise ValueError(f'"{cell}" is no deadline; write it as "30 minutes", "36 hours", "3 days" or "2 weeks"')
    hours = round(float(match[1].replace(",", ".")) * _HOURS_IN[unit[0]], 2)
    if not 0.25 <= hours <= LONGEST_DEADLINE_HOURS:
        raise ValueError("a deadline is between 15 minutes and two years")
    return hours


def _yes_or_no(cell: str) -> bool:
    if cell.casefold() not in _YES_OR_NO:
        raise ValueError(f'"{cell}" is neither yes nor no')
    return _YES_OR_NO[cell.casefold()]
