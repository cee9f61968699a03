"""Reading what staff typed or chose."""

import re
from collections.abc import Iterable
from typing import TypeVar

from flask import request

from bot.wording.facts import LONGEST_QUOTE
from core.messaging.inbox import storable

LONGEST_REASON = LONGEST_QUOTE  # a reason may be texted, and must arrive whole
LONGEST_ADDRESS = 200

Choice = TypeVar("Choice", bound=str)


class BadInput(Exception):
    """The message says what to put right."""


def text(name: str, longest: int = LONGEST_REASON) -> str:
    typed = " ".join(storable(request.form.get(name, "")).split())
    if len(typed) > longest:
        raise BadInput(f"Keep the {name} to {longest} characters. It has {len(typed)}.")
    return typed


def choice(name: str, choices: Iterable[Choice]) -> Choice:
    for offered in choices:
        if offered == request.form.get(name):
            return offered
    raise BadInput(f"Choose the {name} from the list.")


def row_id(written: str | None) -> int | None:
    return int(written) if written and re.fullmatch(r"[0-9]{1,18}", written) else None
