"""Each student's one mark for the assignment, or why there is none. No gap becomes a zero."""

from collections import Counter, defaultdict
from dataclasses import dataclass, replace

from hdcourse.marking.attempts import NOT_STARTED, SUPERSEDED
from hdcourse.marking.results import Row
from hdcourse.submissions.matching import Match
from hdcourse.submissions.roster import Member, Roster
from hdcourse.tables import as_csv

FINAL, UNFINISHED, MISSING, UNMATCHED = "final", "unfinished", "nothing handed in", "not on roster"
COLUMNS = ["student", "ids", "state", "points", "max_points", "note"]
BETWEEN_IDS = " | "  # an id may hold spaces
_WAITING = "Some answers are still to be marked."
_HEADINGS = {
    UNMATCHED: "Files that match nobody on the roster",
    UNFINISHED: "Unfinished",
    MISSING: "Handed in nothing",
}
_MAY_BE_THE_WORK = {"corrupt", "too large", "error", "empty"}


@dataclass(frozen=True)
class Standing:
    state: str
    note: str = ""
    points: float | None = None  # only if it is final
    max_points: float | None = None
    name: str = ""
    ids: tuple[str, ...] = ()  # those that hold for the whole term
    member: Member | None = None


def standings(rows: list[Row], roster: Roster | None, matches: dict[str, Match]) -> list[Standing]:
    by_student = defaultdict(list)
    for row in rows:
        by_student[row.student.identity].append(row)
    sheets = _set_sheets(list(by_student.values()))
    marks = {identity: _mark(theirs, sheets) for identity, theirs in by_student.items()}
    if not roster:
        return [one for id_, mark in marks.items() for one in _for_each(by_student[id_][0], mark)]
    owners = defaultdict(list)
    suspected: dict[Member, str] = {}
    for identity in by_student:
        for member in matches[identity].members:
            owners[member].append(identity)
        match = matches[identity]
        doubt = match.doubt or f"{by_student[identity][0].file} may be theirs."
        suspected |= dict.fromkeys(match.suspects, doubt)

    def of(member: Member) -> Standing:
        if len(owners[member]) == 1:
            return marks[owners[member][0]]
        if files := [by_student[identity][0].file for identity in owners[member]]:
            return Standing(UNFINISHED, f"Several files fit this student: {', '.join(files[:5])}.")
        if member in suspected:
            return Standing(UNFINISHED, suspected[member])
        return Standing(MISSING)

    listed = [replace(of(m), name=m.name or str(m), ids=m.ids, member=m) for m in roster.members]
    return listed + [
        Standing(UNMATCHED, f"{theirs[0].file}: {problem}", name=theirs[0].student.name)
        for identity, theirs in by_student.items()
        if (problem := matches[identity].problem)
    ]


def gaps(all_: list[Standing]) -> list[str]:
    """Who has no mark, for another reason than that the marking is not done."""
    lines = []
    for state, heading in _HEADINGS.items():
        by_note = defaultdict(list)
        for one in (one for one in all_ if one.state == state and one.note != _WAITING):
            by_note[one.note].append(str(one.member or one.name))
        listed = [f"  {'; '.join(names)}. {note}".rstrip() for note, names in by_note.items()]
        lines += ["\n".join([f"{heading}:", *listed])] * bool(listed)
    return lines


def as_table(all_: list[Standing]) -> str:
    cells = (
        (s.name, BETWEEN_IDS.join(s.ids), s.state, s.points, s.max_points, s.note) for s in all_
    )
    return "\ufeff" + as_csv(COLUMNS, cells)


def _for_each(row: Row, mark: Standing) -> list[Standing]:
    """A group's mark is each member's. Moodle's numbers change from one assignment to the next."""
    student = row.student
    if not student.label or not student.people:
        return [replace(mark, name=student.name)]
    lasting = student.platform != "Moodle"
    return [replace(mark, name=one.name, ids=one.ids * lasting) for one in student.people]


def _attempted(theirs: list[Row]) -> frozenset[str]:
    graded = [row for row in theirs if row.results]
    answered = [row for row in graded if any(result.cells for result in row.results)]
    return frozenset(row.exercise for row in answered or graded)


def _set_sheets(students: list[list[Row]]) -> frozenset[str]:
    """What the assignment consists of: the sheets that more than half of the class handed in."""
    handed_in = list(filter(None, map(_attempted, students)))
    counts = Counter(sheet for sheets in handed_in for sheet in sheets)
    return frozenset(sheet for sheet, count in counts.items() if 2 * count > len(handed_in))


def _mark(theirs: list[Row], sheets: frozenset[str]) -> Standing:
    if all(row.status in (NOT_STARTED, "no file") for row in theirs):
        return Standing(MISSING, " ".join(theirs[0].remarks))
    graded = [row for row in theirs if row.results]
    counted = [row for row in graded if row.exercise in sheets]
    lost = [r for r in theirs if r.status in _MAY_BE_THE_WORK and ".ipynb" in r.file.lower()]
    for row in lost or ([] if graded else [r for r in theirs if r.status != SUPERSEDED]):
        return Standing(UNFINISHED, f"{row.file} was not graded: {row.status}.")
    if {row.exercise for row in counted} != sheets or not sheets:
        usual = ", ".join(sorted(sheets)) or "no one sheet. Give --solutions just one"
        own = ", ".join(sorted({row.exercise for row in graded}))
        return Standing(UNFINISHED, f"They handed in {own}, and most of the class {usual}.")
    most = sum({row.exercise: row.max_points for row in counted}.values())
    for row in (row for row in counted if not row.is_final):
        why = "Several files are for one sheet." if row.status == "duplicate" else row.undecided
        return Standing(UNFINISHED, why or _WAITING, None, most)
    extra = ", ".join(sorted(_attempted(theirs) - sheets))
    note = f"{extra} is not counted." * bool(extra)
    return Standing(FINAL, note, sum(row.total for row in counted), most)
