"""What a student wrote, what the solution withholds, and what everyone was given."""

import re
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

from hdcourse.copying.passages import Passage, passages
from hdcourse.folder import SHIPPED, notebooks
from hdcourse.submissions.answers import Work
from hdcourse.submissions.cells import Cell, Unusable, read_cells
from hdcourse.submissions.sheets import Sheet
from hdcourse.submissions.students import Student

MOST_COMPARED = 60_000  # characters of a notebook; a wordy student writes 10,000
_PICTURE = re.compile(r"(?<=;base64,)[A-Za-z0-9+/=\r\n]+")


@dataclass(frozen=True, eq=False)
class Writing:
    student: Student | None  # None for the solution
    file: str
    passages: list[Passage]
    given: frozenset[int]  # the phrases of the blank sheet and the lectures

    @property
    def name(self) -> str:
        return self.student.name if self.student else "solution"

    @cached_property
    def authors(self) -> list[str]:
        """Two files that have one of these in common are no pair. The widest comes first."""
        if not (student := self.student):
            return []
        names = {
            "group": student.group,
            "name": student.lookalike,
            "id": student.identity,
        }
        return [f"{kind} {name}" for kind, name in names.items() if name]

    @cached_property
    def phrases(self) -> frozenset[int]:
        return _phrases(self.passages) - self.given

    @cached_property
    def code(self) -> frozenset[int]:
        return _phrases(passage for passage in self.passages if passage.is_code) - self.given

    @cached_property
    def code_by_label(self) -> dict[str, set[int]]:
        code = defaultdict[str, set[int]](set)
        for passage in self.passages:
            if passage.is_code:
                code[passage.cell.label] |= passage.distinct - self.given
        return dict(code)


def writing_of(
    student: Student | None, file: str, cells: list[Cell], given: frozenset[int]
) -> Writing:
    return Writing(student, file, [passage for cell in cells for passage in passages(cell)], given)


def own_cells(work: Work) -> list[Cell]:
    """Without outputs, each labelled by its task. If there is too much, the longest are cut."""
    tasks = {
        cell: task.label for task in work.sheet.tasks for cell in work.answers.get(task.id, [])
    }
    # A question or set-up cell that differs from ours is most likely from another release.
    fixed = {cell.label for cell in work.sheet.handed_out if cell.label}
    fixed -= {name for task in work.sheet.tasks for name in (task.label, f"{task.id}-code")}
    own = [cell for cell in work.own if cell in tasks or not (cell.label in fixed or cell.title)]
    texts, room = {cell: _PICTURE.sub("", cell.source) for cell in own}, MOST_COMPARED
    for done, cell in enumerate(sorted(own, key=lambda cell: len(texts[cell]))):
        texts[cell] = texts[cell][: room // (len(own) - done)]
        room -= len(texts[cell])
    places = {cell: f"cell {number}" for cell, number in work.numbers.items()}
    return [Cell(tasks.get(cell, places[cell]), cell.is_code, texts[cell]) for cell in own]


def solution_of(sheet: Sheet, given: frozenset[int]) -> Writing:
    """With its explanations, marking guides and hidden tests."""
    labels = {cell.label: cell.label for cell in sheet.handed_out}
    handed_out = {cell.gist for cell in sheet.handed_out}
    cells = [
        Cell(labels.get(cell.label) or f"cell {number}", cell.is_code, cell.source)
        for number, cell in enumerate(sheet.solution, 1)
        if cell.gist not in handed_out
    ]
    return writing_of(None, "", cells, given)


def given_with(sheet: Sheet, solutions: Path) -> frozenset[int]:
    """Students may borrow from our lectures, and from any beside the folder of solutions."""
    folders = {SHIPPED.resolve(), solutions.resolve().parent}
    taught = (_taught(path) for folder in folders for path in notebooks(folder / "lectures"))
    return _phrases(p for cell in sheet.handed_out for p in passages(cell)).union(*taught)


@cache
def _taught(lecture: Path) -> frozenset[int]:
    with suppress(Unusable, OSError):
        return _phrases(p for cell in read_cells(lecture.read_bytes()) for p in passages(cell))
    return frozenset()


def _phrases(some: Iterable[Passage]) -> frozenset[int]:
    return frozenset[int]().union(*(passage.distinct for passage in some))
