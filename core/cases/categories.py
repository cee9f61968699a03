"""The kinds of fault, and who puts each right. A town's own categories add to the defaults or replace them."""

from collections.abc import Iterable, Mapping
from datetime import timedelta
from typing import NamedTuple

from sqlalchemy import delete, insert, select

from core.cases.priority import Priority
from core.cases.tables import categories
from core.storage.database import Transaction, View, once_per_view
from core.storage.schema import columns

_DAY = 24
HOURS_TO_ACCEPT = {Priority.LOW: 2 * _DAY, Priority.NORMAL: _DAY, Priority.HIGH: 4, Priority.URGENT: 0.5}


class Times(NamedTuple):
    to_accept: timedelta
    to_fix: timedelta


class Category(NamedTuple):
    key: str
    department: str
    priority: Priority
    deadline_hours: float
    needs_photo: bool = True
    private: bool = False  # never shown to another resident
    active: bool = True
    names: Mapping[str, str] | None = None  # by language, "" being for any; the defaults' are in the catalogs
    checklist: str | None = None
    accept_hours: float | None = None
    by_priority: Mapping[str, float] | None = None  # hours that differ from the rule below: {"urgent deadline": 2}
    needs_sign_off: bool = False  # only staff's yes resolves it
    photo_wanted: str | None = None

    def time_allowed(self, priority: Priority) -> Times:
        """Each step above the category's own priority halves its time to fix."""
        own, steps_up = self.by_priority or {}, max(priority.level - self.priority.level, 0)
        fix = own.get(f"{priority} deadline") or self.deadline_hours / 2**steps_up
        usual = min(self.accept_hours / 2**steps_up if self.accept_hours else HOURS_TO_ACCEPT[priority], fix / 2)
        return Times(timedelta(hours=own.get(f"{priority} accept") or usual), timedelta(hours=fix))


DEFAULTS = {
    category.key: category
    for category in (
        Category("road", "roads", Priority.NORMAL, 5 * _DAY),
        Category("sidewalk", "roads", Priority.LOW, 30 * _DAY),
        Category("streetlight", "lighting", Priority.NORMAL, 7 * _DAY),
        Category("power", "lighting", Priority.HIGH, _DAY),
        Category("traffic_signal", "traffic", Priority.HIGH, _DAY),
        Category("sign", "traffic", Priority.NORMAL, 7 * _DAY),
        Category("drainage", "drainage", Priority.NORMAL, 3 * _DAY),
        Category("sewer", "drainage", Priority.HIGH, _DAY),
        Category("water", "water", Priority.HIGH, _DAY),
        Category("waste", "sanitation", Priority.NORMAL, 5 * _DAY),
        Category("graffiti", "sanitation", Priority.LOW, 10 * _DAY),
        Category("tree", "parks", Priority.NORMAL, 10 * _DAY),
        Category("park", "parks", Priority.LOW, 14 * _DAY),
        Category("vehicle", "enforcement", Priority.LOW, 7 * _DAY, private=True),
        Category("noise", "enforcement", Priority.LOW, 3 * _DAY, needs_photo=False, private=True),
        Category("animal", "enforcement", Priority.NORMAL, 2 * _DAY, private=True),
    )
}

_TOWNS_OWN = select(*columns(Category._fields, categories)).order_by(categories.c.key)


@once_per_view
def known(view: View) -> dict[str, Category]:
    """Those that are turned off too, since old cases name them."""
    return DEFAULTS | {row.key: Category._make(row) for row in view.run(_TOWNS_OWN)}


def in_use(view: View) -> dict[str, Category]:
    return {key: category for key, category in known(view).items() if category.active}


def departments(view: View) -> list[str]:
    return list(dict.fromkeys(category.department for category in known(view).values()))


def save(tx: Transaction, own: Iterable[Category]) -> None:
    for category in own:
        tx.run(delete(categories).where(categories.c.key == category.key))
        tx.run(insert(categories), **category._asdict())
    tx.forget()
