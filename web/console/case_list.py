"""What the list of cases shows."""

from typing import NamedTuple

from sqlalchemy import func, select

from core.cases import case as cases
from core.cases.case import Case
from core.cases.moves import UNFINISHED, WITH_CREW, Status
from core.cases.tables import cases as case_table
from core.storage.database import View

PAGE_SIZE = 50


class Tab(NamedTuple):
    label: str
    statuses: tuple[Status, ...]
    when_empty: str


TABS = {
    "open": Tab("All open", UNFINISHED, "No case is open. A resident's report appears here as soon as it is made."),
    "new": Tab("Needs staff", (Status.NEW,), "Every case has a place, a category and a crew."),
    "crew": Tab("With crew", WITH_CREW, "No crew has an open job."),
    "hold": Tab("On hold", (Status.ON_HOLD,), "No crew has put a job on hold."),
    "review": Tab("Review", (Status.VERIFYING,), "No photo is waiting for a yes."),
    "resolved": Tab("Resolved", (Status.RESOLVED,), "No repair has been verified yet."),
    "closed": Tab("Closed", (Status.CLOSED,), "No case has been closed without a repair."),
}


class Page(NamedTuple):
    cases: list[Case]
    next_before: int | None


def counts(view: View) -> dict[str, int]:
    totals = select(case_table.c.status, func.count().label("total")).group_by(case_table.c.status)
    by_status = {row.status: row.total for row in view.run(totals)}
    return {name: sum(by_status.get(status, 0) for status in tab.statuses) for name, tab in TABS.items()}


def page(view: View, tab: Tab, before: int | None) -> Page:
    """Newest first. Paged by case number, so the last page costs what the first does."""
    older = [case_table.c.id < before] if before else []
    found = cases.matching(view, case_table.c.status.in_(tab.statuses), *older, most=PAGE_SIZE + 1)
    return Page(found[:PAGE_SIZE], found[PAGE_SIZE - 1].id if len(found) > PAGE_SIZE else None)
