"""Adds to each row what the deadline and the instructor's requests make of it."""

from collections import defaultdict
from datetime import datetime, timedelta

from hdcourse.marking.results import Adjustment, Row
from hdcourse.returns.adjustments import Request, assign
from hdcourse.returns.deadline import Deadline
from hdcourse.submissions.matching import Match


def adjust(
    rows: list[Row], deadline: Deadline | None, requests: list[Request], matches: dict[str, Match]
) -> list[str]:
    """Gives what the instructor should be told."""
    by_file, notices = assign(requests, rows, matches)
    graded, names = [row for row in rows if row.results], defaultdict(list)
    for row in graded:
        theirs = by_file.get(row.file, [])
        match = matches.get(row.student.identity, Match())
        if deadline:
            time, due = _handed_in(deadline, row, theirs, match), _due(deadline, row, theirs, match)
            names[_apply(deadline, row, time, due)].append(row.name)
        if any(m.is_draft for m in match.members) and not any(r.accepts_draft for r in theirs):
            row.undecided = "It is a draft, which was never submitted."
            row.private_remarks.append(
                "To count this draft, give it a time under submitted in adjustments.csv."
            )
        row.adjustments += [Adjustment(r.points, r.reason) for r in theirs if r.points is not None]
        if row.total > row.max_points:
            notices.append(f"{row.name} has {row.total:g} of {row.max_points:g} after adjustments.")
    if deadline:
        notices.append(
            f"The deadline is {deadline.due:%Y-%m-%d %H:%M}. {deadline} "
            f"Late: {', '.join(names[True]) or 'nobody'}."
        )
    if undated := names[None]:
        notices.append(
            f"{len(undated)} of {len(graded)} files have no time, and count as on time"
            f"{': ' + ', '.join(undated) if len(undated) < len(graded) else ''}. "
            "If one was late, give its time under submitted in adjustments.csv."
        )
    return notices


def _handed_in(
    deadline: Deadline, row: Row, requests: list[Request], match: Match
) -> datetime | None:
    if typed := _agreed(requests, "submitted"):
        return typed
    label = row.student.label
    stated = [label.handed_in] if label and label.handed_in else []
    stated = stated or [member.handed_in for member in match.members if member.handed_in]
    try:
        return max(map(deadline.moment, stated), default=None)
    except ValueError as problem:
        raise ValueError(f"The time at which {row.student.name} handed in: {problem}") from None


def _due(deadline: Deadline, row: Row, requests: list[Request], match: Match) -> datetime:
    """By the instructor's extension, or else the platform's. The student is told of either."""
    try:
        granted = [deadline.moment(one.extension) for one in match.members if one.extension]
    except ValueError as problem:
        raise ValueError(f"The extension that the roster gives {row.name}: {problem}") from None
    due = _agreed(requests, "extension") or max([deadline.due, *granted])
    if due > deadline.due:
        reason = next((one.reason for one in requests if one.extension), "")
        words = f"Your deadline was extended to {due:%Y-%m-%d %H:%M}. {reason}"
        row.adjustments.append(Adjustment(0, words.strip()))
    return due


def _agreed(requests: list[Request], column: str) -> datetime | None:
    times = {time: one for one in requests if (time := getattr(one, column))}
    if len(times) > 1:
        first, second = list(times.values())[:2]
        raise ValueError(f"{first.place} and {second.place} differ on {first.student}'s {column}.")
    return next(iter(times), None)


def _apply(deadline: Deadline, row: Row, time: datetime | None, due: datetime) -> bool | None:
    """Whether the work was late, or None if nothing says."""
    extension = due > deadline.due
    if time:
        if time > due:
            words = f"Handed in at {time:%Y-%m-%d %H:%M}, and due at {due:%Y-%m-%d %H:%M}."
            cost = deadline.cost(time - due, row.max_points)
            row.adjustments.append(Adjustment(-cost, f"{words} {deadline}"))
        return time > due
    flagged = row.student.label.late if row.student.label else None
    if "late" in row.file.casefold().split("/")[:-1]:  # a folder that the instructor made
        flagged = True
    if flagged and deadline.rule and (extension or not deadline.is_flat):
        row.undecided = "It was marked as late, and what that costs is not yet decided."
        row.private_remarks.append("It is late. Give its time under submitted in adjustments.csv.")
    elif flagged and not extension:
        cost = deadline.cost(timedelta(), row.max_points)
        row.adjustments.append(Adjustment(-cost, f"Handed in late. {deadline}"))
    return flagged
