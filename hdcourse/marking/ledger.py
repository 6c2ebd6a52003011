"""marks.json: the papers seen so far, and every mark ever given. Marks are added, never removed."""

import json
from collections import defaultdict
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

from hdcourse.marking.fingerprints import answer_in, fingerprint, points_in
from hdcourse.marking.marks import COMMON, Mark
from hdcourse.marking.papers import Paper

FORMAT = 2
MIGRATED = 1  # the version of marks from format 1, which had none

Past = dict[str, list[str]]  # what each cell that a marker has edited has held, in order


class Key(NamedTuple):
    """What a mark was given to."""

    paper: str
    task: str
    answer: str  # its fingerprint


class Origin(NamedTuple):
    """Whose answer it was, in words."""

    student: str
    exercise: str = ""
    file: str = ""


@dataclass(frozen=True)
class Entry:
    key: Key
    version: int  # milliseconds since 1970, and always rising
    mark: Mark
    origin: Origin
    by: str = COMMON  # the file that made the change


@dataclass
class Reading:
    """What has been taken from a marker's own file, which is read again on every run."""

    lines: dict[str, Key] = field(default_factory=dict)  # by a digest of their cells
    said: Past = field(default_factory=dict)


@dataclass
class Ledger:
    papers: dict[str, Paper] = field(default_factory=dict)
    entries: dict[tuple[str, str], list[Entry]] = field(default_factory=lambda: defaultdict(list))
    readings: dict[str, Reading] = field(default_factory=dict)  # by the file's name

    @property
    def version(self) -> int:
        marked = (entry.version for entries in self.entries.values() for entry in entries)
        return max([0, *marked, *(paper.changed for paper in self.papers.values())])

    def add(self, entry: Entry) -> None:
        history = self.entries[entry.key[:2]]
        history.append(entry)
        history.sort(key=lambda one: one.version)

    def history(self, key: Key) -> list[Entry]:
        """The marks for this paper's task, oldest first, whichever answer they were given to."""
        return self.entries.get(key[:2], [])

    def mark(self, key: Key, version: float = float("inf")) -> Mark:
        """The mark that this answer had at a version: its latest, or else an earlier answer's."""
        history = [entry for entry in self.history(key) if entry.version <= version]
        if own := [e for e in history if answer_in(e.key.answer) == answer_in(key.answer)]:
            last = own[-1]
            return last.mark if last.key == key else replace(last.mark, unchecked=True)
        # An id that is no known paper's may stand for several students, so nothing passes on.
        if history and history[-1].mark and key.paper in self.papers:
            return replace(history[-1].mark, unchecked=True)
        return Mark()

    def former_points(self, key: Key) -> float | None:
        """What the task was out of when this very answer was last marked, if that has changed."""
        checked = [entry.key for entry in self.history(key) if not entry.mark.unchecked]
        last = checked[-1].answer if checked else ""
        is_same_answer = answer_in(last) == answer_in(key.answer)
        return points_in(last) if is_same_answer and last != key.answer else None

    def as_json(self) -> str:
        marks = [
            {
                **one.key._asdict(),
                **one.origin._asdict(),
                **asdict(one.mark),
                "points": one.mark.points,
                "comment": one.mark.comment,
                "version": one.version,
                "by": one.by,
            }
            for _, entries in sorted(self.entries.items())
            for one in entries
        ]
        papers = {id_: asdict(paper) for id_, paper in self.papers.items()}
        readings = {file: vars(reading) for file, reading in self.readings.items()}
        stored = {"format": FORMAT, "marks": marks, "papers": papers, "readings": readings}
        return json.dumps(stored, indent=1)


def read_ledger(path: Path) -> Ledger:
    if not path.exists():
        return Ledger()
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] <= FORMAT:
            return _ledger(_from_format_1(stored) if stored["format"] == 1 else stored)
    except (ValueError, KeyError, TypeError, AttributeError):
        raise ValueError(
            f"{path} is damaged. Put back its last copy from {path.with_name('earlier')}, or move "
            "it away, and the marks will be taken from written.csv."
        ) from None
    raise ValueError(f"{path} was written by a newer hdteach. Upgrade to read it.")


def _ledger(stored: dict[str, Any]) -> Ledger:
    _add_points(stored)
    ledger = Ledger({id_: Paper(**paper) for id_, paper in stored["papers"].items()})
    for one in stored["marks"]:
        key, origin = Key(*map(one.get, Key._fields)), Origin(*map(one.get, Origin._fields))
        mark = Mark(unchecked=one["unchecked"])
        mark = mark.having("mark", one.get("votes", {COMMON: one["points"]}))
        mark = mark.having("comment", one.get("comments", {COMMON: one["comment"]}))
        ledger.add(Entry(key, one["version"], mark, origin, one.get("by", COMMON)))
    ledger.readings = {file: Reading(**one) for file, one in stored.get("readings", {}).items()}
    return ledger


def _add_points(stored: dict[str, Any]) -> None:
    """Older fingerprints lack the task's points, which their papers have."""
    most = {}
    for id_, paper in stored["papers"].items():
        for task, answer in paper["answers"].items():
            if points_in(answer) is None:
                most[id_, task] = paper["most"][task]
                paper["answers"][task] = fingerprint(answer, most[id_, task])
    for one in stored["marks"]:
        if (place := (one["paper"], one["task"])) in most and points_in(one["answer"]) is None:
            one["answer"] = fingerprint(one["answer"], most[place])


def _from_format_1(stored: dict[str, Any]) -> dict[str, Any]:
    """Its keys name a student and no paper. `strays` finds the papers when they are next seen."""
    unknown = {"exercise": "", "file": "", "version": MIGRATED}
    marks = [
        dict(zip(Key._fields, key[1:].split("/"), strict=True)) | unknown | mark
        for key, mark in stored["marks"].items()
    ]
    return {"papers": {}, "marks": marks}
