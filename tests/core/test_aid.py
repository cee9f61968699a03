from datetime import UTC, datetime

import pytest

from core.aid.directory import programmes
from core.aid.needs import Need, Trait
from core.aid.plan import rank

MONDAY_NOON = datetime(2027, 1, 4, 17, tzinfo=UTC)
SUNDAY_NIGHT = datetime(2027, 1, 4, 3, tzinfo=UTC)
DIRECTORY = programmes("US")


def plan(needs, traits=(), now=MONDAY_NOON):
    return rank(DIRECTORY.values(), needs, traits, now)


@pytest.mark.parametrize("need", Need)
@pytest.mark.parametrize("now", [MONDAY_NOON, SUNDAY_NIGHT])
def test_every_need_opens_with_a_line_that_is_not_closed(need, now):
    assert not DIRECTORY[plan([need], now=now)[0][0]].is_closed(now)


def test_each_need_is_served_before_any_is_served_twice():
    assert plan([Need.UTILITIES, Need.MEDICAL])[:2] == [["liheap"], ["health_center"]]


def test_programmes_on_one_line_share_one_call():
    assert plan([Need.FOOD, Need.HOUSING])[0] == ["food_bank", "rent_help"]


def test_a_programme_for_some_leads_for_them_and_is_never_given_to_others():
    assert plan([Need.SHELTER], [Trait.VETERAN])[0] == ["homeless_veterans"]
    assert not any(DIRECTORY[name].only_for for step in plan(list(Need)) for name in step)


def test_every_programme_can_be_reached():
    plans = [plan([need], traits) for need in Need for traits in [(), *([trait] for trait in Trait)]]
    assert {name for steps in plans for step in steps for name in step} == set(DIRECTORY)
