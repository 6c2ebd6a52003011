"""A changed row of any written*.csv is one more entry, which replaces what that row showed.

A row's key holds the ledger's version when it was written, and that says what it showed. A
marker's own copy is never rewritten, so its rows also showed what was typed in them since.
"""

import re
from dataclasses import replace
from difflib import get_close_matches

from hdcourse.marking.ledger import Ledger
from hdcourse.marking.marking_sheet import ABSENT, COMMON, Line, as_cell, marker_of
from hdcourse.marking.marks import EARLIER, Entry, Key, Mark, mark_of
from hdcourse.marking.papers import Paper
from hdcourse.marking.results import NOT_FOUND, Row
from hdcourse.running.exam import BLANK
from hdcourse.submissions.matching import Directory
from hdcourse.tables import number

_MOST_SLIPS = 20
_TO_CHECK = re.compile(r"(?i)delete this note")
# The grader's own notes. Those of earlier releases have no brackets.
_OUR_NOTES = re.compile(
    r"(?s)\[.*\]|(Marked before|Not counted:|Markers disagree:|Check the mark)"
    rf".*(this note|type none|that counts)\.|{ABSENT}|{BLANK}|{NOT_FOUND}"
)


class Slip(Exception):
    """Something on a line that the marker has to mend."""


class TypedRows:
    """`papers` are as the markers last saw them, and `rows` are today's."""

    def __init__(self, ledger: Ledger, papers: dict[str, Paper], rows: list[Row]) -> None:
        self._ledger, self._papers = ledger, papers
        self.outdated: list[str] = []  # rows of written.csv whose mark has since been replaced
        self._directory = Directory((id_, one.student, one.signs) for id_, one in papers.items())
        self._answers = {row.key(result): (row, result) for row in rows for result in row.results}

    def take(self, file: str, lines: list[Line]) -> list[str]:
        """Adds what is new to the ledger. Gives the slips, if any."""
        slips, joined = dict[int, str](), dict[Key, Line]()

        def note(line: Line, slip: Slip) -> None:
            slips[line.number] = f"({line['student']:.40}, {line['task']:.40}): {slip}"

        for line in lines:
            try:
                key = self._checked_key(line) if line.key else self._key_by_name(line)
                joined[key] = _together(joined.get(key, line), line)
                self._require_nothing_else_typed(line, key)
            except Slip as slip:
                note(line, slip)
                if len(slips) >= _MOST_SLIPS:
                    break
        for key, line in joined.items():
            try:
                self._take(line, key, file)
            except Slip as slip:
                note(line, slip)
        return [f"  row {row} {slip}" for row, slip in sorted(slips.items())[:_MOST_SLIPS]]

    def _take(self, line: Line, key: Key, file: str) -> None:
        history = self._ledger.history(key)
        later = [entry for entry in history if entry.version > line.version]
        own = [entry for entry in later if entry.file == file != COMMON]
        if not (line["mark"] or line["comment"]):  # an empty cell erases nothing
            return
        shown = mark_of(key, (one for one in history if one not in later or one in own))
        entry = _entry(line, key, shown, file)
        if entry and own:
            held = [*own, *self._ledger.mark(key, line.version).entries]
            if _says_the_same(own[-1], entry, line):
                return
            # A change of mind cannot be told from an older copy that was put back, so both stand.
            if entry.mark != shown.points and any(one.mark == entry.mark for one in held):
                entry = replace(entry, replaces=())
            self._ledger.add(entry)
        elif entry and not any(_is_repeated(one, entry) for one in later):
            self._ledger.add(entry)
        elif line["mark"] and any(one.file == file == COMMON for one in later):
            now = self._ledger.mark(key)
            self.outdated += [f"{line['student']} ({key.task})"] * (
                now.points != number(line["mark"])
            )

    def _checked_key(self, line: Line) -> Key:
        assert line.key
        key, advice = self._ledger.today(line.key), "In a copied row, delete the key."
        if key.task.casefold() != line["task"].casefold():
            raise Slip(f"its key is another task's. {advice}")
        paper = self._papers.get(key.paper)
        if paper and key.paper == line.key.paper:
            # A name that is nobody's has been spoilt by the spreadsheet, as 007 is to 7.
            named = {id_: self._papers[id_] for id_ in self._directory.find(line["student"])}
            if named and paper.identity not in {one.identity for one in named.values()}:
                raise Slip(f"its key is that of another student, {paper.student}. {advice}")
            if line["exercise"] in {one.exercise for one in named.values()} - {paper.exercise}:
                raise Slip(f"its key is that of another sheet, {paper.exercise}. {advice}")
        if key.out_of is None and paper and key.task in paper.answers:
            return key._replace(out_of=paper.answers[key.task][1])
        return key

    def _key_by_name(self, line: Line) -> Key:
        papers = {id_: self._papers[id_] for id_ in self._directory.find(line["student"])}
        found = {
            self._ledger.today(paper.key(id_, task)): paper
            for id_, paper in papers.items()
            for task in paper.answers
            if task.casefold() == line["task"].casefold()
            and line["exercise"].casefold() in ("", paper.exercise.casefold())
        }
        found = {key: paper for key, paper in found.items() if paper.file == line["file"]} or found
        if len({(paper.identity, paper.exercise) for paper in found.values()}) == 1:
            found = {key: paper for key, paper in found.items() if paper.present} or found
        if len(found) > 1:
            raise Slip("it has no key, and fits several files. Fill in its exercise or file.")
        if not found:
            known = [f"{p.student}, {task}" for p in self._papers.values() for task in p.answers]
            near = get_close_matches(f"{line['student']}, {line['task']}"[:200], known, n=1)
            hint = f" The nearest is {near[0]!r}." if near else ""
            raise Slip(f"it has no key, and no graded file has this student and task.{hint}")
        return next(iter(found))

    def _require_nothing_else_typed(self, line: Line, key: Key) -> None:
        """The other columns are written afresh, so words typed there would be lost."""
        row, result = self._answers.get(key, (None, None))
        is_from_0_1 = line.key and line["key"].count("/") == 2  # its notes quote the checks
        if not is_from_0_1 and (note := _OUR_NOTES.sub("", line["note"]).strip()):
            raise Slip(f"its note holds {note!r:.40}. Move that to comment, or delete it.")
        if line["max_points"] and key.out_of not in (None, number(line["max_points"])):
            raise Slip("its max_points is not the task's. Empty that cell; a mark goes under mark.")
        if row and result and key == line.key and line["answer"] != (given := as_cell(row, result)):
            # A spreadsheet may spoil accents and line ends, but it adds no words.
            words = re.findall(r"(?<!\S)[a-z]+(?![^\s.,:;!)\]])", line["answer"].casefold())
            if added := [word for word in words if word not in given.casefold()]:
                raise Slip(f"{added[0]!r:.40} was added to its answer. Move that to comment.")


def _entry(line: Line, key: Key, shown: Mark, file: str) -> Entry | None:
    """What the row says, unless it is as it was shown."""
    mark = _mark(line, key, shown) if line["mark"] else shown.points
    comment = line["comment"] or shown.comment
    comment = "" if comment.casefold() == "none" else comment
    is_same_mark = mark == shown.points and not (shown.disagreement and line["mark"])
    is_unchecked = bool(_TO_CHECK.search(line["note"])) if "note" in line.cells else shown.is_stale
    is_confirmed = shown.is_stale and not is_unchecked
    if is_same_mark and comment.split() == shown.comment.split() and not is_confirmed:
        return None
    if shown.disagreement and not line["mark"]:
        raise Slip("markers disagree on it, so a new comment needs the mark that counts.")
    if is_unchecked and (is_same_mark or not shown):
        key = shown.entries[0].key if shown else key._replace(answer=EARLIER)
    return Entry(key, mark, comment, shown.ids, marker_of(file), line["student"], file)


def _mark(line: Line, key: Key, shown: Mark) -> float | None:
    text = line["mark"].rstrip("! ")  # release 0.2 asked for the sign in some rows
    if text.casefold() == "none":
        return None
    mark, most = number(text), float("inf") if key.out_of is None else key.out_of
    is_left = shown.is_stale and mark == shown.points and _TO_CHECK.search(line["note"])
    if mark is None or (mark > most and not is_left):
        raise Slip(f"the mark {text!r:.40} should be a number from 0 to {most:g}.")
    return round(mark, 4)  # as it is written back


def _says_the_same(last: Entry, new: Entry, line: Line) -> bool:
    """Whether the row is as it was last read. Release 0.2 joined other markers' comments to it."""
    is_confirmed = line.key and new.key != last.key and new.mark == last.mark
    is_same_comment = new.comment == last.comment or (new.comment or "\0") in last.comment.split(
        "\n\n"
    )
    return last.mark == new.mark and is_same_comment and not is_confirmed


def _is_repeated(earlier: Entry, new: Entry) -> bool:
    """Whether the row was read before: in another copy, or in written.csv as it was then."""
    is_same_row = earlier.replaces == new.replaces or earlier.file == new.file
    return is_same_row and (earlier.mark, earlier.comment) == (new.mark, new.comment)


def _together(first: Line, line: Line) -> Line:
    """Two rows of one file for one answer have to agree."""
    if line.key and first.key and line["student"].casefold() != first["student"].casefold():
        raise Slip(f"row {first.number} has the same key. In a copied row, delete the key.")
    for column in ("mark", "comment"):
        said = {number(one[column]) or one[column] for one in (first, line) if one[column]}
        if len(said) > 1:
            raise Slip(f"row {first.number} gives this answer a different {column}.")
    cells = {column: line[column] or first[column] for column in ("mark", "comment")}
    kept = first if first.key else line
    return replace(kept, cells=kept.cells | cells)
