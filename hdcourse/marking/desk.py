"""What the marking page shows: the answers in a pile for each task, and the marks given to them."""

from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from urllib.parse import urlencode

from hdcourse.marking.ledger import open_ledger
from hdcourse.marking.marks import Entry
from hdcourse.marking.results import Heading, Question, Result, Row
from hdcourse.submissions.matching import Directory, words
from hdcourse.tables import number

MAX_COMMENT = 10_000  # characters


@dataclass
class Pile:
    exercise: str
    task: Heading
    question: Question
    answers: list[tuple[Row, Result]] = field(default_factory=list)

    @property
    def waiting(self) -> list[int]:
        return [place for place, (_, result) in enumerate(self.answers) if result.is_waiting]

    @property
    def comments(self) -> list[tuple[float | None, str]]:
        """Those that stand on this task, with their marks, the commonest first."""
        marks = (result.mark for _, result in self.answers if not result.held)
        return [
            one
            for one, _ in Counter((m.points, m.comment) for m in marks if m.comment).most_common()
        ]

    def place_of(self, paper: str) -> int:
        """Or else of the first answer that waits."""
        places = [place for place, (row, _) in enumerate(self.answers) if row.paper == paper]
        return (places or self.waiting or [0])[0]

    def link(self, place: int | None = None) -> str:
        paper = "" if place is None else self.answers[place % len(self.answers)][0].paper
        return "/answer?" + urlencode(
            {"sheet": self.exercise, "task": self.task.id, "paper": paper}
        )


class Desk:
    def __init__(self, folder: Path, marker: str) -> None:
        self.folder, self.marker = folder, marker
        self._run: int | None = None
        self.rows: list[Row] = []
        self.piles: dict[tuple[str, str], Pile] = {}

    def refresh(self) -> None:
        """Another marker, or another run of `grade`, may have been at work."""
        with open_ledger(self.folder) as ledger:
            if ledger.run_stamp != self._run and (grading := ledger.last_run()):
                # The order of the papers' ids says nothing of whose they are.
                self.rows = sorted((r for r in grading.rows if r.results), key=lambda r: r.paper)
                self.piles, self._run = {}, ledger.run_stamp
                for row in sorted(self.rows, key=lambda row: row.exercise):
                    for result in row.results:
                        question = grading.questions[row.exercise][result.task.id]
                        empty = Pile(row.exercise, result.task, question)
                        pile = self.piles.setdefault((row.exercise, result.task.id), empty)
                        pile.answers.append((row, result))
            ledger.give_marks(self.rows)

    def papers_of(self, wanted: str) -> list[Row]:
        """By a name or an id, or else by a part of a name."""
        directory = Directory((n, row.student.name, row.signs) for n, row in enumerate(self.rows))
        parts = words(wanted)
        return [self.rows[n] for n in dict.fromkeys(directory.find(wanted))] or [
            row for row in self.rows if parts and all(p in "".join(words(row.name)) for p in parts)
        ]

    def after(self, pile: Pile, place: int) -> str:
        """The next answer that waits: in this pile, or in another. At last, the list of tasks."""
        others = [one for one in pile.waiting if one != place]
        if others:
            return pile.link(next((one for one in others if one > place), others[0]))
        return next((p.link() for p in self.piles.values() if p.waiting and p is not pile), "/")

    def give(
        self, paper: str, task: str, fingerprint: str, typed: str, comment: str, replaces: str
    ) -> dict[str, str]:
        """Adds an entry. `replaces` has the ids of those that the page showed."""
        self.refresh()
        answers = ((row, one) for row in self.rows if row.paper == paper for one in row.results)
        shown = task, fingerprint
        found = [
            (r, a) for r, a in answers if (a.task.id, f"{a.fingerprint}/{a.task.points}") == shown
        ]
        if not found:
            raise ValueError(
                "The class has been graded again, and this answer has changed. Reload."
            )
        (row, result), mark = found[0], number(typed)
        if typed and (mark is None or mark > result.task.points):
            raise ValueError(f"A mark is a number from 0 to {result.task.points:g}.")
        if not typed and len(replaces.split()) > 1 and result.mark.disagreement:
            raise ValueError("Markers disagree on this answer. Give the mark that counts.")
        if len(comment) > MAX_COMMENT:
            raise ValueError(f"A comment may have {MAX_COMMENT:,} characters.")
        with open_ledger(self.folder) as ledger:
            ids = tuple(
                e.id for e in ledger.history(row.key(result)) if str(e.id) in replaces.split()
            )
            mark, comment = mark and round(mark, 4), comment.replace("\r\n", "\n")
            entry = ledger.add(Entry(row.key(result), mark, comment, ids, self.marker, row.name))
            result.mark = ledger.mark(entry.key)
        # Two marks at once are settled by someone who has seen both.
        problem = f"{result.held} Reload to settle it." * bool(result.mark.disagreement)
        return {"replaces": str(entry.id), "problem": problem}
