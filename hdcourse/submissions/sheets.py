"""What a solution notebook says about its sheet: the tasks, their points and their tests."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path

from nbformat import NotebookNode

from hdcourse.authoring.blanking import read_solution, withheld
from hdcourse.authoring.data_files import data_files, named
from hdcourse.authoring.markers import is_explanation, place
from hdcourse.folder import notebooks
from hdcourse.submissions.cells import Cell, as_cell
from hdcourse.submissions.parts import Part, parts_of
from hdcourse.submissions.preparation import preparation, surely_changed


@dataclass(frozen=True, eq=False)
class Task:
    id: str
    points: float
    question: Cell | None
    stub: Cell | None  # the answer cell as it is handed out; nbgrader's task cells have none
    check: Cell | None = None  # the test cell as it is handed out
    test: Cell | None = None  # the whole test cell; None if a person marks the task
    guide: str = ""  # in Markdown, a written task's model answer and marking guide
    parts: tuple[Part, ...] = ()  # of its test, if it gives partial credit
    unstated: frozenset[str] = frozenset()  # names that are tested, but not in the stub
    changes: frozenset[str] = frozenset()  # the set-up's objects that it asks to have changed

    @property
    def title(self) -> str:
        return (self.question and self.question.title) or self.id

    @property
    def label(self) -> str:
        """That of its answer cell, which several of nbgrader's tests may share."""
        return self.stub.label if self.stub else self.id

    @property
    def names(self) -> set[str]:
        """What the answer has to define."""
        return self.stub.names.defined | self.unstated if self.stub else set()


@dataclass(frozen=True, eq=False)
class Sheet:
    name: str
    steps: list[Cell | Task]  # its set-up cells and its tasks, in their order
    handed_out: list[Cell]
    solution: list[Cell]
    files: dict[str, Path] = field(default_factory=dict)  # from beside it, for students too
    hidden_files: dict[str, Path] = field(default_factory=dict)  # for the hidden tests alone

    @cached_property
    def runnable(self) -> dict[Cell, str]:
        """Each check's and test's source, after what it takes from those of earlier tasks."""
        tested = [(task, task.check, task.test) for task in self.tasks if task.check and task.test]
        labels = {test.label for _, _, test in tested}
        stated = {
            n for cell in self.solution if cell.label not in labels for n in cell.names.defined
        }
        sources, checks, tests = {}, "", ""
        for task, check, test in tested:
            hidden = [test, *(part.test for part in task.parts)]
            for cell, above in {**dict.fromkeys(hidden, tests), check: checks}.items():
                borrowed = cell.names.needed - stated
                sources[cell] = (preparation(borrowed, above) if borrowed else "") + cell.source
            checks += f"{check.source}\n" * bool(check.names.defined)
            tests += f"{test.source}\n" * bool(test.names.defined)
        return sources

    @property
    def tasks(self) -> list[Task]:
        return [step for step in self.steps if isinstance(step, Task)]

    @property
    def setup(self) -> list[Cell]:
        return [step for step in self.steps if isinstance(step, Cell)]


def load_sheets(folder: Path) -> list[Sheet]:
    """Of a folder of solutions, or of just one."""
    if folder.is_file():
        return [load_sheet(folder)]
    if not notebooks(folder):
        raise ValueError(
            f"{folder} holds no solution notebooks. An installed hdteach has none of its own: "
            "name a folder of solutions with --solutions."
        )
    return [load_sheet(path) for path in notebooks(folder)]


def load_sheet(path: Path) -> Sheet:
    solution, blank = read_solution(path)
    try:
        return sheet_of(path, solution, blank)
    except ValueError as error:
        raise ValueError(f"{path}: {error}") from None


def sheet_of(path: Path, solution: NotebookNode, blank: NotebookNode) -> Sheet:
    full, handed_out = (list(map(as_cell, book.cells)) for book in (solution, blank))
    given = {cell.label: cell for cell in handed_out}
    stated = {name for cell in handed_out for name in cell.names.defined}
    steps: list[Cell | Task] = []
    last_answer = None
    for node, cell in zip(solution.cells, full, strict=True):
        grading = node.metadata.get("nbgrader", {})
        if grading.get("grade") or grading.get("task"):
            if [other.label for other in handed_out].count(cell.label) != 1:
                raise ValueError(f"exactly one cell on the sheet needs {cell.label!r} as id.")
            task = _task(cell, grading, given, last_answer)
            if not task.test:
                steps.append(replace(task, guide=_guide(task, solution)))
                continue
            try:
                parts = parts_of(cell, task.points)
            except ValueError as error:
                raise ValueError(f"{place(full.index(cell) + 1, cell.source)}: {error}") from None
            model = next(one for one in full if one.label == task.label)
            unstated = frozenset(model.names.defined & cell.names.needed - stated)
            set_up = {name for one in steps if isinstance(one, Cell) for name in one.names.defined}
            changes = frozenset(surely_changed(model.source) & set_up)
            steps.append(replace(task, parts=parts, unstated=unstated, changes=changes))
        elif cell.is_code and grading.get("locked"):
            steps.append(cell)
        if cell.is_code and grading.get("solution"):
            last_answer = cell.label
    return Sheet(path.stem, steps, handed_out, full, *_files(solution, handed_out, path.parent))


def _files(
    solution: NotebookNode, handed_out: list[Cell], folder: Path
) -> tuple[dict[str, Path], dict[str, Path]]:
    """Students get those that the sheet or a model answer's code reads."""
    code = [n for n in solution.cells if n.cell_type == "code" and not is_explanation(n)]
    answers = [as_cell(node) for node in code if node.metadata.get("nbgrader", {}).get("solution")]
    files = data_files(handed_out + list(map(as_cell, code)), folder)
    public = {path.as_posix() for path in named(handed_out + answers, folder)}
    return {name: files.pop(name) for name in sorted(public & files.keys())}, files


def _task(
    cell: Cell, grading: dict[str, object], given: dict[str, Cell], above: str | None
) -> Task:
    points = grading.get("points")
    if not isinstance(points, int | float):
        raise ValueError(f"the cell {cell.label!r} is graded, but has no points.")
    if grading.get("task"):
        return Task(cell.label, points, given[cell.label], None)
    if grading.get("solution"):
        return Task(cell.label, points, given.get(f"{cell.label}-task"), given[cell.label])
    name = answer = cell.label.removesuffix("-test")
    if name == cell.label or name not in given:  # as in nbgrader, it tests the answer above it
        if above not in given:
            raise ValueError(f"the test cell {cell.label!r} has no answer cell above it.")
        name, answer = cell.label, above
    tests = replace(given[cell.label]), replace(cell)  # copies, never taken for a student's cells
    return Task(name, points, given.get(f"{answer}-task"), given[answer], *tests)


def _guide(task: Task, solution: NotebookNode) -> str:
    """What the sheet lacks of the task's own cells, and of the rest up to the next task."""
    parts, inside = [], False
    for node in solution.cells:
        cell, grading = as_cell(node), node.metadata.get("nbgrader", {})
        if cell.label in (task.id, f"{task.id}-task", f"{task.id}-code"):
            inside = True
        elif cell.title or any(map(grading.get, ["solution", "grade", "task"])):
            inside = False
        if inside and (text := withheld(node)):
            parts.append(f"```python\n{text}\n```" if cell.is_code else text)
    return "\n\n".join(parts)
