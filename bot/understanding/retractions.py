"""What a sender takes back: a place or a fault that they rule out, or a whole report."""

from collections.abc import Sequence
from typing import Final, NamedTuple

from bot.understanding.lexicon import Lexicon
from bot.understanding.locating import Site
from bot.understanding.phrases import HARMLESS, Match, covers, tags_of
from bot.understanding.words import Span, Word, positions_outside

_OPENING: Final = 4  # words
_LONGEST_HINTED_CORRECTION: Final = 14  # words: a longer text that says "not a pothole" is only describing


class Correction(NamedTuple):
    is_made: bool
    sites: list[Site]  # those still meant
    denied: list[Span]  # "not a pothole": words that must not count towards the category


class Retractions:
    def __init__(self, lexicon: Lexicon) -> None:
        self._corrections = lexicon.book("corrections")
        self._denials = lexicon.book("denials")
        self._withdrawals = lexicon.book("withdrawals")
        self._refusals = lexicon.book("refusals")
        self._cues = lexicon.book("cues")

    def correction(self, words: Sequence[Word], keys: Sequence[str], sites: Sequence[Site]) -> Correction:
        markers = self._corrections.find(keys)
        # A comma ends a denial ("no, Oak St"), and a lone word that opens the text is an answer ("no Oak St").
        denials = [
            match
            for match in self._denials.find(keys)
            if HARMLESS not in match.tags and match.span.stop < len(words) and not words[match.span.stop].gap
            if match.span != (0, 1) or "answers" not in match.tags
        ]
        meant = _still_meant(sites, denials, markers)
        denied = [span for match in denials if "things" in match.tags and (span := self._thing_denied(keys, match))]
        is_hinted = len(keys) <= _LONGEST_HINTED_CORRECTION and (
            bool(denied)
            or len(meant) < len(sites)
            or any(keys[first - 1].isdecimal() and keys[stop].isdecimal() for (first, stop), _ in denials if first)
            or _is_only_a_new_place(keys, sites, markers)
            or self._refuses_and_gives_place(words, keys, sites)
        )
        is_said = any(
            "meant" in tags or "anywhere" in tags or ("opening" in tags and span.first < _OPENING)
            for span, tags in markers
        )
        return Correction(is_said or is_hinted, meant, denied)

    def _refuses_and_gives_place(self, words: Sequence[Word], keys: Sequence[str], sites: Sequence[Site]) -> bool:
        """As in "no the light is at 9 Ash St", but not "no water at 9 Ash St" or "no, still there at 9 Ash St"."""
        matches = self._refusals.find(keys) if sites else []
        if not matches or matches[0].span.first > 0 or "words" not in matches[0].tags or HARMLESS in tags_of(matches):
            return False
        after = matches[0].span.stop
        if sites[-1].span.first < after or not _ends_clause(words, sites[-1].span):
            return False
        return bool(words[after].gap) or any(span.first == after and "subjects" in tags for span, tags in matches)

    def _thing_denied(self, keys: Sequence[str], denial: Match) -> Span | None:
        first, stop = denial.span
        named = self._cues.find(keys[stop : stop + _OPENING])
        return Span(first, stop + named[0].span.size) if named and named[0].span.first == 0 else None

    def withdraws(self, keys: Sequence[str], clauses: Sequence[Span]) -> bool:
        """This closes a case. "Never mind" must be all that is said, and "cancel my report" must open a clause."""
        matches = self._withdrawals.find(keys)
        if tags_of(matches).isdisjoint(("plain", "alone")):
            return False
        worded = [key for key in keys if not key.isdecimal()]
        if covers(self._withdrawals.find(worded), worded) and "conditions" not in tags_of(matches):
            return True
        openings = {clause.first for clause in clauses}
        for at, (span, tags) in enumerate(matches):
            if span.first in openings and "plain" in tags:
                return "conditions" not in tags_of(matches[at:])
            if span.first in openings and "conditions" not in tags:
                openings.add(span.stop)
        return False


def _ends_clause(words: Sequence[Word], span: Span) -> bool:
    return span.stop == len(words) or bool(words[span.stop].gap)


def _still_meant(sites: Sequence[Site], denials: Sequence[Match], markers: Sequence[Match]) -> list[Site]:
    denied_at = {at for (first, stop), _ in denials for at in range(first + 1, stop + 1)}
    meant = [site for site in sites if site.span.first not in denied_at]
    turn = max((span.first for span, tags in markers if "meant" in tags), default=0)
    return [site for site in meant if site.span.first >= turn] or meant  # "I said Elm St but meant Oak St"


def _is_only_a_new_place(keys: Sequence[str], sites: Sequence[Site], markers: Sequence[Match]) -> bool:
    """As in "no, it's 41 Elm St"."""
    if not (sites and markers and markers[0].span.first == 0 and "apologies" in markers[0].tags):
        return False
    return not positions_outside(len(keys), [*(site.span for site in sites), *(match.span for match in markers)])
