"""The ledger for a spreadsheet: written.csv, which is also read back, and history.csv."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path
from unicodedata import normalize

from hdcourse.marking.ledger import Ledger
from hdcourse.marking.marks import Entry, Key, in_words
from hdcourse.marking.results import Result, Row
from hdcourse.tables import Record, Table, Value, as_csv, heading, number, read_table, unguard

COMMON = "written.csv"  # the one that the grader writes
COLUMNS = ["student", "task", "mark", "max_points", "comment", "answer", "note"]
COLUMNS += ["exercise", "file", "key"]
_HISTORY = ["when", "marker", "student", "exercise", "task", "was", "mark", "comment", "note"]
MAX_BYTES = 500_000_000
FIRST_VERSION = 1  # of what release 0.1 wrote, which had none

CHECK = "Check the mark, then delete this note."
ABSENT = "Not among these submissions."

_CELL_LENGTH = 20_000  # a spreadsheet's cell holds 32,767 characters
# Its parts are digests, which no spreadsheet changes. Older ones lack the points, or the version.
_KEY = re.compile(
    r"k([0-9a-f]{10})/([^/]+)/([0-9a-f]{10})(?:-of-(\d+(?:\.\d+)?(?:e[-+]\d+)?))?(?:/(\d{1,15}))?"
)
_REIMPORT = (
    "Open it as comma-separated UTF-8, so that each name has its own column, and save it as CSV."
)


@dataclass(frozen=True)
class Line:
    number: int  # as a spreadsheet counts its rows
    cells: dict[str, str]  # lacks a column that was deleted
    key: Key | None
    version: int  # the ledger's, when this line was written

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, "")


def marker_of(file: str) -> str:
    """written-ana.csv is ana's. A file whose name holds no other word stands for itself."""
    name = file[len("written") :].rpartition(".")[0].strip(" -_.")
    return name if re.search(r"[^\W\d]", name) else file


def marking_files(folder: Path) -> tuple[list[Path], list[Path]]:
    """written.csv and the markers' own copies of it, and the files that only look like them."""
    paths = [p for p in sorted(folder.iterdir()) if p.name.casefold().startswith("written")]
    tables = [path for path in paths if path.suffix.casefold() == ".csv" and path.is_file()]
    return tables, [path for path in paths if path not in tables]


def sheet_text(ledger: Ledger, rows: list[Row]) -> str:
    """By task, so that one question is marked at a time. Marks of absent students come last."""
    version = ledger.version

    def line(key: Key, student: str, answer: str, note: str, *where: str) -> list[Value]:
        mark, out_of = ledger.mark(key), "" if key.out_of is None else f"-of-{key.out_of:g}"
        note = f"{note} {CHECK * mark.is_stale}".strip()
        # The letter keeps a spreadsheet from taking the key for a number or a date.
        text = f"k{key.paper}/{key.task}/{key.answer}{out_of}/{version}"
        return [
            student,
            key.task,
            mark.points,
            key.out_of,
            mark.comment,
            answer,
            note,
            *where,
            text,
        ]

    answers = [(row, result) for row in rows for result in row.results]
    answers.sort(key=lambda a: (a[0].exercise, a[1].task.id, a[0].student.identity, a[0].file))
    lines = [
        line(
            row.key(one), row.student.name, as_cell(row, one), note_of(one), row.exercise, row.file
        )
        for row, one in answers
        if not one.task.is_tested or one.is_waiting or ledger.history(row.key(one))
    ]
    for key, student in absent_marks(ledger, rows).items():
        paper = ledger.papers.get(key.paper)
        lines.append(
            line(key, student, "", ABSENT, *((paper.exercise, paper.file) if paper else ("", "")))
        )
    return "\ufeff" + as_csv(COLUMNS, lines)  # the mark makes Excel read it as UTF-8


def as_cell(row: Row, result: Result) -> str:
    answer = result.answer
    more = " and ".join(
        ["pictures"] * result.has_pictures + ["text"] * (len(answer) > _CELL_LENGTH)
    )
    return answer[:_CELL_LENGTH] + f"\n\n[See {row.page} for all its {more}.]" * bool(more)


def note_of(result: Result) -> str:
    if result.held:
        return f"[{result.held[:1000]}]"
    return "" if result.task.is_tested else result.outcome.message


def absent_marks(ledger: Ledger, rows: list[Row]) -> dict[Key, str]:
    """The marks that have no answer in this run, and whose they are."""
    present = {row.key(result)[:2] for row in rows for result in row.results}
    found = {}
    for entry in (entry for entry in ledger.entries if entry.key[:2] not in present):
        key, paper = entry.key, ledger.papers.get(entry.key.paper)
        if paper and key.task in paper.answers:
            key = paper.key(key.paper, key.task)
        if ledger.mark(key):
            found[key] = paper.student if paper else entry.student
    return found


def history_text(ledger: Ledger) -> str:
    by_id = {entry.id: entry for entry in ledger.entries}

    def line(entry: Entry) -> list[Value]:
        paper, when = ledger.papers.get(entry.key.paper), "in release 0.1"
        if entry.version != FIRST_VERSION:
            time = datetime.fromtimestamp(entry.version / 1000).astimezone()
            when = time.isoformat(" ", "seconds")
        whose = (paper.student, paper.exercise) if paper else (entry.student, "")
        was = " or ".join(in_words(by_id[id_].mark) for id_ in entry.replaces)
        mark = ledger.mark(entry.key, entry.version)
        note = f"Markers disagree: {mark.disagreement}." * bool(mark.disagreement)
        return [
            when,
            entry.marker,
            *whose,
            entry.key.task,
            number(was) or was,
            entry.mark,
            entry.comment,
            note,
        ]

    return "\ufeff" + as_csv(_HISTORY, map(line, ledger.entries))


def read_lines(path: Path) -> list[Line]:
    """It is read only if all that it holds is understood."""
    if not path.stat().st_size:
        return []
    try:
        return list(_lines(read_table(path, set(map(heading, COLUMNS)), MAX_BYTES)))
    except ValueError as problem:
        raise ValueError(f"no marks were taken, and no file was changed. {problem}") from None


def _lines(table: Table) -> Iterator[Line]:
    places = {name: at for name in COLUMNS if (at := table.column(heading(name))) is not None}
    if not {"student", "task", "mark"} <= places.keys():
        raise ValueError(f"{table.path} needs the columns student, task and mark. {_REIMPORT}")
    records = [one for one in table.above if sum(map(bool, one.cells)) > 2] + table.records
    for place in sorted(set(range(len(table.header.cells))) - set(places.values())):
        _require_empty(table, place, [record for record in records if record[place]])
    for record in (record for record in records if record.cells != table.header.cells):
        cells = {name: unguard(normalize("NFC", record[place])) for name, place in places.items()}
        if key := _KEY.fullmatch(cells.get("key", "")):
            out_of = float(key[4]) if key[4] else number(cells.get("max_points", ""))
            named = Key(key[1], key[2], key[3], out_of)
            yield Line(record.number, cells, named, int(key[5] or FIRST_VERSION))
        elif any(map(_KEY.search, record.cells)):
            raise ValueError(f"{table.path}, row {record.number} has lost its columns. {_REIMPORT}")
        else:
            yield Line(record.number, cells, None, 0)


def _require_empty(table: Table, place: int, filled: list[Record]) -> None:
    """pandas and R put row numbers before the first column."""
    name, cells = table.header[place], {record[place] for record in filled}
    counts = ({str(first + n) for n in range(len(table.records))} for first in (0, 1))
    if filled and (name or place or cells not in counts):
        what = f"a second {heading(name)!r}" if heading(name) in COLUMNS else repr(name)
        raise ValueError(
            f"Column {place + 1} of {table.path} is {what if name else 'unnamed'}, and what it "
            f"holds would be lost, as {filled[0][place]!r:.40} in row {filled[0].number}. Marks go "
            "under one `mark`, and words for the student under `comment`."
        )
