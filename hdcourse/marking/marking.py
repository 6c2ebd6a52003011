"""Takes written.csv, or a marker's own copy of it, into the ledger."""

from collections import defaultdict
from dataclasses import replace
from difflib import get_close_matches

from hdcourse.marking import edits
from hdcourse.marking.edits import Slip
from hdcourse.marking.fingerprints import answer_in, fingerprint, points_in
from hdcourse.marking.ledger import (
    MIGRATED,
    Entry,
    Key,
    Ledger,
    Origin,
    Past,
    Reading,
)
from hdcourse.marking.marking_sheet import Line
from hdcourse.marking.marks import COMMON
from hdcourse.marking.merging import Merge
from hdcourse.marking.papers import Paper
from hdcourse.marking.results import Result, Row, digest
from hdcourse.marking.strays import Strays

_MOST_SLIPS = 20

Answers = dict[Key, tuple[Row, Result]]


class Marking:
    """`before` is the papers as the marker saw them, and `answers` is today's."""

    def __init__(
        self, ledger: Ledger, before: dict[str, Paper], answers: Answers, strays: Strays
    ) -> None:
        self._ledger, self._before, self._answers, self._strays = ledger, before, answers, strays
        self._by_name: dict[str, dict[str, Paper]] = defaultdict(dict)
        for id_, paper in [*ledger.papers.items(), *before.items()]:
            self._by_name[paper.student.casefold()][id_] = paper
        self._lines: dict[Key, Line] = {}
        self.notices: list[str] = []

    def take(self, file: str, lines: list[Line], version: int) -> list[str]:
        """Add the lines' new marks to the ledger under `version`. Gives the slips, if any."""
        # A line with no version of its own was typed into the file, or is from release 0.1.
        typed_at = max((line.version for line in lines if line.version is not None), default=None)
        if typed_at is None and any(line.key for line in lines):
            typed_at = 0 if self._before else MIGRATED
        reading = Reading() if file == COMMON else self._ledger.readings.setdefault(file, Reading())
        known, reading.lines, self._lines = reading.lines, {}, {}
        new: dict[Key, Entry] = {}
        said: Past = {}
        slips, outdated = [], []
        for line in lines:
            try:
                # A line that was read before is not judged again: the class may have changed since.
                trace = digest(repr(sorted(line.cells.items())))
                key = Key(*known[trace]) if trace in known else self._key(line, typed_at)
                key = self._with_points(key)
                if trace not in known:
                    self._check(line, key)
                line, reading.lines[trace] = self._joined(line, key), key
                if trace in known or not (line["mark"] or line["comment"]):
                    continue
                at = typed_at if line.version is None else line.version
                merge = Merge(line, key, at, self._ledger)
                if file == COMMON:
                    merge.from_common()
                else:
                    said |= merge.from_marker(
                        file, reading.said, self._ledger.mark(key, version - 1)
                    )
                outdated += [f"{line['student']}, {key.task}"] * merge.outdated
                if merge.mark != self._ledger.mark(key):
                    new[key] = Entry(key, version, merge.mark, self._origin(line, key), file)
            except Slip as slip:
                slips.append(
                    f"  row {line.number} ({line['student']:.40}, {line['task']:.40}): {slip}"
                )
            if len(slips) == _MOST_SLIPS:
                break
        if outdated:
            self.notices.append(
                f"{file} was an older copy. Later marks and comments were kept for: "
                f"{'; '.join(outdated)}. Open {COMMON} afresh to change them."
            )
        reading.said |= said
        for entry in new.values():
            self._ledger.add(entry)
        return slips

    def _key(self, line: Line, typed_at: int | None) -> Key:
        if not line.key:
            return self._key_by_name(line, typed_at)
        key, advice = line.key, "In a copied row, delete the key."
        if key.paper not in self._ledger.papers:
            key = self._strays.home(key, Origin(line["student"], line["exercise"], line["file"]))
        if key.task.casefold() != line["task"].casefold():
            raise Slip(f"its key is another task's. {advice}")
        if paper := self._ledger.papers.get(key.paper):
            # A name that is nobody's has been spoilt by the spreadsheet, as 007 is to 7.
            named = self._by_name.get(line["student"].casefold(), {})
            others = {one.identity for one in named.values()} - {paper.identity}
            if others and key.paper not in named and line.version is not None:
                raise Slip(f"its key is that of another student, {paper.student}. {advice}")
            sheets = {one.exercise for one in named.values()}
            was = self._before.get(key.paper, paper).exercise
            if line["exercise"] in sheets - {paper.exercise, was}:
                raise Slip(f"its key is that of another sheet, {paper.exercise}. {advice}")
        return key

    def _with_points(self, key: Key) -> Key:
        """An older key lacks the task's points. They are those first known for its answer."""
        paper = self._before.get(key.paper) or self._ledger.papers.get(key.paper)
        if points_in(key.answer) is not None or not paper or key.task not in paper.most:
            return key
        marked = (e.key for e in self._ledger.history(key) if answer_in(e.key.answer) == key.answer)
        return next(marked, key._replace(answer=fingerprint(key.answer, paper.most[key.task])))

    def _key_by_name(self, line: Line, typed_at: int | None) -> Key:
        found = {
            Key(id_, task, answer): paper
            for id_, paper in self._by_name.get(line["student"].casefold(), {}).items()
            for task, answer in paper.answers.items()
            if task.casefold() == line["task"].casefold()
            and line["exercise"].casefold() in ("", paper.exercise.casefold())
        }
        found = {key: paper for key, paper in found.items() if paper.file == line["file"]} or found
        if len({paper.exercise for paper in found.values()}) == 1:
            found = {key: paper for key, paper in found.items() if paper.present} or found
        if len(found) > 1:
            raise Slip("it has no key, and fits several files. Fill in its exercise or file.")
        if not found:
            raise Slip(
                f"it has no key, and no graded file has this student and task.{self._hint(line)}"
            )
        ((key, paper),) = found.items()
        is_new = all(entry.version <= (typed_at or 0) for entry in self._ledger.history(key))
        if typed_at is not None and typed_at < paper.changed and is_new and not edits.insists(line):
            raise Slip(
                "it is from an older copy of the file, and the student's work or its points have "
                "changed since. Delete the row, or put ! after the mark to give it all the same."
            )
        return key

    def _hint(self, line: Line) -> str:
        names = get_close_matches(line["student"].casefold()[:100], self._by_name, n=3, cutoff=0.5)
        known = [f"{n}, {t}" for n in names for p in self._by_name[n].values() for t in p.answers]
        near = get_close_matches(f"{line['student']}, {line['task']}".casefold()[:200], known, n=1)
        return f" The nearest is {near[0]!r}." if near else ""

    def _check(self, line: Line, key: Key) -> None:
        versions = (self._ledger.papers.get(key.paper), self._before.get(key.paper))
        most = [paper.most[key.task] for paper in versions if paper and key.task in paper.most]
        most += [points for points in [points_in(key.answer)] if points is not None]
        row, result = self._answers.get(key, (None, None))
        is_from_0_1 = line.key and line.version is None  # whose notes may be a check's messages
        if not is_from_0_1 or (result and not result.task.test):
            answer = row.as_cell(result) if row and result and line.version is not None else None
            edits.require_nothing_else_typed(line, answer, set(most))
        if line["mark"]:
            edits.points_of(line, *most[:1])

    def _joined(self, line: Line, key: Key) -> Line:
        """Two lines for one answer have to agree."""
        first = self._lines.setdefault(key, line)
        if line.key and first.key and line["student"].casefold() != first["student"].casefold():
            raise Slip(f"row {first.number} has the same key. In a copied row, delete the key.")
        marks = {edits.points_of(one) for one in (first, line) if one["mark"]}
        if len(marks) > 1 or len({first["comment"], line["comment"]} - {""}) > 1:
            what = "mark" if len(marks) > 1 else "comment"
            raise Slip(f"row {first.number} gives this answer a different {what}.")
        cells = {name: line[name] or first[name] for name in ("mark", "comment")}
        self._lines[key] = replace(line, cells=line.cells | cells)
        return self._lines[key]

    def _origin(self, line: Line, key: Key) -> Origin:
        if paper := self._ledger.papers.get(key.paper):
            return Origin(paper.student, paper.exercise, paper.file)
        return Origin(line["student"], line["exercise"], line["file"])
