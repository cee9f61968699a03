import csv
import io
import json
from pathlib import Path

import pytest

from tests.streets import import_streets

ROSTER = "Name,Department,Phone\nÉquipe Nord,Roads,(410) 555-0111\nÉquipe Nord,roads,410-555-0112\n"


def exported(civicline, kind):
    return [json.loads(line) for line in civicline("export", kind).stdout.splitlines()]


def import_crews(civicline, text):
    Path("crews.csv").write_text(text, encoding="utf-8")
    return civicline("import", "crews", "crews.csv")


def test_importing_again_changes_nothing_and_sends_nothing(civicline, town):
    import_crews(civicline, ROSTER)
    town.report()
    import_crews(civicline, ROSTER)
    town.settle()
    assert [(crew["name"], crew["department"], crew["phone"]) for crew in exported(civicline, "crews")] == [
        ("Équipe Nord", "roads", "+14105550111"),
        ("Équipe Nord", "roads", "+14105550112"),
    ]
    assert [len(town.phone(handle=f"+1410555011{last}").inbox) for last in (1, 2)] == [1, 1]


def test_a_replaced_member_loses_the_job_and_the_new_one_gets_its_order(civicline, town):
    import_crews(civicline, ROSTER)
    _, number = town.report()
    import_crews(civicline, ROSTER.replace("0112", "0113"))
    town.phone(handle="+14105550112").send(f"done {number}", town.photo())
    assert town.case(number).status == "assigned"
    assert f"Job #{number}" in town.phone(handle="+14105550113").inbox[0]


def test_an_exported_roster_imports_as_it_was(civicline):
    import_crews(civicline, "name,department,phone,channel\nNorth,roads,+14105550111,WhatsApp\n")
    before = exported(civicline, "crews")
    assert import_crews(civicline, civicline("export", "crews", "--format", "csv").stdout).exit_code == 0
    assert exported(civicline, "crews") == before
    assert before[0]["channel"] == "whatsapp"


@pytest.mark.parametrize(
    ("row", "column"),
    [
        ("South,roads,1.41056E+10", "phone"),
        ("South,bridges,4105550113", "department"),
        ("équipe nord,parks,4105550113", "department"),
    ],
)
def test_a_bad_row_is_named_and_nothing_is_written(civicline, row, column):
    result = import_crews(civicline, f"{ROSTER}{row}\n")
    assert result.exit_code == 1
    assert f"crews.csv, row 4, column {column}" in result.stderr
    assert exported(civicline, "crews") == []


def test_a_case_is_exported_with_its_counts(civicline, town):
    town.hire(name="North")
    town.report(photo=town.photo())
    (case,) = exported(civicline, "cases")
    expected = {"ref": 1001, "status": "assigned", "category": "road", "department": "roads", "address": "12 Oak St"}
    assert case.items() >= (expected | {"crew": "North", "reporters": 1, "photos": 1, "verified_by": None}).items()


def test_a_residents_text_is_never_a_formula(civicline, town):
    town.phone().send("=1+1 there is a deep pothole at 12 Oak St", pin=(39.3, -76.6))
    for kind in ("cases", "messages"):
        cells = [
            cell for row in csv.reader(io.StringIO(civicline("export", kind, "--format", "csv").stdout)) for cell in row
        ]
        assert "'=1+1 there is a deep pothole at 12 Oak St" in cells
    assert exported(civicline, "cases")[0]["lon"] == -76.6


def test_restricted_conversations_are_left_out_of_exports(civicline, town):
    survivor, unscreened = town.phone(), town.phone()
    survivor.send("hello"), survivor.send("my husband hits me"), survivor.send("he is back at ten")
    town.phone().send("I need food")
    unscreened.post("I want to kill myself")
    messages = exported(civicline, "messages")
    assert [(message["direction"], message["text"][:8]) for message in messages] == [
        ("in", "I need f"),
        ("out", "Call 211"),
    ]


def test_a_roster_gives_area_shift_language_and_capacity_and_exports_them(civicline, town, tmp_path):
    import_streets(town, tmp_path)
    header = "name,department,phone,area,shift,language,capacity\n"
    rows = "North,roads,4105550111,North End; South End,Mon-Fri 7:00-15:00,Spanish,3\nNorth,roads,4105550112,,,,\n"
    assert import_crews(civicline, f"{header}{rows}Later,parks,,,,,\n").exit_code == 0
    later, first, second = before = exported(civicline, "crews")
    assert (later["phone"], first["language"], second["language"]) == (None, "es", None)
    assert (second["shift"], second["capacity"], len(second["area"].split(";"))) == ("Mon-Fri 7:00-15:00", 3, 2)
    assert import_crews(civicline, civicline("export", "crews", "--format", "csv").stdout).exit_code == 0
    assert exported(civicline, "crews") == before

    for column, row in {
        "area": "Atlantis,,,",
        "shift": ",days,,",
        "language": ",,Klingon,",
        "capacity": ",,,many",
    }.items():
        assert f"row 2, column {column}" in import_crews(civicline, f"{header}North,roads,4105550111,{row}\n").stderr


def test_a_member_is_invited_listed_and_removed(civicline, town):
    import_crews(civicline, "name,department,phone\nNorth,roads,\n")
    _, number = town.report()
    member = town.phone("telegram")
    assert f"Job #{number}" in member.send("JOIN " + civicline("crews", "invite", "north").stdout.strip())
    crew, member_id, channel, *_ = civicline("crews", "list").stdout.split("\t")
    assert (crew, channel) == ("North", "telegram")
    assert civicline("crews", "remove", "North", member_id).exit_code == 0
    member.send(f"done {number}", town.photo())
    assert town.case(number).status == "assigned"
    assert "no crew called" in civicline("crews", "invite", "South").stderr
