"""adjustments.csv, in which the instructor types extensions and points, each with its reason."""

import re
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from hdcourse.marking.results import Row
from hdcourse.marking.spreadsheet import unguard
from hdcourse.returns.deadline import Deadline
from hdcourse.returns.matching import Match, plain_id, spellings
from hdcourse.returns.tables import Record, Table, heading, read_table

COLUMNS = ["student", "points", "extension", "submitted", "reason", "exercise"]


@dataclass(frozen=True)
class Request:
    place: str  # the file and its row
    student: str
    points: float | None
    extension: datetime | None
    submitted: datetime | None
    reason: str
    exercise: str


def read_requests(path: Path, deadline: Deadline | None) -> list[Request]:
    if not path.exists() or not path.stat().st_size:
        return []
    table = read_table(path, COLUMNS)
    names = list(map(heading, table.header.cells))
    for place, name in enumerate(names):
        is_ours = name in COLUMNS and names.index(name) == place
        if not is_ours and (name or any(record[place] for record in table.filled)):
            raise ValueError(
                f"{path} has a column {table.header[place]!r:.40} that would not be read. "
                f"Its columns are {', '.join(COLUMNS)}, each at most once."
            )
    requests = []
    for record in table.filled:
        where = f"{path}, row {record.number}"
        try:
            requests.append(_request(where, record, table, deadline))
        except ValueError as problem:
            raise ValueError(f"{where}: {problem}") from None
    return requests


def _request(place: str, record: Record, table: Table, deadline: Deadline | None) -> Request:
    student, points, extension, submitted, reason, exercise = (
        unguard(record[table.column(name)]) for name in COLUMNS
    )
    points = points.replace("\u2212", "-").replace(",", ".")
    if not student or not (points or extension or submitted):
        raise ValueError("it needs a student, and points, an extension or the time submitted.")
    if points and not re.fullmatch(r"[+-]?\d{0,4}\.?\d{1,2}", points):
        raise ValueError(f"{points!r:.40} should be points to add or take away, such as 2 or -1.5.")
    if points and not reason:
        raise ValueError("points need a reason, which the student will read.")
    due = time = None
    if deadline:
        due = deadline.extended(extension) if extension else None
        time = deadline.moment(submitted) if submitted else None
        if due and due <= deadline.due:
            raise ValueError(f"the extension to {due:%Y-%m-%d %H:%M} is not after the deadline.")
    elif extension or submitted:
        raise ValueError("there is no deadline. Give one with --deadline.")
    return Request(place, student, float(points) if points else None, due, time, reason, exercise)


def assign(
    requests: list[Request], rows: list[Row], matches: dict[str, Match]
) -> tuple[dict[str, list[Request]], list[str]]:
    """The requests for each graded file, and a notice for each that is for nobody yet."""
    graded = [row for row in rows if row.results]
    shown, known = defaultdict(list), defaultdict(list)
    for row in graded:
        shown[row.student.name.casefold()].append(row)
        for key in _keys(row, matches.get(row.student.identity, Match())):
            known[key].append(row)
    by_file, notices = defaultdict(list), []
    for request in requests:
        named = shown[request.student.casefold()]
        alike = known[plain_id(request.student)] or [
            row for spelling in sorted(spellings(request.student)) for row in known[spelling]
        ]
        found = [r for r in named or alike if request.exercise.casefold() in _sheet_names(r)]
        if not found:
            notices.append(f"{request.place} is not used: no graded file is {request.student}'s.")
            continue
        _require_one(request, found, not named, matches)
        for file in {row.file for row in found}:
            by_file[file].append(request)
    return by_file, notices


def _sheet_names(row: Row) -> tuple[str, str]:
    return "", row.exercise.casefold()


def _keys(row: Row, match: Match) -> set[str]:
    people = [(one.name, one.ids) for one in row.student.people]
    people += [(one.name, (one.number, *one.ids)) for one in match.members]
    return {key for name, ids in people for key in (*spellings(name), *map(plain_id, ids))} - {""}


def _require_one(
    request: Request, found: list[Row], by_member: bool, matches: dict[str, Match]
) -> None:
    student, problem = found[0].student, ""
    if len(names := sorted({row.student.name for row in found})) > 1:
        problem = f"may be {' or '.join(names[:5])}. Write the name as grades.csv has it."
    elif by_member and (len(student.people) > 1 or matches.get(student.identity, Match()).by_group):
        problem = f"shares one mark with a group. To change it for all, write {student.name}."
    elif request.points is not None and len({row.exercise for row in found}) > 1:
        problem = "handed in several sheets. Name one under exercise."
    if problem:
        raise ValueError(f"{request.place}: {request.student} {problem}")
