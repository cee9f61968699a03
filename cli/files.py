"""What the commands that read and write files have in common."""

import csv
import json
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import click

FILE = click.Path(exists=True, dir_okay=False, path_type=Path)
LONGEST_FIELD = 10_000  # no channel carries half as much

_STARTS_A_FORMULA = ("=", "+", "-", "@", "\t", "\r", "\n")


@contextmanager
def refusing_bad_tables() -> Iterator[None]:
    from core.sheets import TableError

    try:
        yield
    except TableError as error:
        raise click.ClickException("\n".join([*error.problems, "Nothing was imported."])) from None


def read_json_lines(path: Path, *fields: str) -> list[list[str]]:
    """The named fields of each line. One bad line refuses the file, before anything is written."""
    from core.grids import Unreadable, read_text

    try:
        lines = read_text(path).split("\n")
    except Unreadable as error:
        raise click.ClickException(f"{path.name}: {error}") from None
    rows = []
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            row = json.loads(line)
            values = [row[field] for field in fields]
        except (ValueError, LookupError, TypeError, RecursionError):
            values = [None]
        if not all(isinstance(value, str) and len(value) <= LONGEST_FIELD for value in values):
            wanted = " and ".join(f'"{field}"' for field in fields)
            expected = f"a JSON object with {wanted}, in quotes and of at most {LONGEST_FIELD:,} characters"
            raise click.ClickException(f"{path.name}, line {number}: expected {expected}.")
        rows.append(values)
    return rows


def write_json_lines(answer: Callable[..., dict[str, Any]], rows: Sequence[Sequence[str]], long_from: int) -> None:
    # On a terminal the lines themselves are the progress, and a bar would only tear them.
    is_quiet = len(rows) < long_from or sys.stdout.isatty()
    with click.progressbar(
        rows, label="Reading", file=sys.stderr, hidden=is_quiet, update_min_steps=long_from // 10
    ) as bar:
        for row in bar:
            print(json.dumps(answer(*row), ensure_ascii=False))


def write_csv(fields: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    writer = csv.writer(sys.stdout, lineterminator="\n")
    writer.writerow(fields)
    writer.writerows(map(_cell, row) for row in rows)


def in_utc(moment: datetime) -> str:
    return moment.astimezone(UTC).isoformat(timespec="seconds")


def _cell(value: object) -> object:
    """A spreadsheet would run text that starts like a formula, so such text gets a leading apostrophe."""
    if isinstance(value, str) and value.lstrip(" ").startswith(_STARTS_A_FORMULA):
        return f"'{value}"
    return in_utc(value) if isinstance(value, datetime) else value
