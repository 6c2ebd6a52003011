"""Finds which of a notebook's cells answer each task of its sheet."""

import re
from collections import defaultdict
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import dropwhile

from hdcourse.submissions.cells import ENDINGS, Cell
from hdcourse.submissions.code import is_same_code, names_inside
from hdcourse.submissions.cutting import cut_after_checks
from hdcourse.submissions.places import Retest, places_of
from hdcourse.submissions.preparation import surely_changed
from hdcourse.submissions.sheets import Sheet, Task

_STRAY_PROSE = 200  # characters; less than this is a note, and no answer

Sections = dict[str, list[Cell]]  # by the label of their task


@dataclass
class Work:
    """A student's notebook, sorted out. A task that was left blank has an empty answer."""

    sheet: Sheet
    numbers: dict[Cell, int]  # each cell's place in the notebook, which two halves of one share
    own: list[Cell]  # those that differ from what was handed out
    answers: dict[str, list[Cell]] = field(default_factory=dict)  # lacks a task not found at all
    tested_after: dict[Task, Cell] = field(default_factory=dict)
    retests: dict[Task, list[Retest]] = field(default_factory=dict)
    remarks: list[str] = field(default_factory=list)

    @cached_property
    def cells(self) -> list[Cell]:
        return list(self.numbers)

    @cached_property
    def functions(self) -> dict[str, set[str]]:
        """What each function or class needs, of the set-up's and the student's."""
        cells = [cell for cell in self.sheet.setup + self.own if cell.names.defined]
        return {name: uses for cell in cells for name, uses in names_inside(cell.source).items()}

    def rounds(self) -> list[dict[Task, Retest]]:
        """Each task's first retest, then its second, and so on. One run serves a round."""
        rounds: dict[int, dict[Task, Retest]] = defaultdict(dict)
        for task, retests in self.retests.items():
            for turn, retest in enumerate(retests):
                rounds[turn][task] = retest
        return list(rounds.values())

    def retested(self, retests: dict[Task, Retest]) -> "Work":
        return replace(self, tested_after={task: one.cell for task, one in retests.items()})


def find_work(cells: list[Cell], sheet: Sheet) -> Work:
    given = {cell.gist for cell in sheet.handed_out}
    cells, renamed = _with_todays_labels(cells, sheet)
    numbers = cut_after_checks(cells, sheet)
    cells = list(numbers)
    work = Work(sheet, numbers, [cell for cell in cells if cell.gist and cell.gist not in given])
    work.remarks += renamed
    sections = _sections(cells, sheet)
    for task in sheet.tasks:
        section = sections[task.label]
        if task.test:
            answer = _coded_answer(task, work, _versions(task, work, sections), section)
        else:
            answer = _written_answer(task, work, section) or _misplaced_answer(task, work, section)
        if answer or _has_answer_cell(task, cells, section):
            work.answers[task.id] = answer
    _point_out_stray_prose(work)
    return work


def _with_todays_labels(cells: list[Cell], sheet: Sheet) -> tuple[list[Cell], list[str]]:
    """A task that is retitled away from its record of ids is renamed, but its cells are not."""
    asked = {(cell.label, cell.asked) for cell in cells if cell.title}
    same = [
        t.id for t in sheet.tasks if t.question and (t.question.label, t.question.asked) in asked
    ]
    sound = {name + ending for name in same for ending in ENDINGS}
    today = {cell.id: cell.label for cell in sheet.handed_out if cell.id}
    labelled = [cell for cell in cells if cell.label != cell.id and cell.label not in sound]
    new = {
        cell: today[cell.id] for cell in labelled if today.get(cell.id, cell.label) != cell.label
    }
    tasks = {task.label for task in sheet.tasks}
    remarks = [f"{now}: it was handed out as {c.label}." for c, now in new.items() if now in tasks]
    return [replace(cell, label=new[cell]) if cell in new else cell for cell in cells], remarks


def _sections(cells: list[Cell], sheet: Sheet) -> Sections:
    """Each task's cells: from its question, or else its answer cell, down to the next task's."""
    starts = {task.label: task.label for task in sheet.tasks}
    for task in sheet.tasks:
        if question := task.question:
            starts |= dict.fromkeys([question.label, question.gist, task.title], task.label)
    sections: Sections = defaultdict(list)
    current = ""
    for cell in cells:
        signs = [sign for sign in (cell.label, cell.title, cell.gist) if sign and sign in starts]
        if signs or cell.title:
            current = starts[signs[0]] if signs else ""
        sections[current].append(cell)
    return sections


def _versions(task: Task, work: Work, sections: Sections) -> list[Cell]:
    """The student's cells that may be the answer, from the first of these kinds that has any."""
    code, section = [cell for cell in work.own if cell.is_code], sections[task.label]
    others = [other for other in work.sheet.tasks if other.label != task.label]
    labels = {other.label for other in others}
    # Two tasks may ask for the same name, if they come from different sheets.
    rivals = {
        cell for other in others if other.names & task.names for cell in sections[other.label]
    }
    defining = [cell for cell in code if cell.names.defined & task.names and cell not in rivals]
    usual = [c for c in code if c.label == task.label or (c in defining and c.label not in labels)]
    stub = task.stub.source if task.stub else ""
    filled = [cell for cell in usual if not task.names <= cell.names.hollow]
    filled = list(dropwhile(lambda cell: is_same_code(cell.source, stub), filled))
    in_anothers_cell = [cell for cell in defining if cell.label in labels]
    if not task.names:  # it asks for a change, so any code may be the answer
        strays = [cell for cell in code if cell.label not in labels]
        near = [cell for cell in strays if cell in section]
        return usual or near[:1] or [cell for cell in strays if _touches(cell, task.changes)][-1:]
    # Code that is broken, or under an unknown magic, defines nothing.
    shows = {cell.label for cell in work.sheet.handed_out if cell.names.needed & task.names}
    shows -= {"", task.check.label if task.check else ""}  # the rest only display the answer
    added = [cell for cell in code if cell in section and not (cell.checks or cell.label in shows)]
    if _has_answer_cell(task, work.cells, section):
        added = [cell for cell in added if any(name in cell.source for name in task.names)]
    return filled or in_anothers_cell or usual or added[:1]


def _touches(cell: Cell, names: frozenset[str]) -> bool:
    return bool(names and names & (cell.names.defined | surely_changed(cell.source)))


def _coded_answer(task: Task, work: Work, versions: list[Cell], section: list[Cell]) -> list[Cell]:
    """The last definition of each name above the tests, and those on which it builds."""
    if not versions or not task.check:
        if any(cell.label == task.label for cell in work.own):
            work.remarks.append(f"{task.id}: the answer cell is text, and not code.")
        return []
    places = places_of(task, work.sheet, work.cells, versions, section)
    work.tested_after[task], work.retests[task] = places
    above = set(work.cells[: work.cells.index(work.tested_after[task]) + 1])
    answer, wanted = list[Cell](), task.names
    for cell in reversed([cell for cell in versions if cell in above]):
        if not answer or cell.names.defined & wanted:
            answer.insert(0, cell)
            wanted = wanted - (cell.names.defined - cell.names.needed)
    tries = [cell for cell in versions if cell.names.defined & task.names or not cell.names.defined]
    if {cell.gist for cell in tries} - {cell.gist for cell in answer}:
        where = " and ".join(str(work.numbers[cell]) for cell in answer)
        which = f"cells {where} were" if len(answer) > 1 else f"cell {where} was"
        work.remarks.append(f"{task.id}: answered more than once; {which} marked.")
    return answer


def _written_answer(task: Task, work: Work, section: list[Cell]) -> list[Cell]:
    """The answer's own cells wherever they are, and whatever was added below its question."""
    ours = {task.id, f"{task.id}-code"}
    theirs = {cell.label for cell in work.sheet.handed_out if cell.label} - ours
    question = section[0] if section and section[0].title else None
    added = {cell for cell in section if cell is not question and cell.label not in theirs}
    answer = [cell for cell in work.own if cell.label in ours or cell in added]
    if len({cell.gist for cell in answer if cell.label == task.id}) > 1:
        work.remarks.append(f"{task.id}: answered more than once; the marker sees every version.")
    return answer


def _misplaced_answer(task: Task, work: Work, section: list[Cell]) -> list[Cell]:
    """Text that was typed into the question, or elsewhere under its heading or its number."""
    if not task.question:
        return []
    heading, _, asked = task.question.source.partition("\n")
    names = [task.id, task.title, heading.strip("# ") or task.id]
    if number := re.match(r"#+ *(\d+)\.", heading):
        names += [f"{word}{number[1]}" for word in ("task ", "question ", "exercise ", "q", "# ")]
    named = re.compile(rf"(?<!\w)({'|'.join(map(re.escape, names))})(?!\w)", re.IGNORECASE)
    found = []
    questions = {t.question.label for t in work.sheet.tasks if t.question and t is not task}
    for cell in (c for c in work.own if not (c.is_code or (c.title and c.label in questions))):
        first, _, rest = cell.source.strip().partition("\n")
        if cell.label == task.question.label or (cell.title and cell in section[:1]):
            found += [cell] * (len(rest.split()) > len(asked.split()))
        elif named.search(first[:200]):
            found.append(cell)
    return found


def _has_answer_cell(task: Task, cells: list[Cell], section: list[Cell]) -> bool:
    if not task.stub:
        return False
    # Every written task has the same stub, so that one counts only below its own question.
    nearby = cells if task.test else section
    return any(cell.gist == task.stub.gist for cell in nearby) or any(
        cell.label == task.label for cell in cells
    )


def _point_out_stray_prose(work: Work) -> None:
    """A blank written answer gets 0, so the marker should hear of text that may be meant for it."""
    blank = [task.id for task in work.sheet.tasks if not (task.test or work.answers.get(task.id))]
    placed = {cell for cells in work.answers.values() for cell in cells}
    given = {cell.label for cell in work.sheet.handed_out if cell.label}
    prose = [c for c in work.own if not (c.is_code or c.title or c in placed or c.label in given)]
    stray = [cell for cell in prose if len(cell.gist) > _STRAY_PROSE and cell is not work.cells[0]]
    if blank and stray:
        where = ", ".join(str(work.numbers[cell]) for cell in stray[:5])
        work.remarks.append(f"{', '.join(blank)}: blank, but there is other text in cell {where}.")
