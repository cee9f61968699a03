"""Who gets the work: by area, shift and load; and how somebody joins a crew."""

import pytest

from core.people import crews, invitations
from tests.streets import import_streets

DAY_SHIFT, NIGHT_SHIFT = "Mon-Fri 08:00-16:00", "22:00-06:00"
HOUR = 3600


def code_for(town, name):
    with town.database.write() as tx:
        return invitations.issue(tx, next(crew.id for crew in crews.everyone(tx) if crew.name == name))


def orders(*phones):
    return [sum(text.startswith("Job") for text in phone.inbox) for phone in phones]


def test_work_goes_to_the_crew_on_shift(town):
    by_night, by_day = town.hire(shift=NIGHT_SHIFT), town.hire(shift=DAY_SHIFT)
    town.report("1 Oak St"), town.report("2 Elm St")
    town.wait(11 * HOUR)
    town.report("3 Ash St")
    assert orders(by_night, by_day) == [1, 2]


def test_with_nobody_on_shift_it_waits_for_the_next_and_wakes_nobody(any_town):
    town, supervisor = any_town, any_town.phone()
    town.add_staff(phone=supervisor)
    crew = town.hire(shift=NIGHT_SHIFT)
    resident, number = town.report()
    town.wait(10 * HOUR - 60)
    assert (town.case(number).status, crew.inbox) == ("new", [])
    town.wait(61)
    assert (town.case(number).status, orders(crew), supervisor.inbox) == ("assigned", [1], [])
    assert len(resident.inbox) == 1, "the news waits out quiet hours"


def test_urgent_work_with_nobody_on_shift_pages_staff_once(town):
    on_duty, admin = town.phone(), town.phone()
    town.add_staff("caseworker", phone=on_duty), town.add_staff("admin", "never", admin)
    town.hire("traffic", shift=NIGHT_SHIFT)
    town.phone().send("traffic light out at 7 Main St, very dangerous")
    town.hire("parks")
    town.settle()
    assert (town.case(1001).priority, town.case(1001).status, admin.inbox) == ("urgent", "new", [])
    (page,) = on_duty.inbox
    assert "#1001 (traffic signal fault) has no crew. Urgent." in page


def test_an_areas_own_crew_comes_before_one_that_goes_anywhere(town, tmp_path):
    import_streets(town, tmp_path)
    area = town.runtime.library.current().gazetteer.area_named
    anywhere, north, south = town.hire(), town.hire(areas=[area("North End")]), town.hire(areas=[area("south end")])
    for address in ("150 Oak St", "350 Oak St", "550 Elm St"):
        town.report(address)
    assert orders(anywhere, north, south) == [0, 0, 3]

    resident, number = town.report("750 Elm St")
    resident.send("no I meant 750 Quarry Rd")
    assert (orders(north), f"#{number}" in south.inbox[-1], "off your list" in south.inbox[-1]) == ([1], True, True)


def test_a_full_crew_gets_more_once_it_has_room(town):
    crew = town.hire(capacity=1)
    town.report("1 Oak St"), town.report("2 Elm St")
    assert orders(crew) == [1]
    crew.send("done", town.photo())
    town.wait(16 * 60)
    assert orders(crew) == [2]


def test_each_member_gets_the_order_in_their_own_language(town):
    member = town.hire(language="es")
    town.report()
    member.send("ok thanks, we are on our way to it")
    assert [text.split()[0] for text in member.inbox] == ["Trabajo", "Gracias."]


@pytest.mark.parametrize(("channel", "form"), [("telegram", "/start {}"), ("whatsapp", "JOIN {}"), ("sms", "{}")])
def test_a_code_joins_one_person_once(town, channel, form):
    town.hire(name="North")
    _, number = town.report()
    code, member, latecomer = code_for(town, "North"), town.phone(channel), town.phone(channel)
    reply = member.send(form.format(code.lower()))
    assert "You have joined North" in reply
    assert f"Job #{number}" in reply
    assert "wrong, used or out of date" in latecomer.send(form.format(code))

    town.hire(name="North")  # a new roster keeps those who were invited
    member.send("done", town.photo())
    assert town.case(number).status == "verifying"


def test_a_code_runs_out(town):
    town.hire(name="North")
    code = code_for(town, "North")
    town.wait(8 * 24 * HOUR)
    assert "out of date" in town.phone("telegram").send(f"JOIN {code}")


def test_the_jobs_of_a_crew_that_cannot_be_reached_are_flagged(town):
    supervisor = town.phone()
    town.add_staff(phone=supervisor)
    crew, mate = town.hire(name="North"), town.phone("telegram")
    mate.send(code_for(town, "North"))
    _, number = town.report()
    crew.send("cancel")
    assert town.tasks() == []
    mate.send("stop")
    assert [(task.kind, task.case_id) for task in town.tasks()] == [("crew_unreachable", number)]
    assert "a crew that we cannot reach" in supervisor.inbox[0]
    assert town.case(number).status == "assigned"

    _, waiting = town.report("900 Elm St")
    assert town.case(waiting).status == "new"
    crew.send("START")
    assert (town.case(waiting).status, town.tasks()) == ("assigned", [])


def test_a_change_of_category_alone_leaves_a_job_accepted(town):
    crew, (_, number) = town.hire(), town.report()
    crew.send("ok")
    town.reassign(town.add_staff(), number, "roads", "sidewalk")
    assert town.case(number).status == "accepted"
    assert "sidewalk" in crew.inbox[-1]
