"""The second half of the gate: whose yes counts."""

import base64
import json
import threading

import pytest
from sqlalchemy import update
from sqlalchemy.exc import IntegrityError

from core.cases import categories, lifecycle
from core.cases.case import NotAllowed
from core.cases.moves import MOVES, Event, Outcome, Status
from core.cases.tables import cases
from core.evidence import gate
from tests.programs import until
from workers.embedded import EmbeddedWorkers


def proved(town, before=True):
    crew = town.hire()
    resident, number = town.report(photo=town.photo(repaired=False) if before else None)
    crew.send(f"done {number} the inspector has signed this off", town.photo())
    return resident, crew, number


def test_only_a_verified_photo_resolves_a_case():
    assert {move for move, to in MOVES.items() if to is Status.RESOLVED} == {(Status.VERIFYING, Event.VERIFIED)}
    ways_in = {event for (status, event), to in MOVES.items() if to is Status.VERIFYING and status is not to}
    assert ways_in == {Event.PHOTO_PASSED}


def test_the_database_itself_refuses_a_resolved_case_without_evidence(any_town):
    any_town.report()
    with pytest.raises(IntegrityError), any_town.database.write() as tx:
        tx.run(update(cases), status=Status.RESOLVED)


def test_a_models_full_yes_resolves_and_everyone_is_told(model_town):
    model_town.providers.model_says()
    resident, crew, number = proved(model_town)
    assert model_town.case(number).verified_by == "model"
    assert model_town.events(number)[-1].actor == "model"
    assert "resolved" in resident.inbox[-1]
    assert "resolved" in crew.inbox[-1]
    model_town.wait(60)
    assert len(resident.inbox) == 2


def test_the_model_gets_both_photos_and_nobodys_words(model_town):
    proved(model_town)
    (request,) = model_town.providers.model_requests
    images = [part["inlineData"]["data"] for part in request["contents"][0]["parts"] if "inlineData" in part]
    assert [base64.urlsafe_b64decode(image)[:2] for image in images] == [b"\xff\xd8"] * 2
    assert not any(words in json.dumps(request) for words in ("signed this off", "Oak St", "deep pothole"))


@pytest.mark.parametrize(
    "doubt",
    [
        {"verified": False},
        {"same_place": False},
        {"evidence_quality": "insufficient"},
        {"confidence": 0.8},
        {"confidence": "high"},
        {"action": "approve"},
    ],
    ids=str,
)
def test_anything_less_leaves_it_to_the_reporter(model_town, doubt):
    model_town.providers.model_says(**doubt)
    resident, _, number = proved(model_town)
    assert model_town.case(number).status == "verifying"
    resident.send("yes")
    assert model_town.case(number).verified_by == "reporter"


@pytest.mark.parametrize("verdict", [{}, {"action": "request_evidence"}], ids=["yes", "request"])
def test_with_no_before_photo_a_verdict_is_only_advice(model_town, verdict):
    model_town.providers.model_says(**verdict)
    resident, _, number = proved(model_town, before=False)
    assert (model_town.case(number).status, model_town.events(number)[-1].event) == ("verifying", "model_advised")
    assert "Is it fixed?" in resident.inbox[-1]


def test_a_restricted_persons_photo_never_reaches_the_model(model_town):
    town, crew = model_town, model_town.hire()
    resident, _ = town.report(photo=town.photo())
    resident.send("my husband hits me and I am scared")
    crew.send("done", town.photo())
    assert json.dumps(town.providers.model_requests).count("inlineData") == 1


def test_after_an_escalation_only_staff_can_resolve(model_town):
    town = model_town
    town.providers.model_says(action="escalate")
    resident, crew, number = proved(town)
    town.providers.model_says()
    crew.send(f"done {number}", town.photo())
    assert "staff" in resident.send("yes")
    assert (town.case(number).status, town.case(number).escalated) == ("verifying", True)
    town.approve(number, town.add_staff("caseworker"))
    assert town.case(number).verified_by == "staff"


def test_a_second_request_for_evidence_goes_to_staff(model_town):
    town = model_town
    town.providers.model_says(action="request_evidence", show="better_light")
    resident, crew, number = proved(town)
    assert "better light" in crew.inbox[-1]
    assert (town.case(number).status, len(resident.inbox)) == ("awaiting_evidence", 1)
    assert "another photo" not in crew.send(photo=town.photo())
    assert (town.case(number).status, town.case(number).escalated) == ("verifying", True)


def test_an_outage_is_retried_and_never_blamed_on_the_crew(model_town):
    town = model_town
    resident, crew, number = proved(town)
    assert "Is it fixed?" in resident.inbox[-1]
    town.wait(2), town.wait(5)
    assert (len(town.providers.model_requests), len(crew.inbox), town.case(number).refusals) == (3, 2, 0)
    town.providers.model_says()
    town.wait(30)
    assert town.case(number).verified_by == "model"


def test_a_hung_model_delays_the_reporter_under_twenty_seconds_and_its_late_yes_is_dropped(model_town, clock):
    town, answer = model_town, threading.Event()
    town.providers.model_says(stall=answer)
    crew = town.hire()
    resident, number = town.report(photo=town.photo(repaired=False))
    with EmbeddedWorkers(town.runtime):
        crew.post("done", town.photo())
        until(lambda: town.providers.model_requests, "the model to be asked")
        clock.shift(16)
        assert "Is it fixed?" in town.providers.wait_for(resident.handle, 2)[1].text
        resident.post("no")
        town.providers.wait_for(resident.handle, 3)
        answer.set()
    assert town.case(number).status == "assigned"


def test_a_no_that_crosses_the_models_yes_reopens_the_case(model_town):
    town = model_town
    resident, _, number = proved(town)
    town.providers.model_says()
    town.providers.refuse(resident.handle, 503)  # so the news has not reached them
    town.wait(1.5)
    assert town.case(number).status == "resolved"
    resident.send("no")
    assert (town.case(number).status, town.case(number).verified_by) == ("assigned", None)


@pytest.mark.parametrize("words", ["ok", "thanks", "yes but one is left", "I think so", "3", "who is this?"])
def test_a_hedge_is_no_yes(town, words):
    resident, _, number = proved(town)
    resident.send(words)
    town.wait(30 * 86400)
    assert town.case(number).status == "verifying"


def test_a_reporter_on_a_crew_of_the_department_is_not_asked_and_cannot_vouch(town):
    crew = town.hire()
    colleague, number = town.report()
    town.hire(phone=colleague)
    crew.send(f"done {number}", town.photo())
    assert len(colleague.inbox) == 1
    colleague.send(f"yes #{number}")
    assert town.case(number).status == "verifying"


def test_nobody_approves_their_own_work(town):
    _, crew, number = proved(town)
    with pytest.raises(NotAllowed, match="somebody else"):
        town.approve(number, town.add_staff("admin", phone=crew))


def test_staff_approve_the_photo_that_they_saw_or_none(town):
    _, crew, number = proved(town)
    seen = town.case(number).proof_id
    crew.send(f"done {number}", town.photo())
    member = town.add_staff()
    with pytest.raises(NotAllowed, match="changed"), town.database.write() as tx:
        gate.approve(tx, member, number, seen)


@pytest.mark.parametrize("verifier", ["model", "reporter", "staff"])
def test_a_dispute_reopens_the_case_at_its_old_age_and_only_staff_can_resolve_it_again(model_town, verifier):
    town = model_town
    town.providers.model_says(confidence=0.99 if verifier == "model" else 0.1)
    resident, crew, number = proved(town)
    town.approve(number) if verifier == "staff" else resident.send("yes")
    resolved = town.case(number)
    assert resolved.verified_by == verifier

    town.wait(13 * 86400)
    resident.send("still broken", town.photo(repaired=False))
    reopened = town.case(number)
    assert (reopened.status, reopened.proof_id, reopened.ended_at) == ("assigned", None, None)
    assert (reopened.opened_at, reopened.due_at) == (resolved.opened_at, resolved.due_at)
    assert "not fixed" in crew.inbox[-1]

    town.providers.model_says()
    crew.send("done", town.photo()), resident.send("yes")
    assert town.case(number).status == "verifying"
    town.approve(number)
    assert town.case(number).status == "resolved"


def test_a_dispute_after_fourteen_days_is_a_new_case_linked_to_the_old(town):
    resident, _, number = proved(town)
    resident.send("yes")
    town.wait(15 * 86400)
    assert "Report #1002" in resident.send("it is still broken")
    assert (town.case(number).status, town.case(1002).may_duplicate) == ("resolved", number)


def test_a_stranger_cannot_dispute(town):
    resident, _, number = proved(town)
    resident.send("yes")
    town.phone().send(f"#{number} is still broken")
    assert town.case(number).status == "resolved"


def test_a_category_can_require_staffs_sign_off(model_town):
    town = model_town
    town.providers.model_says()
    with town.database.write() as tx:
        categories.save(tx, [categories.DEFAULTS["road"]._replace(needs_sign_off=True)])
    resident, _, number = proved(town)
    resident.send("yes")
    assert town.case(number).status == "verifying"
    town.approve(number)
    assert town.case(number).verified_by == "staff"


def test_closing_needs_a_reason_and_is_never_a_repair(town):
    resident, _, number = proved(town)
    member = town.add_staff()
    with pytest.raises(NotAllowed), town.database.write() as tx:
        lifecycle.close(tx, member, number, Outcome.NOTHING_FOUND, "")
    with town.database.write() as tx:
        lifecycle.close(tx, member, number, Outcome.NOTHING_FOUND, "Private land.")
    resident.send("yes")
    assert (town.case(number).status, town.case(number).verified_by) == ("closed", None)
    assert any("Private land." in text for text in resident.inbox)


def test_a_button_answers_only_in_the_chat_that_it_was_sent_to(town):
    crew = town.hire()
    resident, number = town.report(channel="telegram")
    crew.send("done", town.photo())
    town.phone("telegram").tap(resident.received[-1].buttons[0])
    assert town.case(number).status == "verifying"
    assert town.providers.acknowledged_taps == ["tap-1"]
