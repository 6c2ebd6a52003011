"""Reads a solution as its author sees it: headings, and the cells under each."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NoReturn

from nbformat import NotebookNode

from hdcourse.authoring.markers import HIDDEN, SOLUTION, is_explanation, pieces, place
from hdcourse.submissions.cells import Cell, as_cell

_ASSERTS = re.compile(r"(?m)^[^#\n]*\bassert")


@dataclass(eq=False)
class Entry:
    number: int  # counted from 1
    node: NotebookNode

    @property
    def grading(self) -> dict[str, Any]:
        return self.node.metadata.get("nbgrader", {})

    @cached_property
    def cell(self) -> Cell:
        return as_cell(self.node)

    @cached_property
    def regions(self) -> set[str]:
        """Those that have text, with "" for what is outside them."""
        try:
            found = pieces(self.node.source)
        except ValueError as error:
            self.refuse(str(error))
        return {piece.region for piece in found if piece.region or "".join(piece.lines).strip()}

    @property
    def is_answer(self) -> bool:
        return SOLUTION in self.regions or bool(self.grading.get("solution"))

    @property
    def is_graded(self) -> bool:
        return bool(self.grading.get("grade") or self.grading.get("task"))

    @property
    def is_test(self) -> bool:
        graded = self.grading.get("grade") and self.cell.is_code and not self.is_answer
        return HIDDEN in self.regions or bool(graded)

    @property
    def asserts(self) -> bool:
        visible = [line for p in pieces(self.node.source) if not p.region for line in p.lines]
        return self.cell.is_code and bool(_ASSERTS.search("\n".join(visible)))

    def __str__(self) -> str:
        return place(self.number, self.node.source)

    def refuse(self, problem: str) -> NoReturn:
        raise ValueError(f"{self}: {problem}")


@dataclass(eq=False)
class Section:
    heading: Entry
    below: list[Entry]

    @property
    def id(self) -> str:
        """That of its task, if the question's metadata or own id gives it."""
        label = self.heading.grading.get("grade_id") or self.heading.cell.id
        return label.removesuffix("-task") if label.endswith("-task") else ""

    @property
    def awarded(self) -> float:
        return awarded([self.heading, *self.below])

    @cached_property
    def shown(self) -> list[Entry]:
        return [entry for entry in self.below if not is_explanation(entry.node)]

    @cached_property
    def roles(self) -> dict[str, Entry]:
        """Its answer, its test and an open task's code, by what their ids add to the task's."""
        if is_explanation(self.heading.node) or self.heading.is_answer:
            self.heading.refuse("a question needs a new cell, apart from any answer or guide.")
        answers = [entry for entry in self.shown if entry.is_answer]
        code = _one([entry for entry in answers if entry.cell.is_code], "coded answer")
        prose = _one([entry for entry in answers if not entry.cell.is_code], "written answer")
        test = _one(self._tests(code), "cell of checks and hidden tests")
        if test and (test.is_answer or not test.cell.is_code):
            test.refuse("tests need a code cell of their own, below the answer.")
        if prose and not test:
            return {"": prose} | ({"-code": code} if code else {})
        if prose:
            prose.refuse("a task has tests or a written answer. For both, make it two tasks.")
        if not code:
            self.heading.refuse("no cell below it has an answer, from BEGIN to END SOLUTION.")
        if not test or test.number < code.number:
            code.refuse("no cell below it has a check, or a written answer for a person to mark.")
        return {"": code, "-test": test}

    def _tests(self, code: Entry | None) -> list[Entry]:
        tests = [entry for entry in self.shown if entry.is_test]
        later = [e for e in self.shown if code and e.number > code.number and not e.is_answer]
        checks = [entry for entry in later if entry.cell.checks or entry.asserts]
        # What waits for `solved` is a demonstration, and what a judge asserts is not yet run.
        checks = [e for e in checks if not re.search(r"\bsolved\(|@judge", e.cell.source)]
        return sorted({*tests, *checks}, key=lambda entry: entry.number)


def awarded(entries: list[Entry]) -> float:
    """The points in their metadata."""
    shown = (entry for entry in entries if not is_explanation(entry.node))
    return sum(entry.grading.get("points") or 0 for entry in shown if entry.is_graded)


def _one(entries: list[Entry], what: str) -> Entry | None:
    if len(entries) > 1:
        entries[1].refuse(
            f"a task has one {what}, and {entries[0]} is that already. Join the two, or start a "
            "new task with a Markdown cell like '## 2. Title (3 points)'."
        )
    return entries[0] if entries else None


def sections_of(solution: NotebookNode) -> tuple[list[Entry], list[Section]]:
    """The cells above the first task, and then each task's."""
    opening: list[Entry] = []
    sections: list[Section] = []
    for entry in (Entry(number, node) for number, node in enumerate(solution.cells, 1)):
        if entry.cell.title:
            sections.append(Section(entry, []))
        else:
            (sections[-1].below if sections else opening).append(entry)
    return opening, sections
