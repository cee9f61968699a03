"""Cut a text into clauses, so that each can be judged alone and kept from, or passed to, a crew."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import Final

from bot.understanding.lexicon import Lexicon
from bot.understanding.numbers import CONTACT_MARK
from bot.understanding.splitting import names_fault
from bot.understanding.words import Span, Word

_BREAK: Final = re.compile(r"[.,;:!?¿¡()\n—–…。，！？；،؟۔।]")
_SHORTEST_BEFORE_OPENER: Final = 3  # words
_CLOSING_MARKS: Final = re.compile(r"[.!?)…。！？؟۔।]*")
_AROUND_CONTACT: Final = re.compile(rf" ?{CONTACT_MARK}")


class ClauseSplitter:
    def __init__(self, lexicon: Lexicon) -> None:
        self._joiners = lexicon.words("clauses", "joiners")
        self._openers = lexicon.words("clauses", "openers")
        self._seams = lexicon.book("seams")
        self._fault_names = lexicon.book("splitting")

    def split(self, words: Sequence[Word], places: Sequence[Span]) -> list[Span]:
        """Spans that cover every word. A place is never cut, so "Elm and 3rd" stays whole."""
        within_place = {at for place in places for at in range(place.first + 1, place.stop)}
        firsts = [0]
        for at in range(1, len(words)):
            word, before = words[at], words[at - 1]
            if at in within_place or (before.key in self._joiners and not word.gap):
                continue
            is_within_number = word.start - before.end == 1 and word.key.isdecimal() and before.key.isdecimal()
            if (
                word.key in self._joiners
                or (word.key in self._openers and at - firsts[-1] >= _SHORTEST_BEFORE_OPENER)
                or (word.gap and not is_within_number and _BREAK.search(word.gap))
            ):
                firsts.append(at)
        return [Span(first, stop) for first, stop in zip(firsts, [*firsts[1:], len(words)], strict=True)]

    def cut_at_seams(self, keys: Sequence[str], clause: Span, places: Sequence[Span]) -> list[Span]:
        """A clause's pieces, where it may run from a fault into something else with no punctuation."""
        seams = self._seams.find(keys[clause.first : clause.stop])
        cuts = {*clause, *(clause.first + (span.stop if "closers" in tags else span.first) for span, tags in seams)}
        start = clause.first
        for place in filter(clause.overlaps, places):
            lead_up = self._fault_names.find(keys[start : place.first])
            named_at = next((span.first for span, tags in lead_up if names_fault(tags)), 0)
            if named_at >= _SHORTEST_BEFORE_OPENER:
                cuts.add(start + named_at)
            cuts -= set(range(place.first + 1, place.stop))
            cuts.add(place.stop)
            start = place.stop
        return [Span(*ends) for ends in pairwise(sorted(cuts))]

    def excerpt(self, text: str, words: Sequence[Word], kept: Sequence[Span]) -> str:
        """The kept clauses exactly as typed, less any "and" that joined them to a clause that is gone."""
        runs: list[Span] = []
        for clause in kept:
            if runs and runs[-1].stop == clause.first:
                runs[-1] = Span(runs[-1].first, clause.stop)
            else:
                runs.append(clause)
        pieces = (self._quote(text, words, run) for run in runs)
        return _AROUND_CONTACT.sub("", " ".join(filter(None, pieces))).strip()

    def _quote(self, text: str, words: Sequence[Word], run: Span) -> str:
        first = run.first
        while 0 < first < run.stop and words[first].key in self._joiners:
            first += 1
        if first == run.stop:
            return ""
        start, end = words[first].start if first else 0, words[run.stop - 1].end
        if run.stop == len(words):
            return text[start:]
        closing = _CLOSING_MARKS.match(text, end)
        return text[start : closing.end() if closing else end]
