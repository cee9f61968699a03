"""Landmarks by their whole name or enough of it, and neighbourhoods."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Final, NamedTuple

from bot.places.choices import MOST_OPTIONS, Find, Option, Shape
from bot.places.index import Index
from bot.places.sentence import Sentence
from bot.places.vocabulary import Vocabulary
from core.messaging.wire import Point

_LONGEST_NAME: Final = 12  # words
_MOST_CANDIDATES: Final = 24

# What a partial name costs; see `choices` for the scale.
_PARTIAL: Final = 0.5
_EACH_WORD_LEFT_OUT: Final = 0.1
_PART_OF_ITS_OWN_NAME: Final = 0.3


class _Name(NamedTuple):
    words: frozenset[str]
    own: frozenset[str]  # those that tell it from others of its kind


class Landmarks:
    def __init__(self, index: Index, vocabulary: Vocabulary) -> None:
        self._index, self._vocabulary = index, vocabulary
        self._names: list[_Name] = []
        self._with_word: dict[str, set[int]] = defaultdict(set)
        self._of_kind: dict[str, set[int]] = defaultdict(set)
        for position, landmark in enumerate(index.landmarks):
            words = frozenset(landmark.words) - vocabulary.optional
            own = frozenset(word for word in words - vocabulary.landmark_words if len(word) > 2 or word[-1:] == ".")
            self._names.append(_Name(words, own))
            self._of_kind[landmark.kind].add(position)
            for word in words:
                self._with_word[word].add(position)
        # A school answers to "school" and "escuela", whatever its name says.
        for word, kind in vocabulary.landmark_kinds.items():
            self._with_word[word] |= self._of_kind[kind]

    def finds(self, sentence: Sentence) -> Iterator[Find]:
        with_word = self._with_word
        for first, term in enumerate(sentence.terms):
            for word, cost in term.readings or ((term.standard, 0.0),):
                if word in with_word:
                    yield from self._starting_with(sentence, first, word, cost)

    def of_a_kind(self, sentence: Sentence) -> Iterator[Find]:
        """As in "by the church", where the town has few enough to offer."""
        for at, term in enumerate(sentence.terms):
            if term.standard in self._of_kind or term.standard in self._vocabulary.landmark_kinds:
                few = self._of_kind.get(self._vocabulary.landmark_kinds.get(term.standard, term.standard), ())
                ends_phrase = sentence.ends_phrase(at + 1) or sentence.terms[at + 1].number
                is_place = ends_phrase and sentence.is_introduced_with_article(at)
                if is_place and len(few) <= MOST_OPTIONS and (len(few) > 1 or (few and sentence.is_answer)):
                    yield Find(at, at + 1, Shape.LANDMARK, [self._option(position, 0) for position in few])

    def _starting_with(self, sentence: Sentence, first: int, word: str, cost: float) -> Iterator[Find]:
        """Takes in one word after another while some landmark has them all."""
        candidates, typed = self._with_word[word], {word}
        for at in range(first + 1, first + _LONGEST_NAME):
            if sentence.keys[at - 1] not in self._vocabulary.optional and len(candidates) <= _MOST_CANDIDATES:
                options = self._options(sentence, first, at, candidates, typed, cost)
                if options:
                    yield Find(first, at, Shape.LANDMARK, options)
            if at >= sentence.size or sentence.gap(at).strip("-.,/() "):
                return
            if sentence.keys[at] in self._vocabulary.optional:
                continue
            term = sentence.terms[at]
            for word, slip in term.readings or ((term.standard, 0.0),):
                if word in self._with_word and (fewer := candidates & self._with_word[word]):
                    candidates, typed, cost = fewer, typed | {word}, cost + slip
                    break
            else:
                return

    def _options(
        self, sentence: Sentence, first: int, stop: int, candidates: set[int], typed: set[str], cost: float
    ) -> list[Option]:
        is_introduced = sentence.is_introduced_with_article(first)
        is_marked = is_introduced or sentence.is_capitalised(stop - 1)
        is_distinct = not sentence.is_ordinary(first, stop)
        if not is_marked and (not is_distinct or stop == first + 1):
            return []
        has_kind = not typed.isdisjoint(self._vocabulary.landmark_words)
        if self._goes_on_as_a_street(sentence, stop, has_kind):
            return []
        is_unbroken = all(map(sentence.follows, range(first + 1, stop)))
        if len(typed) == 1 and (not is_distinct or (cost and not sentence.is_answer)):
            return []
        options = []
        for position in candidates:
            words, own = self._names[position]
            if words <= typed:
                if is_unbroken or is_distinct:
                    options.append(self._option(position, cost))
            elif is_unbroken and (shared := own & typed) and not sentence.extends_another_name(first):
                if has_kind:
                    is_enough = is_distinct or (shared == own and (len(own) > 1 or sentence.is_answer))
                else:
                    is_enough = is_distinct and self._is_known_by(sentence, first, stop, shared, own)
                if is_enough and cost < 1:
                    left_out = _EACH_WORD_LEFT_OUT * min(2, len(words - typed))
                    left_out += _PART_OF_ITS_OWN_NAME * (shared != own)
                    options.append(self._option(position, cost + _PARTIAL + left_out))
        return options

    def _goes_on_as_a_street(self, sentence: Sentence, stop: int, has_kind: bool) -> bool:
        """Oak Park Dr may be far from Oak Park, but "the Oak Park trail" and "Oak Park street light" are in it."""
        vocabulary, keys = self._vocabulary, sentence.keys
        if not sentence.terms[stop].kind or not sentence.follows(stop) or keys[stop + 1] in vocabulary.fixtures:
            return False
        return not has_kind or (keys[stop] in vocabulary.abbreviated_kinds and sentence.ends_phrase(stop + 1))

    def _is_known_by(
        self, sentence: Sentence, first: int, stop: int, shared: frozenset[str], own: frozenset[str]
    ) -> bool:
        """With no word such as "park", a name must not be that of a street or a neighbourhood as well."""
        index = self._index
        if any(
            end == stop and (key in index.street_keys or key in index.areas) for key, end, _ in sentence.names(first)
        ):
            return False
        is_alone = sentence.is_introduced_with_article(first) and sentence.ends_phrase(stop)
        return is_alone and (
            len(shared) > 1 or sentence.is_answer or (shared == own and sentence.is_capitalised(first))
        )

    def _option(self, position: int, cost: float) -> Option:
        landmark = self._index.landmarks[position]
        return Option(cost, landmark.label, landmark.point)


def areas_at(index: Index, sentence: Sentence, first: int) -> list[tuple[int, Point]]:
    """The stop and the middle of each neighbourhood or postcode that is named, with no slip, from this word on."""
    areas = index.areas
    return [(stop, Point(*areas[key])) for key, stop, cost in sentence.names(first) if not cost and key in areas]
