"""What shows only when the class's files are seen together."""

from collections import defaultdict

from hdcourse.marking.results import NOT_FOUND, Row
from hdcourse.submissions.students import naming_words


def flag_duplicates(rows: list[Row]) -> None:
    """Each file keeps its own points: which of them counts is for the instructor to say."""
    attempts = defaultdict(list)
    for row in rows:
        if row.student.doubt and len(rows) > 1:
            row.private_remarks.append(row.student.doubt)
        if row.exercise:
            attempts[row.student.lookalike or row.student.identity, row.exercise].append(row)
    for same in attempts.values():
        for row in same if len(same) > 1 else []:
            row.status = "duplicate" if row.results else row.status
            row.remarks.insert(0, f"This is one of {len(same)} files for this sheet.")
    if any(len(set(map(_other_names, same))) > 1 for same in attempts.values()):
        for row in filter(_other_names, rows):
            row.private_remarks.append(
                f"Its folder was taken for the student. If {row.student.name} is a group of "
                "students, move their work up out of it."
            )


def _other_names(row: Row) -> frozenset[str]:
    """What may be a name in the file's path, below the folder that gave the student's."""
    _, folder, below = f"/{row.file}".partition(f"/{row.student.name}/")
    return frozenset(naming_words(below) - naming_words(f"{row.exercise} {folder}"))


def drop_unset_tasks(rows: list[Row]) -> list[str]:
    """A task of which nobody's file has a trace was not handed out. Gives notices of that."""
    by_sheet = defaultdict(list)
    for row in rows:
        if row.results:
            by_sheet[row.exercise].append(row)
    notices = []
    for name, theirs in by_sheet.items():
        unset = set.intersection(*(row.left_out for row in theirs))
        lack = f"Of {name}, no file has {', '.join(sorted(unset))}"
        advice = "If you shortened the sheet, shorten a copy of its solution to match."
        if unset and len({row.student.identity for row in theirs}) == 1:  # who may have cut them
            notices.append(f"{lack}. With one student, they still count. {advice}")
        elif unset:
            for row in theirs:
                row.results = [result for result in row.results if result.task.id not in unset]
            notices.append(f"{lack}, so it is marked out of {theirs[0].max_points:g}. {advice}")
        for row in theirs:
            lost = [result.task.id for result in row.results if result.outcome.message == NOT_FOUND]
            row.remarks += [f"{task}: no answer cell was found." for task in lost]
    return notices
