"""Danger outranks order: nothing that waits in a conversation delays the number to call."""

import threading

import pytest
from sqlalchemy import select

from bot import engine
from core.messaging import inbox
from core.messaging.tables import inbox as inbox_table
from workers.embedded import EmbeddedWorkers

FIRE = "my house is on fire"


@pytest.fixture
def poison(monkeypatch):
    """Turns fail for any text in this set."""
    texts = set()

    def take_turn(tx, town, knowledge, conversation, message, *rest):
        engine.take_turn(tx, town, knowledge, conversation, message, *rest)
        assert message.text not in texts

    monkeypatch.setattr("workers.drain.take_turn", take_turn)
    return texts


def test_behind_a_stalled_download(any_town):
    town, download = any_town, threading.Event()
    resident, neighbour = town.phone(), town.phone()
    with EmbeddedWorkers(town.runtime):
        resident.post("pothole at 12 Oak St", town.providers.host(town.photo(), stall=download))
        resident.post("STATUS")
        resident.post(FIRE)
        neighbour.post("pothole at 900 Elm St", town.photo())
        town.providers.wait_for(neighbour.handle)
        (first,) = town.providers.wait_for(resident.handle)
        assert first.text.startswith("Call 911")
        download.set()
        _, read_back, status = town.providers.wait_for(resident.handle, 3)[:3]
    assert read_back.text.startswith("Report #1002")
    assert status.text.startswith("#1002")


def test_behind_a_held_notice(town):
    crew = town.hire()
    resident, number = town.report()
    resident.send("a streetlight is out")
    crew.send(f"done {number}", town.photo())
    assert "Where is it?" in resident.inbox[-1]
    assert resident.send(FIRE).startswith("Call 911")


def test_behind_a_reply_that_keeps_failing(town):
    resident = town.phone()
    town.providers.refuse(resident.handle, 503)
    assert resident.send("MENU") == ""
    assert resident.send(FIRE).startswith("Call 911")


def test_behind_a_message_that_keeps_failing(any_town, poison):
    town, resident, neighbour = any_town, any_town.phone(), any_town.phone()
    poison.add("pothole at 12 Oak St")
    resident.post("pothole at 12 Oak St")
    resident.post("STATUS")
    neighbour.post("MENU")
    assert resident.send(FIRE).startswith("Call 911")
    assert (len(resident.inbox), len(neighbour.inbox), town.cases()) == (1, 1, [])

    town.wait(2), town.wait(5)
    assert "passed it to our staff" in resident.inbox[1]
    assert "no reports" in resident.inbox[2]
    danger, set_aside = town.tasks()
    assert (danger.kind, set_aside.kind) == ("danger", "message_set_aside")

    poison.clear()
    with town.database.write() as tx:
        inbox.try_again(tx, set_aside.message_id)
    town.settle()
    assert [case.address for case in town.cases()] == ["12 Oak St"]


def test_when_its_own_turn_fails(town, poison):
    poison.add(FIRE)
    resident = town.phone()
    resident.send(FIRE)
    town.wait(2), town.wait(5)
    assert [text.startswith("Call 911") for text in resident.inbox] == [True, False]
    assert town.rows(select(inbox_table.c.set_aside)) == [(True,)]


def test_stop_does_not_wait_behind_a_download_either(town):
    resident = town.phone()
    resident.post("pothole at 12 Oak St", town.providers.host(town.photo(), missing=1))
    resident.send("STOP")
    town.wait(2)
    assert (len(town.cases()), resident.inbox) == (1, [])


def test_a_page_holds_no_private_text_and_is_repeated_only_after_ten_minutes(town):
    on_duty, resident = town.phone(), town.phone()
    town.add_staff("caseworker", phone=on_duty)
    resident.send("I want to kill myself"), resident.send("I want to kill myself")
    (page,) = on_duty.inbox
    assert "kill" not in page
    assert resident.handle[-7:] not in page
    town.wait(11 * 60)
    resident.send("I want to kill myself")
    assert len(on_duty.inbox) == 2


def test_duty_hours_are_the_towns(town):
    by_day, by_night = town.phone(), town.phone()
    town.add_staff(duty="Mon-Fri 08:00-16:00", phone=by_day)
    town.add_staff(duty="16:00-08:00", phone=by_night)
    town.phone().send(FIRE)
    assert (len(by_day.inbox), len(by_night.inbox)) == (1, 0)
    town.wait(14 * 3600)
    town.phone().send(FIRE)
    assert (len(by_day.inbox), len(by_night.inbox)) == (1, 1)


def test_staff_who_opted_out_are_not_on_duty(town):
    caseworker, admin = town.phone(), town.phone()
    town.add_staff("caseworker", phone=caseworker)
    town.add_staff("admin", "never", admin)
    caseworker.send("STOP")
    assert "staff" not in town.phone().send(FIRE)
    assert (len(caseworker.inbox), len(admin.inbox)) == (0, 1)


def test_outside_the_united_states_only_the_countrys_own_number_is_given(make_town):
    town = make_town(civicline_country="GB")
    for text in (FIRE, "I want to kill myself", "my husband hits me", "I need food"):
        assert "999" in (reply := town.phone().send(text))
        assert not any(number in reply for number in ("911", "988", "211", "800"))
    assert "no_aid_known" in [task.kind for task in town.tasks()]
