"""`hdteach term`: one table of each student's marks, over several assignments."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from hdcourse.returns import standings
from hdcourse.returns.standings import (
    FINAL,
    MISSING,
    UNFINISHED,
    UNMATCHED,
    Standing,
)
from hdcourse.submissions.matching import (
    plain_id,
    share_a_word,
    spellings,
    words,
)
from hdcourse.tables import Value, as_csv, heading, number, read_table, unguard

_FIRST, _LAST = ["student", "ids"], ["total", "max_points", "note"]


@dataclass(eq=False)
class _Student:
    name: str
    ids: dict[str, str] = field(default_factory=dict)  # as written, by their plain forms
    marks: dict[str, Standing] = field(default_factory=dict)
    doubt: str = ""


def write_term(folders: list[Path], out: Path) -> str:
    names = [folder.resolve().name for folder in folders]
    if len(set(map(Path.resolve, folders))) < len(folders):
        raise ValueError("One folder is given twice.")
    if len({*names, *_FIRST, *_LAST}) < len(names + _FIRST + _LAST):  # as week1/marks is
        names = ["/".join(folder.resolve().parts[-2:]) for folder in folders]
    results = dict(zip(names, map(_read, folders), strict=True))
    if out.exists() and not re.match(rb".*student,ids,.*,total,max_points,note", out.read_bytes()):
        raise ValueError(f"{out} exists, and is not an earlier table of the term.")
    most = sum(max(one.max_points or 0 for one in all_) for all_ in results.values())
    rows = [_row(one, names, most) for one in sorted(_join(results), key=lambda s: words(s.name))]
    out.write_text("\ufeff" + as_csv([*_FIRST, *names, *_LAST], rows), "utf-8", newline="")
    notes = [f"  {row[0]}: {row[-1]}" for row in rows if row[-1]]
    return "\n".join([f"{out} has {len(rows)} rows. Full marks are {most:g}.", *notes])


def _read(folder: Path) -> list[Standing]:
    if not (path := folder / "totals.csv").exists():
        raise ValueError(f"{folder} has no totals.csv. Run `hdteach grade` with it as --out.")
    table, found = read_table(path, set(map(heading, standings.COLUMNS))), []
    for record in table.records:
        name, ids, state, points, most, note = (unguard(record[place]) for place in range(6))
        each = tuple(filter(None, ids.split(standings.BETWEEN_IDS)))
        found.append(Standing(state, note, number(points), number(most), name, each))
    is_whole = all(
        one.state in ((UNFINISHED, MISSING, UNMATCHED) if one.points is None else (FINAL,))
        for one in found
    )
    if table.header.cells != standings.COLUMNS or not (found and is_whole):
        raise ValueError(f"{path} has been changed. Run `hdteach grade` again to renew it.")
    return found


def _join(results: dict[str, list[Standing]]) -> list[_Student]:
    """By id; or by name, where no assignment has two students of that name."""
    counts: dict[tuple[str, str], int] = defaultdict(int)
    entries = [(assignment, one) for assignment, all_ in results.items() for one in all_]
    for assignment, one in entries:
        counts[assignment, _name(one)] += one.state != UNMATCHED
    shared = {name for (_, name), count in counts.items() if count > 1}
    students: list[_Student] = []
    index: dict[str, list[_Student]] = defaultdict(list)
    for assignment, one in sorted(entries, key=lambda entry: not entry[1].ids):
        ids = {plain_id(id_): id_ for id_ in one.ids}
        by_id = [s for id_ in ids for s in index[f"#{id_}"] if share_a_word(s.name, one.name)]
        by_name = [s for s in index[_name(one)] if not (ids and s.ids)]
        found = set(by_id or (by_name if _name(one) not in shared else []))
        student = found.pop() if len(found) == 1 and one.state != UNMATCHED else None
        if not student or student.marks.get(assignment, one) != one:  # or listed in two sections
            students.append(student := _Student(one.name))
        student.marks[assignment], student.ids = one, student.ids | ids
        for key in [f"#{id_}" for id_ in ids] + [_name(one)] * (one.state != UNMATCHED):
            index[key] += [student] * (student not in index[key])
    partial = {one for one in students if len(one.marks) < len(results)}
    doubted = [one for same in index.values() if len(same) > 1 for one in same if one in partial]
    for student in [*doubted, *_nested_names(partial)]:
        student.doubt = "Another row has a like name or this id, and may be the same student."
    return students


def _nested_names(students: set[_Student]) -> Iterator[_Student]:
    """One platform may have "Bo", and another "Bo Ng", for assignments that do not overlap."""
    bearers: dict[str, set[_Student]] = defaultdict(set)
    for one in students:
        for word in words(one.name):
            bearers[word].add(one)
    for short in students:
        groups = sorted((bearers[word] for word in words(short.name)), key=len) or [students]
        for long in set.intersection(*groups):
            if short.marks.keys().isdisjoint(long.marks):
                yield from (short, long)


def _name(one: Standing) -> str:
    return min(spellings(one.name), default=one.name)


def _row(student: _Student, assignments: list[str], most: float) -> list[Value]:
    marks = [student.marks.get(name, Standing(MISSING)) for name in assignments]
    notes = [
        f"{n}: {m.state}." for n, m in zip(assignments, marks, strict=True) if m.state != FINAL
    ]
    is_final = not student.doubt and all(mark.state in (FINAL, MISSING) for mark in marks)
    points = [mark.points for mark in marks]
    total = sum(filter(None, points)) if is_final and set(points) != {None} else None
    note = " ".join([student.doubt, *notes]).strip()
    ids = standings.BETWEEN_IDS.join(student.ids.values())
    return [student.name, ids, *points, total, most, note]
