"""The words of every language that places are named with."""

import hashlib
import re
import tomllib
from collections import defaultdict
from collections.abc import Iterator
from functools import cache, cached_property
from pathlib import Path
from typing import Final

from bot.understanding.examples import example_files, shipped_examples
from bot.understanding.lexicon import LOCALES, shipped_lexicon, word_list_files
from bot.understanding.words import fold, split

_NUMBERED: Final = re.compile(r"(\d{1,6})(\D*)")


def _files() -> list[Path]:
    return sorted(LOCALES.glob("*/places.toml"))


def _lists() -> Iterator[tuple[str, str, list[str]]]:
    """Each list of each language, after the names of its table and itself."""
    for path in _files():
        for table, lists in tomllib.loads(path.read_text(encoding="utf-8")).items():
            for name, entries in lists.items():
                yield table, name, [fold(entry.strip()) for entry in re.split("[,\n]", entries) if entry.strip()]


@cache
def fingerprint() -> str:
    """Changes with any file that the vocabulary comes from."""
    digest = hashlib.sha256()
    for path in (*_files(), *word_list_files(), *example_files()):
        digest.update(path.read_bytes())
    return digest.hexdigest()


def _numeral(number: int) -> str:
    """The dot keeps "23 1/2" and "2312" apart once a name's words are run together."""
    return f"{number}."


class Vocabulary:
    def __init__(self) -> None:
        def grammar(name: str) -> frozenset[str]:
            return shipped_lexicon().words("places", name)

        meanings: dict[str, dict[str, str]] = defaultdict(dict)
        pooled: dict[str, frozenset[str]] = defaultdict(frozenset)
        numerals: dict[str, str] = {}
        ordinals: list[str] = []
        for table, name, entries in _lists():
            if table == "words":
                pooled[name] = pooled[name].union(entries)
            elif table != "numbers":
                meanings[table] |= dict.fromkeys([name, *entries], name)
            elif name == "ordinals":
                ordinals = entries
                numerals |= {word: _numeral(number) for number, word in enumerate(ordinals, 1)}
            else:
                for tens, word in enumerate(entries, 2):
                    numerals |= {word + last: _numeral(10 * tens + n) for n, last in enumerate(ordinals[:9], 1)}

        self.abbreviated_kinds = grammar("suffixes")
        listed_kinds = self.abbreviated_kinds | grammar("loose_suffixes") | grammar("prefixes")
        self.street_kinds = {kind: kind for kind in listed_kinds} | meanings["street_kinds"]
        leading = grammar("prefixes") - grammar("suffixes")
        trailing = grammar("suffixes") | grammar("loose_suffixes")
        self.leading_kinds = grammar("prefixes") | {
            word
            for word, kind in self.street_kinds.items()
            if word not in trailing and any(self.street_kinds[other] == kind for other in leading)
        }
        self.directions = meanings["directions"]
        self.numerals = numerals
        self.spellings = self.street_kinds | numerals
        self.spellings |= {word: meant.replace(" ", "") for word, meant in meanings["aliases"].items()}
        self.landmark_kinds = {self.spellings.get(word, word): of for word, of in meanings["landmark_kinds"].items()}
        self.landmark_words = frozenset(self.landmark_kinds) | {self.spellings.get(w, w) for w in grammar("landmarks")}

        self.ordinal_endings = grammar("ordinal_endings")
        self.prepositions = grammar("prepositions") | pooled["between"]
        self.articles = grammar("articles")
        self.particles = grammar("particles")
        self.blocks = grammar("blocks")
        self.units = grammar("units")
        self.fixtures = grammar("fixtures")
        self.vague = grammar("vague")
        self.and_words = pooled["and_words"]
        self.crossings = grammar("crossings") | self.and_words
        self.corner_openers = pooled["corner_openers"]
        self.between = pooled["between"]
        self.suites = pooled["suites"]
        self.number_signs = pooled["number_signs"]
        self.references = pooled["references"]
        self.negations = pooled["negations"]
        self.optional = pooled["optional"]
        self.unnamed = pooled["unnamed"]
        self.capital_after = pooled["capital_after"]
        self.function_words = grammar("never_names") | self.prepositions | self.articles | self.crossings
        self._listed_as_ordinary = self.function_words.union(
            pooled["ordinary"], self.units, self.fixtures, self.vague, self.street_kinds, self.landmark_words
        )

    def standard(self, key: str) -> str:
        """One spelling for "third", "3rd" and "3", and one for "Mt" and "Mount"."""
        numbered = _NUMBERED.fullmatch(key)
        if numbered and (not numbered[2] or numbered[2] in self.ordinal_endings):
            return _numeral(int(numbered[1]))
        return self.spellings.get(key, key)

    def landmark_kind(self, words: str) -> str | None:
        """The last word that tells, since "Hyde Park Elementary" is a school."""
        kinds = (self.landmark_kinds.get(self.standard(word.key)) for word in reversed(split(words)))
        return next(filter(None, kinds), None)

    def is_landmark_kind(self, words: str) -> bool:
        return any(self.standard(word.key) in self.landmark_words for word in split(words))

    @cached_property
    def ordinary(self) -> frozenset[str]:
        """Those listed, and those that the examples use where no street's name would stand."""
        before_names = self.prepositions.union(self.crossings, self.directions, self.leading_kinds)
        after_names = self.crossings.union(self.street_kinds)
        ordinary = set(self._listed_as_ordinary)
        for example in shipped_examples():
            words = split(example.text)
            keys = ["", *(word.key for word in words), ""]
            for before, word, after in zip(keys, words, keys[2:], strict=False):
                is_free = before not in before_names and not before.isdecimal() and after not in after_names
                if is_free and word.typed.islower() and word.key.isalpha():
                    ordinary.add(word.key)
        return frozenset(ordinary)


@cache
def shipped_vocabulary() -> Vocabulary:
    return Vocabulary()
