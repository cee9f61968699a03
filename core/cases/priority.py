"""How pressing a case is, and why."""

from enum import StrEnum
from typing import NotRequired, TypedDict

SCHOOL_WITHIN_METRES = 200


class Priority(StrEnum):
    LOW = "low"
    NORMAL = "normal"
    HIGH = "high"
    URGENT = "urgent"

    @property
    def level(self) -> int:
        return list(Priority).index(self)


class Reasons(TypedDict):
    category: str  # the category's own priority
    risks: NotRequired[list[str]]  # the resident's words of risk
    school: NotRequired[str]
    danger: NotRequired[bool]  # the same text showed an emergency


def weigh(reasons: Reasons) -> Priority:
    """Words of risk and a school nearby each raise the category's priority by one step."""
    levels = list(Priority)
    steps = Priority(reasons["category"]).level + bool(reasons.get("risks")) + bool(reasons.get("school"))
    return Priority.URGENT if reasons.get("danger") else levels[min(steps, len(levels) - 1)]


def explain(reasons: Reasons) -> list[str]:
    """For staff."""
    lines = [f"the category is {reasons['category']}"]
    if risks := reasons.get("risks"):
        lines.append(f"words of risk: {', '.join(risks)}")
    if school := reasons.get("school"):
        lines.append(f"near {school}")
    if reasons.get("danger"):
        lines.append("the text showed danger")
    return lines
