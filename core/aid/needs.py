"""What a person may need, and what about them changes whom to call."""

from enum import StrEnum


class Danger(StrEnum):
    EMERGENCY = "emergency"
    SELF_HARM = "self_harm"
    ABUSE = "abuse"

    @property
    def is_restricted(self) -> bool:
        """Kept out of exports and model calls."""
        return self is not Danger.EMERGENCY


class Need(StrEnum):
    FOOD = "food"
    WATER = "water"
    SHELTER = "shelter"
    HOUSING = "housing"
    UTILITIES = "utilities"
    MEDICAL = "medical"
    LEGAL = "legal"
    MONEY = "money"
    CHILDCARE = "childcare"


class Trait(StrEnum):
    VETERAN = "veteran"
    SENIOR = "senior"
    CHILDREN = "children"
    PREGNANT = "pregnant"
    YOUTH = "youth"
    DISABLED = "disabled"
    JOBLESS = "jobless"
    HOMEOWNER = "homeowner"
    EVICTION = "eviction"
    IMMIGRATION = "immigration"
    ADDICTION = "addiction"
    DISASTER = "disaster"
