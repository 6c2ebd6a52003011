"""What becomes of a line's mark and comment, given all that has been marked since it was written.

A line carries the ledger's version at the time when it was written. So what the marker typed can
be told from what was already there, even in an old copy.
"""

from dataclasses import replace

from hdcourse.marking.edits import Slip, insists, typed
from hdcourse.marking.ledger import Key, Ledger, Past
from hdcourse.marking.marking_sheet import Line
from hdcourse.marking.marks import COMMON, Mark, Said, Voices, words
from hdcourse.marking.results import digest


class Merge:
    """With no version, the file was not written by the grader, and its marker has seen nothing."""

    def __init__(self, line: Line, key: Key, version: int | None, ledger: Ledger) -> None:
        self._line, self._key, self._version = line, key, version
        self._shown, self._now = ledger.mark(key, version or 0), ledger.mark(key)
        self._later = [entry for entry in ledger.history(key) if entry.version > (version or 0)]
        self._typed, self._unchecked = typed(line, self._shown)
        self.mark = self._now  # once the line is taken in
        self.outdated = False  # something on the line gave way to a later value

    def from_common(self) -> None:
        """written.csv overrules whatever it showed."""
        for column, value in self._typed.items():
            if value == self._now.value(column):
                continue
            if self._later:
                self._from_older_copy(column, value)
            else:
                self.mark = self.mark.having(column, {COMMON: value})
        if not self._later:
            self.mark = replace(self.mark, unchecked=self._unchecked)

    def _from_older_copy(self, column: str, value: Said) -> None:
        shown, current, voices = self._shown, self._now.value(column), self._now.voices(column)
        if self._version is not None and (COMMON, value) in voices.items():
            return
        was_shown = value == shown.value(column) and value not in (None, "")
        is_disputed = column == "mark" and value in voices.values()
        marks = [entry.mark for entry in self._later]
        was_given = any(value in (m.value(column), *m.voices(column).values()) for m in marks)
        only_others_changed = voices.get(COMMON) in (None, shown.voices(column).get(COMMON))
        if was_shown or (was_given and not is_disputed):
            self.outdated = True
        elif self._version is None or insists(self._line) or current == shown.value(column):
            self._say(COMMON, column, value, instead_of=voices)
        elif only_others_changed and voices.keys() - {COMMON}:
            self._say(COMMON, column, value, instead_of=self._seen(column))
        else:
            since = repr(current)[:60] if column == "comment" and current else words(current)
            raise Slip(
                f"it is from an older copy of the file, and the {column} has since become {since}. "
                "Empty the cell to keep that, or put ! after the mark to overrule it."
            )

    def from_marker(self, file: str, said: Past, before: Mark) -> Past:
        """A marker's own file stays in the folder, so only a cell that has changed is news.

        `before` is the mark as this run found it. Gives what is to be added to `said`.
        """
        shown, news = self._shown, {}
        is_as_shown = self._typed.get("mark", shown.points) == shown.points
        if shown.unchecked and not self._unchecked and is_as_shown:  # its note was deleted
            is_confirmed = self._now.votes == shown.votes
            self.mark = replace(self.mark, unchecked=self._now.unchecked and not is_confirmed)
        for column, value in self._typed.items():
            place = f"{self._key.paper}/{self._key.task}/{self._version}/{column}"
            past = said.get(place, [_trace(shown.value(column))] if shown.voices(column) else [])
            cell = _trace(value) + "!" * (column == "mark" and insists(self._line))
            if past[-1:] != [cell]:
                goes_back = cell in past or f"{cell}!" in past
                if self._is_overruled(file, column, value, place not in said, goes_back):
                    self.outdated = True
                elif column == "comment":
                    self._say(file, column, value, instead_of=self._seen(column))
                else:
                    self._vote(file, value, place not in said, goes_back, before)
                news[place] = [*past, cell]
        return news

    def _is_overruled(
        self, file: str, column: str, value: Said, is_new: bool, goes_back: bool
    ) -> bool:
        """Whether an older copy, perhaps under a new name, repeats what was since put right."""
        voices = self._now.voices(column)
        if value in (self._now.value(column), *voices.values()):
            return False
        if goes_back:
            return column == "comment" or file not in voices
        later = [e.mark for e in self._later if e.key == self._key or not self._line.key]
        was_given = is_new and any(value in mark.voices(column).values() for mark in later)
        is_settled = COMMON in voices or not voices or insists(self._line)
        return was_given and (column == "comment" or is_settled)

    def _vote(self, file: str, value: Said, is_new: bool, goes_back: bool, before: Mark) -> None:
        now, overrules = self._now, insists(self._line) and not goes_back
        if (
            now.unchecked
            and value == now.points
            and not self._line.key
            and (is_new or not overrules)
        ):
            return  # with no key, it may well be meant for the earlier answer
        former = f"{file} as it was"
        others = {one: points for one, points in now.votes.items() if one not in (file, former)}
        if goes_back and not others and file in now.votes:
            # A change of mind cannot be told from an older copy put back, so both values stand.
            earlier = now.votes.get(former, now.votes[file])
            others = {} if earlier == value else {former: earlier}
        self.mark = self.mark.having("mark", others)
        if overrules:
            self._say(file, "mark", value, instead_of=before.votes)
        elif value is not None or file not in now.votes or goes_back:  # else it is withdrawn
            seen = {} if self._shown.disagreement else self._seen("mark")
            self._say(file, "mark", value, instead_of={COMMON: seen.get(COMMON, "")})

    def _seen(self, column: str) -> Voices:
        """What the line showed, and has stood ever since. An added row showed nothing."""
        later = [entry.mark.voices(column).items() for entry in self._later]
        shown = self._shown.voices(column).items() if self._line.key else ()
        return dict(voice for voice in shown if all(voice in voices for voices in later))

    def _say(self, file: str, column: str, value: Said, instead_of: Voices) -> None:
        others = dict(v for v in self.mark.voices(column).items() if v not in instead_of.items())
        if column == "mark":
            others = {} if self._now.unchecked else others  # they are for another answer
            is_checked = file == COMMON or bool(self._now.votes and not self._now.unchecked)
            self.mark = replace(self.mark, unchecked=self._unchecked and not is_checked)
        self.mark = self.mark.having(column, others | {file: value})


def _trace(value: Said) -> str:
    return (
        digest(value) if isinstance(value, str) else str(value if value is None else float(value))
    )
