import threading

import pytest
from playwright.sync_api import expect, sync_playwright
from werkzeug.serving import make_server

from tests.programs import need
from tests.town import street_photo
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


@pytest.fixture
def page(browser):
    """The demo's first page. Any complaint by the browser fails the test, a breach of the content policy included."""
    complaints = []
    with pretend_town() as town, browser.new_context(viewport={"width": 1280, "height": 800}) as context:
        server = make_server("127.0.0.1", 0, create_demo_app(town), threaded=True)
        threading.Thread(target=server.serve_forever, daemon=True).start()
        page = context.new_page()
        page.on("console", lambda message: message.type == "error" and complaints.append(message.text))
        page.on("pageerror", lambda error: complaints.append(str(error)))
        page.goto(f"http://127.0.0.1:{server.port}/")
        yield page
        page.close()
        server.shutdown()
    assert complaints == []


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
    expect(crew.get_by_role("log")).to_contain_text("looks like the resident's photo")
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
