"""Nothing is forgotten: every unfinished state has an owner and a clock."""

from datetime import timedelta

import pytest
from sqlalchemy import update
from sqlalchemy.exc import IntegrityError

from core.cases.categories import DEFAULTS
from core.cases.clocks import CLOCKS
from core.cases.moves import UNFINISHED, Status
from core.cases.priority import Priority
from core.cases.tables import cases

HOUR = 3600
WAYS_IN = {
    Status.NEW: ["not ours"],
    Status.ASSIGNED: [],
    Status.ACCEPTED: ["ok"],
    Status.ON_HOLD: ["waiting for parts until tomorrow"],
    Status.AWAITING_EVIDENCE: ["done"],
    Status.VERIFYING: ["photo"],
}


@pytest.fixture
def staffed(town):
    town.supervisor, town.manager = town.phone(), town.phone()
    town.add_staff(phone=town.supervisor), town.add_staff("admin", phone=town.manager)
    return town


def let_pass(town, hours, step=6):
    for _ in range(hours // step):
        town.wait(step * HOUR)


def test_every_unfinished_status_has_a_clock():
    assert set(CLOCKS) == set(UNFINISHED) == set(WAYS_IN) == set(Status) - {Status.RESOLVED, Status.CLOSED}


def test_the_database_refuses_an_unfinished_case_with_no_clock(any_town):
    any_town.report()
    with pytest.raises(IntegrityError), any_town.database.write() as tx:
        tx.run(update(cases), clock_at=None)


@pytest.mark.parametrize("status", WAYS_IN)
def test_silence_in_any_status_reaches_the_supervisor_then_the_manager_and_never_closes(staffed, status):
    town, crew = staffed, staffed.hire()
    _, number = town.report()
    for said in WAYS_IN[status]:
        crew.send("done", town.photo()) if said == "photo" else crew.send(said)
    assert town.case(number).status == status
    told_already = len(town.supervisor.inbox)

    let_pass(town, 9 * 24)
    assert len(town.supervisor.inbox) == told_already + 1
    assert len(town.manager.inbox) >= 1
    assert town.supervisor.received[-1].at < town.manager.received[0].at
    assert "late" in [task.kind for task in town.tasks()]
    let_pass(town, 60 * 24, step=5 * 24)
    case = town.case(number)
    assert (case.ended_at, case.clock_at > case.opened_at + timedelta(days=69)) == (None, True)


def test_a_reporter_is_reminded_once_and_can_still_answer(staffed):
    town, crew = staffed, staffed.hire()
    resident, number = town.report()
    crew.send("done", town.photo())
    let_pass(town, 20 * 24)
    assert ["reminder" in text for text in resident.inbox] == [False, False, True]
    resident.send("1")
    assert (town.case(number).status, town.tasks()) == ("resolved", [])


def test_a_finished_case_sets_off_no_timer(staffed):
    town, crew = staffed, staffed.hire()
    resident, _ = town.report()
    crew.send("ok"), crew.send("done"), crew.send(photo=town.photo()), resident.send("yes")
    sent = len(town.providers.sent)
    let_pass(town, 30 * 24, step=24)
    assert len(town.providers.sent) == sent


def test_a_reminder_waits_for_the_crews_shift(town):
    crew = town.hire("traffic", shift="Mon-Fri 07:00-15:00")
    town.phone().send("traffic light out at 7 Main St")
    let_pass(town, 18, step=1)
    assert len(crew.inbox) == 1
    town.wait(HOUR)
    assert "not yet accepted" in crew.inbox[1]


def test_a_supervisor_hears_when_their_duty_begins_and_only_if_it_is_still_so(town):
    supervisor = town.phone()
    town.add_staff(duty="Mon-Fri 09:00-17:00", phone=supervisor)
    crew = town.hire("traffic")
    town.phone().send("traffic light out at 7 Main St"), town.phone().send("traffic light out at 900 Elm St")
    let_pass(town, 20, step=1)
    crew.send("ok 1002")
    assert supervisor.inbox == []
    town.wait(HOUR)
    assert ["#1001" in text for text in supervisor.inbox] == [True]


def test_repeating_itself_buys_a_crew_no_time(staffed):
    town, crew = staffed, staffed.hire()
    _, number = town.report()
    crew.send("ok")
    let_pass(town, 5 * 24)
    for _ in range(4):
        crew.send(f"on site {number}"), crew.send(f"ok {number}")
        town.wait(7 * HOUR)
    assert "is overdue" in town.supervisor.inbox[0]


def test_clocks_survive_a_restart(make_town, database_settings, tmp_path):
    town = make_town(civicline_data_dir=tmp_path / "data", **database_settings)
    crew = town.hire()
    town.report()
    make_town(civicline_data_dir=tmp_path / "data", **database_settings).wait(25 * HOUR)
    town.settle()
    assert ["not yet accepted" in text for text in crew.inbox] == [False, True]


def test_later_words_of_risk_bring_the_deadlines_forward(town):
    town.hire("drainage")
    resident = town.phone()
    resident.send("the storm drain is blocked at 18 River Rd")
    before = town.case(1001)
    resident.send("its rising")
    after = town.case(1001)
    assert (after.priority, after.due_at - after.opened_at) == ("high", (before.due_at - before.opened_at) / 2)
    assert after.clock_at < before.clock_at


def test_each_category_and_priority_has_time_to_accept_before_its_time_to_fix():
    for category in DEFAULTS.values():
        times = [category.time_allowed(priority) for priority in Priority]
        assert all(timedelta() < each.to_accept < each.to_fix for each in times)
        assert [each.to_fix for each in times] == sorted((each.to_fix for each in times), reverse=True)
