"""Words, photos and a pin make one case, however they arrive."""

import io
from itertools import permutations

import pytest
from PIL import Image
from PIL.ExifTags import IFD
from sqlalchemy import select

from core.messaging.tables import attachments, inbox
from tests.streets import FAR_AWAY, at, import_streets


def photos_of(town, number):
    return len(town.rows(select(attachments).filter_by(case_id=number)))


def taken_at(point, photo):
    exif = Image.Exif()
    exif.get_ifd(IFD.GPSInfo).update({1: "N", 2: (point[0], 0.0, 0.0), 3: "W", 4: (-point[1], 0.0, 0.0)})
    file = io.BytesIO()
    Image.open(io.BytesIO(photo)).save(file, "JPEG", exif=exif)
    return file.getvalue()


@pytest.mark.parametrize("order", list(permutations(["text", "photo", "pin"])), ids="-".join)
@pytest.mark.parametrize("words", ["big hole in the road, my tire blew", "big pothole at 250 Elm St"])
def test_any_order_gives_the_same_case(mapped_town, order, words):
    town, pin = mapped_town, at("Elm St", 2)
    crew, resident = town.hire(), town.phone("whatsapp")
    parts = {"text": words, "photo": town.photo(), "pin": pin}
    for part in order:
        resident.send(**{part: parts[part]})
    (case,) = town.cases()
    assert (case.category, case.description, case.point, case.status) == ("road", words, pin, "assigned")
    assert case.address.endswith("Elm St")
    assert photos_of(town, case.id) == 1
    assert sum(bool(sent.media_url) for sent in crew.received) == 1


def test_quick_fragments_leave_no_question_standing(any_town):
    town, resident = any_town, any_town.phone()
    for text in ("hello", "water leak", "12 Birch St"):
        resident.post(text)
    town.settle()
    assert [(case.category, case.address) for case in town.cases()] == [("water", "12 Birch St")]
    assert "#1001" in resident.inbox[-1]
    assert not any("?" in text for text in resident.inbox)
    town.wait(7200)
    assert len(town.cases()) == 1


def test_a_photos_position_places_the_report(mapped_town):
    town = mapped_town
    assert "Alder St" in town.phone().send("there is a deep pothole", taken_at(at("Alder St", 4), town.photo()))
    assert town.case(1001).located_by == "photo"


def test_words_outrank_a_photo_taken_elsewhere(mapped_town):
    town = mapped_town
    town.phone().send("deep pothole at 250 Elm St", taken_at(at("Quarry Rd", 8), town.photo()))
    assert "Where" in town.phone().send("there is a deep pothole", taken_at(FAR_AWAY, town.photo()))
    assert [(case.address, case.located_by) for case in town.cases()] == [("250 Elm St", "matched")]


def test_a_pin_from_far_away_is_flagged_and_never_dispatched_to(mapped_town):
    town = mapped_town
    crew, relative = town.hire("drainage"), town.phone("whatsapp")
    reply = relative.send("The street is flooded and my aunt is trapped by water at 9 Quarry Rd", pin=FAR_AWAY)
    assert reply.startswith("Call 911")
    (case,) = town.cases()
    assert (case.address, case.priority) == ("9 Quarry Rd", "urgent")
    assert case.lat == pytest.approx(at("Quarry Rd", 0)[0], abs=0.001)
    assert "19.43" not in crew.inbox[0]
    assert "far outside" in next(event.note for event in town.events(case.id) if event.event == "pin_flagged")
    assert "far outside" in town.rows(select(inbox.c.why))[0].why["understood"]["pin"]


def test_a_far_pin_does_not_answer_where(mapped_town):
    resident = mapped_town.phone("telegram")
    resident.send("there is a pothole")
    assert "outside the town" in resident.send(pin=FAR_AWAY)
    assert "#1001" in resident.send("250 elm")


def test_a_place_that_matches_nothing_goes_to_staff_in_the_residents_words(mapped_town):
    town = mapped_town
    crew, resident = town.hire(), town.phone()
    assert '"14 Zanzibar Blvd"' in resident.send("pothole at 14 Zanzibar Blvd")
    resident.send("14 Zanzibar Blvd"), resident.send("14 Zanzibar Blvd")
    case = town.case(1001)
    assert (case.status, case.address, case.lat, crew.inbox) == ("new", "14 Zanzibar Blvd", None, [])
    assert [(task.kind, task.case_id) for task in town.tasks()] == [("not_understood", 1001)]
    town.hire()
    assert town.case(1001).status == "new"
    assert "sent to Roads" in resident.send("its 140 oak st")


@pytest.mark.parametrize("digit", ["٢", "२", "২", "2\u200d", "２", " 2."])
def test_a_digit_in_any_script_answers_and_is_stored_as_it_came(town, digit):
    resident = town.phone()
    resident.send("LANGUAGE")
    assert "español" in resident.send(digit)
    assert town.rows(select(inbox.c.text).order_by(inbox.c.id))[-1].text == digit


def test_an_old_button_answers_only_its_own_question(town):
    crew, resident = town.hire(), town.phone("telegram")
    resident.send("pothole at 1 Oak St"), resident.send("pothole at 200 Elm St")
    crew.send("done 1001", town.photo())
    old_yes = resident.received[-1].buttons[0]
    crew.send("done 1002", town.photo())
    town.wait(11 * 60)
    assert "#1002" in resident.inbox[-1]
    resident.tap(old_yes), resident.tap(old_yes)
    assert [case.status for case in town.cases()] == ["resolved", "verifying"]
    assert [event.event for event in town.events(1001)].count("verified") == 1


def test_an_abandoned_photo_reaches_staff_and_an_abandoned_address_does_not(town):
    town.phone().send(photo=town.photo())
    town.phone().send("12 Oak St")
    town.wait(3601)
    assert [(case.status, photos_of(town, case.id)) for case in town.cases()] == [("new", 1)]


def test_places_imported_while_running_are_used_at_once(town, tmp_path):
    town.report("250 Junipr St")
    import_streets(town, tmp_path)
    town.report("650 Junipr St")
    assert [case.address for case in town.cases()] == ["250 Junipr St", "650 Juniper St"]


def test_each_turn_records_why(mapped_town):
    mapped_town.phone().send("pothole at 250 Harbor Rd")
    (why,) = (row.why for row in mapped_town.rows(select(inbox.c.why)))
    assert (why["understood"]["faults"], why["said"]) == (["road"], ["which_place"])
    assert all(name in why["understood"]["places"][0] for name in ("250 N Harbor Rd", "250 S Harbor Rd"))
