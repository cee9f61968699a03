"""Why the bot answered as it did, kept with each message for staff to read."""

from typing import Any

from bot.dialogue.turn import Turn
from bot.understanding.reading import Where


def explain(turn: Turn) -> dict[str, Any]:
    reading = turn.reading
    understood = {
        "language": reading.language,
        "danger": reading.danger,
        "command": reading.command,
        "intent": reading.intent,
        "faults": [fault.categories[0] if fault.sure else " or ".join(fault.categories) for fault in reading.faults],
        "places": list(
            dict.fromkeys(map(_place, filter(None, [*(fault.where for fault in reading.faults), reading.where])))
        ),
        "needs": reading.needs,
        "answer": {True: "yes", False: "no", None: None}[reading.agrees],
    }
    gazetteer = turn.knowledge.gazetteer
    if turn.pin and gazetteer and gazetteer.is_far_outside(turn.pin):
        understood["pin"] = "far outside the town, and not used"
    return {
        "understood": {name: value for name, value in understood.items() if value},
        "reasons": turn.reasons,
        "said": turn.said,
    }


def _place(where: Where) -> str:
    return " or ".join(option.label for option in where.options) or f'"{where.typed}" (as typed)'
