"""What a text says around its fault: that it is risky, indoors, a further one, or still there."""

from collections.abc import Sequence

from bot.understanding.lexicon import Lexicon
from bot.understanding.phrases import HARMLESS, tags_of
from bot.understanding.words import Span, Word, quote


class Circumstances:
    """Found once for a text, and then asked about any of its clauses."""

    def __init__(self, risks: list[tuple[Span, str]], indoors: list[Span], tags: set[str]) -> None:
        self._risks = risks
        self._indoors = indoors
        self.is_another = "another" in tags
        self.persists = "persists" in tags

    def risks(self, clauses: Sequence[Span]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(typed for span, typed in self._risks if any(map(span.overlaps, clauses))))

    def is_indoors(self, clauses: Sequence[Span]) -> bool:
        return any(span.overlaps(clause) for span in self._indoors for clause in clauses)


class CircumstanceFinder:
    def __init__(self, lexicon: Lexicon) -> None:
        self._book = lexicon.book("circumstances")

    def find(self, text: str, words: Sequence[Word], keys: Sequence[str], places: Sequence[Span]) -> Circumstances:
        matches = [
            match
            for match in self._book.find(keys)
            if HARMLESS not in match.tags and not any(map(match.span.overlaps, places))
        ]
        negated_at = {span.stop for span, tags in matches if "negations" in tags}
        matches = [match for match in matches if match.span.first not in negated_at or words[match.span.first].gap]
        return Circumstances(
            [(span, quote(text, words, span)) for span, tags in matches if "risks" in tags],
            [span for span, tags in matches if "indoors" in tags],
            tags_of(matches),
        )
