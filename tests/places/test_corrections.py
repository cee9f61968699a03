import pytest

from core.places.geocoder import Place


def labels(mention):
    return mention and [place.label for place in mention.options]


@pytest.mark.parametrize(
    ("earlier", "text", "expected"),
    [
        ("Elm St & 3rd Ave", "no, I meant Oak Street", ["Oak St & 3rd Ave"]),
        ("Elm St & 3rd Ave", "sorry, 2nd", ["Elm St & 2nd Ave"]),
        ("Elm St & 3rd Ave", "not elm, oak", ["Oak St & 3rd Ave"]),
        ("Elm St & 3rd Ave", "oak not elm", ["Oak St & 3rd Ave"]),
        ("Elm St & 3rd Ave", "no, es la 8", ["Elm St & 8th Ave"]),
        ("Elm St & 3rd Ave", "no, I meant Cold Spring Lane", []),
        ("Elm St & 3rd Ave", "no its pine and 2nd", ["Pine St & 2nd Ave"]),
        ("214 Elm St", "no, I meant Oak Street", ["214 Oak St"]),
        ("214 Elm St", "no, 241", ["241 Elm St"]),
        ("214 Elm St", "its 241 not 214", ["241 Elm St"]),
        ("214 Elm St", "not 214, 241", ["241 Elm St"]),
        ("214 Elm St", "es el 241, no 214", ["241 Elm St"]),
        ("214 Elm St", "not 214 elm st, 300 oak st", ["300 Oak St"]),
        ("214 Elm St", "no, 9000", []),
        ("214 Elm St", "I meant cold spring lane", []),
        ("210 E Market St", "no, west market", ["210 W Market St"]),
        ("Patterson Park", "no, 300 oak st", ["300 Oak St"]),
        ("214 Elm St", "it has been 3 weeks", None),
        ("214 Elm St", "no water either", None),
        ("214 Elm St", "yes on Elm St", None),
        ("214 Elm St", "any news on #1001", None),
    ],
)
def test_a_correction_changes_what_it_names(riverton, earlier, text, expected):
    assert labels(riverton.refine(Place(earlier, 40, -80), text)) == expected


@pytest.mark.parametrize(
    ("street", "text", "expected"),
    [
        ("Elm St", "214", ["214 Elm St"]),
        ("Elm St", "the 300 block", ["300 Elm St"]),
        ("Elm St", "near 3rd", ["Elm St & 3rd Ave"]),
        ("Elm St", "park", ["Elm St & Park Ave"]),
        ("Elm St", "8", ["Elm St & 8th Ave"]),
        ("Elm St", "oak", []),
        ("Market St", "210", ["210 E Market St", "210 W Market St"]),
        ("Elm St", "dont know", None),
    ],
)
def test_an_answer_completes_a_street(riverton, street, text, expected):
    assert labels(riverton.refine(street, text)) == expected


def test_a_number_that_follows_its_street_is_corrected_too(villaclara):
    assert labels(villaclara.refine(Place("Calle Mayor 14", 40, -80), "no, el 41")) == ["Calle Mayor 41"]
