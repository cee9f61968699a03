"""A CSV, TSV or XLSX file as rows of text. What the rows mean is for `core.sheets`."""

import csv
import io
import math
import re
import zipfile
import zlib
from collections.abc import Iterator
from datetime import datetime, time
from functools import partial
from pathlib import Path
from typing import IO, Any, NamedTuple

import charset_normalizer
from python_calamine import CalamineError, CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

MAX_FILE_BYTES = 500_000_000
MAX_LINES = 5_000_000
MAX_UNPACKED_BYTES = 2_000_000_000
MAX_COMPRESSION = 200  # real workbooks unpack to about 10 times their size, zip bombs to 1,000
MAX_SHEET_CELLS = 50_000_000

_ENCODINGS = ["utf_8", "utf_16", "cp1252"]  # strictest first: nearly any bytes are valid Windows-1252
_DELIMITERS = ",;\t|"
_DELIMITER_HINT = re.compile(r'"?sep=([^"\r\n])\W*', re.IGNORECASE)
_FILLED_CELL = re.compile(rb"""\sr=["']([A-Z]{1,3})([0-9]{1,10})["'][^<>]*(?<!/)>""")
_ZIP, _OLD_OFFICE = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_WORKBOOK_DAMAGE = (CalamineError, zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError, ValueError)
_SAVE_AGAIN = "save it as XLSX or CSV UTF-8"


class Unreadable(Exception):
    """The file, or all of it from `row` on, cannot be read."""

    def __init__(self, reason: str, row: int | None = None) -> None:
        super().__init__(reason)
        self.row = row


class Grid(NamedTuple):
    rows: Iterator[list[str]]  # from the spreadsheet's row 1, empty rows included; may raise Unreadable
    sheet: str | None = None


def read_grids(path: Path) -> list[Grid]:
    """Each place where the table might be: a workbook's visible sheets, or a text cut at each usual delimiter.

    The content decides the format, since file names often lie.
    """
    content = _read(path)
    if content.startswith(_OLD_OFFICE):
        raise Unreadable(f"this is an old XLS workbook, or has a password; {_SAVE_AGAIN}")
    return _workbook_grids(content) if content.startswith(_ZIP) else _text_grids(_decode(content))


def read_text(path: Path) -> str:
    """For a file that is no table, with the same limits and encodings."""
    return _decode(_read(path))


def _read(path: Path) -> bytes:
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise Unreadable(f"the file is larger than {MAX_FILE_BYTES // 1_000_000} MB; split it")
        return path.read_bytes()
    except OSError as error:
        raise Unreadable(f"cannot be read ({error.strerror})") from error


def _decode(content: bytes) -> str:
    # The library's own ranking judges how much like prose a reading looks, and gets short lists of names wrong.
    readings = charset_normalizer.from_bytes(
        content, cp_isolation=_ENCODINGS, threshold=math.inf, preemptive_behaviour=False
    )
    reading = min(readings, key=lambda reading: _ENCODINGS.index(reading.encoding), default=None)
    if reading is None or "\0" in str(reading):
        raise Unreadable(f"this is not a table in text; {_SAVE_AGAIN}")
    return str(reading)


def _text_grids(text: str) -> list[Grid]:
    if not text or text.isspace():
        raise Unreadable("the file is empty")
    if max(text.count("\n"), text.count("\r")) > MAX_LINES:
        raise Unreadable(f"the file has more than {MAX_LINES:,} lines; split it")
    lines = io.StringIO(text, newline="").readlines()
    delimiters = _DELIMITERS
    if hint := _DELIMITER_HINT.fullmatch(lines[0]):
        delimiters = hint[1]
        del lines[0]  # a spreadsheet hides this line, so it has no row number
    lines.append("\n")  # so that a quote left open on the last line runs on, like any other
    return [Grid(_records(lines, delimiter)) for delimiter in delimiters]


def _records(lines: list[str], delimiter: str) -> Iterator[list[str]]:
    """Lenient within a line, as spreadsheets are. Strict across lines, where a stray quote would swallow rows."""
    reader = partial(csv.reader, delimiter=delimiter, skipinitialspace=True)
    records = reader(lines)
    row, start = 1, 0
    try:
        for cells in records:
            if records.line_num > start + 1:
                next(reader(lines[start : records.line_num], strict=True))
            yield cells
            row, start = row + 1, records.line_num
    except csv.Error as error:
        reason = 'a quote (") is opened and never closed'
        if len(lines[start]) > csv.field_size_limit():
            reason = f"a cell is longer than {csv.field_size_limit():,} characters"
        raise Unreadable(reason, row) from error


def _workbook_grids(content: bytes) -> list[Grid]:
    try:
        _check_workbook(content)
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
    except _WORKBOOK_DAMAGE as error:
        raise Unreadable(f"the workbook is damaged; {_SAVE_AGAIN}") from error
    return [
        Grid(_sheet_rows(workbook, sheet.name), sheet.name)
        for sheet in workbook.sheets_metadata
        if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
    ]


def _check_workbook(content: bytes) -> None:
    """The workbook reader has no limits of its own, and ends the process when it runs out of memory."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if "xl/workbook.xml" not in archive.namelist():
            raise Unreadable(f"this is not an XLSX workbook; {_SAVE_AGAIN}")
        unpacked = sum(member.file_size for member in archive.infolist())
        if unpacked > min(MAX_UNPACKED_BYTES, MAX_COMPRESSION * len(content)):
            raise Unreadable(f"the workbook is too large once unpacked ({unpacked // 1_000_000:,} MB); save it as CSV")
        for member in archive.infolist():
            with archive.open(member) as part:
                _check_extent(part)


def _check_extent(part: IO[bytes]) -> None:
    """A sheet is loaded as a full rectangle, so one far-off cell in a tiny file can ask for gigabytes."""
    columns: set[bytes] = set()
    height = 0
    overlap = b""
    while chunk := part.read(1 << 20):
        cells = _FILLED_CELL.findall(overlap + chunk)
        columns.update(column for column, _ in cells)
        height = max(height, max((int(row) for _, row in cells), default=0))
        overlap = chunk[-200:]
    last = max(columns, key=_column_number, default=b"A")
    if _column_number(last) * height > MAX_SHEET_CELLS:
        raise Unreadable(
            f"a sheet reaches {last.decode()}{height}, which is more than {MAX_SHEET_CELLS:,} cells; "
            "delete whatever lies outside the table"
        )


def _column_number(letters: bytes) -> int:
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))


def _sheet_rows(workbook: CalamineWorkbook, name: str) -> Iterator[list[str]]:
    try:
        sheet = workbook.get_sheet_by_name(name, load_merged_cells=True)
        rows: list[list[Any]] = sheet.to_python(skip_empty_area=False, preserve_errors=True)
    except _WORKBOOK_DAMAGE as error:
        raise Unreadable(f"sheet {name} is damaged; {_SAVE_AGAIN}") from error
    # A cell merged down several rows speaks for each of them, though the file holds it once.
    for (top, column), (bottom, _) in sheet.merged_cell_ranges:
        for row in rows[top + 1 : bottom + 1]:
            if column < len(row) and row.count("") < len(row):
                row[column] = rows[top][column]
    for row in rows:
        yield [cell if isinstance(cell, str) else _as_text(cell) for cell in row]


def _as_text(cell: object) -> str:
    """As a CSV of the same sheet would have it, with dates in ISO form."""
    match cell:
        case bool():
            return str(cell).upper()
        case float():
            return f"{cell:.15g}"  # all the digits that a spreadsheet keeps, and no ".0"
        case datetime() if cell.time() == time.min:
            return str(cell.date())
        case CellError():
            return cell.value
        case _:
            return str(cell)
