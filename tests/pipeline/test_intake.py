"""Getting a message in: once, whole, and from the right person."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from sqlalchemy import select

from core.messaging.tables import inbox
from core.people.tables import conversations, people
from tests.standins import webhooks
from tests.standins.webhooks import telegram_message, telegram_webhook, twilio_message, twilio_signed

REPORT = "Streetlight out at 4 Alder Row"


def test_a_repeated_webhook_counts_once_even_in_parallel_and_after_a_restart(make_town, database_settings, tmp_path):
    town = make_town(civicline_data_dir=tmp_path / "data", **database_settings)
    resident = town.phone()
    hook = resident.hook(REPORT)
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(town.post, [hook] * 4)) == [204] * 4
    town.settle()
    restarted = make_town(civicline_data_dir=tmp_path / "data", **database_settings)
    assert restarted.post(hook) == 204
    restarted.settle()
    assert (len(town.rows(select(inbox))), len(town.cases()), len(resident.inbox)) == (1, 1, 1)

    resident.send(REPORT)
    assert len(town.rows(select(inbox))) == 2


def test_a_signature_is_checked_against_the_public_address(make_town):
    town = make_town(civicline_public_url="https://gw.example.org:8443/")
    fields = {"MessageSid": "SM1", "From": "+14105550123", "To": webhooks.CITY_NUMBER, "Body": REPORT}
    hook = twilio_signed(fields, "/webhooks/twilio?x=1&y=%C3%A9", public_url="https://gw.example.org:8443")
    assert town.post(replace(hook, body=hook.body.replace(b"Alder", b"Elder"))) == 403
    assert town.rows(select(inbox)) == town.rows(select(people)) == []
    assert town.post(hook) == 204
    assert [row.text for row in town.rows(select(inbox))] == [REPORT]


def test_a_forged_or_unsigned_webhook_stores_nothing(town):
    assert town.post(telegram_webhook(telegram_message(7, REPORT), secret="wrong")) == 403
    assert town.post(replace(twilio_message("+14105550123", REPORT), headers={})) == 403
    assert town.rows(select(inbox)) == []


def test_a_channel_that_is_not_set_up_takes_no_webhooks(make_town):
    town = make_town(telegram_bot_token=None, telegram_webhook_secret=None)
    assert town.post(telegram_webhook(telegram_message(7, REPORT))) == 403


def test_fields_that_we_do_not_know_are_no_obstacle(town):
    assert "#1001" in town.phone().send(REPORT, MessagingServiceSid="MG" + "1" * 32, Novelty="1")


def test_a_body_past_the_limit_is_refused(town):
    assert town.post(twilio_message("+14105550123", "a" * 200_000)) == 413
    assert town.rows(select(inbox)) == []


def test_characters_that_a_database_refuses_are_left_out(any_town):
    assert "#1001" in any_town.phone().send("Drain blocked\x00 at 3 Mill Lane")
    assert "#1002" in any_town.phone("telegram").send("pothole at 8 Oak St \x00")
    assert any_town.rows(select(inbox).order_by(inbox.c.id))[0].text == "Drain blocked at 3 Mill Lane"


@pytest.mark.parametrize("body", [b"", b"not json", b"[]", b'{"update_id": 1}', b'{"update_id": 1, "poll": {}}'])
def test_an_update_that_we_cannot_use_is_acknowledged(town, body):
    assert town.post(replace(telegram_webhook({}), body=body)) == 204


def test_a_group_chat_opens_nothing_and_hears_nothing(town):
    town.hire()
    assert town.post(telegram_webhook(telegram_message(-100123, REPORT, chat_type="supergroup"))) == 204
    town.settle()
    assert (town.cases(), town.providers.sent) == ([], [])


@pytest.mark.parametrize(
    ("listed", "writes_from"),
    [("+5531980000001", "+553180000001"), ("+525500000001", "+5215500000001"), ("+541100000001", "+5491100000001")],
)
def test_both_forms_of_a_mobile_number_are_one_crew_member(town, listed, writes_from):
    town.hire(phone=town.phone("whatsapp", listed))
    _, number = town.report()
    assert "photo" in town.phone("whatsapp", writes_from).send(f"done {number}")
    assert town.case(number).status == "awaiting_evidence"


def test_a_landline_gains_no_digit(town):
    town.phone("whatsapp", "+553130000001").send("hello")
    assert town.rows(select(people.c.phone)) == [("+553130000001",)]


def test_an_opt_out_covers_both_forms_of_a_number(town):
    town.phone("whatsapp", "+5215500000001").send("stop")
    assert town.phone("whatsapp", "+525500000001").send("hello") == ""


@pytest.mark.parametrize("order", [1, -1], ids=["number first", "id first"])
def test_a_whatsapp_user_who_hides_their_number_stays_one_person(town, order):
    user_id = "US.1000000000000001"
    first, second = [town.phone("whatsapp", "+14105550123"), town.phone("whatsapp", user_id)][::order]
    first.send("there is a pothole", ExternalUserId=user_id)
    assert "#1001" in second.send("12 Oak St", ExternalUserId=user_id)
    assert town.rows(select(people.c.phone).join(conversations)) == [("+14105550123",)]


def test_sms_and_whatsapp_from_one_number_are_one_person_with_two_consents(town):
    by_sms, by_whatsapp = town.phone("sms", "+14105550123"), town.phone("whatsapp", "+14105550123")
    by_sms.send("español")
    by_sms.send("STOP")
    assert "Emergencia" in by_whatsapp.send("MENU")
    assert len(town.rows(select(people))) == 1


def test_a_crew_member_joins_on_telegram_by_sharing_their_own_number(town):
    by_sms = town.hire()
    _, number = town.report()
    on_telegram, impostor = town.phone("telegram"), town.phone("telegram")
    contact = {"phone_number": by_sms.handle.lstrip("+"), "first_name": "Crew", "user_id": int(on_telegram.handle)}

    assert f"#{number}" not in impostor.send(contact=contact)
    on_telegram.send("JOIN")
    assert on_telegram.received[-1].contact_button == "Share my number"
    assert f"Job #{number}" in on_telegram.send(contact=contact)
    _, second = town.report("9 Elm St", town.photo(repaired=False))
    assert f"Job #{second}" in on_telegram.inbox[-1]
    assert on_telegram.received[-1].photo
    assert len(by_sms.inbox) == 1
