import re
import threading

import pytest

from core.cases.moves import Status
from core.evidence import pictures
from core.evidence.tables import proofs
from core.messaging.attachments import LARGEST_FILE
from tests.streets import FAR_AWAY, import_streets
from tests.web.uploading import job_with_link
from tests.web.visitor import Visitor, signed_in
from web.upload import receiving


def attempts(town):
    return town.rows(proofs.select())


def test_the_link_in_a_work_order_takes_a_photo_and_the_result_comes_by_text(any_town):
    crew, number, link = job_with_link(any_town)
    visitor = Visitor(any_town.app)
    page = visitor.open(link)
    assert f"Job #{number} 12 Oak St Take or choose a photo of the patch and the curb." in page.text
    assert "deep pothole" not in page.html

    assert "We will text you the result" in visitor.submit(page, link, photo=any_town.photo()).text
    any_town.settle()
    assert any_town.case(number).status is Status.VERIFYING
    assert crew.inbox[-1].startswith(f"Photo saved to #{number}")


def test_the_page_is_light_and_keeps_its_token_to_itself(town):
    *_, link = job_with_link(town)
    visitor = Visitor(town.app)
    page = visitor.open(link)
    assets = [visitor.open(path).html for path in page.all("link", "href") + page.all("script", "src")]
    assert len(page.html) + sum(map(len, assets)) < 6000
    for headers in (page.headers, visitor.open(f"{link}sent").headers, visitor.open("/upload/forged/").headers):
        assert (headers["Referrer-Policy"], headers["Cache-Control"]) == ("no-referrer", "no-store")
        assert headers["Permissions-Policy"].startswith("geolocation=(self)")
        assert "unsafe" not in headers["Content-Security-Policy"] and "Set-Cookie" not in headers


def test_it_is_in_the_crew_members_language(town):
    _, number, link = job_with_link(town, language="es")
    page = Visitor(town.app).open(link)
    assert page.all("html", "lang") == ["es"] and f"Trabajo #{number}" in page.text and "Enviar la foto" in page.text
    assert "ha vencido" in town.app.test_client().get("/upload/x/", headers={"Accept-Language": "es-MX,es"}).text


def test_a_forged_or_expired_link_shows_nothing_and_takes_nothing(town):
    *_, link = job_with_link(town)
    visitor = Visitor(town.app)
    forged = visitor.open(re.sub(r"/upload/.", "/upload/A", link))
    town.wait(8 * 24 * 3600)
    for page in (forged, visitor.open(link), visitor.post(link, photo=town.photo())):
        assert page.status == 404 and "Text us the job number" in page.text and "Oak St" not in page.text
    assert not attempts(town)


def test_a_job_that_is_no_longer_theirs_shows_nothing_and_takes_nothing(town):
    crew, number, link = job_with_link(town)
    crew.send(f"{number} not ours")
    visitor = Visitor(town.app)
    for page in (visitor.open(link), visitor.post(link, photo=town.photo())):
        assert page.status == 410 and "no longer one of your open jobs" in page.text and "Oak St" not in page.text
    assert not attempts(town)


def test_a_job_that_is_closed_while_its_photo_is_decoded_takes_nothing(town, monkeypatch):
    _, number, link = job_with_link(town)
    staff, prepare = signed_in(town), pictures.prepare

    def close_meanwhile(content):
        staff.submit(staff.open(f"/cases/{number}"), "/close", outcome="not_ours", reason="A state road")
        return prepare(content)

    monkeypatch.setattr(pictures, "prepare", close_meanwhile)
    assert Visitor(town.app).post(link, photo=town.photo()).status == 410
    assert not attempts(town)


def test_a_mistake_gets_advice_and_the_form_again(town):
    *_, link = job_with_link(town)
    photo = town.photo()
    mistakes = [
        ({}, 422, "No photo came"),
        ({"photo": b""}, 422, "No photo came"),
        ({"photo": b"%PDF-1.7"}, 422, "could not open that file"),
        ({"photo": photo[:2000]}, 422, "could not open that file"),
        ({"photo": photo.ljust(LARGEST_FILE + 1)}, 413, "too large"),
        ({"photo": photo.ljust(LARGEST_FILE + 100_000)}, 413, "too large"),
        *(
            ({"photo": photo, "lat": lat, "lon": lon}, 422, "could not read your location")
            for lat, lon in (("north", "1"), ("nan", "1"), ("91", "1"), ("1", "inf"), ("40", ""))
        ),
    ]
    for fields, status, advice in mistakes:
        page = Visitor(town.app).post(link, **fields)
        assert (page.status, advice in page.text, bool(page.form(link))) == (status, True, True), advice
    assert not attempts(town)


@pytest.mark.parametrize(("pin", "result"), [(FAR_AWAY, "failed"), ((40, -75), "passed"), ((0, 0), "unknown")])
def test_the_location_is_checked_against_the_job(town, tmp_path, pin, result):
    import_streets(town, tmp_path)
    *_, link = job_with_link(town)
    Visitor(town.app).post(link, photo=town.photo(), lat=str(pin[0]), lon=str(pin[1]))
    town.settle()
    assert [attempt.checks["pin"] for attempt in attempts(town)] == [result]


def test_a_second_tap_on_send_is_not_a_reused_photo(town):
    *_, link = job_with_link(town)
    photo = town.photo()
    for is_checked_meanwhile in (False, True, True):
        assert "We have your photo" in Visitor(town.app).post(link, photo=photo).text
        if is_checked_meanwhile:
            town.settle()
    assert [attempt.state for attempt in attempts(town)] == ["passed"]


def test_a_case_takes_only_so_many_attempts(town, monkeypatch):
    monkeypatch.setattr(receiving, "MOST_ATTEMPTS", 2)
    *_, link = job_with_link(town)
    assert [Visitor(town.app).post(link, photo=town.photo()).status for _ in range(3)] == [200, 200, 429]
    assert len(attempts(town)) == 2


def test_a_photo_is_turned_away_while_every_decoder_is_busy(town, monkeypatch):
    decoders = threading.BoundedSemaphore(1)
    monkeypatch.setattr(receiving, "_decoders", decoders)
    monkeypatch.setattr(receiving, "LONGEST_WAIT_SECONDS", 0)
    *_, link = job_with_link(town)
    visitor = Visitor(town.app)
    with decoders:
        assert "again in a minute" in visitor.post(link, photo=town.photo()).text
    assert [visitor.post(link, photo=photo).status for photo in (b"junk", town.photo())] == [422, 200]
