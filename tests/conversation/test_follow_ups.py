"""Edits, reactions and machines: messages that are about other messages."""

import pytest
from sqlalchemy import select

from bot.replies import Reply
from bot.wording import texts
from core.messaging.tables import inbox
from tests.standins.webhooks import telegram_reaction, telegram_webhook
from tests.streets import at


def react(phone, sent, emoji):
    seen = len(phone.inbox)
    update = telegram_reaction(int(phone.handle), int(sent.provider_id.partition(":")[2]), emoji)
    assert phone.town.post(telegram_webhook(update)) == 204
    phone.town.settle()
    return phone.inbox[seen:]


def test_an_edit_corrects_its_own_case_and_reaches_the_crew(town):
    crew, resident = town.hire(), town.phone("telegram")
    resident.send("Pothole at 14 Elm St", message_id=1)
    resident.send("Pothole at 900 Oak St", message_id=2)
    assert "#1001" in resident.send("Pothole at 41 Elm St", message_id=1, edited=True)
    assert [(case.address, case.description[-9:]) for case in town.cases()] == [
        ("41 Elm St", "41 Elm St"),
        ("900 Oak St", "00 Oak St"),
    ]
    assert "41 Elm St" in crew.inbox[-1]
    assert "Do not go to 14 Elm St" in crew.inbox[-1]


def test_an_edit_that_changes_nothing_of_substance_gets_no_reply(town):
    resident = town.phone("telegram")
    resident.send("hello", message_id=1), resident.send("pothole at 14 Elm St", message_id=2)
    assert resident.send("hello there", message_id=1, edited=True) == ""
    assert resident.send("Pothole at 14 Elm St.", message_id=2, edited=True) == ""
    assert len(town.cases()) == 1


def test_an_edit_to_another_kind_of_fault_moves_the_job_to_its_department(town):
    roads, water, resident = town.hire(), town.hire("water"), town.phone("telegram")
    resident.send("pothole at 14 Elm St", message_id=1)
    resident.send("water main leaking at 14 Elm St", message_id=1, edited=True)
    assert "off your list" in roads.inbox[-1]
    assert "Job #1001" in water.inbox[-1]


def test_an_edit_answers_no_question(town):
    crew, resident = town.hire(), town.phone("telegram")
    resident.send("hello", message_id=1), resident.send("pothole at 14 Elm St")
    crew.send("done", town.photo())
    resident.send("1", message_id=1, edited=True)
    assert town.case(1001).status == "verifying"


def test_a_live_location_draws_no_replies_and_does_not_drag_the_case_along(mapped_town):
    town, resident = mapped_town, mapped_town.phone("telegram")
    resident.send("there is a pothole"), resident.send(pin=at("Elm St", 2), message_id=7)
    for block in range(10):
        assert resident.send(pin=at("Oak St", block), message_id=7, edited=True) == ""
    assert [case.point for case in town.cases()] == [at("Elm St", 2)]


def test_a_reaction_counts_only_for_the_message_that_it_is_on_and_is_no_yes(town):
    crew = town.hire()
    resident, number = town.report(channel="telegram")
    crew.send("done", town.photo())
    read_back, question = resident.received

    assert react(resident, read_back, "🔥") == []
    (asked_again,) = react(resident, question, "👍")
    assert "fully fixed?" in asked_again
    assert react(resident, resident.received[-1], None) == []
    assert (town.case(number).status, len(town.cases()), town.tasks()) == ("verifying", 1, [])
    assert [row.text for row in town.rows(select(inbox).where(inbox.c.reacts_to.is_not(None)))] == ["🔥", "👍", ""]


@pytest.mark.parametrize("form", ["Liked “{}”", 'Loved "{}"', "Removed a like from “{}”", "Le gustó “{}”"])
def test_a_tapback_on_our_own_words_raises_no_case_alarm_or_opt_out(town, monkeypatch, form):
    monkeypatch.setitem(texts.TEXTS, Reply.MENU, "A gas leak at 12 Oak St, my house is on fire? Call us. STOP")
    resident = town.phone()
    assert resident.send(form.format(resident.send("MENU"))) == ""
    assert (town.cases(), town.tasks()) == ([], [])
    assert resident.send("STATUS")


def test_danger_in_the_shape_of_a_tapback_is_still_danger(town):
    assert "911" in town.phone().send("Emphasized “my house is on fire”")


def test_a_sentence_that_begins_like_a_tapback_is_a_report(town):
    assert "?" in town.phone().send("Liked the new park but the gate is broken")


@pytest.mark.parametrize("first", ["hello", "pothole at 12 Oak St", "there is a pothole"])
@pytest.mark.parametrize("away", ["Away right now, ref {}", "Sorry, the streetlight is out at 5 Elm St. Ref {}"])
def test_an_auto_responder_is_not_answered_for_ever_and_danger_still_gets_through(town, first, away):
    robot = town.phone()
    reply = robot.send(first)
    for count in range(200):
        if not reply:
            break
        reply = robot.send(away.format(count))
    assert len(robot.inbox) <= 13
    assert len(town.cases()) <= 2
    assert "not_understood" in [task.kind for task in town.tasks()]
    assert "911" in robot.send("house on fire")
    assert town.tasks()[0].kind == "danger"


def test_words_that_are_not_about_the_fault_go_to_staff_and_never_to_the_crew(town):
    crew = town.hire()
    resident, number = town.report()
    assert "911" in resident.send("my ex works for the city by the way")
    assert len(crew.inbox) == 1
    assert [(task.kind, task.case_id) for task in town.tasks()] == [("note", number)]


def test_a_stranger_can_neither_correct_nor_withdraw(town):
    town.hire()
    town.report()
    stranger = town.phone()
    for text in ("withdraw #1001", "cancel my report 1001", "#1001 no I meant 9 Elm St"):
        stranger.send(text)
    assert (town.case(1001).status, town.case(1001).address) == ("assigned", "12 Oak St")
