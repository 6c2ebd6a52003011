"""Reads a table that a platform or a person saved, and writes one for a spreadsheet."""

import codecs
import csv
import re
from collections.abc import Container, Iterable, Iterator
from dataclasses import dataclass
from io import StringIO
from pathlib import Path

from bs4 import UnicodeDammit

MAX_BYTES = 20_000_000
_MOST_TITLE_LINES = 30
_MARKS = codecs.BOM_UTF8, codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE

# What a spreadsheet would run as a formula, or turn into another number or a date.
_NOT_TEXT = re.compile(
    r"\s*[=+\-@]|[\t\r]|(0\d+|\d{12,}|\d+e\d+|\d+([-/.:,]\d+)+%?|true|false)$", re.IGNORECASE
)
_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f]")

Value = str | float | None


@dataclass(frozen=True)
class Record:
    number: int  # as a spreadsheet counts its rows
    cells: list[str]

    def __getitem__(self, column: int | None) -> str:
        return "" if column is None else "".join(self.cells[column : column + 1]).strip()


@dataclass(frozen=True)
class Style:
    """How a file was saved, and so how the program that reads it likes it."""

    encoding: str
    has_byte_order_mark: bool
    separator: str
    quotes_all: bool
    line_end: str

    def written(self, rows: Iterable[list[str]]) -> bytes:
        text = StringIO()
        text.write("\ufeff" * self.has_byte_order_mark)
        csv.writer(
            text,
            delimiter=self.separator,
            quoting=csv.QUOTE_ALL if self.quotes_all else csv.QUOTE_MINIMAL,
            lineterminator=self.line_end,
        ).writerows(rows)
        return text.getvalue().encode(self.encoding)


@dataclass(frozen=True)
class Table:
    path: Path
    style: Style
    header: Record
    records: list[Record]  # without the empty ones
    above: list[Record]  # a title, or rows that were sorted above the header

    def columns(self, headings: Container[str]) -> list[int]:
        return [place for place, name in enumerate(self.header.cells) if heading(name) in headings]

    def column(self, *headings: str) -> int | None:
        return next(iter(self.columns(headings)), None)


def heading(text: str) -> str:
    """`First_Name` and `first name` are one heading."""
    return re.sub(r"[\W_]+", "", text.casefold())


def number(text: str) -> float | None:
    """With a decimal point or a decimal comma, and no sign."""
    return float(text.replace(",", ".")) if re.fullmatch(r"\d{0,9}[.,]?\d{1,20}", text) else None


def read_table(path: Path, known: Container[str], most_bytes: int = MAX_BYTES) -> Table:
    """Its header is the row that has the most `known` headings, or else the first of most cells."""
    if path.stat().st_size > most_bytes:
        raise ValueError(f"{path} is larger than the limit of {most_bytes / 1e6:g} MB.")
    content = path.read_bytes()
    read = UnicodeDammit(content, user_encodings=["utf-8", "windows-1252"])
    text = read.unicode_markup or ""
    if "\0" in text:
        raise ValueError(f"{path} is not a table in plain text. Save it as CSV UTF-8.")
    if not text.strip():
        raise ValueError(f"{path} is empty.")
    lines = StringIO(text, newline="").readlines()

    def likeness(cells: list[str]) -> tuple[int, int]:
        names = list(filter(None, map(heading, cells)))
        return sum(name in known for name in names), len(names)

    starts = ((line, one) for line in lines[:_MOST_TITLE_LINES] for one in ",;\t")
    top, separator = max(starts, key=lambda start: likeness(start[0].split(start[1])))
    is_list = separator not in top  # so the comma in `Lovelace, Ada` separates nothing
    records = list(_records(path, lines, separator, is_list))
    if is_list:
        records = [Record(one.number, [separator.join(one.cells)]) for one in records]
    header = max(records, key=lambda one: likeness(one.cells)[0])
    if not likeness(header.cells)[0]:
        header = records[0]
    below = [one for one in records if one.number > header.number]
    for one in below:
        if any(map(str.strip, one.cells[len(header.cells) :])):
            raise ValueError(
                f"{path}, row {one.number} has more cells than the header. Give each column a "
                f"name, and put quotation marks round a cell that holds {separator!r}."
            )
    style = Style(
        read.original_encoding or "utf-8",
        content.startswith(_MARKS),
        separator,
        top.count('"') >= 2 * len(header.cells),
        top[len(top.rstrip("\r\n")) :] or "\n",
    )
    return Table(path, style, header, below, [one for one in records if one.number < header.number])


def _records(path: Path, lines: list[str], separator: str, is_list: bool) -> Iterator[Record]:
    reader = csv.reader(lines, delimiter=separator, strict=True, skipinitialspace=not is_list)
    count = 0
    try:
        for count, cells in enumerate(reader, 1):
            if any(map(str.strip, cells)):
                yield Record(count, cells)
    except csv.Error as error:
        raise ValueError(
            f"{path}, row {count + 1} has a quotation mark astray ({error}). A spreadsheet that "
            "shows a comma-separated file in one column saves it so."
        ) from None


def as_csv(header: list[str], rows: Iterable[Iterable[Value]]) -> str:
    """Text that a spreadsheet would run or change gets a ' in front."""
    text = StringIO()
    csv.writer(text).writerow(map(_cell, header))
    # Quoted, because some spreadsheets also split at a semicolon.
    csv.writer(text, quoting=csv.QUOTE_NONNUMERIC).writerows(map(_cell, row) for row in rows)
    return text.getvalue()


def unguard(text: str) -> str:
    return text[1:] if text.startswith("'") and _NOT_TEXT.match(text[1:]) else text


def _cell(value: Value) -> Value:
    if isinstance(value, str):
        value = _CONTROLS.sub("", value)
        return f"'{value}" if _NOT_TEXT.match(value) else value
    return None if value is None else round(value, 4) if value % 1 else int(value)
