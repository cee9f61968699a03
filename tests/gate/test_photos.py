"""The first half of the gate: whose photo, and is it new."""

import io
from urllib.parse import urlsplit

import pytest
from PIL import Image

from core.cases import amendments
from core.cases.case import NotAllowed
from core.evidence import gate, overrides, pictures, proofs
from core.messaging import attachments
from core.people import crews


def recompressed(photo):
    file = io.BytesIO()
    Image.open(io.BytesIO(photo)).reduce(2).save(file, "JPEG", quality=60)
    return file.getvalue()


def attempts(town, number):
    with town.database.read() as view:
        return proofs.of_case(view, number)


def overrule(town, member, proof, reason="I was there; it is a new photo."):
    with town.database.write() as tx:
        overrides.overrule(tx, town.runtime.town, member, proof.id, reason)
    town.settle()


def inspect(town, member, number, photo, reason="The crew's phone has no camera."):
    kept = attachments.keep(town.runtime.media, pictures.prepare(photo))
    with town.database.write() as tx:
        overrides.attach_inspection(tx, town.runtime.town, member, number, attachments.add_upload(tx, kept), reason)
    town.settle()


@pytest.mark.parametrize(
    ("send", "refusal"),
    [(lambda before: before, "residents_photo"), (recompressed, "residents_photo"), (lambda _: b"junk", "unreadable")],
    ids=["the same file", "a smaller copy", "no picture"],
)
def test_a_refused_photo_gets_one_reply_and_is_not_passed_on(any_town, send, refusal):
    town, crew, before = any_town, any_town.hire(), any_town.photo(repaired=False)
    resident, number = town.report(photo=before)
    crew.send(f"done {number}", send(before))
    assert [proof.refusal for proof in attempts(town, number)] == [refusal]
    assert (town.case(number).status, len(resident.inbox), len(crew.inbox)) == ("awaiting_evidence", 1, 2)


def test_one_photo_proves_one_job_even_when_sent_for_two_at_once(any_town):
    town, crew, after = any_town, any_town.hire(), any_town.photo()
    town.report("1 Oak St"), town.report("200 Elm St")
    crew.post("done 1001", after)
    crew.send("done 1002", recompressed(after))
    assert [case.status for case in town.cases()] == ["verifying", "awaiting_evidence"]


@pytest.mark.parametrize("sender", ["stranger", "another crew"])
def test_only_the_assigned_crews_photo_counts(town, sender):
    town.hire()
    resident, number = town.report()
    other = town.phone() if sender == "stranger" else town.hire()
    assert other.send(f"done {number}", town.photo())
    assert (town.case(number).status, attempts(town, number), len(resident.inbox)) == ("assigned", [], 1)


def test_a_photo_is_refused_if_the_job_moved_to_another_crew_while_it_was_checked(town):
    crew = town.hire(name="First")
    _, number = town.report()
    second, supervisor = town.hire(name="Second"), town.add_staff()
    crew.send(photo=b"junk")
    with town.database.write() as tx:
        proofs.submit(tx, town.case(number), attempts(town, number)[0].conversation_id, [], None)
        amendments.send_to_crew(tx, supervisor, number, "road", "12 Oak St", crews.everyone(tx)[1])
    town.settle()
    assert (town.case(number).status, attempts(town, number)[-1].refusal) == ("assigned", "not_their_job")
    assert "off your list" in crew.inbox[-2]
    assert f"Job #{number}" in second.inbox[-1]


def test_a_second_refusal_goes_to_a_person_who_may_overrule_it(town):
    crew, before, supervisor = town.hire(), town.photo(), town.add_staff()
    resident, number = town.report(photo=before)
    crew.send("done", b"junk")
    assert town.tasks() == []
    crew.send("done", recompressed(before))
    assert [task.kind for task in town.tasks()] == ["photos_refused"]

    lookalike = attempts(town, number)[-1]
    for member, reason in ((town.add_staff("caseworker"), "It is new."), (supervisor, "")):
        with pytest.raises(NotAllowed):
            overrule(town, member, lookalike, reason)
    overrule(town, supervisor, lookalike)
    assert town.case(number).status == "verifying"
    assert ("check_overruled", supervisor.id) in [(event.event, event.actor_id) for event in town.events(number)]
    resident.send("yes")
    assert (town.case(number).status, town.tasks()) == ("resolved", [])


@pytest.mark.parametrize("source", ["as the resident sent it", "as the work order carried it"])
def test_an_identical_file_can_never_be_overruled(town, source):
    crew, photo = town.hire(), town.photo()
    _, number = town.report(photo=photo)
    if "work order" in source:
        photo = town.app.test_client().get(urlsplit(crew.received[0].media_url).path).data
    crew.send("done", photo)
    with pytest.raises(NotAllowed):
        overrule(town, town.add_staff("admin"), attempts(town, number)[0])


def test_a_supervisors_inspection_photo_stands_in_for_the_crews(town):
    town.hire()
    before, supervisor = town.photo(), town.add_staff()
    resident, number = town.report(photo=before)
    for member, photo in ((town.add_staff("caseworker"), town.photo()), (supervisor, before)):
        with pytest.raises(NotAllowed):
            inspect(town, member, number, photo)
    inspect(town, supervisor, number, town.photo())
    assert "Is it fixed?" in resident.inbox[-1]
    with town.database.write() as tx:
        gate.approve(tx, supervisor, number, town.case(number).proof_id)
    assert town.case(number).verified_by == "staff"


def test_sending_the_same_photo_twice_does_not_undo_it(town):
    crew, after = town.hire(), town.photo()
    resident, number = town.report()
    crew.send("done", after), crew.send(f"done {number}", after)
    resident.send("yes")
    assert town.case(number).status == "resolved"
