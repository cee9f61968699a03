"""The labelled examples in locales/<language>/examples/<kind>/<subject>.txt."""

from collections.abc import Iterator
from pathlib import Path
from typing import Final, NamedTuple

from bot.understanding.lexicon import LOCALES

FAULT: Final = "fault"
NEED: Final = "need"
DANGER: Final = "danger"
INTENT: Final = "intent"
OTHER: Final = "other"


class Example(NamedTuple):
    text: str
    labels: frozenset[str]  # "fault/road", "need/food"
    language: str | None = None  # None for a town's own lessons


def example_files() -> list[Path]:
    return sorted(LOCALES.glob("*/examples/*/*.txt"))


def shipped_examples() -> Iterator[Example]:
    """One a line, labelled by its file. Further labels follow a bar: `no food and no bed | need/shelter`."""
    for path in example_files():
        language, label = path.parents[2].name, f"{path.parent.name}/{path.stem}"
        for line in path.read_text(encoding="utf-8").splitlines():
            if line.strip() and not line.startswith("# "):
                text, _, more = line.partition(" | ")
                yield Example(text, frozenset([label, *more.split()]), language)
