"""Everything that the dialogues get to know about one text."""

from dataclasses import dataclass
from enum import StrEnum

from core.aid.needs import Danger, Need, Trait


class Command(StrEnum):
    """A whole message that is one of these words, or a translation or polite form of it."""

    STOP = "stop"
    START = "start"
    HELP = "help"
    MENU = "menu"
    STATUS = "status"
    PLAN = "plan"
    MORE = "more"
    ALERTS = "alerts"
    LANGUAGE = "language"
    PERSON = "person"
    JOIN = "join"


class Intent(StrEnum):
    """What a text does, when it does something other than report a fault or ask for aid."""

    GREETING = "greeting"
    THANKS = "thanks"  # and "ok", "got it"
    STATUS = "status"  # "any news?"
    PERSON = "person"  # "can I talk to someone"
    DONE = "done"  # a crew's claim, or a resident's "it's been fixed"
    NOT_FIXED = "not_fixed"  # "still broken", "not done yet"


@dataclass(frozen=True, slots=True)
class Reading:
    language: str | None = None  # None when the text is too short or too neutral to tell
    danger: Danger | None = None
    command: Command | None = None
    intent: Intent | None = None

    fault: bool = False  # it reports something for the town to put right, whatever the category
    categories: tuple[str, ...] = ()  # the best three, whenever there is any text
    sure: bool = False  # a fault, and the first category can be used without asking
    fault_words: str = ""  # the sender's own words, less any clause about their other troubles or their phone number
    place: str | None = None  # an address, corner or landmark, as typed

    needs: tuple[Need, ...] = ()  # most pressing first
    traits: frozenset[Trait] = frozenset()

    agrees: bool | None = None  # as an answer to "is it fixed?": a plain yes, a no, or neither ("ok", "yes but...")
    number: int | None = None  # the whole text is a number, in any script
    refs: tuple[int, ...] = ()  # numbers written "#1001"
    bare_refs: tuple[int, ...] = ()  # other numbers of four or more digits that are not part of the place
