"""Comparing two wordings of a place with no street list to look either up in."""

from collections.abc import Sequence

from bot.places.vocabulary import shipped_vocabulary
from bot.understanding.words import Word, split


def standard(place: str) -> str:
    """The same for "14 North Elm Street" and "14 n. elm st"."""
    return " ".join(map(_standard, split(place)))


def is_part_of(typed: str, place: str) -> bool:
    """Whether it says nothing that the place does not: "elm" and "14 elm street" are parts of "14 Elm St"."""
    vocabulary = shipped_vocabulary()
    words = {_standard(word) for word in split(typed) if word.key not in vocabulary.function_words}
    return bool(words) and words <= _words(place)


def chosen_among(labels: Sequence[str], answer: str) -> str | None:
    """The one that an answer such as "the south one" picks out."""
    offered = {label: _words(label) for label in labels}
    said = _affirmed(answer, set().union(*offered.values()))
    fitting = [label for label, words in offered.items() if said and said <= words]
    return fitting[0] if len(fitting) == 1 else None


def with_direction(place: str, text: str) -> str | None:
    """From "14 E Elm St" and "no, west not east", "14 W Elm St". "The west side of Elm" changes nothing."""
    vocabulary, known = shipped_vocabulary(), _words(place)
    old = next((word for word in split(place) if word.key in vocabulary.directions), None)
    new = _affirmed(text, known) - known
    if not old or len(new) != 1 or not new <= vocabulary.directions.keys():
        return None
    said, direction = standard(text).split(), new.pop()
    following = set(said[said.index(direction) + 1 :][:1])
    if not following <= known | vocabulary.negations:
        return None
    return place[: old.start] + direction.upper() + place[old.end :]


def share_a_word(place: str, text: str) -> bool:
    return not _words(place).isdisjoint(_words(text))


def _words(place: str) -> set[str]:
    return set(standard(place).split())


def _affirmed(text: str, expected: set[str]) -> set[str]:
    """Its words that could name a place, less any that it denies."""
    vocabulary, words = shipped_vocabulary(), split(text)
    telling = expected.union(vocabulary.directions, vocabulary.street_kinds.values())
    return {
        key
        for at, word in enumerate(words)
        if (key := _standard(word)) in telling or word.key not in vocabulary.ordinary
        if not (at and words[at - 1].key in vocabulary.negations and "," not in word.gap)
    }


def _standard(word: Word) -> str:
    vocabulary = shipped_vocabulary()
    return vocabulary.directions.get(word.key) or vocabulary.standard(word.key).rstrip(".")
