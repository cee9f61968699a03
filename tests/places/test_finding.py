from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bot.places.build import build_index
from bot.places.gazetteer import Gazetteer
from core.places.geometry import metres_between
from tests.places import towns
from tests.places.towns import at


def marked(gazetteer, text, is_answer=False):
    """The text with each mention in brackets, and the labels of their options."""
    mentions = gazetteer.find_all(text, is_answer)
    for mention in reversed(mentions):
        text = f"{text[: mention.start]}[{text[mention.start : mention.end]}]{text[mention.end :]}"
    return text, [place.label for mention in mentions for place in mention.options]


def unmarked(text):
    return text.replace("[", "").replace("]", "")


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("pothole at [214 Elm St] since 3 days", "214 Elm St"),
        ("[214 elm street] has a hole", "214 Elm St"),
        ("pothole at [214 elm] right lane", "214 Elm St"),
        ("pothole at [214 elm ave]", "214 Elm St"),
        ("pothole at [214B Elm St].", "214B Elm St"),
        ("pothole at [214 1/2 elm st]", "214 Elm St"),
        ("pothole at [214-220 elm st]", "214 Elm St"),
        ("the [300 block of greenmont] is dark", "300 Greenmount St"),
        ("[300 gerenmount stret]", "300 Greenmount St"),
        ("leak at [410 mian st]", "410 Main St"),
        ("[300 Light St] light out", "300 Light St"),
        ("light out at [300 light]", "300 Light St"),
        ("[120 St. Paul St Suite 200] has no water", "120 Saint Paul St"),
        ("[120 oak st #4] has no water", "120 Oak St"),
        ("[120 oak st 2nd floor]", "120 Oak St"),
        ("[120 oak st] #1001", "120 Oak St"),
        ("[250 mlk blvd]", "250 Martin Luther King Jr Blvd"),
        ("[250 third ave]", "250 3rd Ave"),
        ("[250 25th ave]", "250 Twenty Fifth Ave"),
        ("[1250 coldspring ln]", "1250 Cold Spring Ln"),
        ("[150 mc allister rd]", "150 McAllister Rd"),
        ("[210 west market]", "210 W Market St"),
        ("[210 market st w]", "210 W Market St"),
        ("[٢١٤ elm st]", "214 Elm St"),
        ("un bache en el [214 de la calle Pine]", "214 Pine St"),
        ("un bache en [calle Pine 214]", "214 Pine St"),
        ("lite out [elm n 3rd]", "Elm St & 3rd Ave"),
        ("sign down at [Elm&Third]", "Elm St & 3rd Ave"),
        ("hole [elm/3rd]", "Elm St & 3rd Ave"),
        ("corner of [3rd and elm]", "3rd Ave & Elm St"),
        ("on [Elm St at the corner of 3rd]", "Elm St & 3rd Ave"),
        ("on [elm between 2nd and 3rd]", "Elm St & 2nd Ave"),
        ("tree down at [light and park]", "Light St & Park Ave"),
        ("[oak and twenty fifth]", "Oak St & Twenty Fifth Ave"),
        ("hay un bache en [Pine y 8]", "Pine St & 8th Ave"),
        ("en la [calle Pine esquina con la avenida 8]", "Pine St & 8th Ave"),
        ("swing broken in [patterson park]", "Patterson Park"),
        ("basura en el [parque Paterson]", "Patterson Park"),
        ("outside [tubman elementary]", "Harriet Tubman E"),
        ("in front of [mercy hospital]", "Mercy Hospital of Riverton, Inc."),
        ("tree down on [wren ct]", "Wren Ct"),
        ("[210 market st] in [tanner flats]", "210 W Market St"),
        ("[210 market st], 15001", "210 E Market St"),
    ],
)
def test_a_place_is_found_inside_the_sentence(riverton, text, label):
    assert marked(riverton, unmarked(text)) == (text, [label])


@pytest.mark.parametrize(
    ("text", "label"),
    [
        ("farola rota en [calle Mayor, 5]", "Calle Mayor 5"),
        ("fuga en [Av. Constitucion #41] desde ayer", "Avenida de la Constitución 41"),
        ("bache en [juarez no. 12]", "Calle Benito Juárez 12"),
        ("bache en [penasco 7]", "Calle Peñasco 7"),
        ("Schlagloch [Lindenstrasse 7]", "Lindenstraße 7"),
        ("bache en [12 calle mayor]", "Calle Mayor 12"),
        ("bache en [Juárez y Peñasco]", "Calle Benito Juárez & Calle Peñasco"),
        ("frente a la [escuela sor juana]", "Escuela Primaria Sor Juana"),
    ],
)
def test_a_town_of_another_style(villaclara, text, label):
    assert marked(villaclara, unmarked(text)) == (text, [label])


@pytest.mark.parametrize(
    "text",
    [
        "street light out",
        "3 light poles are down",
        "at 3 light poles",
        "water main break",
        "no water and light for 2 weeks",
        "the main street light is out",
        "trash in the park",
        "any news on #214 elm",
        "case 214 light still out",
        "I paid $300 water bill",
        "since 9:30 water is brown",
        "we live on 2nd floor",
        "120 Oak Hill Rd",
        "the ramp is broken",
        "",
    ],
)
def test_ordinary_words_are_no_place(riverton, text):
    assert riverton.find_all(text) == []


@pytest.mark.parametrize(
    ("text", "street"),
    [
        ("tree down on [Elm St]", "Elm St"),
        ("street light at [Oak St] is out", "Oak St"),
        ("hole at [9000 elm st]", "Elm St"),
        ("hole at [elm st and oak st]", "Elm St"),
        ("hole on [market st]", "Market St"),
        ("trash in [Tanner Flats]", None),
    ],
)
def test_a_vague_or_impossible_place_has_no_options(riverton, text, street):
    assert marked(riverton, unmarked(text)) == (text, [])
    assert riverton.find_all(unmarked(text))[0].street == street


@pytest.mark.parametrize(
    ("text", "labels"),
    [
        ("hole at 210 market st", ["210 E Market St", "210 W Market St"]),
        ("lite out by the church 3 wks dark", ["Grace Chapel", "St Anne"]),
    ],
)
def test_an_ambiguous_place_is_a_choice(riverton, text, labels):
    [mention] = riverton.find_all(text)
    assert [place.label for place in mention.options] == labels


def test_two_places_come_in_order(riverton):
    text = "pothole at [300 Light St] and the streetlight at [150 Oak St] is out"
    assert marked(riverton, unmarked(text)) == (text, ["300 Light St", "150 Oak St"])


@pytest.mark.parametrize(("text", "labels"), [("light and park", ["Light St & Park Ave"]), ("wren", ["Wren Ct"])])
def test_bare_names_count_in_an_answer(riverton, text, labels):
    assert marked(riverton, text)[1] == []
    assert marked(riverton, text, is_answer=True)[1] == labels


@pytest.mark.parametrize(("number", "east"), [(200, 1), (250, 1.5), (298, 2)])
def test_a_house_lies_along_its_block(riverton, number, east):
    [mention] = riverton.find_all(f"{number} Elm St")
    assert metres_between(mention.options[0].point, at(0, east)) < 10


def test_streets_whose_houses_never_come_close_do_not_meet(villaclara):
    assert marked(villaclara, "bache en calle Mayor y calle Juárez")[1] == []


def test_the_order_of_the_records_does_not_matter():
    forwards, backwards = (Gazetteer(build_index(towns.riverton()[::step])) for step in (1, -1))
    assert forwards.find_all("210 market st or elm n 3rd") == backwards.find_all("210 market st or elm n 3rd")


WORDS = "elm st n 3rd 214 & / # , . at the of block calle y 8 park patterson suite between not w market ² ½ 0 1/2 - é"


@given(st.lists(st.sampled_from(WORDS.split()) | st.text(max_size=3), max_size=12).map(" ".join), st.booleans())
def test_mentions_of_any_text_are_in_order_and_apart(riverton, text, is_answer):
    mentions = riverton.find_all(text, is_answer)
    assert all(0 <= mention.start < mention.end <= len(text) and len(mention.options) <= 4 for mention in mentions)
    assert all(a.end <= b.start for a, b in pairwise(mentions))
    for earlier in ("Elm St & 3rd Ave", "214 Elm St", "Elm St"):
        assert (mention := riverton.refine(earlier, text)) is None or mention.end <= len(text)
