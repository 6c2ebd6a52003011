"""Which of a solution's cells students get, and whether one of them looks private."""

import re
from collections.abc import Iterator
from textwrap import shorten

from nbformat import NotebookNode

from hdcourse.authoring.blanking import blank, withheld
from hdcourse.authoring.markers import GUIDE, is_explanation
from hdcourse.authoring.sections import Entry, Section, sections_of
from hdcourse.submissions.cells import Cell, as_cell

PUBLIC = "for-students"  # the tag by which an author overrules a suspicion

_MARKER = re.compile(r"(?m)^[\W_]*(BEGIN|END|START) [A-Z]{4}.*")
_STAFF = r"(self|markers?|graders?|instructors?|teachers?|tutors?|TAs?|staff)"
_LABEL = re.compile(
    rf"""(?imx) ^[\W_]* (
        (mark(ing)?|grading) \s (guide|scheme|notes?|rubric) | rubric | answer \s key
        | grading | marking | hidden \s tests?
        | (model|sample|draft|reference|my) \s (answer|solution) | solutions? | draft | todo
        | (notes? \s)? (to|for) \s (the \s)? {_STAFF} | {_STAFF} \s (only|notes?) | private
        | do \s not \s (release|share|distribute|hand \s out) | (?<=\*\*) why
    ) [^\S\n]* ([.:*!(]|\s[-–—]|$)
    | ^[\W_]* answer [*_]* : [*_\s]* (?!YOUR) \w"""
)
_TAG = re.compile(r"(?i)remove|private|secret|draft|solution|answer|instructor|teacher|hidden")
_PHRASE = 8  # words in a row


def listed(solution: NotebookNode) -> Iterator[str]:
    """A line for each cell that goes out, under its number in the solution."""
    for entry, cell in _going_out(solution):
        kind = "answer" if entry.is_answer else "check" if entry.is_test else entry.node.cell_type
        yield f"  {entry.number:3}  {kind:8}  {shorten(cell.source, 80, placeholder=' …')}"


def leaks(solution: NotebookNode) -> Iterator[str]:
    sections, going_out = sections_of(solution)[1], _going_out(solution)
    for entry, cell in going_out:
        others = "\n".join(one.node.source for one, _ in going_out if one is not entry)
        signs = [
            *_labelled(entry, cell),
            *(s for one in sections for s in _answers(entry, cell, one, others)),
        ]
        if signs and PUBLIC not in entry.node.metadata.get("tags", []):
            yield (
                f"{entry} would show students {signs[0]}. Delete it, or put it between lines "
                f"BEGIN {GUIDE} and END {GUIDE}. If it is meant for them, tag the cell {PUBLIC}."
            )


def _going_out(solution: NotebookNode) -> list[tuple[Entry, Cell]]:
    entries = (Entry(number, node) for number, node in enumerate(solution.cells, 1))
    shown = [entry for entry in entries if not is_explanation(entry.node)]
    return list(zip(shown, map(as_cell, blank(solution).cells), strict=True))


def _labelled(entry: Entry, cell: Cell) -> Iterator[str]:
    """What its own words or its metadata say of it."""
    prose = "\n".join(re.findall("#.*", cell.source)) if cell.is_code else cell.source
    if found := _MARKER.search(cell.source) or _LABEL.search(prose):
        yield repr(found[0].strip())
    tags = [tag for tag in entry.node.metadata.get("tags", []) if _TAG.search(tag)]
    for name in tags + ["nbgrader.remove"] * bool(entry.grading.get("remove")):
        yield f"a cell that is marked {name}"


def _answers(entry: Entry, cell: Cell, section: Section, others: str) -> Iterator[str]:
    """Signs that a cell with no part in this task is a draft of its answer."""
    if entry.is_answer or entry.is_test or entry.cell.title:
        return
    is_near = entry.number in [one.number for one in section.below]
    task = section.heading.cell.title
    functions = set(re.findall(r"(?m)^(?:# *)?def (\w+)", cell.source)) if cell.is_code else set()
    tested = {name for one in section.shown if one.is_test for name in one.cell.names.needed}
    for model in (one for one in section.shown if one.is_answer):
        asked = tested & model.cell.names.defined - model.cell.names.needed
        for name in sorted(asked & (functions | cell.names.defined if is_near else functions)):
            yield f"a `{name}`, which {task!r} asks for"
        given = _phrases(section.heading.cell.source)
        if not cell.is_code and _phrases(withheld(model.node)) & _phrases(cell.source) - given:
            yield f"words of the answer to {task!r}"
    for name in sorted(functions) if is_near and "@judge" not in cell.source else ():
        if len(re.findall(rf"\b{name}\b", cell.source + others)) == 1:
            yield f"the function `{name}`, which nothing uses"


def _phrases(text: str) -> set[tuple[str, ...]]:
    words = re.findall(r"\w+", text.casefold())
    return set(zip(*(words[start:] for start in range(_PHRASE)), strict=False))
