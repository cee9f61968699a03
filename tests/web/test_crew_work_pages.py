"""What the console shows of crews' work, clocks, checks and who was told."""

import pytest

from core.cases.clocks import Owner, Rung
from core.cases.moves import Event, Status
from core.cases.telling import Told
from core.cases.work import HandBack
from core.evidence.checks import Check, Result
from core.evidence.tables import Refusal
from core.messaging.notices import Notice, Trouble
from core.messaging.tables import Sending, outbox
from core.tasks import TaskKind
from tests.web.visitor import signed_in
from web.console import labels, transcript
from web.demo.app import STEPS_DONE

HOUR = 3600


@pytest.mark.parametrize(
    ("members", "names"),
    [
        (Status, labels.STATUS),
        (Status, STEPS_DONE),
        (Event, labels.EVENT),
        (TaskKind, labels.TASK),
        (Trouble, labels.TROUBLE),
        (HandBack, labels.TROUBLE),
        (Notice, labels.NOTICE),
        (Refusal, labels.REFUSAL),
        (Check, labels.CHECK),
        (Result, labels.RESULT),
        (Owner, labels.OWNER),
        (Rung, labels.TOLD_NEXT),
        (Told, labels.TOLD),
        (Sending, transcript.BY_STATE),
    ],
)
def test_every_member_has_a_label(members, names):
    assert [member for member in members if member not in names] == []


def case_text(town, number):
    return signed_in(town, duty="never").open(f"/cases/{number}").text


def test_the_page_says_who_owns_the_case_and_what_happens_when_their_time_is_up(town):
    town.hire()
    town.add_staff()
    _, number = town.report()
    assert "Waiting on The crew Until 5 Jan, 12:00, when a reminder goes out" in case_text(town, number)
    town.wait(24 * HOUR + 60)
    assert "when a supervisor is told" in case_text(town, number)
    town.wait(24 * HOUR + 60)
    text = case_text(town, number)
    assert "when the manager is told" in text and "To the staff: Call to step in" in text
    assert "A case is running late Its crew has not accepted it." in signed_in(town).open("/tasks").text


def test_a_hold_is_listed_with_its_date_and_an_overdue_case_is_marked(town):
    crew = town.hire()
    _, number = town.report()
    for text in (str(number), "4", "1", "3"):
        crew.send(text)
    assert "On hold until 11 Jan, 08:00" in case_text(town, number)
    page = signed_in(town).open("/cases?show=hold")
    assert "With crew 1 On hold 1" in page.text and f"#{number}" in page.text and "Overdue" not in page.text
    town.wait(6 * 24 * HOUR)
    assert "On hold Overdue" in signed_in(town).open("/cases").text


def test_a_job_that_is_handed_back_shows_why(town):
    crew = town.hire()
    _, number = town.report()
    crew.send(f"{number} not ours")
    assert "A crew handed a job back They say that it is not theirs." in signed_in(town).open("/tasks").text
    assert "Waiting on Staff" in case_text(town, number)


def test_a_crew_that_cannot_be_reached_is_flagged(town):
    crew = town.hire(name="Patchers")
    _, number = town.report()
    assert "cannot be reached" not in case_text(town, number)
    crew.send("STOP")
    assert "Patchers cannot be reached" in case_text(town, number)


def test_each_attempt_shows_every_check_and_unknown_is_no_failure(town):
    crew, before = town.hire(), town.photo(repaired=False)
    _, number = town.report(photo=before)
    for photo in (before, town.photo()):
        crew.send(f"DONE {number}", photo)
    page = signed_in(town).open(f"/cases/{number}")
    results = [name for name in page.all("li", "class") if name in list(Result)]
    assert (len(results), results.count("failed")) == (2 * len(Check), 1)
    assert "Not a copy: failed" in page.text and page.text.count("Camera's time: unknown") == 2


def test_a_crews_before_photo_is_not_passed_off_as_the_residents(any_town):
    crew = any_town.hire()
    _, number = any_town.report(photo=any_town.photo(repaired=False))
    crew.send(f"on site {number}", any_town.photo(repaired=False))
    described = [alt for alt in signed_in(any_town).open(f"/cases/{number}").all("img", "alt") if alt]
    assert described == ["The resident's photo of the fault", "The crew's own photo of the fault"]


@pytest.mark.parametrize(
    ("channel", "hours", "last_words", "told", "progress"),
    [
        ("sms", 0, None, "Told how it ended", "Handed to the provider"),
        ("sms", 0, "STOP", "Not told: they have opted out", "Not sent"),
        ("sms", 11, None, "Not told yet", "Waiting for a fit time"),
        ("whatsapp", 25, None, "Not told yet", "Held until they write"),
    ],
)
def test_the_page_says_whether_the_reporter_was_really_told(town, channel, hours, last_words, told, progress):
    resident, number = town.report(channel=channel)
    if last_words:
        resident.send(last_words)
    town.wait(hours * HOUR)
    visitor = signed_in(town)
    visitor.submit(visitor.open(f"/cases/{number}"), "/close", outcome="not_ours", reason="A state road")
    town.settle()
    text = visitor.open(f"/cases/{number}").text
    assert told in text and f"News of the closure · {progress}" in text


def test_a_message_that_went_by_template_says_so(town):
    town.hire()
    _, number = town.report()
    with town.database.write() as tx:
        tx.run(outbox.update().filter_by(kind="work_order"), by_template=True)
    assert "Work order · Handed to the provider, by template" in case_text(town, number)


def test_a_second_dispute_offers_an_inspection_or_the_crew_again(town):
    crew, visitor = town.hire(name="Patchers"), signed_in(town)
    resident, number = town.report()
    crew.send(f"DONE {number}", town.photo())
    resident.send("1")
    resident.send("no, it is still there")
    crew.send(f"DONE {number}", town.photo())
    page = visitor.open(f"/cases/{number}")
    assert "Only staff can resolve this case: an earlier repair was disputed." in page.text
    assert not page.form("/resend")
    resident.send("1")
    visitor.submit(page, "/approve")
    town.settle()
    resident.send("2")

    page = visitor.open(f"/cases/{number}")
    assert "Disputed again" in page.text and "Waiting on Staff" in page.text and page.form("/inspect")
    page = visitor.submit(page, "/resend")
    town.settle()
    assert "is back with Patchers" in page.text and not page.form("/resend")
    assert crew.inbox[-1].startswith(f"Job #{number}")


def test_changing_only_the_category_keeps_the_crew_and_the_place(town):
    town.hire("drainage")
    town.hire()
    _, number = town.report()
    before, visitor = town.case(number), signed_in(town)
    refused = visitor.submit(visitor.open(f"/cases/{number}"), "/assign", category="")
    visitor.submit(refused, "/assign", category="sidewalk")
    after = town.case(number)
    assert (after.category, after.crew_id, after.location) == ("sidewalk", before.crew_id, before.location)
