"""Reaching people: WhatsApp's window, quiet hours, and the truth about who was told."""

import json

import pytest
from sqlalchemy import select

from core.cases import telling
from core.cases.tables import cases
from core.messaging.tables import outbox
from tests.standins.webhooks import twilio_status

HOUR, DAY = 3600, 86400
TEMPLATE = "HX" + "e" * 32


def repaired_days_later(town, answer=None, days=3):
    crew = town.hire()
    resident, number = town.report(channel="whatsapp")
    if answer:
        resident.send(answer)
    town.wait(days * DAY)
    seen = len(resident.inbox)
    crew.send(f"done {number}", town.photo())
    return resident, number, resident.received[seen:]


def told(town, number):
    with town.database.read() as view:
        return list(telling.of_reporters(view, number).values())


def states(town, kind):
    return [row.state for row in town.rows(select(outbox).filter_by(kind=kind).order_by(outbox.c.id))]


def test_outside_the_window_an_approved_template_goes_on_one_line(make_town):
    town = make_town(twilio_whatsapp_templates=f"en:{TEMPLATE}")
    resident, number, (sent,) = repaired_days_later(town)
    assert (sent.fields["ContentSid"], "Body" in sent.fields, sent.media_url) == (TEMPLATE, False, None)
    assert json.loads(sent.fields["ContentVariables"])["1"].endswith("Is it fixed? 1 Fixed 2 Not fixed")
    assert "resolved" in resident.send("1")
    assert told(town, number) == ["told"]
    assert not any("SMS" in text for text in resident.inbox), "with a template, the answer would change nothing"


@pytest.mark.parametrize("answer", [None, "no", "1"])
def test_with_no_template_and_no_consent_it_is_held_until_they_write(any_town, answer):
    town = any_town
    resident, number, sent = repaired_days_later(town, answer)
    town.approve(number)
    town.wait(20 * DAY)
    assert (sent, town.phone("sms", resident.handle).inbox) == ([], [])
    assert (states(town, "fixed"), told(town, number)) == (["out_of_window"], ["not told yet"])

    reply = resident.send("hello")
    assert ("is resolved" in reply, "Is it fixed?" in reply) == (True, False), "only the latest news goes"
    assert told(town, number) == ["told"]
    resident.send("no")
    assert town.case(number).status == "assigned", "the time to dispute runs from when they were told"


def test_with_consent_it_goes_by_sms_and_is_answered_there(town):
    resident, number, sent = repaired_days_later(town, "SMS")
    by_sms = town.phone("sms", resident.handle)
    assert sent == []
    assert "Is it fixed?" in by_sms.inbox[0]
    assert "resolved" in by_sms.send("1")
    assert told(town, number) == ["told"]


@pytest.mark.parametrize("stopped_on", ["sms", "whatsapp"])
def test_a_stop_on_either_channel_outweighs_that_consent(town, stopped_on):
    crew = town.hire()
    resident, number = town.report(channel="whatsapp")
    resident.send("sms please")
    town.phone(stopped_on, resident.handle).send("STOP")
    town.wait(3 * DAY)
    crew.send(f"done {number}", town.photo())
    assert town.phone("sms", resident.handle).inbox == []


def test_sms_is_offered_in_the_read_back_until_it_is_agreed_to(town):
    resident, _ = town.report(channel="whatsapp")
    resident.send("SMS"), resident.send("pothole at 900 Elm St")
    assert ["reply SMS" in text for text in resident.inbox] == [True, False, False]


def test_when_the_providers_clock_says_that_the_window_has_closed_it_is_held_and_never_shown_as_delivered(town):
    resident, _, (sent,) = repaired_days_later(town, days=23 / 24)
    town.post(twilio_status(sent.provider_id, "failed", error_code=63016, callback=sent.status_callback))
    town.settle()
    (row,) = town.rows(select(outbox).filter_by(kind="is_it_fixed"))
    assert (row.state, row.delivery, resident.received[-1]) == ("out_of_window", None, sent)
    assert "Is it fixed?" in resident.send("hello")


def test_a_template_that_fails_falls_back_like_none(make_town):
    town = make_town(twilio_whatsapp_templates=f"en:{TEMPLATE}")
    _, _, (sent,) = repaired_days_later(town)
    town.post(twilio_status(sent.provider_id, "failed", error_code=63021, callback=sent.status_callback))
    town.settle()
    assert states(town, "is_it_fixed") == ["out_of_window"]


def test_a_crew_on_whatsapp_that_has_not_written_gets_its_order_by_sms_or_staff_are_told(make_town):
    town, without_sms = make_town(), make_town(twilio_sms_from=None)
    for each in (town, without_sms):
        each.crew = each.hire(phone=each.phone("whatsapp"))
        each.report(channel="telegram")
    assert "Job #1001" in town.phone("sms", town.crew.handle).inbox[0]
    assert [task.kind for task in without_sms.tasks()] == ["undelivered"]
    assert "Job #1001" in without_sms.crew.send("hello")


def test_a_routine_notice_waits_for_the_morning_but_a_reply_and_an_order_do_not(town):
    crew = town.hire()
    resident, number = town.report()
    town.wait(14 * HOUR)  # two in the morning
    crew.send("done", town.photo())
    assert "Report" in town.phone().send("pothole at 900 Elm St")
    assert "Job #1002" in crew.inbox[-1]
    town.wait(6 * HOUR - 60)
    assert (len(resident.inbox), states(town, "is_it_fixed")) == (1, ["asleep"])
    town.wait(60)
    assert f"#{number}" in resident.inbox[1]


def test_somebody_who_writes_at_night_gets_what_was_waiting(town):
    crew = town.hire()
    resident, _ = town.report()
    town.wait(14 * HOUR)
    crew.send("done", town.photo())
    assert "Is it fixed?" in resident.send("any news?")


def test_notices_that_waited_collapse_into_the_latest(town):
    resident, _ = town.report()
    town.wait(11 * HOUR)
    crew = town.hire()
    town.settle()
    crew.send("done", town.photo())
    town.wait(10 * HOUR)
    assert ["Is it fixed?" in text for text in resident.inbox] == [False, True]
    assert states(town, "case_routed") == ["dropped"]


def test_a_case_says_who_was_not_told_and_why(any_town):
    town, crew = any_town, any_town.hire()
    stopped, number = town.report()
    lost, reached = town.phone(), town.phone()
    for follower in (lost, reached):
        follower.send("pothole at 12 Oak St"), follower.send("1")
    stopped.send("STOP")
    crew.send("done", town.photo())
    assert told(town, number) == []
    town.approve(number)
    assert sorted(told(town, number)) == ["not told, opted out", "told", "told"]
    news = lost.received[-1]
    town.post(twilio_status(news.provider_id, "undelivered", error_code=30005, callback=news.status_callback))
    assert sorted(told(town, number)) == ["not told", "not told, opted out", "told"]
    assert town.rows(select(telling.count_told()).select_from(cases)) == [(1,)]
