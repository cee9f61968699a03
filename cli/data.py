"""The commands that bring data in and take it out."""

import csv
import json
import sys
from datetime import UTC, datetime
from pathlib import Path

import click

from cli.startup import open_runtime

_STARTS_A_FORMULA = ("=", "+", "-", "@", "\t", "\r", "\n")
_FILES = click.Path(exists=True, dir_okay=False, path_type=Path)


@click.group("import")
def import_() -> None:
    """Read a town's files: CSV, TSV or XLSX. Repeatable, and a running gateway picks it up."""


@import_.command()
@click.argument("paths", nargs=-1, required=True, type=_FILES)
def crews(paths: tuple[Path, ...]) -> None:
    """Crews, a row for each member: name, department, phone, and optionally channel."""
    from core.cases import dispatch
    from core.people.roster_file import read_roster
    from core.sheets import TableError

    with open_runtime() as runtime:
        try:
            members = read_roster(paths, runtime.town.country)
        except TableError as error:
            raise click.ClickException("\n".join([*error.problems, "Nothing was imported."])) from None
        with runtime.database.write() as tx:
            routed = dispatch.import_roster(tx, members)
    counts = f"Crews imported: {len({member.crew for member in members})}. Phones: {len(members)}."
    click.echo(counts + (f" Waiting cases sent to them: {routed}." if routed else ""), err=True)


@click.command()
@click.argument("kind", type=click.Choice(["cases", "messages", "crews", "directory"]))
@click.option("--format", "form", type=click.Choice(["jsonl", "csv"]), default="jsonl", show_default=True)
def export(kind: str, form: str) -> None:
    """Write records to standard output. Restricted conversations are left out."""
    from core.exports import EXPORTS

    with open_runtime() as runtime, runtime.database.read() as view:
        fields, rows = EXPORTS[kind](view, runtime.town)
        if form == "csv":
            writer = csv.writer(sys.stdout, lineterminator="\n")
            writer.writerow(fields)
            writer.writerows(map(_cell, row) for row in rows)
        else:
            encode = json.JSONEncoder(ensure_ascii=False, default=_moment).encode
            sys.stdout.writelines(encode(dict(zip(fields, row, strict=True))) + "\n" for row in rows)


def _cell(value: object) -> object:
    """A spreadsheet would run text that starts like a formula, so such text gets a leading apostrophe."""
    if isinstance(value, str) and value.lstrip(" ").startswith(_STARTS_A_FORMULA):
        return f"'{value}"
    return _moment(value) if isinstance(value, datetime) else value


def _moment(value: datetime) -> str:
    return value.astimezone(UTC).isoformat(timespec="seconds")
