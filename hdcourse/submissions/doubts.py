"""Signs that a student meant other code to be marked. They matter only if the task fails."""

from collections.abc import Iterator

from hdcourse.submissions.answers import Work
from hdcourse.submissions.cells import checks_in
from hdcourse.submissions.code import assertions_in
from hdcourse.submissions.places import checks_of
from hdcourse.submissions.sheets import Task


def doubts(work: Work, passed: list[str]) -> list[str]:
    """Remarks on the coded tasks other than these, the blank ones too."""
    failed = [task for task in work.sheet.tasks if task.check and task.id not in passed]
    return [
        f"{task.id}: {doubt}"
        for task in failed
        for doubt in [*_own_check(task, work), *_in_an_open_task(task, work)]
    ]


def _own_check(task: Task, work: Work) -> Iterator[str]:
    """`check("13-period", 60)` says "correct" in Jupyter, but defines no answer."""
    assert task.check
    ours = assertions_in(task.check.source)
    for cell in checks_of(task, work.sheet, work.own):
        theirs = assertions_in(cell.source) - ours
        if cell.label == task.check.label:
            theirs = {one for one in theirs if set(checks_in(one)) <= {task.id, *task.check.checks}}
        else:
            theirs = {one for one in theirs if task.id in checks_in(one)}
        if theirs:
            yield f"the check in cell {work.numbers[cell]} differs from the sheet's, which counts."
            return


def _in_an_open_task(task: Task, work: Work) -> Iterator[str]:
    """There the answer's name may be used for something else."""
    labels = {f"{other.id}-code": other.id for other in work.sheet.tasks if not other.test}
    for cell in work.answers.get(task.id, []):
        if cell.label in labels:
            yield f"cell {work.numbers[cell]}, the code of {labels[cell.label]}, was taken for it."
