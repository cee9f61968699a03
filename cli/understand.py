"""The command that shows what the bot makes of texts."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from cli.files import FILE, read_json_lines, write_json_lines
from cli.startup import open_runtime

if TYPE_CHECKING:
    from bot.knowledge import Knowledge


@click.command()
@click.argument("file", type=FILE)
def understand(file: Path) -> None:
    """Read JSON Lines of {"text": ...}, and write what the bot makes of each."""
    from core.messaging.inbox import storable

    texts = read_json_lines(file, "text")
    with open_runtime() as runtime:
        knowledge = runtime.library.current()
    write_json_lines(lambda text: _understood(knowledge, storable(text), runtime.town.language), texts, long_from=2000)


def _understood(knowledge: "Knowledge", text: str, default_language: str) -> dict[str, Any]:
    from bot.dialogue.whereabouts import Whereabouts

    reading = knowledge.reader.read(text)
    fault = reading.faults[0] if reading.faults else None
    whereabouts = Whereabouts()
    whereabouts.hear(fault.where if fault else reading.where)
    location = whereabouts.settle(knowledge.gazetteer)
    lat, lon = location.point if location and location.point else (None, None)
    return {
        "language": reading.language or default_language,
        "danger": reading.danger,
        "categories": fault.categories if fault else reading.categories,
        "sure": reading.sure,
        "needs": reading.needs,
        "place": location and {"label": location.address, "lat": lat, "lon": lon},
    }
