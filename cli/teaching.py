"""The imports that change what the bot knows of a town's faults."""

from collections import Counter
from pathlib import Path
from typing import TYPE_CHECKING

import click

from cli.files import FILE, refusing_bad_tables, write_csv
from cli.startup import open_runtime

if TYPE_CHECKING:
    from bot.understanding.reader import Reader

TEXTS_TO_GUESS_FROM = 30


@click.command()
@click.argument("paths", nargs=-1, required=True, type=FILE)
def categories(paths: tuple[Path, ...]) -> None:
    """The town's own categories: name, department, and optionally priority, deadline, checklist and examples."""
    from core.cases import categories, category_file, lessons
    from locales.catalogs import languages

    with open_runtime() as runtime:
        with runtime.database.read() as view, refusing_bad_tables():
            defined = category_file.read_categories(paths, categories.known(view), languages())
        with runtime.database.write() as tx:
            category_file.save(tx, defined)
            lessons.retrain_soon(tx)
        click.echo(f"Categories imported: {len(defined)}. Learning them...", err=True)
        runtime.library.learn()


@click.command()
@click.argument("paths", nargs=-1, required=True, type=FILE)
@click.option("--labels", type=FILE, help="A table of label and category. It is remembered for later imports.")
def history(paths: tuple[Path, ...], labels: Path | None) -> None:
    """Past reports for the classifier to learn from: text and category.

    If the file has labels of its own, a table of guesses is printed. Correct it, and give it as --labels.
    """
    from core.cases import categories, history_file, lessons

    with open_runtime() as runtime:
        with runtime.database.read() as view, refusing_bad_tables():
            known = categories.known(view)
            mapping = history_file.read_labels(labels, known) if labels else {}
            past = history_file.read_history(paths, known, lessons.label_map(view) | mapping)
        if past.unmapped:
            reader = runtime.library.current().reader
            guesses = [(label, _guess(reader, label, texts), len(texts)) for label, texts in past.unmapped.items()]
            write_csv(("label", "category", "reports"), sorted(guesses, key=lambda guess: -guess[2]))
            raise click.ClickException(
                f"Labels that name no category: {len(guesses)}. Our guesses are on standard output.\n"
                "Save and correct them, leaving the category empty to skip a label, and import again with --labels.\n"
                "Nothing was imported."
            )
        with runtime.database.write() as tx:
            lessons.map_labels(tx, mapping)
            lessons.teach(tx, lessons.Teacher.HISTORY, past.lessons)
            lessons.retrain_soon(tx)
        click.echo(
            f"Reports imported: {len(past.lessons):,}. Skipped: {past.skipped:,}. Learning from them...", err=True
        )
        runtime.library.learn()


def _guess(reader: "Reader", label: str, texts: list[str]) -> str:
    """Empty unless most of its reports read as one kind of fault."""
    readings = [reader.read(f"{label}. {text}") for text in texts[:TEXTS_TO_GUESS_FROM]]
    votes = Counter(reading.faults[0].categories[0] if reading.faults else "" for reading in readings)
    ((category, count),) = votes.most_common(1)
    return category if 2 * count > len(readings) else ""
