import pytest

from core.phones import canonical, parse_phone


@pytest.mark.parametrize(
    ("listed", "writes_from", "both"),
    [
        ("+55 31 98000-0001", "+553180000001", "+5531980000001"),
        ("+525500000001", "+5215500000001", "+525500000001"),
        ("+541100000001", "+5491100000001", "+541100000001"),
    ],
    ids=["Brazil", "Mexico", "Argentina"],
)
def test_both_forms_of_a_mobile_are_one_number(listed, writes_from, both):
    assert {canonical(listed), canonical(writes_from), canonical(both)} == {both}
    assert {parse_phone(listed, "US"), parse_phone(writes_from, "US")} == {both}


@pytest.mark.parametrize("number", ["+553130000001", "+558001234567", "+541143210001", "+14105550111", "+390612345678"])
def test_landlines_and_other_countries_are_unharmed(number):
    assert canonical(number) == number


@pytest.mark.parametrize("sender", ["", "+", "+55", "211", "22395", "CITY-HALL", "US.1000000000000001", "+1 (oops)"])
def test_a_sender_that_is_no_number_comes_back_unchanged(sender):
    assert canonical(sender) == sender


@pytest.mark.parametrize(
    "typed",
    [
        "(410) 555-0111",
        "410.555.0111",
        "4105550111",
        "14105550111",
        "1-410-555-0111",
        " +1 410 555 0111 ",
        "(+1) 410 555 0111",
        "001 410 555 0111",
        "'+14105550111",
        '="+14105550111"',
        "tel:+14105550111",
        "14105550111.0",
        "14,105,550,111",
        "\u202a+1\u00a0410\u2011555\u20130111\u202c",
        "٤١٠٥٥٥٠١١١",
    ],
)
def test_a_number_is_read_however_it_was_typed_or_saved(typed):
    assert parse_phone(typed, "US") == "+14105550111"


@pytest.mark.parametrize(
    ("typed", "country", "number"),
    [
        ("555-555-0111", "US", "+15555550111"),
        ("00 44 7700 900123", "US", "+447700900123"),
        ("011 44 20 7946 0123", "US", "+442079460123"),
        ("+44 (0)20 7946 0123", "US", "+442079460123"),
        ("7700900123", "gb", "+447700900123"),
        ("030/123456", "DE", "+4930123456"),
        ("(31) 8000-0001", "BR", "+5531980000001"),
        ("011 15-2345-6789", "AR", "+541123456789"),
    ],
)
def test_foreign_and_fictional_numbers_are_accepted(typed, country, number):
    assert parse_phone(typed, country) == number


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        (" ", "empty"),
        ("1.41056E+10", "lost digits in a spreadsheet"),
        ("1,41056E+10", "lost digits in a spreadsheet"),
        ("555-0111", "no area code"),
        ("410-555-011", "too few digits"),
        ("1410555011", "digit missing"),
        ("911", "too few digits"),
        ("447700900123", "country code"),
        ("410-555-0111 / 410-555-0112", "one number only"),
        ("410-555-0111, 410-555-0112", "one number only"),
        ("+14105550111 or +14105550112", "one number only"),
        ("410-555-0111/12", "one number only"),
        ("410-555-0111 x12", "extension"),
        ("410-555-0111, ext. 12", "extension"),
        ("410-555-CREW", "not a phone number"),
        ("n/a", "not a phone number"),
        ("+999 1234 5678", "not a phone number"),
    ],
)
def test_a_damaged_number_is_refused_with_the_reason(typed, reason):
    with pytest.raises(ValueError, match=reason):
        parse_phone(typed, "US")


def test_a_local_number_is_not_mistaken_for_a_short_national_one():
    with pytest.raises(ValueError, match="no area code"):
        parse_phone("98000-0001", "BR")
