"""Which of a notebook's cells answer each task. They are shown to markers, and decide no test."""

import re
from collections import defaultdict
from dataclasses import dataclass, field, replace

from hdcourse.submissions.cells import ENDINGS, HEADING, Cell
from hdcourse.submissions.code import statements_in
from hdcourse.submissions.sheets import Sheet, Task

_STRAY_PROSE = 200  # characters; less than this, far from any question, is a note

Sections = dict[str, list[Cell]]  # by the label of their task


@dataclass
class Work:
    """A student's notebook, sorted out. A task that was left blank has an empty answer."""

    sheet: Sheet
    cells: list[Cell]
    own: list[Cell]  # those that differ from what was handed out
    sections: Sections
    answers: dict[str, list[Cell]] = field(default_factory=dict)  # lacks a task not found at all
    remarks: list[str] = field(default_factory=list)

    def edited_question(self, task: Task) -> list[Cell]:
        """The question's cell, if words were typed into it."""
        asked = _words(task.question) if task.question else set()
        label = task.question and task.question.label
        cells = [c for c in self.sections[task.label] if c.title or c.label == label]
        return [cell for cell in cells if cell in self.own and _words(cell) - asked]


def find_work(cells: list[Cell], sheet: Sheet) -> Work:
    given = {cell.form for cell in sheet.handed_out}
    cells, renamed = _with_todays_labels(cells, sheet)
    own = [cell for cell in cells if cell.gist and cell.form not in given]
    work = Work(sheet, cells, own, _sections(cells, sheet), remarks=renamed)
    for task in sheet.tasks:
        answer = _coded_answer(task, work) if task.test else _written_answer(task, work)
        if answer or _has_answer_cell(task, work):
            work.answers[task.id] = answer
    placed = {cells[0] for cells in work.answers.values() if cells}
    for task in sheet.tasks:
        is_blank = not (task.test or work.answers.get(task.id))
        if is_blank and (strays := _stray_answer(task, work, placed)):
            work.answers[task.id] = strays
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


def _coded_answer(task: Task, work: Work) -> list[Cell]:
    """What defines its names under its question; or else anywhere; or else any code under it."""
    stub = statements_in(task.stub.source if task.stub else "")
    code = [cell for cell in work.own if cell.is_code or cell.label == task.label]
    code = [cell for cell in code if statements_in(cell.source) not in (stub, ())]
    below = [cell for cell in code if cell in work.sections[task.label]]
    # Two tasks may ask for the same name, if they come from different sheets.
    rivals = [t for t in work.sheet.tasks if t.label != task.label and t.names & task.names]
    theirs = {cell for rival in rivals for cell in work.sections[rival.label]}
    defining = [
        cell for cell in code if cell.label == task.label or cell.names.defined & task.names
    ]
    return (
        [cell for cell in defining if cell in below]
        or [cell for cell in defining if cell not in theirs]
        or below
    )


def _written_answer(task: Task, work: Work) -> list[Cell]:
    """The answer's own cells wherever they are, and whatever was added below its question."""
    ours = {task.id, f"{task.id}-code"}
    theirs = {cell.label for cell in work.sheet.handed_out if cell.label} - ours
    added = {c for c in work.sections[task.label] if not (c.title or c.label in theirs)}
    return [cell for cell in work.own if cell.label in ours or cell in added]


def _stray_answer(task: Task, work: Work, placed: set[Cell]) -> list[Cell]:
    """Any text that may be meant for a task whose usual place is blank. A person decides."""
    section, question = work.sections[task.label], task.question
    above = work.cells[: work.cells.index(section[0])][-1:] if section else []
    names = [re.escape(task.id), re.escape(task.title)]
    if number := question and re.match(r"#+ *(\d+)\.", question.source):
        names += [rf"(task|question|exercise|q) ?{number[1]}", rf"^[#* (]*{number[1]}(?=[.):]\D)"]
    named = re.compile(rf"(?<!\w)({'|'.join(names)})(?!\w)", re.IGNORECASE | re.MULTILINE)
    given = {cell.label for cell in work.sheet.handed_out if cell.label}
    answered = {cell for cells in work.answers.values() for cell in cells}

    def may_be_meant(cell: Cell) -> bool:
        is_loose = cell not in answered and cell.label not in given and cell is not work.cells[0]
        return (
            (cell in section and cell is not section[0])
            or (cell in above and cell not in placed)
            or bool(named.search(cell.source))
            or (is_loose and len(cell.gist) > _STRAY_PROSE)
        )

    edited = work.edited_question(task)
    rest = [cell for cell in work.own if not (cell.title or cell in section[:1] or cell in edited)]
    return edited + [
        cell
        for cell in rest
        if (
            named.search("\n".join(re.findall("#.*", cell.source)))
            if cell.is_code
            else may_be_meant(cell)
        )
    ]


def _words(cell: Cell) -> set[str]:
    """Each with the word before it. A later release may change the heading, so that is left out."""
    heading = HEADING.match(cell.source[:300])
    words = re.findall(r"\w+", cell.source[heading.end() if heading else 0 :])
    return {" ".join(pair) for pair in zip(["", *words], words, strict=False)}


def _has_answer_cell(task: Task, work: Work) -> bool:
    if not task.stub:
        return False
    # Every written task has the same stub, so that one counts only below its own question.
    nearby = work.cells if task.test else work.sections[task.label]
    return any(cell.gist == task.stub.gist for cell in nearby) or any(
        cell.label == task.label for cell in work.cells
    )
