"""Takes a run from points to marks, by the roster, the deadline and the adjustments."""

from pathlib import Path

from hdcourse.marking.folder import ResultsFolder
from hdcourse.marking.results import Row
from hdcourse.returns import adjustments, standings, upload
from hdcourse.returns.column import find_column
from hdcourse.returns.deadline import Deadline
from hdcourse.returns.lateness import adjust
from hdcourse.returns.matching import Match, match_all
from hdcourse.returns.options import Options
from hdcourse.returns.roster import read_roster


class Registrar:
    """Its files are read before any notebook is run, so that a slip in one is heard of at once."""

    def __init__(self, out: Path, given: Options) -> None:
        self._options = options = given.after_those_in(out)
        self._roster = read_roster(Path(options.roster)) if options.roster else None
        self._column = find_column(self._roster, options.column) if self._roster else None
        self._deadline = Deadline(options.deadline, options.late) if options.deadline else None
        self._requests = adjustments.read_requests(out / "adjustments.csv", self._deadline)
        self._matches: dict[str, Match] = {}

    def adjust(self, rows: list[Row]) -> list[str]:
        if self._roster:
            self._matches = match_all([row.student for row in rows], self._roster)
        return adjust(rows, self._deadline, self._requests, self._matches)

    def write_marks(self, out: ResultsFolder, rows: list[Row]) -> list[str]:
        self._options.keep_in(out)
        if not (out.path / "adjustments.csv").exists():
            out.write("adjustments.csv", "\ufeff" + ",".join(adjustments.COLUMNS) + "\r\n")
        totals = standings.standings(rows, self._roster, self._matches)
        out.write("totals.csv", standings.as_table(totals))
        notices = [
            f"{row.student.name} has {row.total:g} of {row.max_points:g} after adjustments."
            for row in rows
            if row.total > row.max_points
        ]
        notices += [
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
