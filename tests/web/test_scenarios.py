from click.testing import CliRunner

from cli.main import civicline
from core.cases import case as cases
from core.cases.moves import Event, Status
from tests.programs import until
from web.console import timeline
from web.demo import autoplay
from web.demo.autoplay import Autoplay
from web.demo.scenarios import SCENARIOS
from web.demo.script import crew, resident, so
from web.demo.town import pretend_town


def simulate(*arguments):
    return CliRunner().invoke(civicline, ["simulate", *arguments], catch_exceptions=False)


def test_simulate_prints_five_conversations_that_end_in_verified_repairs():
    result = simulate()
    assert result.exit_code == 0, result.output
    assert result.stdout.count(": resolved, verified by") == 5
    assert "Priority high: the category is normal; near Sampleton School." in result.stdout
    assert "to crew: Job #1005" in result.stdout


def test_simulate_fails_when_the_town_does_not_bear_a_script_out(monkeypatch):
    wishful = (resident("pothole at 12 Oak St"), crew("DONE {job}"), so("A word is enough.", status="resolved"))
    monkeypatch.setitem(SCENARIOS, "pothole", SCENARIOS["pothole"]._replace(steps=wishful))
    result = simulate("pothole")
    assert result.exit_code == 1 and "A word is enough" not in result.stdout
    assert "#1001 should have status resolved, but has awaiting_evidence" in result.stdout


def test_scenarios_play_again_and_in_any_order_whatever_a_visitor_has_left_behind(monkeypatch):
    monkeypatch.setattr(autoplay, "SECONDS_PER_STEP", 0)
    left_behind = [
        ("resident", "the street light is out by Sampleton School"),
        ("resident", "trash bags dumped at Oak St & River Rd"),
        ("resident", "hay un bache enorme"),
        ("crew", "1001 on hold"),
        ("crew", "STOP"),
    ]
    with pretend_town() as town:
        for owner, text in left_behind:
            town.send(owner, text)
            town.wait_until_idle()
        player = Autoplay(town)
        for scenario in [*reversed(SCENARIOS.values()), *SCENARIOS.values()]:
            player.start(scenario)
            until(lambda: not player.playing, "the scenario's end")
            assert player.caption.headline == "That is a verified repair.", (scenario.title, player.caption)
        with town.runtime.database.read() as view:
            repairs = [case for case in cases.matching(view) if case.status is Status.RESOLVED]
            histories = [{each.event for each in timeline.happenings(view, case.id)} for case in repairs]
    assert len(repairs) == 10
    assert all(events & {Event.CLAIMED_DONE, Event.PHOTO_REFUSED} for events in histories)
