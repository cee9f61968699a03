"""What a scenario is made of. A script says what people do; all that the town does in return is the real pipeline's."""

from collections.abc import Mapping
from enum import Enum
from typing import NamedTuple


class Photo(Enum):
    FAULT = "a photo of the fault"
    REPAIR = "a new photo of the repair"
    RESIDENTS = "the resident's own photo"
    DOCTORED = "the resident's photo, mirrored and cropped"
    LAST_AGAIN = "the same photo as last time"


class Says(NamedTuple):
    who: str
    text: str  # "{job}" stands for the case number
    photo: Photo | None = None


class StaffApprove(NamedTuple):
    text: str = "The supervisor looks at both photos in the console, and approves the repair."


class Remark(NamedTuple):
    """It is made only if the case bears it out. Otherwise the scenario has failed."""

    text: str
    facts: Mapping[str, object]


Step = Says | StaffApprove | Remark


class Scenario(NamedTuple):
    title: str
    scene: str  # which drawing its photos show
    steps: tuple[Step, ...]


def resident(text: str, photo: Photo | None = None) -> Says:
    return Says("resident", text, photo)


def neighbor(text: str) -> Says:
    return Says("neighbor", text)


def crew(text: str, photo: Photo | None = None) -> Says:
    return Says("crew", text, photo)


def so(text: str, **facts: object) -> Remark:
    """Each fact is a field of the case, or `reporters` for how many it has."""
    return Remark(text, facts)
