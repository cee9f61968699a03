import io
import zipfile
from functools import partial
from string import ascii_uppercase
from xml.sax.saxutils import escape

import pytest

from core import grids
from core.phones import parse_phone
from core.sheets import MAX_PROBLEMS, Column, TableError, read_table

COLUMNS = [
    Column("name", aliases=("crew name", "team")),
    Column("phone", partial(parse_phone, country="US")),
    Column("size", int, required=False),
]
ROSTER = "name,phone\nÉquipe Nord,+14105550111\nPeña & Sons,+14105550112\n"
CREWS = [("Équipe Nord", "+14105550111", None), ("Peña & Sons", "+14105550112", None)]
CREW_CELLS = [["name", "phone"], ["Équipe Nord", 14105550111], ["Peña & Sons", "(410) 555-0112"]]


@pytest.fixture
def read(tmp_path):
    def read(content, columns=COLUMNS):
        path = tmp_path / "crews.csv"
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_table(path, columns)

    return read


@pytest.fixture
def problems(read):
    def problems(content):
        with pytest.raises(TableError) as refusal:
            read(content)
        return refusal.value.problems

    return problems


def crews(rows):
    return [(row["name"], row["phone"], row["size"]) for row in rows]


def zipped(parts):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return file.getvalue()


def cell_xml(ref, value):
    """A tuple gives a cell's attributes and its stored value as they stand in the file."""
    if isinstance(value, str):
        return f'<c r="{ref}" t="inlineStr"><is><t>{escape(value)}</t></is></c>'
    attributes, stored = value if isinstance(value, tuple) else ("", value)
    return f'<c r="{ref}" {attributes}><v>{stored}</v></c>'


def sheet(rows, *, more_rows="", merged=None):
    xml = ""
    for number, row in enumerate(rows, 1):
        cells = (cell_xml(f"{ascii_uppercase[at]}{number}", value) for at, value in enumerate(row) if value != "")
        xml += f'<row r="{number}">{"".join(cells)}</row>'
    merges = f'<mergeCells><mergeCell ref="{merged}"/></mergeCells>' if merged else ""
    return f"<worksheet><sheetData>{xml}{more_rows}</sheetData>{merges}</worksheet>"


def workbook(hidden=(), **sheets):
    office = "http://schemas.openxmlformats.org/officeDocument/2006/relationships"
    listed = "".join(
        f'<sheet name="{name}" state="{"hidden" if name in hidden else "visible"}" r:id="{name}"/>' for name in sheets
    )
    links = "".join(
        f'<Relationship Id="{name}" Type="{office}/worksheet" Target="worksheets/{name}.xml"/>' for name in sheets
    )
    root = f'<Relationship Id="book" Type="{office}/officeDocument" Target="xl/workbook.xml"/>'
    return zipped(
        {
            "_rels/.rels": f"<Relationships>{root}</Relationships>",
            "xl/workbook.xml": f'<workbook xmlns:r="{office}"><sheets>{listed}</sheets></workbook>',
            "xl/_rels/workbook.xml.rels": f"<Relationships>{links}</Relationships>",
            "xl/styles.xml": '<styleSheet><cellXfs><xf numFmtId="0"/><xf numFmtId="22"/></cellXfs></styleSheet>',
        }
        | {f"xl/worksheets/{name}.xml": xml for name, xml in sheets.items()}
    )


FORMS = {
    "plain": ROSTER,
    "byte-order mark": ROSTER.encode("utf-8-sig"),
    "Windows-1252": ROSTER.encode("cp1252"),
    "UTF-16 with tabs": ROSTER.replace(",", "\t").encode("utf-16"),
    "semicolons and CRLF": ROSTER.replace(",", ";").replace("\n", "\r\n"),
    "old Mac line ends": ROSTER.replace("\n", "\r"),
    "sep line": "sep=~\r\n" + ROSTER.replace(",", "~"),
    "no last line end": ROSTER.rstrip(),
    "title and empty rows": '"Crews" 2027, by name\n\n,\n' + ROSTER.replace("\n", "\n , \n"),
    "headings typed by hand": ROSTER.replace("name,phone", " Crew_Name ,PHONE:"),
    "padded cells": ROSTER.replace(",", "\u00a0 , ").replace("Peña & Sons", '"Peña & Sons\u200b" '),
    "no-break spaces": ROSTER.replace(" ", "\u00a0"),
    "decomposed accents": ROSTER.replace("É", "E\u0301"),
    "trailing delimiters": ROSTER.replace("1\n", "1,,\n"),
    "repeated header": ROSTER.replace("Peña", "name,phone\nPeña"),
    "other order and columns": "team,phone,Name\nx,4105550111,Équipe Nord\n,4105550112,Peña & Sons",
    "workbook": workbook(Crews=sheet(CREW_CELLS)),
    "workbook with notes": workbook(Notes=sheet([["name"]]), Blank=sheet([]), Crews=sheet([["2027"], [], *CREW_CELLS])),
    "workbook with a hidden copy": workbook(hidden=["Old"], Old=sheet(CREW_CELLS[:2]), Crews=sheet(CREW_CELLS)),
    "workbook styled to its far corner": workbook(
        Crews=sheet(CREW_CELLS, more_rows='<row r="1048576"><c r="XFD1048576" s="1"/></row>')
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_table_reads_the_same_however_it_was_saved(read, form):
    assert crews(read(FORMS[form])) == CREWS


@pytest.mark.parametrize("name", ["É", "ÉÈÀÇ", "€5 ½ ™", "O’Neil – “A”", "São João"])
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252"])
def test_the_shortest_files_keep_their_accents(read, name, encoding):
    assert read(f"name\n{name}".encode(encoding), [Column("name")])[0]["name"] == name


def test_rows_are_numbered_as_a_spreadsheet_shows_them(read):
    rows = read('sep=,\nCrews\n\nname,phone\n"North,\r\n""nights""",4105550111\n\nSouth,4105550112\n')
    assert [(row.number, row["name"]) for row in rows] == [(4, 'North,\n"nights"'), (6, "South")]
    assert [row.number for row in read(workbook(Crews=sheet([[], [], *CREW_CELLS])))] == [4, 5]


def test_an_optional_cell_may_be_empty_or_left_off(read):
    rows = read("name,phone,size\nA,4105550111,4\nB,4105550112, \nC,4105550113\n")
    assert [row["size"] for row in rows] == [4, None, None]


def test_a_header_alone_is_an_empty_table(read):
    assert read("name,phone\n") == []


def test_the_header_decides_the_delimiter(read):
    assert read("name;phone\nRoads, drains, parks, trees;4105550111\n")[0]["name"] == "Roads, drains, parks, trees"


def test_a_workbooks_numbers_and_dates_arrive_as_plain_text(read):
    cells = [4, 0.1 + 0.2, -76.6122, ('t="b"', 1), ('s="1"', 46389), ('s="1"', 46389.5)]
    rows = read(workbook(Data=sheet([["value"], *([cell] for cell in cells)])), [Column("value")])
    assert [row["value"] for row in rows] == ["4", "0.3", "-76.6122", "TRUE", "2027-01-02", "2027-01-02 12:00:00"]


def test_a_cell_merged_down_fills_each_of_its_rows(read):
    cells = [["name", "phone"], ["North", 4105550111], [], ["", 4105550112]]
    assert [row["name"] for row in read(workbook(Crews=sheet(cells, merged="A2:A4")))] == ["North", "North"]


def test_every_problem_is_named_by_row_and_column(problems):
    assert problems(ROSTER + 'South,1.41056E+10\n,#NAME?\nSmith, J,4105550113\nWest,"4105550114') == [
        "crews.csv, row 4, column phone: '1.41056E+10' lost digits in a spreadsheet; "
        "format the column as text and type the number again",
        "crews.csv, row 5, column name: the cell is empty",
        "crews.csv, row 5, column phone: #NAME? is a spreadsheet's error, not a value",
        "crews.csv, row 6: 3 cells, but the header has 2; put quotes around a cell that holds the delimiter",
        'crews.csv, row 7: a quote (") is opened and never closed',
    ]


def test_a_problem_in_a_workbook_names_its_sheet(problems):
    content = workbook(Crews=sheet([["name", "phone", "size"], ["North", 4105550111, ('t="e"', "#REF!")]]))
    assert problems(content) == [
        "crews.csv, sheet Crews, row 2, column size: #REF! is a spreadsheet's error, not a value"
    ]


def test_a_flood_of_problems_is_counted(problems):
    found = problems("name,phone\n" + "North,911\n" * (MAX_PROBLEMS + 1500))
    assert found[MAX_PROBLEMS:] == ["and 1,500 more"]


REFUSALS = {
    "missing column": ("Crews\nname;fone\nA;1\n", "row 2: no column is named phone (found: name, fone)"),
    "doubled column": ("name,phone,Phone\n", "row 1: 2 columns are named phone"),
    "no header": ("North,4105550111\n", "one row must name the columns: name, phone, size"),
    "quote swallowing a row": ('name,phone\n"North,4105550111\n"South",4105550112\n', "row 2: a quote"),
    "quote in the header": ('name,"phone\nNorth,4105550111\n', "row 1: a quote"),
    "endless cell": ("name,phone\n" + "x" * 200_000, "row 2: a cell is longer than"),
    "empty": (b"", "the file is empty"),
    "only a mark": (" \n".encode("utf-8-sig"), "the file is empty"),
    "binary": (bytes(range(256)), "not a table in text"),
    "zeros": (bytes(100), "not a table in text"),
    "old workbook": (b"\xd0\xcf\x11\xe0" + bytes(100), "old XLS workbook"),
    "other archive": (zipped({"word/document.xml": ""}), "not an XLSX workbook"),
    "workbook cut short": (workbook(Crews=sheet(CREW_CELLS))[:-40], "the workbook is damaged"),
    "damaged sheet": (workbook(Crews=sheet(CREW_CELLS)[:-40]), "sheet Crews is damaged"),
    "two sheets fit": (workbook(A=sheet(CREW_CELLS), B=sheet(CREW_CELLS)), "several sheets fit (A, B)"),
    "zip bomb": (workbook(Crews=" " * 5_000_000), "too large once unpacked"),
    "far-off cell": (
        workbook(Crews=sheet(CREW_CELLS, more_rows=f'<row r="1048576">{cell_xml("AZ1048576", 1)}</row>')),
        "a sheet reaches AZ1048576",
    ),
}


@pytest.mark.parametrize("case", REFUSALS)
def test_a_bad_file_is_refused_with_the_cause(problems, case):
    content, cause = REFUSALS[case]
    (problem,) = problems(content)
    assert problem.startswith("crews.csv")
    assert cause in problem


@pytest.mark.parametrize("limit", ["MAX_FILE_BYTES", "MAX_LINES"])
def test_a_file_past_a_limit_is_refused(problems, monkeypatch, limit):
    monkeypatch.setattr(grids, limit, 2)
    assert problems(ROSTER)[0].endswith("split it")


def test_a_missing_file_or_a_folder_is_refused(tmp_path):
    for path in (tmp_path / "absent.csv", tmp_path):
        with pytest.raises(TableError, match="cannot be read"):
            read_table(path, COLUMNS)
