"""What a template's placeholders stand for."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

from bot.wording import labels
from core.cases.case import Case
from core.messaging.wire import Channel
from core.town import Town
from locales.catalogs import N_, catalog

LONGEST_QUOTE = 300
LONGEST_PLACE = 100

# A phone's keyboard types these unasked, and one of them more than doubles the price of an SMS.
_PLAIN_PUNCTUATION = str.maketrans({"‘": "'", "’": "'", "“": '"', "”": '"', "–": "-", "—": "-", "…": "..."})
_LOOKS_LIKE_A_CASE_NUMBER = re.compile(r"#+(?=\d)")


@dataclass(frozen=True, slots=True)
class Facts:
    """Each `%(name)s` in a template is the property, or else the outbox row's detail, of that name."""

    town: Town
    language: str
    channel: Channel
    now: datetime
    details: Mapping[str, Any]
    case: Case | None
    other_cases: Mapping[int, Case]

    def __getitem__(self, name: str) -> Any:
        return getattr(self, name) if hasattr(Facts, name) else self.details[name]

    def fill(self, template: str, /, **values: Any) -> str:
        return catalog(self.language).gettext(template) % (values or self)

    def about(self, case: Case) -> "Facts":
        return Facts(self.town, self.language, self.channel, self.now, self.details, case, self.other_cases)

    @property
    def the_case(self) -> Case:
        assert self.case
        return self.case

    @property
    def name(self) -> str:
        return self.town.name

    @property
    def emergency(self) -> str:
        return self.town.emergency_number

    @property
    def ref(self) -> str:
        return f"#{self.the_case.id}"

    @property
    def number(self) -> int:
        return self.the_case.id

    @property
    def what(self) -> str:
        return self.fill(labels.CATEGORY[self.case.category if self.case else self.details["what"]])

    @property
    def place(self) -> str:
        if self.the_case.address:
            return quote(self.the_case.address, LONGEST_PLACE)
        if self.the_case.lat is not None:
            return f"{self.the_case.lat:.5f},{self.the_case.lon:.5f}"
        return self.fill(N_("place unknown"))

    @property
    def department(self) -> str:
        return self.fill(labels.DEPARTMENT[self.the_case.department or ""])

    @property
    def description(self) -> str:
        return quote(self.the_case.description)

    @property
    def status(self) -> str:
        return self.fill(labels.STATUS[self.the_case.status])

    @property
    def outcome(self) -> str:
        assert self.the_case.outcome
        return self.fill(labels.OUTCOME[self.the_case.outcome])

    @property
    def verified_by(self) -> str:
        assert self.the_case.verified_by
        return self.fill(labels.VERIFIED_BY[self.the_case.verified_by])

    @property
    def shot(self) -> str:
        return self.fill(labels.SHOT[self.details["shot"]])

    @property
    def words(self) -> str:
        return quote(self.details["words"])


def quote(words: str, longest: int = LONGEST_QUOTE) -> str:
    """Somebody's own words, on one line, where they cannot pass for ours."""
    plain = _LOOKS_LIKE_A_CASE_NUMBER.sub("no.", " ".join(words.translate(_PLAIN_PUNCTUATION).split()))
    return plain if len(plain) <= longest else plain[: longest - 3].rsplit(" ", 1)[0] + "..."
