"""What is known of each submitted file. The marking page and all reports need nothing else."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from hashlib import sha256

from hdcourse.marking.marks import Key, Mark
from hdcourse.running.exam import BLANK, Outcome
from hdcourse.submissions.answers import Work
from hdcourse.submissions.cells import Cell
from hdcourse.submissions.sheets import Sheet, Task
from hdcourse.submissions.students import Student

NOT_FOUND = "No answer cell was found."
INLINE_PICTURE = re.compile(r"data:image/[\w.+-]+;base64,[\w+/=]+(\r?\n[\w+/=]{40,})*", re.ASCII)


def digest(text: str) -> str:
    return sha256(text.encode()).hexdigest()[:10]


@dataclass(frozen=True)
class Heading:
    id: str
    title: str
    points: float
    is_tested: bool  # or else a person marks it


@dataclass(frozen=True)
class Question:
    asked: Cell | None
    guide: str


@dataclass
class Result:
    task: Heading
    cells: list[Cell]  # the answer
    context: list[tuple[int, Cell]]  # others that a marker should see, with their numbers
    outcome: Outcome  # it has no points if a person has to give them
    fingerprint: str  # of what a marker judges: a mark holds only while this stays the same
    mark: Mark = Mark()

    @property
    def points(self) -> float | None:
        if self.mark.is_stale or self.mark.disagreement:
            return None
        return self.outcome.points if self.mark.points is None else self.mark.points

    @property
    def is_waiting(self) -> bool:
        return self.points is None

    @property
    def is_overridden(self) -> bool:
        return None not in (self.points, self.outcome.points) and self.points != self.outcome.points

    @property
    def is_blank(self) -> bool:
        return self.outcome.message == BLANK

    @property
    def held(self) -> str:
        """Why it waits, unless it is just a written answer that nobody has read yet."""
        if self.mark.disagreement:
            return f"Markers disagree: {self.mark.disagreement}."
        if self.mark.is_stale:
            old = self.mark.entries[0].key
            if old.answer == self.fingerprint and old.out_of not in (None, self.task.points):
                return f"Its mark was given out of {old.out_of:g}, not {self.task.points:g}."
            return "Its mark was given to an earlier answer, or before its result changed."
        return self.outcome.held * self.is_waiting

    @property
    def source(self) -> str:
        return _source(self.cells)

    @property
    def answer(self) -> str:
        """As plain text, with a written answer's saved output."""
        printed = [f"[saved output]\n{cell.printed}" for cell in self.cells if cell.printed]
        text = INLINE_PICTURE.sub("picture", self.source)
        return "\n\n".join([text, *printed * (not self.task.is_tested)])

    @property
    def has_pictures(self) -> bool:
        shown = (c.attachments or (c.figures and not self.task.is_tested) for c in self.cells)
        return any(shown) or bool(INLINE_PICTURE.search(self.source))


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
    exercise: str = ""
    results: list[Result] = field(default_factory=list)
    left_out: set[str] = field(default_factory=set)  # tasks of which the file has no trace
    remarks: list[str] = field(default_factory=list)
    private_remarks: list[str] = field(default_factory=list)  # for the instructor alone
    paper: str = ""  # its id in the ledger
    roster_name: str = ""
    signs: list[str] = field(default_factory=list)  # the names and ids that find it
    adjustments: list[Adjustment] = field(default_factory=list)
    undecided: str = ""  # why an adjustment is still to come

    def key(self, result: Result) -> Key:
        return Key(self.paper, result.task.id, result.fingerprint, result.task.points)

    @property
    def name(self) -> str:
        return self.roster_name or self.student.name

    @property
    def points(self) -> float:
        return sum(result.points or 0 for result in self.results)

    @property
    def total(self) -> float:
        return max(0, self.points + sum(one.points for one in self.adjustments))

    @property
    def max_points(self) -> float:
        return sum(result.task.points for result in self.results)

    @property
    def points_to_mark(self) -> float:
        return sum(r.task.points for r in self.results if r.is_waiting)

    @property
    def is_final(self) -> bool:
        """Whether its points are the student's mark for the sheet."""
        is_open = self.points_to_mark or any(result.held for result in self.results)
        return self.status == "graded" and bool(self.results) and not (is_open or self.undecided)

    @property
    def all_remarks(self) -> list[str]:
        """For the instructor."""
        tasks = defaultdict(list)
        for result in (result for result in self.results if result.held):
            tasks[result.held].append(result.task.id)
        held = [f"Held: {', '.join(theirs)}. {why}" for why, theirs in tasks.items()]
        return self.private_remarks + self.remarks + held

    @property
    def page(self) -> str:
        """A student's files share a feedback page, unless they may be two students'."""
        apart = self.status == "duplicate" and not self.student.numbered
        name = re.sub(r"\W+", "-", self.student.name.casefold())[:40].strip("-") or "student"
        # The digest keeps apart two names that differ only in what was replaced.
        return f"feedback/{name}-{digest(self.student.identity + self.file * apart)[:6]}.html"


@dataclass
class Grading:
    """What one run of `hdteach grade` found."""

    rows: list[Row]
    questions: dict[str, dict[str, Question]]  # by sheet and task
    notices: list[str]
    to_do: list[str]


def questions_of(sheet: Sheet) -> dict[str, Question]:
    return {task.id: Question(task.question, task.guide) for task in sheet.tasks}


def result_of(task: Task, work: Work, outcome: Outcome | None) -> Result:
    """Only a task with tests has an outcome. Stored marks depend on the fingerprint's formula."""
    cells = work.answers.get(task.id, [])
    judged = _source(cells) + "".join(data for cell in cells for _, data in cell.attachments)
    context = work.edited_question(task)
    if outcome:  # the answer may have been mended in another cell, so its result counts too
        judged += "\nheld" if outcome.held else f"\n{outcome.passed or outcome.points or False}"
        context = [cell for cell in work.cells if cell.is_code] if outcome.held else []
    elif not task.stub:  # nbgrader's task cells may ask about any part of the notebook
        judged += "".join(cell.source for cell in work.own)
        outcome = Outcome(None)
    elif task.id not in work.answers:
        outcome, context = Outcome(None, message=NOT_FOUND), work.own
    else:
        outcome = Outcome(None) if cells else Outcome(0, message=BLANK)
    heading = Heading(task.id, task.title, task.points, bool(task.test))
    shown = set(context) if outcome.held else set(context) - set(cells)
    numbered = [(number, cell) for number, cell in enumerate(work.cells, 1) if cell in shown]
    return Result(heading, cells, numbered, outcome, digest(judged))


def _source(cells: list[Cell]) -> str:
    return "\n\n".join(cell.source.strip() for cell in cells)
