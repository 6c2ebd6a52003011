"""What is known of each submitted file, from which all the reports are written."""

import re
from dataclasses import dataclass, field
from hashlib import sha256

from hdcourse.marking.fingerprints import fingerprint
from hdcourse.submissions.answers import Work
from hdcourse.submissions.cells import Cell
from hdcourse.submissions.sheets import Sheet, Task
from hdcourse.submissions.students import Student

BLANK, NOT_FOUND = "Not attempted.", "No answer cell was found."
_CELL_LENGTH = 20_000  # a spreadsheet's cell holds 32,767 characters
INLINE_PICTURE = re.compile(r"data:image/[\w.+-]+;base64,[\w+/=]+(\r?\n[\w+/=]{40,})*", re.ASCII)


def digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:10]


@dataclass
class Result:
    task: Task
    answer: str  # without its pictures
    pictures: list[str]  # data addresses
    fingerprint: str  # of what a marker would judge: a mark holds only while this stays the same
    fingerprint_0_1: str  # the same, as marks of format 1 have it
    points: float | None  # None until a person has marked it
    message: str
    cells: list[Cell]
    comment: str = ""
    unchecked: bool = False  # the mark was given to an earlier answer, or out of other points
    disagreement: str = ""  # who gives which mark; there are no points until it is settled
    automatic: float | None = None  # the grader's own points, where a marker changed them
    markers: str = ""  # who gave the mark

    @property
    def is_waiting(self) -> bool:
        return self.points is None or self.unchecked


@dataclass(frozen=True)
class Adjustment:
    points: float  # 0 for an extension, or for lateness that costs nothing
    reason: str  # as the student reads it


@dataclass
class Row:
    student: Student
    file: str
    content: str = ""  # a digest
    status: str = "graded"
    sheet: Sheet | None = None
    results: list[Result] = field(default_factory=list)
    own: list[Cell] = field(default_factory=list)  # what the student wrote, to compare
    left_out: set[str] = field(default_factory=set)  # tasks of which the file has no trace
    remarks: list[str] = field(default_factory=list)
    private_remarks: list[str] = field(default_factory=list)  # for the instructor alone
    adjustments: list[Adjustment] = field(default_factory=list)
    undecided: str = ""  # why an adjustment is still to come

    @property
    def exercise(self) -> str:
        return self.sheet.name if self.sheet else ""

    @property
    def points(self) -> float:
        return sum(result.points or 0 for result in self.results)

    @property
    def total(self) -> float:
        return max(0, self.points + sum(one.points for one in self.adjustments))

    @property
    def points_so_far(self) -> float:
        """Without the marks that are still to be checked."""
        return sum(result.points or 0 for result in self.results if not result.is_waiting)

    @property
    def max_points(self) -> float:
        return sum(result.task.points for result in self.results)

    @property
    def points_to_mark(self) -> float:
        return sum(r.task.points for r in self.results if r.is_waiting)

    @property
    def is_final(self) -> bool:
        """Whether its points are the student's mark for the sheet."""
        is_open = self.points_to_mark or any(result.disagreement for result in self.results)
        return self.status == "graded" and bool(self.results) and not (is_open or self.undecided)

    @property
    def page(self) -> str:
        """A student's files share a feedback page, unless they may be two students'."""
        apart = self.status == "duplicate" and not self.student.numbered
        name = re.sub(r"\W+", "-", self.student.name.casefold())[:40].strip("-") or "student"
        # The digest keeps apart two names that differ only in what was replaced.
        return f"feedback/{name}-{digest(self.student.identity + self.file * apart)[:6]}.html"

    def as_cell(self, result: Result) -> str:
        """An answer as written.csv shows it."""
        is_long = len(result.answer) > _CELL_LENGTH
        more = " and ".join(["pictures"] * bool(result.pictures) + ["text"] * is_long)
        return result.answer[:_CELL_LENGTH] + f"\n\n[See {self.page} for all its {more}.]" * bool(
            more
        )


def result_of(task: Task, work: Work, passed: bool, message: str, partial: float = 0) -> Result:
    cells = work.answers.get(task.id, [])
    source = "\n\n".join(cell.source.strip() for cell in cells)
    attached = [picture for cell in cells for _, picture in cell.attachments]
    pictures: list[str] = []

    def set_apart(inline: re.Match[str]) -> str:
        pictures.append("".join(inline[0].split()))
        return f"picture {len(pictures)}"

    printed = [
        f"[saved output]\n{cell.printed}" for cell in cells if cell.printed and not task.test
    ]
    answer = "\n\n".join([INLINE_PICTURE.sub(set_apart, source), *printed])
    pictures += attached + [figure for cell in cells if not task.test for figure in cell.figures]
    judged = source + "".join(attached)
    points: float | None = None
    if task.test:
        points = task.points if passed else partial
        judged += f"\n{partial or passed}"  # the answer may have been mended in another cell
    if not task.stub:  # nbgrader's task cells may ask about any part of the notebook
        judged += "".join(cell.source for cell in work.own)
    elif task.id not in work.answers:
        message = NOT_FOUND
    elif not source:
        points, message = 0, BLANK
    as_0_1 = source[:20_000] + "\n[cut short here]" * (len(source) > 20_000)
    marked = fingerprint(digest(judged), task.points)
    return Result(task, answer, pictures, marked, digest(as_0_1), points, message, cells)
