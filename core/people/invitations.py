"""One-time codes with which somebody joins a crew from whatever address they write."""

import re
import secrets
from datetime import timedelta
from hashlib import sha256

from sqlalchemy import delete, insert

from core.people.tables import invitations
from core.storage.database import Transaction

LIFETIME = timedelta(days=7)
# No vowels, so that no word of any language is taken for a code, and nothing that looks like something else.
_ALPHABET = "23456789BCDFGHJKMNPQRSTVWXZ"
_HALF = 5
_CODE = re.compile(rf"\b([{_ALPHABET}]{{{_HALF}}})[- ]?([{_ALPHABET}]{{{_HALF}}})\b", re.IGNORECASE)


def issue(tx: Transaction, crew_id: int) -> str:
    """Each half begins with a letter, so that it never looks like a phone or case number."""
    letters = _ALPHABET.lstrip("23456789")
    halves = [secrets.choice(letters) + "".join(secrets.choice(_ALPHABET) for _ in range(_HALF - 1)) for _ in range(2)]
    tx.run(insert(invitations), digest=_digest("".join(halves)), crew_id=crew_id, expires_at=tx.now + LIFETIME)
    return "-".join(halves)


def code_in(text: str) -> str | None:
    """From a message that is a code, with at most one word before it."""
    match = _CODE.search(text) if len(text) < 32 else None
    is_alone = match and len(text[: match.start()].split()) <= 1 and not text[match.end() :].strip(" .")
    return (match[1] + match[2]).upper() if match and is_alone and match[1][0].isalpha() else None


def redeem(tx: Transaction, code: str) -> int | None:
    """The crew that the code was for, the first time that it is given."""
    live = delete(invitations).where(invitations.c.digest == _digest(code), invitations.c.expires_at > tx.now)
    return tx.run(live.returning(invitations.c.crew_id)).scalar()


def _digest(code: str) -> str:
    return sha256(code.encode()).hexdigest()
