import pytest

from bot.understanding.reading import Intent


def summary(reading):
    return [(fault.categories[0], fault.where and fault.where.typed) for fault in reading.faults]


@pytest.mark.parametrize(
    ("text", "faults"),
    [
        (
            "pothole at 900 Light St and the streetlight at 1500 Bolton St is out",
            [("road", "900 Light St"), ("streetlight", "1500 Bolton St")],
        ),
        (
            "Pothole on Oak St and the light by Lincoln School is out",
            [("road", "Oak St"), ("streetlight", "Lincoln School")],
        ),
        ("potholes at 12 Oak St and 90 Elm St", [("road", "12 Oak St"), ("road", "90 Elm St")]),
        ("pothole and graffiti at 12 Oak St", [("road", "12 Oak St"), ("graffiti", "12 Oak St")]),
        ("12 Oak St: pothole. 90 Elm St: graffiti", [("road", "12 Oak St"), ("graffiti", "90 Elm St")]),
        (
            "hay un bache en calle Pino 12 y basura tirada en avenida Juárez 300",
            [("road", "calle Pino 12"), ("waste", "avenida Juárez 300")],
        ),
    ],
)
def test_each_fault_has_its_own_category_and_place(reader, text, faults):
    assert summary(reader.read(text)) == faults


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("pothole at 9 Ash St and graffiti at 15 Elm St", ["pothole at 9 Ash St", "graffiti at 15 Elm St"]),
        ("potholes at 12 Oak St and 90 Elm St", ["potholes at 12 Oak St", "potholes at 90 Elm St"]),
    ],
)
def test_each_crew_gets_only_its_own_words(reader, text, words):
    assert [fault.words for fault in reader.read(text).faults] == words


@pytest.mark.parametrize(
    "text",
    [
        "Blocked drain is flooding the road",
        "tree roots lifted the sidewalk",
        "a tree fell and the sidewalk is broken at 12 Oak St",
        "potholes between 100 Oak St and 900 Oak St",
        "pothole in front of 12 Oak St and 14 Oak St",
        "pothole at 12 Oak St, I live at 90 Elm St",
        "pothole at 12 Oak St, Elm & 3rd",
        "dumped couch and there is graffiti on it",
    ],
)
def test_one_problem_is_not_split(reader, text):
    assert len(reader.read(text).faults) == 1


def test_a_text_makes_at_most_three_faults(reader):
    assert len(reader.read("potholes at 1 Oak St, 2 Elm St, 3 Ash St, 4 Fir St and 5 Yew St").faults) == 3


def test_a_fault_that_is_still_there_is_both_a_fault_and_not_fixed(reader):
    reading = reader.read("pothole still there at 12 Oak St")
    assert (reading.intent, summary(reading)) == (Intent.NOT_FIXED, [("road", "12 Oak St")])


@pytest.mark.parametrize(
    ("text", "risks"),
    [
        ("branch is blocking the lane and kids walk here", ("blocking the lane", "kids")),
        ("pothole, nobody injured, not blocking the lane", ()),
        ("broken sidewalk is not safe for kids", ("kids",)),
        ("hay un bache, no hay heridos", ()),
        ("deep pothole at 12 Oak St and i need food for my kids", ()),
    ],
)
def test_words_of_risk_count_unless_negated(reader, text, risks):
    reading = reader.read(text)
    assert reading.risks == reading.faults[0].risks == risks


@pytest.mark.parametrize(
    ("text", "indoors"),
    [("sewage backing up in my basement", True), ("sewage in the street in front of my house", False)],
)
def test_a_fault_inside_a_home_is_marked(reader, text, indoors):
    assert reader.read(text).faults[0].indoors is indoors


@pytest.mark.parametrize(
    ("text", "another"),
    [("theres another pothole", True), ("hay otro bache", True), ("otra vez sin luz", False), ("another day", False)],
)
def test_a_further_report_is_told_from_more_about_the_last(reader, text, another):
    assert reader.read(text).another is another
