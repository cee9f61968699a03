"""What a crew's words mean."""

from datetime import date

import pytest

MONDAY = date(2027, 1, 4)


@pytest.mark.parametrize(
    ("text", "act"),
    [
        ("OK 1001", "accept"),
        ("on my way", "accept"),
        ("ok but where is it", None),
        ("we're here", "on_site"),
        ("on site but it's not ours", "not_ours"),
        ("1001 all finished", "done"),
        ("not done yet", "not_finished"),
        ("will be done friday", "not_finished"),
        ("can't find it", "nothing_found"),
        ("it was already fixed", "nothing_found"),
        ("no problem", "accept"),
        ("no access, gate locked", "hold"),
        ("done but I can't send pictures", "no_camera"),
        ("no nos toca", "not_ours"),
        ("todavía no está listo", "not_finished"),
        ("no encontramos el bache", "nothing_found"),
        ("list my jobs", "list"),
    ],
)
def test_what_is_said(reader, text, act):
    assert reader.crew_words.act(text) == act


@pytest.mark.parametrize(
    ("text", "day"),
    [
        ("until tomorrow", "2027-01-05"),
        ("hold 1001 3 days", "2027-01-07"),
        ("hold 1001 for a week", "2027-01-11"),
        ("2 semanas", "2027-01-18"),
        ("Monday", "2027-01-11"),
        ("hasta el miércoles", "2027-01-06"),
        ("Jan 15", "2027-01-15"),
        ("15 de febrero", "2027-02-15"),
        ("hold 1001 till 2/3", "2027-02-03"),
        ("2027-03-01", "2027-03-01"),
        ("1/2", "2028-01-02"),
        ("13/13", None),
        ("we may need parts", None),
    ],
)
def test_the_day_that_is_named(reader, text, day):
    assert reader.crew_words.day_named(text, MONDAY, month_first=True) == (day and date.fromisoformat(day))


def test_the_day_comes_first_outside_the_united_states(reader):
    assert reader.crew_words.day_named("2/3", MONDAY, month_first=False) == date(2027, 3, 2)


def test_a_hold_needs_a_reason_and_a_date_within_the_limit(town):
    crew = town.hire()
    _, number = town.report()
    assert "Why" in crew.send("hold 1001")
    assert "Until when" in crew.send("the asphalt plant is shut")
    for unusable in ("soon", "2020-01-01", "200 days"):
        assert "Until when" in crew.send(unusable)
    assert town.case(number).status == "assigned"
    assert "Fri, Jan 8" in crew.send("friday")
    assert (town.events(number)[-1].note, town.tasks()) == ("the asphalt plant is shut", [])


def test_a_hold_past_the_due_date_is_the_supervisors_business(town):
    crew, supervisor = town.hire(), town.phone()
    town.add_staff(phone=supervisor)
    _, number = town.report()
    due_at = town.case(number).due_at
    crew.send("waiting for parts, 3 weeks")
    assert (town.case(number).status, town.case(number).due_at) == ("on_hold", due_at)
    assert "on hold" in supervisor.inbox[0]


def test_a_job_handed_back_goes_to_a_person_and_the_second_time_to_the_manager(town):
    supervisor, manager = town.phone(), town.phone()
    member = town.add_staff(phone=supervisor)
    town.add_staff("admin", phone=manager)
    roads, water = town.hire(), town.hire("water")
    _, number = town.report()
    due_at = town.case(number).due_at
    roads.send("not ours")
    town.hire()
    assert (town.case(number).status, len(supervisor.inbox), manager.inbox) == ("new", 1, [])

    town.reassign(member, number, "water")
    assert (f"Job #{number}" in water.inbox[0], town.tasks()) == (True, [])
    water.send("nothing found")
    assert (town.case(number).status, town.case(number).due_at) == ("new", due_at)
    assert "found nothing" in manager.inbox[0]


def test_a_held_photo_goes_to_the_job_chosen_even_if_another_has_arrived(town):
    crew = town.hire()
    town.report("1 Oak St"), town.report("2 Elm St")
    crew.send(photo=town.photo())
    town.phone().send("dangerous pothole at 3 Ash St, a cyclist was hurt")
    crew.send("2")
    assert [case.status for case in town.cases()] == ["assigned", "verifying", "assigned"]


def test_a_before_photo_is_no_claim_and_never_the_models_yardstick(make_town):
    town = make_town(gemini_api_key="made-up")
    town.providers.model_says()
    crew = town.hire()
    resident, number = town.report()
    crew.send("on site, before photo", town.photo(repaired=False))
    assert (town.case(number).status, len(resident.inbox)) == ("accepted", 1)
    crew.send("done", town.photo())
    assert town.case(number).status == "verifying"


def test_a_crew_member_with_jobs_reports_a_fault_with_a_photo_like_anybody(town):
    crew = town.hire()
    _, number = town.report()
    assert "Where is it?" in crew.send("the streetlight is out", town.photo())
    assert "Report #1002" in crew.send("7 Birch St")
    assert town.case(number).status == "assigned"


def test_a_question_about_a_job_does_nothing_to_it(town):
    crew = town.hire()
    _, number = town.report()
    crew.send(f"is {number} done?")
    assert town.case(number).status == "assigned"
