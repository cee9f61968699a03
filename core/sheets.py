"""The table reader behind every import: it finds the header, parses each cell and names every problem."""

import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from textwrap import shorten
from typing import Any, NamedTuple

from core.grids import Grid, Unreadable, read_grids

HEADER_SEARCH_ROWS = 50
MAX_PROBLEMS = 20

# Every kind of space, and the invisible marks that come along with pasted text.
_PADDING = "".join(filter(str.isspace, map(chr, range(0x3001)))) + "\u200b\u200e\u200f\u202a\u202c\u2060\ufeff"
_FORMULA_ERRORS = frozenset({"#DIV/0!", "#ERROR!", "#N/A", "#NAME?", "#NULL!", "#NUM!", "#REF!", "#SPILL!", "#VALUE!"})


@dataclass(frozen=True, slots=True)
class Column:
    name: str
    parse: Callable[[str], Any] = str  # gets trimmed text, never empty; raises ValueError with a message for people
    required: bool = True  # the column must be there, and every row must fill it
    aliases: Sequence[str] = ()  # other headings, tried in order when the name itself is absent
    may_be_empty: bool = False  # a required column that some rows leave unfilled


@dataclass(frozen=True, slots=True)
class Row:
    number: int  # as a spreadsheet shows it, header included
    values: dict[str, Any]

    def __getitem__(self, column: str) -> Any:
        """The parsed value, or None where an optional cell is empty or absent."""
        return self.values[column]


class TableError(Exception):
    """Each problem is one line that says where it is. Past MAX_PROBLEMS, a last line counts the rest."""

    def __init__(self, problems: list[str]) -> None:
        if (rest := len(problems) - MAX_PROBLEMS) > 0:
            problems = [*problems[:MAX_PROBLEMS], f"and {rest:,} more"]
        super().__init__("\n".join(problems))
        self.problems = problems


class Table(NamedTuple):
    present: frozenset[str]  # the names of the columns that the header has
    rows: Iterator[Row]  # the sound ones; after the last, raises TableError if there were others


def read_table(path: Path | str, columns: Sequence[Column]) -> list[Row]:
    """Every row of a CSV, TSV or XLSX file, or a TableError and none."""
    return list(open_table(path, columns).rows)


def open_table(path: Path | str, columns: Sequence[Column]) -> Table:
    """For a file whose header says what it holds, or whose rows are too many to keep."""
    path = Path(path)
    try:
        header = _find_header(read_grids(path), columns)
    except Unreadable as fault:
        raise TableError([f"{_place(path.name, fault.row)}: {fault}"]) from fault
    source = f"{path.name}, sheet {header.sheet}" if header.sheet else path.name
    if problems := [f"{source}, row {header.number}: {fault}" for fault in _header_faults(header, columns)]:
        raise TableError(problems)
    return Table(frozenset(header.positions), _parse_rows(source, header, columns))


def one_of(choices: Sequence[str]) -> Callable[[str], str]:
    """A parser for a cell that holds one of these lower-case words, in any case."""

    def parse(cell: str) -> str:
        if (word := " ".join(cell.casefold().split())) not in choices:
            raise ValueError(f'"{cell}" is none of {", ".join(choices)}')
        return choices[choices.index(word)]

    return parse


def _place(source: str, row: int | None) -> str:
    return f"{source}, row {row}" if row else source


class _Header(NamedTuple):
    sheet: str | None
    number: int
    cells: list[str]
    positions: dict[str, list[int]]  # of each wanted column that it names
    rows_below: Iterator[list[str]]


def _find_header(grids: list[Grid], columns: Sequence[Column]) -> _Header:
    """The header also settles which sheet, or which delimiter, is the right one."""
    headers, faults = [], []
    for grid in grids:
        try:
            if header := _best_row(grid, columns):
                headers.append(header)
        except Unreadable as fault:  # perhaps only because this is the wrong delimiter
            faults.append(fault)
    complete = [header for header in headers if not _missing(header, columns)]
    if faults and not complete:
        raise faults[0]
    if len(sheets := [header.sheet for header in complete if header.sheet]) > 1:
        raise Unreadable(f"several sheets fit ({', '.join(sheets)}); keep one, or hide the others")
    if not headers:
        names = ", ".join(column.name for column in columns)
        raise Unreadable(f"no header in the first {HEADER_SEARCH_ROWS} rows; one row must name the columns: {names}")
    return max(complete or headers, key=lambda header: len(header.positions))


def _best_row(grid: Grid, columns: Sequence[Column]) -> _Header | None:
    """The first row that names every required column, or else the one that comes closest."""
    closest = None
    for number, cells in enumerate(islice(grid.rows, HEADER_SEARCH_ROWS), 1):
        header = _Header(grid.sheet, number, cells, _positions(cells, columns), grid.rows)
        if header.positions and not _missing(header, columns):
            return header
        if len(header.positions) > (len(closest.positions) if closest else 0):
            closest = header
    return closest


def _positions(cells: list[str], columns: Sequence[Column]) -> dict[str, list[int]]:
    by_heading = defaultdict(list)
    for position, cell in enumerate(cells):
        by_heading[plain_heading(cell)].append(position)
    positions = {}
    for column in columns:
        for heading in map(plain_heading, (column.name, *column.aliases)):
            if heading in by_heading:
                positions[column.name] = by_heading[heading]
                break
    return positions


def plain_heading(text: str) -> str:
    """Only the letters and digits count: "Phone Number:" is "phone_number"."""
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).casefold()))


def _missing(header: _Header, columns: Sequence[Column]) -> list[str]:
    return [column.name for column in columns if column.required and column.name not in header.positions]


def _header_faults(header: _Header, columns: Sequence[Column]) -> Iterator[str]:
    headings = shorten(", ".join(filter(None, map(_trimmed, header.cells))), 200)
    for name in _missing(header, columns):
        yield f"no column is named {name} (found: {headings})"
    for name, positions in header.positions.items():
        if len(positions) > 1:
            yield f"{len(positions)} columns are named {name}; keep one"


def _parse_rows(source: str, header: _Header, columns: Sequence[Column]) -> Iterator[Row]:
    present = [(column, header.positions[column.name][0]) for column in columns if column.name in header.positions]
    blank = dict.fromkeys(column.name for column in columns)
    width = len(header.cells)
    problems = []
    try:
        for number, cells in enumerate(header.rows_below, header.number + 1):
            # Files that were joined, or laid out for print, repeat their header.
            if _is_empty(cells) or cells == header.cells:
                continue
            if len(cells) > width and not _is_empty(cells[width:]):
                problems.append(
                    f"{source}, row {number}: {len(cells)} cells, but the header has {width}; "
                    "put quotes around a cell that holds the delimiter"
                )
                continue
            values, earlier_problems = blank.copy(), len(problems)
            for column, position in present:
                try:
                    values[column.name] = _parse_cell(cells[position] if position < len(cells) else "", column)
                except ValueError as fault:
                    problems.append(f"{source}, row {number}, column {column.name}: {fault}")
            if len(problems) == earlier_problems:
                yield Row(number, values)
    except Unreadable as fault:
        problems.append(f"{_place(source, fault.row)}: {fault}")
    if problems:
        raise TableError(problems)


def _parse_cell(cell: str, column: Column) -> Any:
    text = _trimmed(cell)
    if text in _FORMULA_ERRORS:
        raise ValueError(f"{text} is a spreadsheet's error, not a value")
    if text:
        return column.parse(_normalised(text))
    if column.required and not column.may_be_empty:
        raise ValueError("the cell is empty")
    return None


def _is_empty(cells: list[str]) -> bool:
    return not _trimmed("".join(cells))


def _trimmed(cell: str) -> str:
    return cell.strip(_PADDING)


def _normalised(text: str) -> str:
    """Cells that look alike must be equal, or a second import would add a twin."""
    return unicodedata.normalize("NFC", text).replace("\u00a0", " ").replace("\r\n", "\n").replace("\r", "\n")
