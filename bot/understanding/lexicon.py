"""The word lists of every language in locales/, pooled, since people mix languages within a text."""

import tomllib
from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Final

import locales
from bot.understanding.phrases import PhraseBook, spell_out

LOCALES: Final = Path(locales.__file__).parent


def word_list_files() -> list[Path]:
    return sorted(LOCALES.glob("*/words/*.toml"))


class Lexicon:
    """Each file is tables of lists. A list is a TOML array, or one string with commas or lines between its entries."""

    def __init__(self) -> None:
        self._tables: dict[str, dict[str, list[str]]] = defaultdict(lambda: defaultdict(list))
        self._books: dict[str, PhraseBook] = {}
        for path in word_list_files():
            for table, lists in tomllib.loads(path.read_text(encoding="utf-8")).items():
                for name, entries in lists.items():
                    listed = entries.replace("\n", ",").split(",") if isinstance(entries, str) else entries
                    self._tables[table][name] += filter(None, map(str.strip, listed))

    def entries(self, table: str) -> Iterator[tuple[str, str]]:
        """Each phrase of a table, after the name of its list."""
        return ((name, phrase) for name, phrases in self._tables[table].items() for phrase in phrases)

    def book(self, table: str) -> PhraseBook:
        """Built once, since each new model gets a new reader."""
        if table not in self._books:
            self._books[table] = PhraseBook(self.entries(table))
        return self._books[table]

    def words(self, table: str, name: str) -> frozenset[str]:
        return frozenset(key for phrase in self._tables[table][name] for keys in spell_out(phrase) for key in keys)


@cache
def shipped_lexicon() -> Lexicon:
    return Lexicon()
