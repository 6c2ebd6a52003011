"""Gives tasks that were written in plain text, or pasted from others, nbgrader's metadata.

So all that follows reads one format. A task that has sound metadata already is left as it is.
"""

import json
import re
from collections import Counter
from pathlib import Path

from nbformat import NotebookNode, from_dict

from hdcourse.authoring.identity import new_id, recognised, released, signs_of
from hdcourse.authoring.markers import GUIDE, HIDDEN, is_explanation
from hdcourse.authoring.sections import Entry, Section, awarded, sections_of
from hdcourse.folder import SHIPPED

MAY_FAIL = "raises-exception"  # Jupyter's tag for a cell that does not stop "Run All Cells"
STARTED = {"points": "headings"}  # under "hdteach", in the metadata of what `start` writes

_COURSE_ID = re.compile(r"\d\d-")
_LIKE_A_HEADING = re.compile(
    r"(?im)^ *#+ *((task|question|exercise|problem|q) *)?\d.*\d *(points?|pts?|marks?)\b.*"
)


def normalise(solution: NotebookNode, path: Path) -> None:
    opening, sections = sections_of(solution)
    entries = opening + [entry for one in sections for entry in (one.heading, *one.below)]
    shown = [entry for entry in entries if not is_explanation(entry.node)]
    uses = Counter(entry.grading.get("grade_id") for entry in shown if entry.grading)
    is_plain = solution.metadata.get("hdteach") == STARTED or not any(
        entry.is_graded for entry in shown
    )
    ours = [one for one in sections if is_plain or _needs_metadata(one, uses)]
    if ours or is_plain:
        _refuse_slips(opening, sections, shown)
    if not ours:
        return
    for section, name in _ids(ours, shown, uses, path).items():
        points = section.heading.cell.points
        if not is_plain and name == section.roles[""].cell.label:
            points = _points_that_were_changed(section, path)
        _adopt(section, name, points)
    _lock_setup(opening, ours)
    for entry in shown:
        if entry.regions == {GUIDE} and not entry.grading:
            entry.node.metadata.setdefault("tags", []).append("solution-only")
    if opening and all(one.awarded == one.heading.cell.points for one in ours):
        first, total = opening[0].node, in_words(awarded(shown))
        first.source = re.sub(r"(?<=It has )[\d.]+ points?", total, first.source, count=1)


def in_words(points: float) -> str:
    return f"{points:g} point{'s' * (points != 1)}"


def _needs_metadata(section: Section, uses: Counter[str | None]) -> bool:
    graded = [entry for entry in section.shown if entry.is_graded]
    answers = [entry for entry in section.shown if entry.is_answer]
    if any(not entry.grading.get("solution") for entry in answers):
        return True
    if any(entry.is_test and not entry.grading for entry in section.shown):
        return True
    if answers and not section.awarded and any(e.asserts or e.cell.checks for e in section.shown):
        return not graded
    if any(uses[entry.cell.label] > 1 for entry in graded + answers):
        return True
    # One of the course's tasks, which was moved, pasted in or given other points.
    name = graded[0].cell.label.removesuffix("-test") if len(graded) == 1 else ""
    is_as_made = (section.id, section.heading.cell.points) == (name, section.awarded)
    return bool(_COURSE_ID.match(name)) and not is_as_made


def _refuse_slips(opening: list[Entry], sections: list[Section], shown: list[Entry]) -> None:
    for entry in shown:
        source = entry.cell.source.strip()
        if line := _LIKE_A_HEADING.search(
            source.partition("\n")[2] if entry.cell.title else source
        ):
            entry.refuse(
                f"to start a task, {line[0].strip()!r} must be the first line of a Markdown cell, "
                "in the form '## 2. Title (3 points)'."
            )
        if entry in opening and HIDDEN in entry.regions and not entry.grading:
            entry.refuse("these hidden tests are under no heading like '## 1. Sum (2 points)'.")
    first: dict[str, Entry] = {}
    for heading in (section.heading for section in sections):
        if (twin := first.setdefault(heading.cell.title, heading)) is not heading:
            heading.refuse(f"cell {twin.number} has that title too. Give each task its own.")


def _ids(
    sections: list[Section], shown: list[Entry], uses: Counter[str | None], path: Path
) -> dict[Section, str]:
    """The id that a task was released with, or else its metadata's, its judge's or a new one."""
    adopted = {entry for one in sections for entry in (one.heading, *one.roles.values())}
    taken, record = {entry.cell.label for entry in shown if entry not in adopted}, released(path)
    signs = {one.heading.number: signs_of(one.heading.cell, one.roles[""].cell) for one in sections}
    known = recognised(signs, {name: record[name] for name in record if name not in taken})
    names = {one: known[one.heading.number] for one in sections if one.heading.number in known}
    for one in sections:
        # A pasted cell has the metadata of its original, but never its cell id.
        answer = one.roles[""]
        if answer.grading.get("grade_id", "") == answer.cell.id not in ("", *known.values()):
            names.setdefault(one, answer.cell.id)
    taken |= {*record, *names.values()}
    for one in (one for one in sections if one not in names):
        given = one.roles[""].grading.get("grade_id", "").removesuffix("-code")
        judged = [name for entry in one.shown for name in entry.cell.checks]
        wishes = [given] * (bool(given) and uses[given] == 1)
        wishes += [name for name in judged if not _COURSE_ID.match(name) and not uses[name]]
        free = (name for name in wishes if name not in taken)
        names[one] = next(free, None) or new_id(one.heading.cell.title, taken)
        taken.add(names[one])
    return names


def _points_that_were_changed(section: Section, path: Path) -> float:
    """In a copy of a course's sheet, the heading counts unless the metadata was edited."""
    graded = next((entry for entry in section.shown if entry.is_graded), None)
    if not graded:
        return section.heading.cell.points
    # In a checkout the shipped sheets follow these very solutions, and so cannot judge them.
    is_source = path.resolve().parent == (SHIPPED / "solutions").resolve()
    sheets = [] if is_source else (SHIPPED / "exercises").glob(f"{graded.cell.label[:2]}_*.ipynb")
    shipped = [c["metadata"] for one in sheets for c in json.loads(one.read_bytes())["cells"]]
    is_untouched = any(metadata.get("nbgrader") == graded.grading for metadata in shipped)
    return section.heading.cell.points if is_untouched else section.awarded


def _adopt(section: Section, name: str, points: float) -> None:
    roles = section.roles
    for entry in section.shown:  # what is left of a pasted cell's old part
        if entry.is_graded:
            del entry.node.metadata["nbgrader"]
    if section.id != name:
        _mark(section.heading, f"{name}-task", locked=True)
    if "-code" in roles:
        _mark(roles["-code"], f"{name}-code", solution=True)
    if test := roles.get("-test"):
        _mark(roles[""], name, solution=True)
        _mark(test, f"{name}-test", grade=True, locked=True, points=points)
        if test.asserts and MAY_FAIL not in test.node.metadata.setdefault("tags", []):
            test.node.metadata.tags.append(MAY_FAIL)
        if "" not in test.regions:
            test.node.source = f"# The tests of this task are hidden.\n{test.node.source}"
    else:
        _mark(roles[""], name, grade=True, solution=True, points=points)


def _mark(entry: Entry, name: str, **grading: float) -> None:
    unset = dict.fromkeys(["grade", "locked", "solution", "task"], False)
    entry.node.metadata.nbgrader = from_dict(
        unset | {"grade_id": name, "schema_version": 3} | grading
    )


def _lock_setup(opening: list[Entry], sections: list[Section]) -> None:
    """The grader runs its own copy of a locked cell with no answer in sight, so it may use none."""
    roles = [entry for one in sections for entry in one.roles.values()]
    wanted = {name for entry in roles for name in entry.cell.names.needed}
    # The course's own tasks lock what they need, and their other cells only draw or measure.
    new = [one for one in sections if not _COURSE_ID.match(one.roles[""].grading["grade_id"])]
    candidates = {*opening, *(entry for one in new for entry in one.shown)}
    given, answered, labels = set[str](), set[str](), set[str]()
    for entry in opening + [entry for one in sections for entry in one.shown]:
        names, is_judge = entry.cell.names, "@judge" in entry.cell.source
        if not entry.cell.is_code or is_explanation(entry.node) or entry.regions == {GUIDE}:
            continue
        if entry.is_answer or entry.is_test or (names.needed & answered and not is_judge):
            answered |= names.defined - given
        elif (
            entry.grading.get("locked") or is_judge or entry in candidates or names.defined & wanted
        ):
            given, answered = given | names.defined, answered - names.defined
            if not entry.grading.get("locked") or entry.cell.label in labels:
                _mark(entry, f"setup-{entry.cell.id or entry.number}", locked=True)
            labels.add(entry.cell.label)
