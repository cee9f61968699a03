"""Find listed phrases among a text's words, in time that does not grow with the lists.

A phrase is words with three additions: `(this|that|)` offers choices, `flood*` takes any ending, and `_` any one word.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import product
from typing import Final, NamedTuple

from bot.understanding.words import Span, fold

ANY_WORD: Final = "_"
HARMLESS: Final = "harmless"  # in any table, the list whose phrases shield the words inside them
_CHOICES: Final = re.compile(r"\(([^()]*)\)")
_LONGEST_STEM: Final = 16


class Match(NamedTuple):
    span: Span
    tags: tuple[str, ...]


@dataclass(slots=True)
class _Node:
    children: dict[str, "_Node"] = field(default_factory=dict)
    tags: tuple[str, ...] = ()


def spell_out(phrase: str) -> Iterator[list[str]]:
    """Every wording that a phrase's choices allow, as folded words."""
    parts = _CHOICES.split(phrase)
    for wording in product(*(part.split("|") if at % 2 else [part] for at, part in enumerate(parts))):
        if keys := [fold(word) for word in "".join(wording).split()]:
            yield keys


def covers(matches: Iterable[Match], keys: Sequence[str]) -> bool:
    """The matches, which must not overlap, account for every word."""
    return sum(match.span.size for match in matches) == len(keys)


def tags_of(matches: Iterable[Match]) -> set[str]:
    return {tag for match in matches for tag in match.tags}


class PhraseBook:
    def __init__(self, tagged_phrases: Iterable[tuple[str, str]]) -> None:
        self._root = _Node()
        self._steps = {ANY_WORD}
        for tag, phrase in tagged_phrases:
            for keys in spell_out(phrase):
                self._add(tag, keys)
        self._steps_for = lru_cache(maxsize=20_000)(self._find_steps)

    def _add(self, tag: str, keys: list[str]) -> None:
        node = self._root
        for key in keys:
            if key not in node.children:
                node.children[key] = _Node()
                self._steps.add(key)
            node = node.children[key]
        if tag not in node.tags:
            node.tags += (tag,)

    def _find_steps(self, key: str) -> tuple[str, ...]:
        stems = (key[:size] + "*" for size in range(min(len(key), _LONGEST_STEM), 1, -1))
        return tuple(step for step in (key, *stems, ANY_WORD) if step in self._steps)

    def find(self, keys: Sequence[str]) -> list[Match]:
        """The longest phrase at each word, from the left and without overlap: "fire hydrant" hides "fire"."""
        matches: list[Match] = []
        for match in self.find_overlapping(keys):
            if not matches or match.span.first >= matches[-1].span.stop:
                matches.append(match)
        return matches

    def find_overlapping(self, keys: Sequence[str]) -> list[Match]:
        """The longest phrase that starts at each word."""
        steps = list(map(self._steps_for, keys))
        openings = self._root.children
        matches = []
        for first, choices in enumerate(steps):
            if len(choices) == 1:  # only ANY_WORD, which opens no phrase
                continue
            nodes = [openings[step] for step in choices if step in openings]
            stop, longest = first + 1, None
            while nodes:
                for node in nodes:
                    if node.tags:
                        longest = Match(Span(first, stop), node.tags)
                        break
                if stop == len(steps):
                    break
                nodes = [node.children[step] for node in nodes for step in steps[stop] if step in node.children]
                stop += 1
            if longest:
                matches.append(longest)
        return matches
