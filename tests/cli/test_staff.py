import pytest

from core.people import staff
from tests.town import PASSWORD

ADD = ("staff", "add", "Night Desk", "--role", "caseworker", "--phone", "(410) 555-0177")


def test_a_new_member_can_sign_in_and_is_paged_on_duty(civicline, town):
    assert civicline(*ADD, "--duty", "Mon-Fri 08:00-17:00", typed=f"{PASSWORD}\n{PASSWORD}\n").exit_code == 0
    assert staff.sign_in(town.database, "night desk", PASSWORD).role == "caseworker"
    assert civicline("staff", "list").stdout == "night desk\tcaseworker\tMon-Fri 08:00-17:00\n"
    town.phone().send("my house is on fire")
    assert len(town.phone(handle="+14105550177").inbox) == 1


@pytest.mark.parametrize(
    ("more", "typed", "says"),
    [
        ((), "", "at least 10"),
        ((), "short", "at least 10"),
        (("--duty", "weekdays"), PASSWORD, "--duty"),
        (("--phone", "555"), PASSWORD, "--phone"),
    ],
)
def test_bad_input_adds_nobody(civicline, more, typed, says):
    result = civicline(*ADD, *more, "--password-stdin", typed=typed)
    assert result.exit_code == 1
    assert says in result.stderr
    assert civicline("staff", "list").stdout == ""


def test_a_name_is_not_taken_over_by_adding_it_again(civicline, town):
    civicline(*ADD, "--password-stdin", typed=PASSWORD)
    assert "already" in civicline(*ADD, "--password-stdin", typed="another password").stderr
    assert staff.sign_in(town.database, "night desk", PASSWORD)


def test_a_new_password_replaces_the_old_and_removal_ends_access_and_pages(civicline, town):
    civicline(*ADD, "--duty", "always", "--password-stdin", typed=PASSWORD)
    civicline("staff", "password", "night desk", "--password-stdin", typed="another password")
    assert not staff.sign_in(town.database, "night desk", PASSWORD)
    assert staff.sign_in(town.database, "night desk", "another password")
    civicline("staff", "remove", "night desk")
    town.phone().send("my house is on fire")
    assert not staff.sign_in(town.database, "night desk", "another password")
    assert town.phone(handle="+14105550177").inbox == []


def test_guessing_locks_an_account_for_a_while(any_town):
    town, name = any_town, any_town.add_staff().username
    for _ in range(staff.MOST_FAILED_SIGN_INS):
        assert not staff.sign_in(town.database, name, "a wrong password")
    assert not staff.sign_in(town.database, name, PASSWORD)
    town.wait(staff.LOCKOUT.total_seconds())
    assert staff.sign_in(town.database, name, PASSWORD)
