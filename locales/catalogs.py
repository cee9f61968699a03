"""Each language's catalog. English is the source, so it has none."""

from functools import cache
from gettext import NullTranslations
from pathlib import Path

from babel.support import Translations

FOLDER = Path(__file__).parent
SOURCE_LANGUAGE = "en"


@cache
def languages() -> tuple[str, ...]:
    return (SOURCE_LANGUAGE, *sorted(path.parent.name for path in FOLDER.glob("*/messages.mo")))


@cache
def catalog(language: str) -> NullTranslations:
    if language not in languages()[1:]:
        return NullTranslations()
    with (FOLDER / language / "messages.mo").open("rb") as file:
        return Translations(file)


def N_(message: str) -> str:  # noqa: N802 (gettext's name for it)
    """Mark a string for translation at the moment of sending."""
    return message
