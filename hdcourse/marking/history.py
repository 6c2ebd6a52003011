"""Who changed which mark, and when: for one run as notices, and for all as history.csv."""

from collections.abc import Iterator
from datetime import datetime

from hdcourse.marking.fingerprints import answer_in, points_in
from hdcourse.marking.ledger import MIGRATED, Entry, Ledger
from hdcourse.marking.marks import COMMON, Mark, marker_of, words
from hdcourse.marking.spreadsheet import Value, as_csv

_COLUMNS = ["when", "marker", "student", "exercise", "task", "was", "mark", "comment", "note"]


def changes(ledger: Ledger, version: int) -> Iterator[str]:
    """What the instructor might not expect, among the changes that were made under `version`."""
    latest = {
        e.key: e for entries in ledger.entries.values() for e in entries if e.version == version
    }
    for key, entry in latest.items():
        old, new = ledger.mark(key, version - 1), entry.mark
        whose, points = f"{entry.origin.student}, {key.task}", words(new.value("mark"))
        if old.points not in (None, new.points) and not new.disagreement:
            by = "".join(f", by {marker_of(file)}" for file in new.votes if file != COMMON)
            yield f"{whose}: the mark {old.points:g} is now {points}{by}."
        paper = ledger.papers.get(key.paper)
        now = paper.answers.get(key.task, key.answer) if paper else key.answer
        if new and answer_in(now) != answer_in(key.answer):
            yield f"{whose}: the mark {points} is for an earlier answer."
        elif new and now != key.answer:
            most = words(points_in(now))
            yield f"{whose}: the mark {points} was typed before the task's points became {most}."
        if new.comment != old.comment and len(set(new.comments.values())) > 1:
            yield (
                f"{whose}: the comments in {' and '.join(new.comments)} differ. The student gets "
                f"them all, unless you edit them in {COMMON}."
            )


def history_csv(ledger: Ledger) -> str:
    steps = [
        (entry, earlier)
        for _, entries in sorted(ledger.entries.items())
        for entry, earlier in zip(entries, [Mark(), *(one.mark for one in entries)], strict=False)
    ]
    steps.sort(key=lambda step: step[0].version)
    return as_csv(_COLUMNS, (_step(*step) for step in steps))


def _step(entry: Entry, earlier: Mark) -> list[Value]:
    mark, (student, exercise, _) = entry.mark, entry.origin
    when = "in release 0.1"
    if entry.version != MIGRATED:
        when = datetime.fromtimestamp(entry.version / 1000).astimezone().isoformat(" ", "seconds")
    notes = [f"Markers disagree: {mark.disagreement}."] * bool(mark.disagreement)
    notes += ["Given before the answer or its points changed."] * mark.unchecked
    return [
        when,
        marker_of(entry.by),
        student,
        exercise,
        entry.key.task,
        earlier.value("mark"),
        mark.votes.get(entry.by, mark.points),
        mark.comment,
        " ".join(notes),
    ]
