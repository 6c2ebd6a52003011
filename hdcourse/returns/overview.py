"""How the class did on one sheet. A student who handed in several files counts once."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from statistics import mean

from hdcourse.marking.results import Heading, Result, Row


@dataclass(frozen=True)
class Difficulty:
    task: Heading
    share: float | None  # of the points, among the answers that have a mark
    marked: int
    blank: int
    mistakes: list[tuple[str, int]]  # the commonest first, each with its number of students


@dataclass(frozen=True)
class Overview:
    students: int
    final: list[Row]
    tasks: list[Difficulty]  # the hardest first


def overview(rows: list[Row]) -> Overview:
    by_student = defaultdict(list)
    for row in rows:
        by_student[row.student.lookalike or row.student.identity].append(row)
    tasks = [
        _difficulty([[row.results[place] for row in theirs] for theirs in by_student.values()])
        for place in range(len(rows[0].results))
    ]
    tasks.sort(key=lambda task: 2 if task.share is None else task.share)
    return Overview(len(by_student), [row for row in rows if row.is_final], tasks)


def _difficulty(students: list[list[Result]]) -> Difficulty:
    """`students` holds each one's answers to the task, of which there is usually one."""
    task = students[0][0].task
    marked = [theirs for theirs in students if not any(one.is_waiting for one in theirs)]
    points = [mean(one.points or 0 for one in theirs) for theirs in marked]
    attempts = [[one for one in theirs if not one.is_blank] for theirs in students]
    tried = [one for theirs in attempts for one in theirs]
    only_blanks_count = tried and all(one.is_waiting for one in tried)
    share = mean(points) / task.points if points and task.points and not only_blanks_count else None
    mistakes = Counter(
        message
        for theirs in attempts
        for message in dict.fromkeys(
            one.outcome.message for one in theirs if one.points != task.points
        )
        if message
    )
    return Difficulty(task, share, len(marked), attempts.count([]), mistakes.most_common())
