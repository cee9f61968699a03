"""The commands that bring data in and take it out."""

import json
import sys
from functools import cache
from pathlib import Path

import click

from cli import places, teaching
from cli.files import FILE, in_utc, refusing_bad_tables, write_csv
from cli.startup import open_runtime


@click.group("import", commands=[places.places, teaching.categories, teaching.history])
def import_() -> None:
    """Read a town's files: CSV, TSV or XLSX. Repeatable, and a running gateway picks it up."""


@import_.command()
@click.argument("paths", nargs=-1, required=True, type=FILE)
def crews(paths: tuple[Path, ...]) -> None:
    """Crews, a row for each member: name, department, phone, and optionally area, shift and language."""
    from bot.places import library
    from core.cases import categories, dispatch
    from core.people.roster_file import read_roster

    with open_runtime() as runtime:
        gazetteer = cache(lambda: library.load(runtime.database))  # only a roster with areas needs them

        def area_named(name: str) -> str | None:
            return loaded[1].area_named(name) if (loaded := gazetteer()) else None

        with runtime.database.read() as view, refusing_bad_tables():
            members = read_roster(paths, runtime.town.country, categories.departments(view), area_named)
        with runtime.database.write() as tx:
            routed = dispatch.import_roster(tx, runtime.town, members)
    names, phones = {member.crew for member in members}, [member.phone for member in members if member.phone]
    counts = f"Crews imported: {len(names)}. Phones: {len(phones)}."
    click.echo(counts + (f" Waiting cases sent to them: {routed}." if routed else ""), err=True)


@click.command()
@click.argument("kind", type=click.Choice(["cases", "messages", "crews", "categories", "directory"]))
@click.option("--format", "form", type=click.Choice(["jsonl", "csv"]), default="jsonl", show_default=True)
def export(kind: str, form: str) -> None:
    """Write records to standard output. Restricted conversations are left out."""
    from core.exports import EXPORTS

    with open_runtime() as runtime, runtime.database.read() as view:
        fields, rows = EXPORTS[kind](view, runtime.town)
        if form == "csv":
            write_csv(fields, rows)
        else:
            encode = json.JSONEncoder(ensure_ascii=False, default=in_utc).encode
            sys.stdout.writelines(encode(dict(zip(fields, row, strict=True))) + "\n" for row in rows)
