"""What a task's tests take from the sheet's set-up, and whether a notebook has left that alone."""

from functools import cache

from hdcourse.submissions.answers import Work
from hdcourse.submissions.cells import Cell
from hdcourse.submissions.code import names_in, statements_in
from hdcourse.submissions.sheets import Sheet, Task


@cache
def set_up_of(task: Task, sheet: Sheet) -> list[str]:
    """The statements of the set-up cells above it."""
    cells = [step for step in sheet.steps[: sheet.steps.index(task)] if isinstance(step, Cell)]
    return [statement for cell in cells for statement in statements_in(cell.source)]


def judges_of(task: Task, sheet: Sheet) -> list[str]:
    """Those among them that register a judge which it calls."""
    called = task.test.checks if task.test else []
    registering = [one for one in set_up_of(task, sheet) if "judge(" in one]
    named = [one for one in registering if any(f"judge({id_!r})" in one for id_ in called)]
    return named or registering * bool(called)


@cache
def reads_of(task: Task, sheet: Sheet) -> set[str]:
    """The names that its tests use, by themselves or through the set-up's functions."""
    functions = [one for one in set_up_of(task, sheet) if one.startswith(("def ", "class ", "@"))]
    used = [task.test.source if task.test else "", *judges_of(task, sheet)]
    reads: set[str] = set()
    for source in used:
        reads |= names_in(source).needed | names_in(source).builtin
        used += [one for one in functions if one not in used and names_in(one).defined & reads]
    return reads - {name for one in sheet.tasks for name in one.names}


def given_names(task: Task, sheet: Sheet) -> set[str]:
    """What the set-up and the earlier checks define."""
    checks = [one.check.source for one in sheet.tasks[: sheet.tasks.index(task)] if one.check]
    return {name for one in [*set_up_of(task, sheet), *checks] for name in names_in(one).defined}


def changed_line(task: Task, work: Work) -> str:
    """The first line of a statement of its set-up that the notebook lacks."""
    there = {one for cell in work.cells if cell.is_code for one in statements_in(cell.source)}
    lacking = (one for one in set_up_of(task, work.sheet) if one not in there)
    return next(lacking, "").partition("\n")[0]


def redefined(task: Task, sheet: Sheet, above: list[Cell], shadowed: list[str]) -> list[str]:
    """The names that its tests read, and to which these cells give a value of their own."""
    ours = {one for cell in sheet.handed_out if cell.is_code for one in statements_in(cell.source)}
    own = [one for cell in above for one in statements_in(cell.source) if one not in ours]
    defined = {name for one in own for name in names_in(one).defined}
    if any(one.endswith(" import *") for one in own):
        defined.update(shadowed)
    given = {name for one in set_up_of(task, sheet) for name in names_in(one).defined}
    asked_for = {name for one in sheet.tasks for name in one.changes}
    return sorted(defined & given.union(shadowed) & reads_of(task, sheet) - asked_for)
