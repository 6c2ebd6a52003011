"""The cells that `hdteach start` writes, apart from those of chosen tasks."""

from nbformat import NotebookNode
from nbformat.v4 import new_code_cell, new_markdown_cell

_OPENING = """\
# {title}

It has {total}. Run the cells in order. Put each answer in place of `...`, \
`raise NotImplementedError()` or "YOUR ANSWER HERE", and then run the check below it, if there is \
one. Marking uses further inputs, so write answers that work in general."""

_HELP = """\
**For the author; students do not get this cell.** A task starts with a Markdown cell whose first \
line is like `## 3. Title (4 points)`. Its answer goes in the next cell, between the lines \
`BEGIN SOLUTION` and `END SOLUTION`. Then comes one code cell of checks, or none if a person is to \
mark it. Students do not see what is between `BEGIN HIDDEN TESTS` and `END HIDDEN TESTS`, or \
between `BEGIN MARK SCHEME` and `END MARK SCHEME`. To hand it out, run \
`hdteach release {name} --out DIR`, which also corrects the total above in the student's copy."""

_SETUP = """\
from hdteach.checks import number
from hdteach.vsa import MAP

vsa = MAP(dim=10_000, seed=0)"""

_CODED = """\
## 1. Share of agreement (3 points)

Write `agreement(a, b)`, the share of places in which two vectors have the same element."""

_CODE = """\
def agreement(a, b):
    # BEGIN SOLUTION
    return (a == b).mean()
    # END SOLUTION"""

_TESTS = """\
a, b = vsa.random(2)
assert number(agreement(a, a)) == 1, "A vector agrees with itself everywhere. Is yours a share?"
assert 0.45 < number(agreement(a, b)) < 0.55, "Random vectors agree in about half of all places."
# BEGIN HIDDEN TESTS
assert number(agreement(b, -b)) == 0
# END HIDDEN TESTS
# BEGIN HIDDEN TESTS (1 point)
# Partial credit: this part has one of the task's points, and the rest of the cell has the others.
assert number(agreement(a[:4], a[:4] * [1, 1, 1, -1])) == 0.75
# END HIDDEN TESTS"""

_WRITTEN = """\
## 2. Why a half? (2 points)

Why do two random vectors of ±1 agree in about half of their places, and not in exactly half?"""

_PROSE = """\
BEGIN SOLUTION

Each place agrees with probability ½, independently of the others. So the share is an average of \
*D* coin tosses, with a standard deviation of $1/(2\\sqrt{D})$.

END SOLUTION"""

_GUIDE = """\
BEGIN MARK SCHEME

One point for the probability at one place, and one for the spread of the average.

END MARK SCHEME"""


def opening(title: str, total: str, name: str) -> list[NotebookNode]:
    return [
        new_markdown_cell(_OPENING.format(title=title, total=total)),
        new_markdown_cell(_HELP.format(name=name), metadata={"tags": ["solution-only"]}),
    ]


def examples() -> list[NotebookNode]:
    coded = [new_markdown_cell(_CODED), new_code_cell(_CODE), new_code_cell(_TESTS)]
    return [new_code_cell(_SETUP), *coded, *map(new_markdown_cell, [_WRITTEN, _PROSE, _GUIDE])]
