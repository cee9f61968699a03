"""Whole-message commands, and yes or no. These have legal or lasting effects, so they come from lists, not guesses."""

from collections.abc import Sequence
from itertools import chain, takewhile
from typing import Final

from bot.understanding.lexicon import Lexicon
from bot.understanding.phrases import PhraseBook, covers, tags_of
from bot.understanding.reading import Command

_LONGEST_COMMAND: Final = 16  # words
_OPENING: Final = 3  # words
_LANGUAGE_TAG: Final = "language:"
_POLITE: Final = "polite"
_DOUBTFUL_MARKS: Final = ("?", "¿", "؟", "？", "...", "…", "👎", "🤔", "🙄", "🤷", "❌", "😡", "😒", "🤡")


class Commands:
    def __init__(self, lexicon: Lexicon) -> None:
        names = ((_LANGUAGE_TAG + code, name) for code, name in lexicon.entries("language_names"))
        self._book = PhraseBook(chain(lexicon.entries("commands"), names))

    def find(self, keys: Sequence[str]) -> tuple[Command | None, str | None]:
        """The command that the whole message is, and the language that it names, if any."""
        if len(keys) > _LONGEST_COMMAND or not covers(matches := self._book.find(keys), keys):
            return None, None
        tags = {match.tags[0] for match in matches} - {_POLITE}
        if named := {tag for tag in tags if tag.startswith(_LANGUAGE_TAG)}:
            if len(named) == 1 and tags - named <= {Command.LANGUAGE}:
                return Command.LANGUAGE, named.pop().removeprefix(_LANGUAGE_TAG)
            return None, None
        return (Command(tags.pop()) if len(tags) == 1 else None), None


class Answers:
    def __init__(self, lexicon: Lexicon) -> None:
        self._book = lexicon.book("answers")
        self._sameness = lexicon.book("sameness")

    def same(self, keys: Sequence[str]) -> bool | None:
        """Joining the wrong case loses a report, so "same" must be all that is said. "Different" need only open."""
        matches = self._sameness.find(keys)
        tags = tags_of(matches) - {"filler"}
        if covers(matches, keys):
            return True if tags == {"same"} else False if tags and tags <= {"different", "no"} else None
        opening = takewhile(lambda match: match.span.first < _OPENING, matches)
        return False if "different" in tags_of(opening) and "same" not in tags else None

    def is_unsure(self, keys: Sequence[str]) -> bool:
        """As in "no, I haven't looked", whose "no" says nothing of the fault."""
        tags = tags_of(self._book.find(keys))
        return "unsure" in tags and "unfixed" not in tags

    def agrees(self, text: str, keys: Sequence[str], says_not_fixed: bool) -> bool | None:
        """A yes resolves a case, so every word of it must be listed as a yes or as harmless beside one."""
        keys = [key for key in keys if not (key.isdecimal() and len(key) >= 4)]
        matches = self._book.find(keys)
        tags = tags_of(matches)
        is_plain = covers(matches, keys)
        if "yes" in tags and is_plain and tags <= {"yes", "filler"}:
            return None if any(mark in text for mark in _DOUBTFUL_MARKS) else True
        opening = matches[0].tags if matches and matches[0].span.first == 0 else ()
        if "unsure" in tags or "yes" in opening or text.rstrip().endswith("?"):
            return None
        if says_not_fixed or (is_plain and "yes" not in tags and not tags.isdisjoint(("no", "unfixed"))):
            return False
        return False if "no" in opening and "unfixed" in tags else None
