import io

import pytest
from PIL import Image

from core.cases import lifecycle
from core.cases.moves import Outcome, Status, VerifiedBy
from core.evidence import gate
from core.evidence.verdict import Action, Quality, Verdict
from core.messaging.tables import outbox
from core.messaging.wire import Channel, Delivery, Receipt, Sender
from core.people import conversations
from tests.web.visitor import signed_in

MARKUP = '<script>alert(1)</script><b title="x">'


def in_review(town):
    crew = town.hire()
    resident, number = town.report(photo=town.photo(repaired=False))
    crew.send(f"DONE {number}", town.photo())
    return resident, crew, number


def recompressed(photo):
    copy = io.BytesIO()
    Image.open(io.BytesIO(photo)).save(copy, "JPEG", quality=40)
    return copy.getvalue()


def listed(page):
    paths = (link.removeprefix("/cases/") for link in page.all("a", "href"))
    return [int(path) for path in paths if path.isdigit()]


def test_the_list_filters_by_status_and_counts_each(any_town):
    *_, reviewed = in_review(any_town)
    _, assigned = any_town.report("40 Mill Rd")
    any_town.phone().send("The streetlight is out at 9 Elm St")
    visitor = signed_in(any_town)
    page = visitor.open("/")
    assert "All open 3 Needs staff 1 With crew 1 On hold 0 Review 1 Resolved 0 Closed 0" in page.text
    assert listed(page) == [assigned + 1, assigned, reviewed]
    assert listed(visitor.open("/cases?show=review")) == [reviewed]
    assert "No repair has been verified yet" in visitor.open("/cases?show=resolved").text


def test_paging_shows_each_case_once_even_as_new_ones_arrive(town):
    with town.database.write() as tx:
        conversation_id = conversations.identify(tx, Sender(Channel.SMS, "+14105550123"))
        for _ in range(100):
            lifecycle.open_case(tx, town.runtime.town, conversation_id, lifecycle.Report("", None, None, (0, 0)))
    visitor = signed_in(town)
    first = visitor.open("/cases")
    town.report()
    second = visitor.open(first.all("a", "href", rel="next")[0])
    assert listed(first) + listed(second) == list(range(1100, 1000, -1))
    assert not second.all("a", "href", rel="next")


def test_a_case_is_found_by_its_number(town):
    _, number = town.report()
    visitor = signed_in(town)
    assert visitor.open(f"/cases/find?number=%23{number}").path == f"/cases/{number}"
    assert "no case with that number" in visitor.open("/cases/find?number=oak").text


def test_the_case_page_shows_both_photos_and_the_history_in_the_towns_time(any_town):
    *_, number = in_review(any_town)
    visitor = signed_in(any_town)
    page = visitor.open(f"/cases/{number}")
    photos = [source for source in page.all("img", "src") if source.startswith("/photos/")]
    assert [visitor.client.get(photo).mimetype for photo in set(photos)] == ["image/jpeg"] * 2
    assert "Reported · Resident 4 Jan, 12:00" in page.text
    assert "Photo passed the checks · Crew member" in page.text


def test_a_notice_is_called_delivered_only_once_a_receipt_says_so(town):
    town.hire()
    _, number = town.report()
    visitor = signed_in(town)
    assert "To the crew: Work order · Handed to the provider" in visitor.open(f"/cases/{number}").text
    [order] = town.rows(outbox.select().filter_by(kind="work_order"))
    town.runtime.intake.accept([Receipt(order.provider_id, Delivery.DELIVERED)])
    assert "To the crew: Work order · Delivered" in visitor.open(f"/cases/{number}").text


@pytest.mark.parametrize(
    ("action", "saw_before_photo", "label", "status"),
    [
        (Action.RESOLVE, True, "The vision model verified this repair", "Resolved"),
        (Action.RESOLVE, False, "The vision model's advice", "In review"),
        (Action.ESCALATE, True, "The vision model's advice", "In review Escalated"),
    ],
)
def test_a_verdict_is_labelled_as_advice_unless_it_decided(town, action, saw_before_photo, label, status):
    *_, number = in_review(town)
    seen = {"same_place": True, "verified": True, "evidence_quality": Quality.SUFFICIENT, "confidence": 0.95}
    verdict = Verdict(reason=MARKUP, action=action, **seen)
    proof_id = town.case(number).proof_id
    with town.database.write() as tx:
        gate.hear_model(tx, town.runtime.town, proof_id, verdict, saw_before_photo)
    page = signed_in(town).open(f"/cases/{number}")
    assert f"{label} {MARKUP}" in page.text and f"12 Oak St {status}" in page.text


def test_approving_resolves_the_case_in_the_approvers_name(town):
    resident, _, number = in_review(town)
    visitor = signed_in(town, "caseworker", username="desk")
    page = visitor.submit(visitor.open(f"/cases/{number}"), "/approve")
    town.settle()
    assert "Repair verified · desk" in page.text
    assert town.case(number).verified_by is VerifiedBy.STAFF
    assert "our staff checked the photo" in resident.inbox[-1]


def test_an_approval_counts_only_for_the_photo_that_was_on_the_page(town):
    _, crew, number = in_review(town)
    visitor = signed_in(town)
    stale = visitor.open(f"/cases/{number}")
    crew.send(f"DONE {number}", town.photo())
    assert "has changed since you opened it" in visitor.submit(stale, "/approve").text
    assert town.case(number).status is Status.VERIFYING


def test_nobody_approves_their_own_work(town):
    _, crew, number = in_review(town)
    visitor = signed_in(town, phone=crew)
    assert "somebody else must judge it" in visitor.submit(visitor.open(f"/cases/{number}"), "/approve").text
    assert town.case(number).status is Status.VERIFYING


@pytest.mark.parametrize("was_resolved", [False, True])
def test_refusing_sends_the_crew_back_with_the_reason(town, was_resolved):
    resident, crew, number = in_review(town)
    if was_resolved:
        resident.send("1")
    visitor = signed_in(town)
    page = visitor.submit(visitor.open(f"/cases/{number}"), "/refuse", reason="  Half\0 of it\r\nis left ")
    town.settle()
    assert town.case(number).status is Status.ASSIGNED
    assert '"Half of it is left"' in crew.inbox[-1]
    assert "no longer stands" in page.text


@pytest.mark.parametrize(("reason", "problem"), [(" ", "Say what is wrong"), ("x" * 301, "Keep the reason to 300")])
def test_a_refused_form_says_why_and_keeps_what_was_typed(town, reason, problem):
    *_, number = in_review(town)
    visitor = signed_in(town)
    page = visitor.submit(visitor.open(f"/cases/{number}"), "/refuse", reason=reason)
    assert page.status == 422 and problem in page.text
    assert page.form("/refuse")[1]["reason"] == reason
    assert town.case(number).status is Status.VERIFYING


def test_a_supervisor_overrules_a_lookalike_but_never_the_same_file(town):
    crew, before = town.hire(), town.photo(repaired=False)
    _, number = town.report(photo=before)
    visitor = signed_in(town)
    crew.send(f"DONE {number}", before)
    page = visitor.open(f"/cases/{number}")
    assert "the very same file" in page.text and not page.form("/overrule")

    crew.send(f"DONE {number}", recompressed(before))
    page = visitor.submit(visitor.open(f"/cases/{number}"), "/overrule", reason="Same angle, but patched")
    assert "Check overruled" in page.text and "Same angle, but patched" in page.text
    assert town.case(number).status is Status.VERIFYING


def test_an_inspection_photo_stands_in_for_the_crews(town):
    town.hire()
    resident, number = town.report()
    visitor = signed_in(town)
    page = visitor.open(f"/cases/{number}")
    assert "cannot be used" in visitor.submit(page, "/inspect", photo=b"not a picture", reason="Went by").text
    assert "Choose a photo" in visitor.submit(page, "/inspect", reason="Went by").text
    assert "After (inspection)" in visitor.submit(page, "/inspect", photo=town.photo(), reason="Went by").text
    town.settle()
    assert "Is it fixed?" in resident.inbox[-1]


def test_a_caseworker_is_neither_offered_nor_allowed_a_supervisors_powers(town):
    crew, before = town.hire(), town.photo(repaired=False)
    _, number = town.report(photo=before)
    crew.send(f"DONE {number}", recompressed(before))
    offered, caseworker = signed_in(town, "admin").open(f"/cases/{number}"), signed_in(town, "caseworker")
    for ending in ("/overrule", "/inspect"):
        assert not caseworker.open(f"/cases/{number}").form(ending)
        typed = {"csrf_token": caseworker.token(), "reason": "Looks fine", "photo": town.photo()}
        assert caseworker.submit(offered, ending, **typed).status == 403
    assert town.case(number).status is Status.AWAITING_EVIDENCE


def test_a_form_cannot_name_another_cases_photo(town):
    *_, number = in_review(town)
    _, other = town.report("40 Mill Rd")
    visitor = signed_in(town)
    fields = {"csrf_token": visitor.token(), "proof": town.case(number).proof_id}
    assert visitor.post(f"/cases/{other}/approve", **fields).status == 400
    assert visitor.post("/cases/77/approve", **fields).status == 404


def test_closing_needs_an_outcome_and_tells_the_reporter_why(town):
    resident, number = town.report()
    visitor = signed_in(town, "caseworker")
    page = visitor.open(f"/cases/{number}")
    assert "Choose the outcome" in visitor.submit(page, "/close", outcome="fixed", reason="A state road").text
    closed = visitor.submit(page, "/close", outcome="not_ours", reason="A state road")
    town.settle()
    assert town.case(number).outcome is Outcome.NOT_OURS
    assert "A state road" in resident.inbox[-1]
    assert list(closed.forms) == ["/sign-out"]


def test_staff_give_a_waiting_case_its_category_place_and_crew(town):
    crew = town.hire("drainage", name="Drains")
    _, number = town.report()
    visitor = signed_in(town, "caseworker")
    page = visitor.open(f"/cases/{number}")
    [crew_id] = (value for value in page.all("option", "value") if value.isdigit())
    chosen = {"category": "sewer", "crew": crew_id}
    assert "needs a place" in visitor.submit(page, "/assign", **chosen, address="").text
    assert "Choose the crew" in visitor.submit(page, "/assign", category="sewer", crew="99").text
    assert "assigned to Drains" in visitor.submit(page, "/assign", **chosen, address="14 Oak St").text
    town.settle()
    assert crew.inbox[-1].startswith(f"Job #{number}: sewer problem, 14 Oak St.")


def test_markup_stays_text_on_every_page(town):
    crew, resident = town.hire(name=MARKUP), town.phone()
    resident.send(f"There is a deep pothole {MARKUP} at 12 Oak St")
    number = town.cases()[-1].id
    crew.send(f"#{number} the gate is locked {MARKUP}")
    visitor = signed_in(town)
    for path in ("/cases", f"/cases/{number}", "/tasks", f"/conversations/{town.events(number)[0].actor_id}"):
        page = visitor.open(path)
        assert MARKUP in page.text, path
        assert not {"script", "b"} & {tag for tag, _ in page.tags}, path
