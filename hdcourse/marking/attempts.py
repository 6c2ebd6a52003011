"""Which of a student's files count, where the platform keeps more than was handed in last."""

from collections import defaultdict

from hdcourse.marking.results import Row

SUPERSEDED, NOT_STARTED = "superseded", "not started"


def counted_attempts(rows: list[Row]) -> list[Row]:
    by_student = defaultdict(list)
    for row in rows:
        by_student[row.student.identity].append(row)
    kept = []
    for theirs in by_student.values():
        kept += _worked_on(theirs) if theirs[0].student.platform == "GitHub" else theirs
        _supersede(theirs)
    return kept


def _worked_on(repository: list[Row]) -> list[Row]:
    """A repository starts out with blank sheets and other files, which nobody handed in."""
    others = {"not a notebook", "unknown sheet", "no file", "graded"}
    work = [
        row
        for row in repository
        if any(result.cells for result in row.results)
        or (row.status not in others and row.file.lower().endswith(".ipynb"))
    ]
    if work:
        return work
    first = next((row for row in repository if row.results), repository[0])
    first.status, first.exercise, first.results = NOT_STARTED, "", []
    first.remarks = ["The repository has no sheet with an answer in it."]
    return [first]


def _supersede(theirs: list[Row]) -> None:
    """Blackboard and Brightspace give every attempt, with its time. The last one counts."""

    def time(row: Row) -> str:  # both are kept year first, so that they sort as text
        return row.student.label.handed_in if row.student.label else ""

    graded = [row for row in theirs if row.results]
    for row in theirs:
        last = max(
            (one for one in graded if row.exercise in (one.exercise, "")), key=time, default=row
        )
        if "" < time(row) < time(last):
            row.status, row.exercise, row.results = SUPERSEDED, "", []
            row.remarks = [f"The attempt of {time(last)} counts in its place."]
