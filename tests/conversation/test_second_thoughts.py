"""Short texts that lean on what came before, where a wrong guess would move, close or reopen the wrong case."""

import pytest


def places(town):
    return [case.address for case in town.cases()]


def statuses(town):
    return [case.status for case in town.cases()]


@pytest.fixture
def resident(town):
    return town.phone()


@pytest.fixture
def repaired(town, resident):
    """The resident has just been asked whether their pothole is fixed."""
    crew = town.hire()
    resident.send("pothole at 14 Elm St")
    crew.send("done 1001", town.photo())
    assert "Is it fixed?" in resident.inbox[-1]


@pytest.mark.parametrize("answer", ["south", "the south one", "S", "sur", "south not north"])
def test_a_choice_of_places_can_be_made_in_words(mapped_town, answer):
    resident = mapped_town.phone()
    resident.send("pothole at 250 harbor rd"), resident.send(answer)
    assert places(mapped_town) == ["250 S Harbor Rd"]


def test_ruling_one_place_out_picks_none(mapped_town):
    resident = mapped_town.phone()
    resident.send("pothole at 250 harbor rd")
    assert "250 S Harbor Rd" in resident.send("not north")
    assert not mapped_town.cases()


@pytest.mark.parametrize("has_streets", [True, False])
@pytest.mark.parametrize(
    ("text", "address"),
    [
        ("no its south not north", "250 S Harbor Rd"),
        ("sorry south harbor", "250 S Harbor Rd"),
        ("sorry 260 not 250", "260 N Harbor Rd"),
        ("actually its about 2 feet wide", "250 N Harbor Rd"),
        ("its on the south side", "250 N Harbor Rd"),
        ("heading south", "250 N Harbor Rd"),
    ],
)
def test_only_a_correction_moves_a_case(request, town, resident, has_streets, text, address):
    if has_streets:
        request.getfixturevalue("mapped_town")
    resident.send("pothole at 250 N Harbor Rd")
    assert "#1001" in resident.send(text)
    assert places(town) == [address]


def test_another_one_is_of_the_same_kind(town, resident):
    resident.send("streetlight out at 14 Elm St"), resident.send("another one at 50 Elm St")
    assert [(case.category, case.address) for case in town.cases()][1] == ("streetlight", "50 Elm St")


def test_same_one_can_be_taken_back(town, resident):
    town.phone().send("pothole at 14 N Elm St")
    assert "Same one?" in resident.send("pothole at 14 north elm street")
    resident.send("1")
    assert "Report #1002" in resident.send("its not the same one")
    assert "#1001" not in resident.send("status")


def test_never_mind_after_a_plan_withdraws_nothing_unasked(town, resident):
    resident.send("pothole at 14 Elm St"), resident.send("I need food for my kids")
    assert "To withdraw a report" in resident.send("never mind")
    assert statuses(town) == ["new"]
    assert "withdrawn" in resident.send("1")


def test_a_withdrawal_goes_to_the_report_that_it_describes(town, resident):
    resident.send("streetlight out at 9 Oak St"), resident.send("pothole at 14 Elm St")
    resident.send("never mind about the streetlight")
    assert statuses(town) == ["closed", "new"]
    assert "To withdraw a report" in resident.send("never mind about the graffiti")
    assert statuses(town) == ["closed", "new"]


@pytest.mark.usefixtures("repaired")
@pytest.mark.parametrize(
    ("text", "status"),
    [
        ("still not fixed at 99 Oak Ave", "verifying"),
        ("the streetlight is still out", "verifying"),
        ("still not fixed at 14 elm street", "assigned"),
        ("still a hole in the sidewalk", "assigned"),
    ],
)
def test_a_no_is_about_the_fault_that_it_names(town, resident, text, status):
    resident.send(text)
    assert town.case(1001).status == status


@pytest.mark.usefixtures("repaired")
def test_a_yes_to_something_else_resolves_nothing(town, resident):
    resident.send("I need food for my kids")
    assert "fully fixed?" in resident.send("yes")
    assert statuses(town) == ["verifying"]
    assert "resolved" in resident.send("yes")


@pytest.mark.usefixtures("repaired")
@pytest.mark.parametrize("text", ["2", "no", "oops meant 2"])
def test_a_slip_of_the_thumb_can_be_put_right(town, resident, text):
    resident.send("1"), resident.send(text)
    assert statuses(town) == ["assigned"]


def test_news_waits_for_somebody_who_has_told_us_of_abuse(town, resident):
    crew = town.hire()
    resident.send("pothole at 14 Elm St"), resident.send("my husband beats me")
    town.wait(3600)
    crew.send("done 1001", town.photo())
    town.wait(3600)
    assert len(resident.inbox) == 2
    assert "Is it fixed?" in resident.send("status")


def test_a_fault_beside_a_stop_is_filed_and_not_answered(town, resident):
    resident.send("deep pothole at 6 Ash St, dont text me")
    assert places(town) == ["6 Ash St"]
    assert not any("#1001" in text for text in resident.inbox)
