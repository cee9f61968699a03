"""Take a listed name apart, and case it for an SMS."""

import re
from typing import Final, NamedTuple

from bot.places.vocabulary import Vocabulary
from bot.understanding.words import fold, split

_LETTERS: Final = re.compile(r"[^\W_]+(?:['’][^\W_]+)?")


class StreetName(NamedTuple):
    """Equal for two spellings of one street: "N Caton Av" and "North Caton Avenue"."""

    direction: str
    words: tuple[str, ...]
    kind: str


class ParsedStreet(NamedTuple):
    name: StreetName
    label: str
    has_suffix: bool  # "Elm St" has one; "Calle Mayor" and "Broadway" have none
    spelt_direction: str  # the "north" of "North Point Rd", which may be part of the name


def standard_words(keys: list[str], vocabulary: Vocabulary) -> list[str]:
    merged: list[str] = []
    for key in keys:
        if merged and merged[-1] + key in vocabulary.numerals:  # "twenty fifth"
            merged[-1] += key
        else:
            merged.append(key)
    return [vocabulary.standard(key) for key in merged]


def parse_street(text: str, vocabulary: Vocabulary) -> ParsedStreet | None:
    """None for a road with no name of its own. One word always stays as the name, as in "North Ave" and "E St"."""
    words = split(text)
    keys = [word.key for word in words]
    if not keys or " ".join(keys) in vocabulary.unnamed:
        return None
    label = well_cased(text, vocabulary)
    directions, kinds = vocabulary.directions, vocabulary.street_kinds
    direction = kind = spelt_direction = ""
    is_lettered = len(keys) == 2 and keys[0] in vocabulary.leading_kinds  # "Avenue N"
    if len(keys) > 1 and keys[-1] in directions and not is_lettered:
        direction = directions[keys.pop()]
    has_suffix = len(keys) > 1 and keys[-1] in kinds
    if has_suffix:
        suffix = words[len(keys) - 1]
        kind = kinds[keys.pop()]
        if len(label) == len(text):
            label = label[: suffix.start] + kind.title() + label[suffix.end :].removeprefix(".")
    if len(keys) > 1 and keys[0] in directions and not direction:
        spelt_direction = keys[0] if len(keys[0]) > 2 else ""
        direction = directions[keys.pop(0)]
    if len(keys) > 1 and keys[0] in vocabulary.leading_kinds and not kind:
        kind = kinds[keys.pop(0)]
        while len(keys) > 1 and keys[0] in vocabulary.particles:
            del keys[0]
    name = StreetName(direction, tuple(standard_words(keys, vocabulary)), kind)
    return ParsedStreet(name, label, has_suffix, spelt_direction)


def well_cased(text: str, vocabulary: Vocabulary) -> str:
    """A name that already mixes capitals and small letters is left as its town wrote it."""
    if not text.isupper() and not text.islower():
        return text

    def cased(match: re.Match[str]) -> str:
        word, key = match[0].lower(), fold(match[0])
        if key in vocabulary.directions.values():
            return word.upper()
        if word[0].isdecimal() or (key in vocabulary.particles and match.start() > 0 and match.end() < len(text)):
            return word
        for start in (*vocabulary.capital_after, word[0] + "'", word[0] + "’"):
            if word.startswith(start):
                return start.capitalize() + word.removeprefix(start).capitalize()
        return word.capitalize()

    return _LETTERS.sub(cased, text)
