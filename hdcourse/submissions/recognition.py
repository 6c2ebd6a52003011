"""Which sheet a notebook is. Sheets may share tasks, as a homework cut from two others does."""

from collections import defaultdict

from hdcourse.submissions.cells import Cell, Unusable
from hdcourse.submissions.sheets import Sheet, Task


def recognise(cells: list[Cell], sheets: list[Sheet], path: str) -> tuple[Sheet, list[str]]:
    """The sheet that fits best, and the other sheets' tasks that it leaves unmarked."""
    traces, gists = _traces(cells), {cell.gist for cell in cells}
    defined = {name for cell in cells for name in cell.names.defined}
    ambiguous = _shared_titles(sheets)

    def traced(sheet: Sheet, among: set[str]) -> list[Task]:
        return [task for task in sheet.tasks if among & ({task.id, task.title} - ambiguous)]

    def fit(sheet: Sheet) -> tuple[bool, int, int, int]:
        coded = [task for task in sheet.tasks if task.test and task.names]
        named = [task for task in coded if task.names <= defined]
        asked = [task for task in sheet.tasks if task.question and task.question.gist in gists]
        found = {*traced(sheet, traces), *asked}
        # Names alone must cover most tasks, since any notebook may have a `count` or a `score`.
        if not found and 2 * len(named) <= len(coded):
            return False, 0, 0, 0
        return (
            bool(found) and sheet.handed_out[0].gist in gists,  # it opens as this sheet does
            2 * len(found) + len(named) + len(asked),
            len(found.union(named)) - len(sheet.tasks),
            len(sheet.name) if sheet.name.casefold() in path.casefold() else 0,
        )

    fits = {sheet: score for sheet in sheets if (score := fit(sheet))[1]}
    if not fits:
        raise Unusable("unknown sheet", "The notebook is none of the sheets that have solutions.")
    best, *equals = (sheet for sheet in fits if fits[sheet] == max(fits.values()))
    for rival in equals:
        if _marking(rival) != _marking(best):
            raise Unusable(
                "unknown sheet",
                f"It fits {best.name} and {rival.name} equally well. "
                "Give --solutions a folder that holds only the one that you set.",
            )
    opens_right, known = fits[best][0], {task.title for sheet in sheets for task in sheet.tasks}
    questions = [cell for cell in cells if cell.title and cell.label.endswith("-task")]
    others = [cell for cell in questions if cell.title not in known]
    if not opens_right and 2 * len(others) > len(questions) and left_out(best, cells):
        raise Unusable("unknown sheet", f"It is another sheet, with only part of {best.name}.")
    foreign = traces - _traces(best.handed_out)
    ours = {task.id for task in best.tasks}
    return best, sorted({task.id for sheet in fits for task in traced(sheet, foreign)} - ours)


def left_out(sheet: Sheet, cells: list[Cell]) -> set[str]:
    """The tasks of which nothing is there, in a notebook that has kept other tasks' questions."""
    traces = _traces(cells) | {cell.gist for cell in cells}
    defined = {name for cell in cells for name in cell.names.defined}
    asked = [t for t in sheet.tasks if t.question and traces & {t.title, t.question.gist} - {t.id}]
    absent = [t for t in sheet.tasks if t not in asked and t.id not in traces]
    return {task.id for task in absent if asked and not task.names & defined}


def _traces(cells: list[Cell]) -> set[str]:
    return {trace for cell in cells for trace in (cell.label, cell.title, *cell.checks)}


def _shared_titles(sheets: list[Sheet]) -> set[str]:
    """A heading that stands over different tasks is no sign of either."""
    tasks = defaultdict(set)
    for sheet in sheets:
        for task in sheet.tasks:
            tasks[task.title].add(task.id)
    return {title for title, ids in tasks.items() if len(ids) > 1}


def _marking(sheet: Sheet) -> list[tuple[str, float, str]]:
    return [(task.id, task.points, task.test.gist if task.test else "") for task in sheet.tasks]
