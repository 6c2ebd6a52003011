"""Takes a run from points to marks, by the roster, the deadline and the adjustments."""

from pathlib import Path

from hdcourse.marking.folder import ResultsFolder
from hdcourse.marking.results import Row
from hdcourse.returns import adjustments, standings, upload
from hdcourse.returns.column import find_column
from hdcourse.returns.deadline import Deadline
from hdcourse.returns.lateness import adjust
from hdcourse.returns.options import Options
from hdcourse.returns.standings import Standing
from hdcourse.submissions.matching import Match, match_all, signs_of
from hdcourse.submissions.roster import read_roster


class Registrar:
    """Making one reads its files, and so shows any slip in them."""

    def __init__(self, out: Path, given: Options) -> None:
        self._options = options = given.after_those_in(out)
        self._roster = read_roster(Path(options.roster)) if options.roster else None
        self._column = find_column(self._roster, options.column) if self._roster else None
        self._deadline = Deadline(options.deadline, options.late) if options.deadline else None
        self._requests = adjustments.read_requests(out / "adjustments.csv", self._deadline)
        self._matches: dict[str, Match] = {}

    def name(self, rows: list[Row]) -> None:
        """Gives each row the roster's names for it."""
        if self._roster and self._column:
            students = [row.student for row in rows]
            self._matches = match_all(students, self._roster, self._column.assignment)
        for row in rows:
            match = self._matches.get(row.student.identity, Match())
            names = dict.fromkeys(member.name for member in match.members if member.name)
            row.roster_name, row.signs = " & ".join(names), signs_of(row.student, match)

    def adjust(self, rows: list[Row]) -> list[str]:
        return adjust(rows, self._deadline, self._requests, self._matches)

    def standings(self, rows: list[Row]) -> list[Standing]:
        return standings.standings(rows, self._roster, self._matches)

    def write_marks(self, out: ResultsFolder, totals: list[Standing]) -> list[str]:
        self._options.keep_in(out)
        if not (out.path / "adjustments.csv").exists():
            out.write("adjustments.csv", "\ufeff" + ",".join(adjustments.COLUMNS) + "\r\n")
        out.write("totals.csv", standings.as_table(totals))
        notices = [
            f"{path} is not read. If it holds adjustments, save it as adjustments.csv."
            for path in sorted(out.path.glob("[Aa]djustment*"))
            if not path.samefile(out.path / "adjustments.csv")
        ]
        if self._column:
            return notices + upload.write_upload(out, self._column, totals, self._matches)
        for name in ("upload.csv", "feedback.zip"):  # with no roster, they would go out of date
            if (out.path / name).exists():
                out.withdraw(name)
        return notices

    def pack_feedback(self, out: ResultsFolder, rows: list[Row]) -> None:
        if self._roster:
            upload.write_feedback_zip(out, rows, self._matches)
