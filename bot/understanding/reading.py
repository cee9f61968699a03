"""Everything that the dialogues get to know about one text."""

from dataclasses import dataclass
from enum import StrEnum

from core.aid.needs import Danger, Need, Trait
from core.places.geocoder import Place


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
    SMS = "sms"


class Intent(StrEnum):
    """What a text does, when it does something other than report a fault or ask for aid."""

    GREETING = "greeting"
    THANKS = "thanks"  # and "ok", "got it"
    STATUS = "status"  # "any news?"
    PERSON = "person"  # "can I talk to someone"
    DONE = "done"  # a crew's claim, or a resident's "it's been fixed"
    NOT_FIXED = "not_fixed"  # "still broken", "not done yet"


@dataclass(frozen=True, slots=True)
class Where:
    """A place that a text names."""

    typed: str
    options: tuple[Place, ...] = ()  # from the town's street list: one is sure, more are a choice, none is no match


@dataclass(frozen=True, slots=True)
class Fault:
    """One thing for the town to put right."""

    categories: tuple[str, ...]  # the best three
    sure: bool  # the first can be used without asking
    words: str  # what a crew may see
    where: Where | None = None
    risks: tuple[str, ...] = ()  # words that make it more pressing, as typed
    indoors: bool = False  # inside somebody's home, which makes it private


@dataclass(frozen=True, slots=True)
class Reading:
    language: str | None = None  # None when the text is too short or too neutral to tell
    danger: Danger | None = None
    command: Command | None = None
    intent: Intent | None = None

    faults: tuple[Fault, ...] = ()  # in the order written
    categories: tuple[str, ...] = ()  # the best three for the whole text, whenever there is any
    fault_words: str = ""  # the sender's own words, less any clause about their other troubles or their phone number
    where: Where | None = None  # the most precise place in the text; never one that it rules out ("not Elm St")
    risks: tuple[str, ...] = ()

    corrects: bool = False  # "no, I meant...", "sorry, wrong street"
    withdraws: bool = False  # "never mind", "cancel my report"
    another: bool = False  # "there's another one": a new report, not more about the last
    same: bool | None = None  # as an answer to "same one?"
    tapback: str | None = None  # the quoted part, when a phone has put a reaction into words: Liked “...”

    needs: tuple[Need, ...] = ()  # most pressing first
    traits: frozenset[Trait] = frozenset()

    agrees: bool | None = None  # as an answer to "is it fixed?": a plain yes, a no, or neither ("ok", "yes but...")
    number: int | None = None  # the whole text is a number, in any script
    refs: tuple[int, ...] = ()  # numbers written "#1001"
    bare_refs: tuple[int, ...] = ()  # other numbers of four or more digits that are not part of the place

    @property
    def sure(self) -> bool:
        return bool(self.faults) and self.faults[0].sure
