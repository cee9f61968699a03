"""Getting a message out: retries, receipts, consent, pace and order."""

import logging

import pytest
from sqlalchemy import select

from bot.replies import Reply
from bot.wording import texts
from core.messaging import delivery, outbox
from core.messaging.delivery import Share
from core.messaging.tables import outbox as outbox_table
from core.people.tables import conversations
from tests.programs import until
from tests.standins import webhooks
from tests.standins.webhooks import telegram_block, telegram_webhook, twilio_status
from workers import pump
from workers.drain import drain
from workers.logs import WordlessFormatter


def last_letter(town):
    return town.rows(select(outbox_table).order_by(outbox_table.c.id))[-1]


def receipt(town, sent, status, **more):
    assert town.post(twilio_status(sent.provider_id, status, callback=sent.status_callback, **more)) == 204


def test_a_failed_send_is_tried_twice_more_within_twenty_seconds_and_keeps_its_place(any_town):
    town, resident = any_town, any_town.phone()
    town.providers.refuse(resident.handle, 503, times=2)
    resident.send("MENU")
    resident.send("STATUS")
    town.wait(5)
    assert resident.inbox == []
    town.wait(5)
    assert ["no reports" in text for text in resident.inbox] == [False, True]


def test_a_providers_wait_is_kept(town):
    resident = town.phone("telegram")
    town.providers.refuse(resident.handle, 429, retry_after=30)
    resident.send("MENU")
    town.wait(25)
    assert resident.inbox == []
    town.wait(6)
    assert len(resident.inbox) == 1


def test_a_send_that_keeps_failing_goes_to_staff_who_can_try_it_again(town):
    resident = town.phone()
    town.providers.refuse(resident.handle, 500, times=10)
    resident.send("MENU")
    for _ in range(9):
        town.wait(5 * 3600)
    (task,) = town.tasks()
    assert (task.kind, last_letter(town).state, resident.inbox) == ("undelivered", "failed", [])
    with town.database.write() as tx:
        outbox.try_again(tx, task.message_id)
    town.settle()
    assert len(resident.inbox) == 1


@pytest.mark.parametrize(("channel", "status", "code"), [("sms", 400, 21610), ("telegram", 403, None)])
def test_a_recipient_who_blocked_us_is_never_tried_again(town, channel, status, code):
    resident = town.phone(channel)
    town.providers.refuse(resident.handle, status, code=code)
    resident.send("MENU")
    town.wait(3600)
    assert resident.send("MENU") == ""
    assert town.rows(select(conversations.c.opted_out)) == [(True,)]


def test_a_telegram_block_is_an_opt_out_until_it_is_lifted(town):
    resident = town.phone("telegram")
    town.post(telegram_webhook(telegram_block(int(resident.handle))))
    assert resident.send("MENU") == ""
    town.post(telegram_webhook(telegram_block(int(resident.handle), blocked=False)))
    assert resident.send("MENU") != ""
    assert len(resident.inbox) == 1


def test_a_crew_that_cannot_be_reached_is_put_to_staff_and_given_no_more_work(town):
    first, second = town.hire(), town.hire()
    town.providers.refuse(first.handle, 400, code=21211)
    town.report("1 Oak St"), town.report("2 Elm St"), town.report("3 Ash St")
    assert [(task.kind, task.case_id, task.detail) for task in town.tasks()] == [
        ("undelivered", 1001, "twilio 21211"),
        ("crew_unreachable", 1001, "crew_unreachable"),
    ]
    assert (len(first.inbox), len(second.inbox)) == (0, 2)


def test_receipts_only_move_forward(any_town):
    town, resident = any_town, any_town.phone()
    resident.send("MENU")
    for status in ("delivered", "sent", "undelivered", "delivered"):
        receipt(town, resident.received[0], status)
        assert last_letter(town).delivery == "delivered"
    assert town.tasks() == []


def test_a_receipt_can_beat_the_answer_to_the_send(any_town):
    town = any_town
    town.providers.before_answer = lambda sent: receipt(town, sent, "delivered")
    town.phone().send("MENU")
    assert (last_letter(town).state, last_letter(town).delivery) == ("sent", "delivered")


def test_a_receipt_finds_its_message_by_the_providers_id_alone(town):
    resident = town.phone()
    resident.send("MENU")
    town.post(twilio_status(resident.received[0].provider_id, "delivered"))
    assert town.post(twilio_status("SM" + "f" * 32, "failed")) == 204
    assert last_letter(town).delivery == "delivered"


def test_a_handset_that_was_off_is_tried_once_more_and_holds_up_no_reply(town):
    resident = town.phone()
    menu = resident.send("MENU")
    for _ in range(2):
        receipt(town, resident.received[0], "undelivered", error_code=30003)
    assert "no reports" in resident.send("STATUS")
    town.wait(3600)
    receipt(town, resident.received[-1], "undelivered", error_code=30003)
    town.wait(3600)
    assert resident.inbox.count(menu) == 2
    assert [task.kind for task in town.tasks()] == ["undelivered"]


def crash_while_sending(town):
    drain(town.runtime)
    with town.database.write() as tx:
        (letter,) = delivery.lock_due(tx, Share.ALL, 1, True)
        delivery.lease(tx, letter, "words", None)
    return letter


def test_a_send_in_flight_at_a_crash_is_repeated_within_thirty_seconds(town):
    resident = town.phone()
    resident.post("MENU")
    crash_while_sending(town)
    town.wait(15)
    assert resident.inbox == []
    town.wait(10)
    assert len(resident.inbox) == 1


def test_a_slow_send_is_not_taken_for_a_crashed_one(town, clock, monkeypatch):
    monkeypatch.setattr(pump, "RENEW_AFTER_SECONDS", 0)
    resident = town.phone()

    def dawdle(_sent):
        for _ in range(3):
            due_at = last_letter(town).due_at
            clock.shift(15)
            until(lambda due_at=due_at: (last_letter(town).due_at - due_at).seconds >= 14, "a longer lease", 5)

    town.providers.before_answer = dawdle
    resident.send("MENU")
    assert (len(resident.inbox), last_letter(town).state) == (1, "sent")


def test_a_receipt_spares_the_repeat(town):
    resident = town.phone()
    resident.post("MENU")
    letter = crash_while_sending(town)
    sample = town.phone()
    sample.send("MENU")
    callback = sample.received[0].status_callback.rpartition("=")[0] + f"={letter.id}"
    town.post(twilio_status("SM" + "a" * 32, "sent", callback=callback))
    town.wait(60)
    assert resident.inbox == []


@pytest.mark.parametrize("words", ["stop!", "Stop please", "REVOKE", "opt out"])
def test_an_opt_out_stops_what_was_already_queued_and_start_replays_nothing(town, words):
    resident = town.phone()
    town.providers.refuse(resident.handle, 503)
    resident.send("I need food")
    resident.send(words)
    town.wait(60)
    resident.send("START")
    assert "211" not in " ".join(resident.inbox)
    assert "211" in resident.send("PLAN")


@pytest.mark.parametrize("words", ["stop sign is down at 4 Oak Ave", "bus stop light broken at 4 Oak Ave"])
def test_a_sentence_with_stop_in_it_is_no_opt_out(town, words):
    assert town.phone().send(words)
    assert town.rows(select(conversations.c.opted_out)) == [(False,)]


def test_a_long_text_goes_in_numbered_parts_in_order_with_no_number_cut(town, monkeypatch):
    plan = " ".join(f"Call 800-555-{1000 + step} for step {step}." for step in range(60))
    monkeypatch.setitem(texts.TEXTS, Reply.MENU, plan)
    resident = town.phone()
    town.providers.before_answer = lambda _: len(resident.inbox) == 1 and town.providers.refuse(resident.handle, 503)
    resident.send("MENU")
    resident.send("STATUS")
    town.wait(2)
    first, second, status = resident.inbox
    assert len(plan) > 1600 >= max(len(first), len(second))
    assert first.removeprefix("(1/2) ") + " " + second.removeprefix("(2/2) ") == plan
    assert "no reports" in status


def test_routine_texts_wait_for_the_senders_rate_and_danger_overtakes_them(make_town):
    town = make_town(civicline_sms_rate=0.1)
    residents = [town.phone() for _ in range(8)]
    for resident in residents:
        resident.post("MENU")
    town.settle()
    assert [len(resident.inbox) for resident in residents] == [1] * 4 + [0] * 4
    assert "911 now" in residents[-1].send("my house is on fire")
    assert town.phone("telegram").send("MENU")
    town.wait(120)
    assert all("STATUS" in resident.inbox[-1] for resident in residents)


def test_a_text_that_cannot_be_worded_blocks_no_other(town, monkeypatch):
    monkeypatch.setitem(texts.TEXTS, Reply.MENU, "%(misspelt)s")
    resident = town.phone()
    resident.post("MENU")
    assert "no reports" in resident.send("STATUS")
    assert [task.detail for task in town.tasks()] == ["could not be worded"]


def test_a_second_question_waits_until_the_first_is_answered(town):
    crew, resident = town.hire(), town.phone()
    resident.send("pothole at 1 Oak St"), resident.send("pothole at 200 Elm St")
    crew.send("done 1001", town.photo()), crew.send("done 1002", town.photo())
    assert "#1001" in resident.inbox[-1]
    assert "#1002" in resident.send("1")
    assert [case.status for case in town.cases()] == ["resolved", "verifying"]


def test_a_second_question_goes_once_the_first_is_stale_and_a_digit_answers_it_alone(town):
    crew, resident = town.hire(), town.phone()
    resident.send("pothole at 1 Oak St"), resident.send("pothole at 200 Elm St")
    crew.send("done 1001", town.photo()), crew.send("done 1002", town.photo())
    town.wait(11 * 60)
    resident.send("1")
    assert [case.status for case in town.cases()] == ["verifying", "resolved"]
    resident.send("yes #1001")
    assert town.case(1001).status == "resolved"


def test_a_yes_sent_before_the_question_answers_nothing(town):
    crew = town.hire()
    resident, number = town.report()
    town.providers.refuse(resident.handle, 503)
    crew.send("done", town.photo())
    resident.send("yes")
    town.wait(5)
    assert town.case(number).status == "verifying"


def test_no_token_number_or_text_reaches_a_log_or_a_row(town, caplog, monkeypatch):
    caplog.set_level(logging.INFO)
    caplog.handler.setFormatter(WordlessFormatter())
    crew, resident = town.hire(), town.phone("telegram")
    town.providers.refuse(resident.handle, 502)
    town.providers.refuse(crew.handle, 500)
    resident.send("pothole at 12 Secret St", town.photo())
    town.wait(2)
    monkeypatch.setattr("workers.drain.take_turn", lambda *turn: int(turn[4].text))
    crew.send("words of a crew")

    assert "ValueError" in caplog.text
    for secret in (
        webhooks.BOT_TOKEN[5:],
        webhooks.AUTH_TOKEN,
        crew.handle[2:],
        resident.handle,
        "Secret",
        "of a crew",
    ):
        assert secret not in caplog.text
    stored = b"".join(path.read_bytes() for path in town.runtime.settings.civicline_data_dir.glob("civicline.db*"))
    assert b"12 Secret St" in stored
    assert webhooks.BOT_TOKEN[5:].encode() not in stored
