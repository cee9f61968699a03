"""What a short follow-up is about, where there is too little of it for the classifier."""

from typing import Final

from bot.understanding.lexicon import Lexicon
from bot.understanding.phrases import tags_of
from bot.understanding.words import keys_of

# The cue lists that tell one fault from another, unlike "street" or "broken".
_FAULTS: Final = frozenset(
    """road hole sidewalk curb streetlight light power signal sign marking drain flood sewer water_main water waste junk
    graffiti tree plant park vehicle parked noise animal""".split()  # noqa: SIM905
)


class Subjects:
    def __init__(self, lexicon: Lexicon) -> None:
        self._cues = lexicon.book("cues")
        self._of_a_place = lexicon.book("of_a_place")

    def faults_in(self, text: str, place: str | None = None) -> set[str]:
        """The cue lists that it draws on: "cancel the lamp one" is about a streetlight. Elm St is no tree."""
        names = set(keys_of(place or ""))
        return tags_of(self._cues.find([key for key in keys_of(text) if key not in names])) & _FAULTS

    def is_about_a_place(self, text: str) -> bool:
        """As "wrong address" is, without naming one."""
        return bool(self._of_a_place.find(keys_of(text)))
