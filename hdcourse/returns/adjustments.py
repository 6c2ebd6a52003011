"""adjustments.csv, in which the instructor types extensions and points, each with its reason."""

import re
from collections import defaultdict
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from hdcourse.marking.results import Row
from hdcourse.returns.deadline import Deadline
from hdcourse.submissions.matching import Directory, Match
from hdcourse.tables import Record, Table, heading, read_table, unguard

COLUMNS = ["student", "points", "extension", "submitted", "reason", "exercise"]


@dataclass(frozen=True)
class Request:
    place: str  # the file and its row
    student: str
    points: float | None
    extension: datetime | None
    submitted: datetime | None
    accepts_draft: bool
    reason: str
    exercise: str


def read_requests(path: Path, deadline: Deadline | None) -> list[Request]:
    if not path.exists() or not path.stat().st_size:
        return []
    table = read_table(path, COLUMNS)
    names = list(map(heading, table.header.cells))
    for place, name in enumerate(names):
        is_ours = name in COLUMNS and names.index(name) == place
        if not is_ours and (name or any(record[place] for record in table.records)):
            raise ValueError(
                f"{path} has a column {table.header[place]!r:.40} that would not be read. "
                f"Its columns are {', '.join(COLUMNS)}, each at most once."
            )
    requests = []
    for record in table.records:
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
    elif extension:
        raise ValueError("there is no deadline. Give one with --deadline.")
    change = float(points) if points else None
    return Request(place, student, change, due, time, bool(submitted), reason, exercise)


def assign(
    requests: list[Request], rows: list[Row], matches: dict[str, Match]
) -> tuple[dict[str, list[Request]], list[str]]:
    """The requests for each graded file, and a notice for each that is for nobody yet."""
    directory = Directory((row, row.student.name, row.signs) for row in rows if row.results)
    by_file, notices = defaultdict(list), []
    for request in requests:
        named = directory.find(request.student)
        found = [
            row for row in named if request.exercise.casefold() in ("", row.exercise.casefold())
        ]
        if not found:
            notices.append(f"{request.place} is not used: no graded file is {request.student}'s.")
            continue
        _require_one(request, found, matches)
        for file in {row.file for row in found}:
            by_file[file].append(request)
    return by_file, notices


def _require_one(request: Request, found: list[Row], matches: dict[str, Match]) -> None:
    student, problem = found[0].student, ""
    by_member = request.student.casefold() != student.name.casefold()
    if len(names := sorted({row.student.name for row in found})) > 1:
        problem = f"may be {' or '.join(names[:5])}. Write the name as grades.csv has it."
    elif by_member and (len(student.people) > 1 or matches.get(student.identity, Match()).by_group):
        problem = f"shares one mark with a group. To change it for all, write {student.name}."
    elif request.points is not None and len({row.exercise for row in found}) > 1:
        problem = "handed in several sheets. Name one under exercise."
    if problem:
        raise ValueError(f"{request.place}: {request.student} {problem}")
