"""A town's own categories and history, and what staff teach as they work."""

import json
from pathlib import Path

import pytest

from tests.streets import import_streets

EXAMPLES = "street not plowed; black ice on the hill; snow bank blocks the corner; needs salt"
CATEGORIES = f"""Name,Department,Priority,Deadline,Checklist,Examples,Name es
Snow and ice,Winter Works,High,36 hours,Plow both lanes; salt the hill,{EXAMPLES},nieve o hielo
Graffiti,,normal,2 weeks,,,
"""
HISTORY = "text,category\n" + "".join(
    f"{text},{label}\n"
    for label, texts in {
        "SW-Bulk": ["couch left on the curb", "mattress in the alley", "gizmo pile reported", "gizmo by the fence"],
        "road": ["the whatsit has sunk again", "whatsit in the left lane"],
        "Tax question": ["when is my bill due"],
    }.items()
    for text in texts
)


def imported(civicline, kind, table, *options):
    Path(f"{kind}.csv").write_text(table, encoding="utf-8")
    return civicline("import", kind, f"{kind}.csv", *options)


def understood(civicline, *texts):
    Path("texts.jsonl").write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    return [json.loads(line) for line in civicline("understand", "texts.jsonl").stdout.splitlines()]


def test_a_towns_own_category_is_recognised_routed_and_worded_with_no_restart(civicline, town):
    town.report()
    assert imported(civicline, "categories", CATEGORIES).exit_code == 0
    imported(civicline, "crews", "name,department,phone\nPlows,Winter Works,4105550111\n")
    reply = town.phone().send("snow not plowed and black ice at 9 Elm St")
    assert "Snow and ice, 9 Elm St. Sent to Winter Works." in reply
    (order,) = town.phone(handle="+14105550111").inbox
    assert "Urgent. Due Tue, Jan 5." in order, "its own high priority, raised by the words of risk"
    assert "Plow both lanes; salt the hill" in order

    vecino = town.phone()
    vecino.send("español")
    assert "nieve o hielo" in vecino.send("black ice on the hill at 700 Oak St")


def test_an_empty_cell_keeps_the_default_and_an_export_imports_as_it_was(civicline):
    imported(civicline, "categories", CATEGORIES)
    before = civicline("export", "categories", "--format", "csv").stdout
    assert "graffiti,graffiti,sanitation,normal,336.0," in before
    assert imported(civicline, "categories", before).exit_code == 0
    assert civicline("export", "categories", "--format", "csv").stdout == before


def test_a_category_that_is_turned_off_is_never_offered(civicline):
    imported(civicline, "categories", "name,active\ngraffiti,no\n")
    assert "graffiti" not in understood(civicline, "graffiti on the wall")[0]["categories"]


@pytest.mark.parametrize(
    ("row", "column"),
    [
        ("Boats,,low,3 days", "department"),
        ("Boats,harbor,soon,3 days", "priority"),
        ("Boats,harbor,low,3", "deadline"),
        ("SNOW,roads,low,3d", "name"),
    ],
)
def test_a_bad_category_is_named_and_nothing_is_written(civicline, row, column):
    result = imported(civicline, "categories", f"name,department,priority,deadline\nSnow,roads,low,1 day\n{row}\n")
    assert f"row 3, column {column}" in result.stderr
    assert "snow" not in civicline("export", "categories").stdout


def test_a_towns_labels_are_guessed_at_mapped_once_and_learnt_from(civicline):
    refused = imported(civicline, "history", HISTORY)
    assert refused.exit_code == 1
    assert refused.stdout.splitlines()[0] == "label,category,reports"
    assert refused.stdout.splitlines()[2] == "Tax question,,1"
    assert not understood(civicline, "gizmo by the fence")[0]["sure"]

    Path("labels.csv").write_text("label,category\nsw bulk,Waste\nTax question,\n")
    assert "imported: 6. Skipped: 1." in imported(civicline, "history", HISTORY, "--labels", "labels.csv").stderr
    assert imported(civicline, "history", HISTORY + "a gizmo again,SW-Bulk\n,road\n").exit_code == 0
    assert [got["categories"][0] for got in understood(civicline, "a gizmo", "the whatsit")] == ["waste", "road"]


def test_a_staff_correction_teaches_the_running_gateway(town):
    text = "the cover by the curb rattles and leaks at {} Oak St"
    town.hire("parks")
    resident = town.phone()
    resident.send(text.format(12))
    if not town.cases():
        resident.send("1")
    assert town.case(1001).category != "park"
    town.reassign(town.add_staff(), 1001, "parks", "park")
    town.wait(30)
    assert town.runtime.library.current().reader.read(text.format(700)).categories[0] == "park"


def test_understand_gives_a_line_for_each_text(civicline, town, tmp_path):
    texts = "hay un bache en 250 Elm St", "pothole at 250 Harbor Rd", "I want to kill myself", "I need food", ""
    assert understood(civicline, texts[0])[0]["place"] == {"label": "250 Elm St", "lat": None, "lon": None}
    import_streets(town, tmp_path)
    fault, ambiguous, danger, need, empty = understood(civicline, *texts)
    assert (fault["language"], fault["categories"][0], fault["sure"]) == ("es", "road", True)
    assert fault["place"]["lat"] == pytest.approx(40.004, abs=0.001)
    assert (ambiguous["place"], danger["danger"], need["needs"], empty["sure"]) == (None, "self_harm", ["food"], False)


@pytest.mark.parametrize("line", ["not json", "[]", '{"words": "hi"}', '{"text": 5}'])
def test_understand_names_a_bad_line_and_writes_nothing(civicline, line):
    Path("texts.jsonl").write_text(f'{{"text": "hi"}}\n{line}\n')
    result = civicline("understand", "texts.jsonl")
    assert (result.exit_code, result.stdout) == (1, "")
    assert "texts.jsonl, line 2" in result.stderr


def test_understand_shows_progress_on_a_long_file(civicline):
    Path("texts.jsonl").write_text('{"text": "hi"}\n' * 2000)
    result = civicline("understand", "texts.jsonl")
    assert (len(result.stdout.splitlines()), "Reading" in result.stderr) == (2000, True)


def test_priority_shows_its_reasons(civicline, town, tmp_path):
    import_streets(town, tmp_path)
    for text in (
        "pothole at 250 Oak St",
        "pothole at 750 Juniper St",
        "dangerous pothole at 650 Juniper St, a kid got hurt last week",
    ):
        town.phone().send(text)
    cases = [json.loads(line) for line in civicline("export", "cases").stdout.splitlines()]
    assert [case["priority"] for case in cases] == ["normal", "high", "urgent"]
    assert cases[1]["priority_reasons"] == "the category is normal; near Lincoln Elementary School"
    assert "words of risk" in cases[2]["priority_reasons"]
