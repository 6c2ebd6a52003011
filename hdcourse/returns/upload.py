"""The way back to the platform: upload.csv and feedback.zip."""

from io import BytesIO
from pathlib import PurePosixPath
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from hdcourse.marking.folder import ResultsFolder
from hdcourse.marking.results import Row
from hdcourse.returns.column import Column
from hdcourse.returns.standings import Standing
from hdcourse.submissions.matching import Match
from hdcourse.tables import number


def write_upload(
    out: ResultsFolder, column: Column, standings: list[Standing], matches: dict[str, Match]
) -> list[str]:
    """Only a student whose mark is final has a row. Gives what the instructor should be told."""
    points, notices = {}, [match.oddity for match in matches.values() if match.oddity]
    for one in standings:
        if one.member and one.points is not None:
            old = one.member.record[column.place]
            if column.is_closed(one.member.record):
                notices.append(
                    f"{one.member} is excused or locked, so their {one.points:g} is left out."
                )
                continue
            if number(old) not in (None, round(one.points, 2)):
                notices.append(f"{one.member} had {old} on the roster, and now has {one.points:g}.")
            points[one.member.record.number] = one.points
            notices += [f"{one.member}: {one.note}"] * bool(one.note)
    out.write("upload.csv", column.filled(points))
    for most in {one.max_points for one in standings if one.max_points} - {column.most}:
        if column.most:
            notices.append(
                f"The marks are out of {most:g}, but {column.name!r} is out of {column.most:g}. "
                f"They are not scaled: set it to {most:g} on the platform before you upload."
            )
    filled = f"{len(points)} of {len(column.roster.members)} students, in {column.name!r}"
    return [f"upload.csv has the marks of {filled}.", *notices]


def write_feedback_zip(out: ResultsFolder, rows: list[Row], matches: dict[str, Match]) -> None:
    """One page for each student, under a name that the platform will know as theirs."""
    pages = {row.page: row for row in sorted(rows, key=lambda row: bool(row.results))}
    packed = BytesIO()
    with ZipFile(packed, "w") as archive:
        for page, row in sorted(pages.items()):
            for name in _names(row, matches[row.student.identity]):
                # With no date of its own, the archive changes only when a page does.
                archive.writestr(ZipInfo(name), (out.path / page).read_bytes(), ZIP_DEFLATED)
    out.write("feedback.zip", packed.getvalue())


def _names(row: Row, match: Match) -> list[str]:
    label = row.student.label
    if row.student.platform == "Moodle" and match.by_group:
        # Moodle would take the group's number for a student's.
        return [
            f"feedback_{m.number}_assignsubmission_file/feedback.html"
            for m in match.members
            if m.number
        ]
    return [label.reply if label and label.reply else PurePosixPath(row.page).name]
