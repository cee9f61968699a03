import re

import pytest

from core.people import staff
from tests.town import PASSWORD
from tests.web.visitor import Visitor, signed_in

OPEN_TO_ALL = {
    "static",
    "access.sign_in",
    "access.sign_out",
    "upload.form",
    "upload.sent",
    "webhooks.twilio",
    "webhooks.telegram",
    "webhooks.linked_photo",
    "webhooks.health",
}


def routes(app):
    """Each endpoint and method, with a path that reaches it."""
    for rule in app.url_map.iter_rules():
        for method in rule.methods - {"HEAD", "OPTIONS"}:
            yield rule.endpoint, method, re.sub(r"<[^>]+>", "1001", rule.rule)


def test_every_route_but_the_named_ones_demands_a_sign_in(town):
    guarded = [(method, path) for endpoint, method, path in routes(town.app) if endpoint not in OPEN_TO_ALL]
    assert ("GET", "/photos/1001.jpg") in guarded
    for method, path in guarded:
        response = town.app.test_client().open(path, method=method)
        assert response.status_code == 303 and response.location.startswith("/sign-in"), path


def test_every_post_but_a_webhook_or_an_upload_needs_the_forms_token(town):
    visitor, somebody_elses = signed_in(town), signed_in(town).token()
    signed = ("webhooks.", "upload.")
    posts = [path for name, method, path in routes(town.app) if method == "POST" and not name.startswith(signed)]
    assert {"/sign-in", "/sign-out", "/cases/1001/approve"} <= set(posts)
    for path in posts:
        for fields in ({}, {"csrf_token": somebody_elses}):
            page = visitor.post(path, **fields)
            assert page.status == 400 and "That form has expired" in page.text, path


def test_a_webhook_runs_no_hook_and_gets_no_cookie(town):
    app, hook = town.app, town.phone().hook("hello")
    for scope in (None, "webhooks"):
        assert not app.before_request_funcs.get(scope) and not app.after_request_funcs.get(scope)
    response = app.test_client().post(hook.target, data=hook.body, headers=dict(hook.headers))
    assert response.status_code == 204
    assert not {"Set-Cookie", "Vary", "Content-Security-Policy"} & set(response.headers.keys())


def test_with_no_staff_the_sign_in_page_says_how_to_add_one(town):
    assert "civicline staff add" in Visitor(town.app).open("/").text
    town.add_staff()
    assert "civicline staff add" not in Visitor(town.app).open("/").text


@pytest.mark.parametrize(("username", "password"), [("desk", "not the password"), ("no\0body", PASSWORD), ("", "")])
def test_wrong_credentials_are_refused_alike(town, username, password):
    town.add_staff(username="desk")
    visitor = Visitor(town.app)
    assert "do not match" in visitor.sign_in(username, password).text
    assert visitor.open("/cases").path == "/sign-in"


@pytest.mark.parametrize(
    ("wanted", "reached"),
    [
        ("/conversations/7", "/conversations/7"),
        ("/cases?show=review", "/cases?show=review"),
        ("https://example.org/", "/"),
        ("//example.org", "/"),
        ("/\\example.org", "/"),
        ("/\t/example.org", "/"),
    ],
)
def test_signing_in_leads_on_only_to_our_own_pages(town, wanted, reached):
    visitor = Visitor(town.app)
    fields = {"username": town.add_staff().username, "password": PASSWORD, "csrf_token": visitor.token()}
    assert visitor.client.post("/sign-in", query_string={"next": wanted}, data=fields).location == reached


def test_signing_out_ends_the_session(town):
    visitor = signed_in(town)
    visitor.submit(visitor.open("/cases"), "/sign-out")
    assert visitor.open("/cases").path == "/sign-in"


def test_a_new_password_or_a_removal_ends_the_session(town):
    changed, removed = signed_in(town), signed_in(town)
    new_hash = staff.hash_password("another long password")
    with town.database.write() as tx:
        staff.set_password(tx, changed.member.username, new_hash)
        staff.remove(tx, removed.member.username)
    assert changed.open("/cases").path == removed.open("/cases").path == "/sign-in"


def test_a_session_left_alone_runs_out(town):
    visitor = signed_in(town)
    town.wait(13 * 3600)
    assert visitor.open("/cases").path == "/sign-in"


@pytest.mark.parametrize(("public_url", "is_secure"), [("https://line.example.org", True), ("http://localhost", False)])
def test_the_cookie_is_secure_when_the_public_address_is(make_town, public_url, is_secure):
    cookie = make_town(civicline_public_url=public_url).app.test_client().get("/sign-in").headers["Set-Cookie"]
    assert "HttpOnly" in cookie and "SameSite=Lax" in cookie
    assert ("Secure" in cookie) is is_secure


@pytest.mark.parametrize("forwarded", ["/line/cases", "/cases"])
def test_links_keep_the_path_of_the_public_address(make_town, forwarded):
    app = make_town(civicline_public_url="https://example.org/line").app
    assert app.test_client().get(forwarded).location == "/line/sign-in?next=/cases"


@pytest.mark.parametrize("path", ["/cases", "/tasks", "/cases/9", "/cases/" + "9" * 30, "/photos/..jpg", "/nowhere"])
def test_pages_and_error_pages_carry_the_policy_and_need_nothing_inline(town, path):
    page = signed_in(town).open(path)
    assert page.status == (200 if path in ("/cases", "/tasks") else 404)
    assert page.headers["Content-Security-Policy"].startswith("default-src 'none'")
    assert page.headers["Cache-Control"] == "no-store"
    assert not any(tag in ("script", "style") or "style" in attrs for tag, attrs in page.tags)


def test_a_fault_of_ours_gets_a_plain_apology(town):
    visitor = signed_in(town)
    with town.database.write() as tx:
        tx.connection.exec_driver_sql("DROP TABLE tasks")
    page = visitor.open("/tasks")
    assert page.status == 500 and "Something went wrong" in page.text and "tasks" not in page.text
