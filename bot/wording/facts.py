"""What a template's placeholders stand for."""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace
from datetime import date, datetime
from functools import lru_cache
from typing import Any
from urllib.parse import quote_plus

from babel.dates import format_skeleton

from bot.wording import labels
from core.cases.case import Case
from core.cases.categories import Category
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
    categories: Mapping[str, Category]
    upload_link: str | None = None  # for a crew whose channel carries no photos

    def __getitem__(self, name: str) -> Any:
        return getattr(self, name) if hasattr(Facts, name) else self.details[name]

    def fill(self, template: str, /, **values: Any) -> str:
        return catalog(self.language).gettext(template) % (values or self)

    def about(self, case: Case) -> "Facts":
        return replace(self, case=case)

    def name_of(self, category: str | None) -> str:
        own = self.categories[category].names if category and category in self.categories else None
        return (own and (own.get(self.language) or own.get(""))) or self.fill(labels.CATEGORY[category])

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
        return self.name_of(self.case.category if self.case else self.details["what"])

    @property
    def due(self) -> str:
        return self._day(self.the_case.due_at)

    @property
    def held_until(self) -> str:
        return self._day(self.the_case.held_until)

    @property
    def wanted(self) -> str:
        key = self.the_case.category
        own = self.categories[key].photo_wanted if key else None
        return own or self.fill(labels.PHOTO_WANTED.get(key, labels.PHOTO_WANTED[None]))

    @property
    def map_link(self) -> str:
        return self.town.map_link.replace("{place}", self.point or quote_plus(self.place))

    @property
    def typed(self) -> str:
        return quote(self.details["typed"], LONGEST_PLACE)

    @property
    def was(self) -> str:
        return quote(self.details["was"], LONGEST_PLACE)

    @property
    def place(self) -> str:
        if self.the_case.address:
            return quote(self.the_case.address, LONGEST_PLACE)
        return self.point or self.fill(N_("place unknown"))

    @property
    def point(self) -> str:
        return str(self.the_case.point or "")

    @property
    def department(self) -> str:
        key = self.the_case.department or ""
        return self.fill(labels.DEPARTMENT[key]) if key in labels.DEPARTMENT else key.title()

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

    def _day(self, moment: datetime | None) -> str:
        assert moment
        return _day_in_words(moment.astimezone(self.town.zone).date(), self.language)


@lru_cache(maxsize=512)
def _day_in_words(day: date, language: str) -> str:
    return format_skeleton("MMMEd", day, locale=language)


def quote(words: str, longest: int = LONGEST_QUOTE) -> str:
    """Somebody's own words, on one line, where they cannot pass for ours."""
    plain = _LOOKS_LIKE_A_CASE_NUMBER.sub("no.", " ".join(words.translate(_PLAIN_PUNCTUATION).split()))
    return plain if len(plain) <= longest else plain[: longest - 3].rsplit(" ", 1)[0] + "..."
