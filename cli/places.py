"""The command that imports a town's streets, corners and landmarks."""

from collections import Counter
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

import click

from cli.files import FILE, refusing_bad_tables
from cli.startup import open_runtime

if TYPE_CHECKING:
    from core.places.records import PlaceFile

_HEADINGS = {
    "block": "Blocks",
    "address": "Addresses",
    "corner": "Corners",
    "street": "Points along streets",
    "landmark": "Landmarks",
    "neighbourhood": "Neighbourhoods",
    "boundary": "Points of the town boundary",
}


@click.command()
@click.argument("paths", nargs=-1, type=FILE)
@click.option("--boundary", type=FILE, help="GeoJSON whose polygons are the town's limits.")
@click.option("--afresh", is_flag=True, help="Forget every place that was imported before.")
def places(paths: tuple[Path, ...], boundary: Path | None, afresh: bool) -> None:
    """Street blocks, addresses, corners, landmarks and neighbourhoods, as tables or GeoJSON.

    The columns say which kind a file holds. A file replaces what an earlier one of the same name gave.
    """
    from bot.places.library import import_files
    from bot.places.vocabulary import shipped_vocabulary
    from core.places.files import read_places
    from core.places.geojson_file import read_boundary
    from core.places.records import PlaceFile

    if not paths and not boundary:
        raise click.UsageError("Name at least one file.")
    is_landmark_kind = shipped_vocabulary().is_landmark_kind
    with open_runtime() as runtime, refusing_bad_tables():
        files = [read_places(path, is_landmark_kind, partial(_show_progress, path)) for path in paths]
        if boundary:
            files.append(PlaceFile(boundary.name, read_boundary(boundary)))
        has_changed = import_files(runtime.database, files, afresh=afresh)
    for file in files:
        click.echo(_summary(file), err=True)
    click.echo("Places imported." if has_changed else "Nothing has changed.", err=True)


def _show_progress(path: Path, count: int) -> None:
    click.echo(f"{path.name}: {count:,} read so far", err=True)


def _summary(file: "PlaceFile") -> str:
    counts = Counter(record.kind.value for record in file.records)
    parts = [f"{heading}: {counts[kind]:,}." for kind, heading in _HEADINGS.items() if kind in counts]
    if file.skipped:
        parts.append(f"Skipped for want of a name, a number or coordinates: {file.skipped:,}.")
    return f"{file.name}: {' '.join(parts)}"
