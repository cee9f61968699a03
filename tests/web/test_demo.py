import re
import signal
import socket
import subprocess
import sys
import urllib.request
from pathlib import Path

import pytest
from click.testing import CliRunner

import web
from cli import pretend
from cli.main import civicline
from core.cases import case as cases
from core.cases import categories
from core.messaging.wire import Channel
from core.people import crews
from tests.programs import until
from tests.town import provider_settings, street_photo
from tests.web.visitor import Visitor
from web.app import create_app
from web.demo import guide
from web.demo.app import create_demo_app
from web.demo.town import pretend_town
from web.demo.town_map import STREETS, places


@pytest.fixture
def demo():
    with pretend_town() as town:
        yield town


def tap(town, owner, suggestion):
    town.send(owner, suggestion.text, suggestion.photo and town.samples.file(suggestion.photo))
    until(lambda: not town.is_busy(), "the replies")


def advice(town):
    with town.runtime.database.read() as view:
        return guide.advise(view, town)


def statuses(town):
    with town.runtime.database.read() as view:
        return [case.status for case in cases.matching(view)]


def chat(*lines):
    result = CliRunner().invoke(civicline, ["chat"], input="\n".join(lines) + "\n", catch_exceptions=False)
    assert result.exit_code == 0
    return result


@pytest.mark.parametrize("source", ["environment", ".env"])
def test_no_setting_of_the_operators_reaches_the_demo(source, providers, tmp_path, monkeypatch):
    settings = provider_settings(providers) | {"gemini_api_key": "a key", "civicline_data_dir": tmp_path / "real"}
    settings |= {"database_url": providers.url.replace("http", "postgresql"), "civicline_country": "not a country"}
    monkeypatch.chdir(tmp_path)
    if source == ".env":
        (tmp_path / ".env").write_text("".join(f"{name.upper()}={value}\n" for name, value in settings.items()))
    else:
        for name, value in settings.items():
            monkeypatch.setenv(name.upper(), str(value))
    with pretend_town() as town:
        runtime = town.runtime
        assert list(runtime.adapters) == [Channel.SIMULATOR]
        assert (runtime.twilio, runtime.telegram, runtime.vision, runtime.town.public_url) == (None,) * 4
        assert runtime.database.is_sqlite
        tap(town, "resident", advice(town).suggestions["resident"][0])
        assert statuses(town) == ["assigned"]
    assert not (tmp_path / "real").exists() and not runtime.settings.civicline_data_dir.exists()


def test_every_department_has_a_crew(demo):
    with demo.runtime.database.read() as view:
        assert {crew.department for crew in crews.everyone(view)} == set(categories.departments(view))


def test_following_the_hints_verifies_each_suggested_report_again_and_again(demo):
    for opener in (0, 1, 2, 0):
        tap(demo, "resident", advice(demo).suggestions["resident"][opener])
        for _ in range(3):
            if owner := advice(demo).hint.owner:
                tap(demo, owner, advice(demo).suggestions[owner][0])
    assert statuses(demo) == ["resolved"] * 4


def test_a_crew_that_is_sent_back_is_offered_a_photo_that_passes(demo):
    for owner, choice in (("resident", 0), ("crew", 0), ("resident", 1), ("crew", 0)):
        tap(demo, owner, advice(demo).suggestions[owner][choice])
    assert statuses(demo) == ["verifying"]


def test_an_address_that_is_not_in_town_leads_to_streets_that_are(demo):
    tap(demo, "resident", guide.Suggestion("There is a pothole at 77 Sunset Blvd"))
    assert all(street in advice(demo).hint.advice for street in STREETS)
    tap(demo, "resident", advice(demo).suggestions["resident"][0])
    assert statuses(demo) == ["assigned"]


def test_the_map_names_what_the_street_list_holds():
    drawn = re.findall(r">([^<]+)</text>", (Path(web.__file__).parent / "static/map.svg").read_text())
    assert set(drawn) == {record.name for record in places().records if "&" not in record.name}


def test_the_suggestions_know_the_crews_words(demo):
    tap(demo, "resident", advice(demo).suggestions["resident"][0])
    for label in ("OK", "On site", "Choices"):
        tap(demo, "crew", next(each for each in advice(demo).suggestions["crew"] if each.label == label))
        assert statuses(demo) == ["accepted"]
    tap(demo, "crew", next(each for each in advice(demo).suggestions["crew"] if each.text == "4"))
    for _ in ("why", "until when"):
        tap(demo, "crew", advice(demo).suggestions["crew"][0])
    assert statuses(demo) == ["on_hold"]


@pytest.mark.parametrize("opener", [0, 1], ids=["en", "es"])
def test_the_suggestions_answer_same_one_either_way(demo, opener):
    report = advice(demo).suggestions["resident"][opener]._replace(photo=None)
    tap(demo, "resident", report)
    for answer, cases_after in ((0, 1), (1, 2)):
        demo.phones["resident"] = demo.new_resident("resident")
        tap(demo, "resident", report)
        assert advice(demo).hint.headline == "That may be reported already."
        tap(demo, "resident", advice(demo).suggestions["resident"][answer])
        assert statuses(demo) == ["assigned"] * cases_after
        assert advice(demo).hint.owner == "crew"


def test_only_the_demo_app_lets_a_visitor_in_and_only_by_a_loopback_name(demo):
    app = create_demo_app(demo)
    assert "demo · supervisor" in Visitor(app).open("/cases").text
    assert Visitor(app, "http://example.org").open("/cases").status == 400
    assert Visitor(app, "http://example.org").open("/demo/state").status == 400

    ordinary = Visitor(create_app(demo.runtime))
    assert ordinary.open("/cases").path == "/sign-in"
    assert ordinary.open("/demo").status == 404


def test_a_pretend_phone_takes_only_a_sound_message_from_its_own_page(demo):
    visitor = Visitor(create_demo_app(demo))
    page = visitor.open("/")
    assert visitor.post("/demo/phones/resident", text="hello").status == 400
    for fields in ({"text": " "}, {"lat": "nan", "lon": "0"}, {"lat": "91", "lon": "0"}):
        assert visitor.submit(page, "/resident", **fields).status == 400
    assert visitor.submit(page, "/resident", text="hello").status == 204


def test_the_command_serves_until_it_is_stopped_and_leaves_nothing_behind(tmp_path, monkeypatch):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    command = [sys.executable, "-c", "from cli.main import civicline; civicline()", "demo", "--no-browser", "--port=0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True) as running:
        try:
            address = running.stdout.readline().split()[-1]
            with urllib.request.build_opener(urllib.request.ProxyHandler({})).open(address, timeout=30) as response:
                assert b"Resident" in response.read()
            assert list(tmp_path.iterdir())
        finally:
            running.send_signal(signal.SIGTERM)
        assert "Traceback" not in running.communicate(timeout=30)[1]
    assert running.returncode == 0 and not list(tmp_path.iterdir())


def test_a_taken_port_is_replaced_only_if_it_was_the_default(monkeypatch):
    monkeypatch.setattr(pretend, "stop_cleanly_on_sigterm", lambda: None)
    monkeypatch.setattr("waitress.server.BaseWSGIServer.run", lambda server: server.close())
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        monkeypatch.setattr(pretend, "DEMO_PORT", port)
        by_default = CliRunner().invoke(civicline, ["demo", "--no-browser"])
        asked_for = CliRunner().invoke(civicline, ["demo", "--no-browser", "--port", str(port)])
    assert "http://127.0.0.1:" in by_default.stdout and f":{port}/" not in by_default.stdout
    assert asked_for.exit_code == 1 and f"Cannot listen on 127.0.0.1:{port}" in asked_for.stderr


def test_chat_carries_a_piped_report_to_a_verified_repair(tmp_path):
    photo = tmp_path / "my photo.jpg"
    photo.write_bytes(street_photo(9, repaired=False))
    expected = {
        f'/photo "{photo}" There\'s a deep pothole': "to resident: Noted: road damage. Where is it?",
        "/pin 39.001, -77.002": "to crew: Job #1001: road damage, 160 Oak St.",
        "/crew /photo before DONE 1001": "that looks like a photo from before the work",
        "/photo": "Is it fixed?",
        "/resident yes": "to crew: #1001 is verified and resolved",
        "My neighbor collapsed and is not breathing": "to staff: Sampleton: a resident may be in danger",
    }
    turns = chat(*expected, "/quit", "never sent").stdout.split("> ")[1:]
    for turn, reply in zip(turns, expected.values(), strict=False):
        assert reply in turn
    assert turns[-1] == "/quit\n" and len(turns) == len(expected) + 1


def test_chat_opens_a_case_from_one_line_of_spanish():
    assert "Reporte #1001" in chat("hay un bache enorme en 12 Oak St").stdout


def test_chat_explains_a_mistyped_command_and_sends_nothing():
    result = chat("/pin north", "/pin 91 0", "/photo no-such-file.jpg", "/photo before", "/dance", "")
    for explanation in ("Give a latitude", "Cannot read no-such-file.jpg", "no open job", "There is no /dance"):
        assert explanation in result.stderr
    assert "to resident" not in result.stdout
