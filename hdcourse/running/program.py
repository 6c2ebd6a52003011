"""Which of a student's cells are run, in what order, and where the sheet's own cells come in."""

from collections import defaultdict
from itertools import dropwhile
from typing import Literal, NamedTuple

from hdcourse.submissions.answers import Work
from hdcourse.submissions.cells import Cell
from hdcourse.submissions.sheets import Sheet, Task


class Step(NamedTuple):
    """A call of the `Examiner`'s method of that name, with the cell's source and the rest."""

    action: Literal["set_up", "reach", "run"]
    cell: Cell
    rest: tuple[str, ...] = ()


def program_of(work: Work, literal: bool = False) -> list[Step | Task]:
    """The notebook from top to bottom. A task stands where it is tested.

    Each set-up cell is run from the sheet's copy: where the notebook has it, or sooner if needed.
    So is a student's cell, unless the program is to be `literal`.
    """
    program = _Program(work.sheet)
    # Several of nbgrader's tests may share an answer, and then the first of them counts.
    tasks = work.sheet.tasks[::-1]
    answered = {cell: task for task in tasks for cell in work.answers.get(task.id, [])}
    for item in _order(work, literal):
        if isinstance(item, Task):
            program.test(item)
        else:
            program.run(item, answered.get(item))
    return program.steps


class _Program:
    def __init__(self, sheet: Sheet) -> None:
        self.steps: list[Step | Task] = []
        self._sheet, self._due, self._unseen = sheet, list(sheet.steps), sheet.setup
        self._bound: set[str] = set()
        self._supply(self._due.index(sheet.tasks[0]) if sheet.tasks else 0)

    def test(self, task: Task) -> None:
        self._supply_through(task)
        self.steps.append(task)

    def run(self, cell: Cell, answers: Task | None) -> None:
        if answers and answers in self._due:
            self._supply(self._due.index(answers))
        originals = self._originals(cell)
        for step in list(self._due):
            if _defined(step) & cell.names.needed - self._bound:
                self._supply_through(step)
        self.steps.append(Step("run", cell, tuple(one.source for one in originals)))
        self._bound |= cell.names.defined

    def _originals(self, cell: Cell) -> list[Cell]:
        """Run the set-up cells of which this is a copy, perhaps edited or merged with others."""
        labelled = [one for one in self._unseen if one.label == cell.label]
        found = (labelled or [one for one in self._unseen if one.gist == cell.gist])[:1]
        for one in found:
            self._supply_through(one)
        ahead = list(dropwhile(lambda step: isinstance(step, Cell), self._due))
        inside = [one for one in self._unseen if one.gist in cell.gist and one.gist != cell.gist]
        found += [one for one in inside if one not in found and one not in ahead]
        for one in found:
            self._unseen.remove(one)
            self._supply_through(one)
        again = [] if found else [one for one in self._sheet.setup if one.gist == cell.gist][:1]
        self.steps += [Step("set_up", one) for one in again]
        return found + again

    def _supply_through(self, last: Cell | Task) -> None:
        if last in self._due:
            self._supply(self._due.index(last) + 1)

    def _supply(self, count: int) -> None:
        """The sheet's next steps: its set-up cells, and its blanks."""
        for step in self._due[:count]:
            if isinstance(step, Cell):
                self.steps.append(Step("set_up", step))
            elif step.test and step.stub:
                self.steps.append(Step("reach", step.stub, (step.id, *sorted(step.changes))))
            self._bound |= _defined(step)
        del self._due[:count]


def _defined(step: Cell | Task) -> set[str]:
    return step.names if isinstance(step, Task) else step.names.defined


def _order(work: Work, literal: bool) -> list[Cell | Task]:
    """The student's code in its order, except that a cell moves up if an earlier one needs it."""
    sheet, cells, own = work.sheet, work.cells, set(work.own)
    defined = {name for cell in sheet.setup for name in cell.names.defined}
    # Of the cells that define a name, the student's own come first, and then the earliest.
    ours = {cell.gist for task in sheet.tasks for cell in (task.stub, task.test) if cell}
    sources = [cell for cell in work.own + cells + sheet.handed_out if cell.gist not in ours]
    definer = {name: cell for cell in reversed(sources) for name in cell.names.defined}
    program: dict[Cell | Task, None] = {}

    def add(last: Cell | Task, cell: Cell) -> None:
        waiting: list[tuple[Cell | Task, Cell]] = [(last, cell)]
        while waiting:
            step, code = waiting[-1]
            missing = sorted(code.names.needed - defined & definer.keys())
            defined.update(code.names.defined if step is code else ())
            if missing and not literal:
                waiting.append((definer[missing[0]], definer[missing[0]]))
            else:
                program.setdefault(waiting.pop()[0])

    tested = defaultdict(list)
    for task, cell in work.tested_after.items():
        tested[cell].append(task)
    setup = {cell.gist for cell in sheet.setup}
    open_code = {f"{task.id}-code" for task in sheet.tasks}
    users = [*own, *(task.test for task in work.tested_after if task.test)]
    wanted = {name for cell in users if cell.label not in open_code for name in cell.names.needed}
    for cell in cells[: max(map(cells.index, tested), default=-1) + 1]:
        # Of the other cells that were handed out, most only draw or measure.
        matters = cell in own or cell.gist in setup or cell.names.defined & wanted
        if cell.is_code and matters and cell.gist not in ours and cell.label not in open_code:
            add(cell, cell)
        for task in tested.get(cell, []):
            add(task, task.test or cell)
    return list(program)
