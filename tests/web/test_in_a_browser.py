import threading
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect, sync_playwright
from werkzeug.serving import make_server

from core.evidence.tables import proofs
from tests.programs import need
from tests.town import street_photo
from tests.web.uploading import job_with_link
from web.demo import autoplay
from web.demo.app import create_demo_app
from web.demo.town import pretend_town

STAY_OFFLINE = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic"]
PATIENCE_MS = 30_000


@pytest.fixture(scope="module")
def browser():
    chromium = need("chromium", "chromium-browser", "google-chrome")
    expect.set_options(timeout=PATIENCE_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=STAY_OFFLINE)


@contextmanager
def visiting(browser, app, path, **options):
    """Any complaint by the browser fails the test, a breach of the content policy included."""
    complaints = []
    with browser.new_context(**options) as context:
        server = make_server("127.0.0.1", 0, app, threaded=True)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        page = context.new_page()
        page.on("console", lambda message: message.type == "error" and complaints.append(message.text))
        page.on("pageerror", lambda error: complaints.append(str(error)))
        page.goto(f"http://127.0.0.1:{server.port}{path}")
        yield page
        page.close()
        server.shutdown()
    assert complaints == []


@pytest.fixture
def page(browser):
    """The demo's first page."""
    desk = {"width": 1280, "height": 800}
    with pretend_town() as town, visiting(browser, create_demo_app(town), "/", viewport=desk) as page:
        yield page


def phones(page):
    return page.get_by_role("region", name="Resident's phone"), page.get_by_role("region", name="Crew's phone")


def tap(phone, name):
    phone.get_by_role("button", name=name).click()


def test_a_newcomer_taps_their_way_to_a_verified_repair(page):
    resident, crew = phones(page)
    crew.get_by_role("textbox").fill("half a thought")
    tap(resident, "deep pothole")
    expect(crew.get_by_role("log")).to_contain_text("Job #1001")

    tap(crew, "Reuse the resident's photo")
    expect(crew.get_by_role("log")).to_contain_text("looks like a photo from before the work")
    tap(crew, "with a photo of the repair")
    expect(resident.get_by_role("log")).to_contain_text("Is it fixed?")
    tap(resident, "Yes, it's fixed")

    expect(page.get_by_role("status")).to_contain_text("That is a verified repair")
    expect(page.locator("[aria-current=step]")).to_have_text("Verified")
    expect(crew.get_by_role("textbox")).to_have_value("half a thought")
    page.get_by_role("link", name="#1001").click()
    expect(page.get_by_role("main")).to_contain_text("Repair verified")
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 0)")


def test_typing_uploading_and_a_pin_work_on_a_narrow_screen_and_staff_approve(page):
    page.set_viewport_size({"width": 375, "height": 740})
    resident, crew = phones(page)
    photo = {"name": "street.jpg", "mimeType": "image/jpeg", "buffer": street_photo(40, repaired=False)}
    resident.locator("[type=file]").set_input_files(photo)
    resident.get_by_role("textbox").fill("There is a deep pothole <img src=x>")
    resident.get_by_role("textbox").press("Enter")
    expect(resident.get_by_role("log")).to_contain_text("Where is it?")
    expect(resident.get_by_role("log")).to_contain_text("<img src=x>")
    expect(resident.get_by_role("textbox")).to_have_value("")
    tap(resident, "Drop a pin")
    tap(resident, "Send a pin")
    expect(crew.get_by_role("log")).to_contain_text("Job #1001")

    tap(crew, "Attach a photo")
    tap(crew, "Pothole, put right")
    tap(crew, "Send")
    expect(resident.get_by_role("log")).to_contain_text("Is it fixed?")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    page.get_by_role("link", name="#1001").click()
    tap(page, "Approve the repair")
    expect(page.get_by_role("status")).to_contain_text("#1001 is resolved")
    assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")
    page.get_by_role("link", name="Back to the phones").click()
    expect(resident.get_by_role("log")).to_contain_text("our staff checked the photo")


def test_a_danger_text_gets_the_number_and_pages_the_supervisor(page):
    resident, _ = phones(page)
    tap(resident, "Danger")
    expect(resident.get_by_role("log")).to_contain_text("Call 911")
    page.get_by_role("link", name="See who").click()
    page.get_by_role("link", name="Read and call").click()
    expect(page.get_by_role("heading", level=1)).to_have_text("(202) 555-0101")


def test_a_scenario_plays_on_the_phones_and_the_visitor_can_take_over(page, monkeypatch):
    resident, crew = phones(page)
    monkeypatch.setattr(autoplay, "SECONDS_PER_STEP", 0)
    tap(page, "A blocked drain")
    expect(page.get_by_role("status")).to_contain_text("That is a verified repair")
    expect(resident.get_by_role("log")).to_contain_text("#1001 queda resuelto")

    monkeypatch.setattr(autoplay, "SECONDS_PER_STEP", 3600)
    tap(page, "A burst main")
    expect(crew.get_by_role("log")).to_contain_text("Job #1002")
    page.get_by_role("button", name="A burst main", pressed=True).click()
    expect(page.get_by_role("status")).to_contain_text("Now you are the crew")


@pytest.mark.parametrize(
    ("permissions", "accuracy", "status", "pin"),
    [
        (["geolocation"], 10, "Your location will go with the photo", (40.5, -75.25)),
        (["geolocation"], 3000, "You can send the photo without it", (None, None)),
        ([], 10, "You can send the photo without it", (None, None)),
    ],
    ids=["granted", "too rough", "denied"],
)
def test_a_crew_uploads_its_photo_with_its_location_if_it_allows(browser, town, permissions, accuracy, status, pin):
    crew, number, link = job_with_link(town)
    here = {"latitude": 40.5, "longitude": -75.25, "accuracy": accuracy}
    with visiting(browser, town.app, link, permissions=permissions, geolocation=here) as page:
        tap(page, "Add my location")
        expect(page.get_by_role("status")).to_contain_text(status)
        upload(page, town.photo())
    town.settle()
    assert [(proof.lat, proof.lon) for proof in town.rows(proofs.select())] == [pin]
    assert crew.inbox[-1].startswith(f"Photo saved to #{number}")


def test_the_upload_page_works_with_no_script(browser, town):
    _, number, link = job_with_link(town)
    with visiting(browser, town.app, link, java_script_enabled=False) as page:
        expect(page.get_by_text("Add my location")).to_be_hidden()
        upload(page, town.photo())
    town.settle()
    assert town.case(number).status == "verifying"


def upload(page, photo):
    page.get_by_label("choose a photo").set_input_files({"name": "a.jpg", "mimeType": "image/jpeg", "buffer": photo})
    tap(page, "Send the photo")
    expect(page.get_by_role("heading")).to_contain_text("We have your photo")
