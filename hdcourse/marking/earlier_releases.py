"""Takes in marks.json, formats 1 and 2, and finds today's answers for the marks of that time."""

import json
import re
from collections import defaultdict
from pathlib import Path
from typing import Any

from hdcourse.marking.ledger import Ledger
from hdcourse.marking.marking_sheet import COMMON, FIRST_VERSION, marker_of
from hdcourse.marking.marks import EARLIER, Entry, Key
from hdcourse.marking.papers import Paper
from hdcourse.marking.results import Result, Row, digest
from hdcourse.submissions.download import ungarbled

# Release 0.1 took any name like this for Canvas's, and so could take two students for one.
_MERGED_IN_0_1 = re.compile(r"([^/]+?)(?:_LATE|_late)?_([1-9]\d*)_[1-9]\d*_")


def import_marks(path: Path, ledger: Ledger) -> None:
    """The file is left as it is."""
    try:
        stored = json.loads(path.read_bytes())
        if stored["format"] == 1:  # its keys name a student, and no paper
            parts = "paper", "task", "answer"
            marks = stored["marks"].items()
            marks = [dict(zip(parts, key[1:].split("/"), strict=True)) | one for key, one in marks]
            stored = {"papers": {}, "marks": marks}
        ledger.keep_papers({id_: _paper(one) for id_, one in stored["papers"].items()})
        standing: dict[tuple[str, ...], list[Entry]] = defaultdict(list)
        for state in sorted(stored["marks"], key=lambda one: one.get("version", FIRST_VERSION)):
            answer = state["paper"], state["task"], state["answer"][:10]
            standing[answer] = _entries(state, standing[answer], ledger)
    except (ValueError, KeyError, TypeError, AttributeError):
        raise ValueError(
            f"{path} is damaged. Put back its last copy from {path.with_name('earlier')}, or move "
            "it away, and the marks will be taken from written.csv."
        ) from None


def _paper(stored: dict[str, Any]) -> Paper:
    answers = {task: (text[:10], stored["most"][task]) for task, text in stored["answers"].items()}
    names = (stored[name] for name in ("student", "identity", "exercise", "file", "content"))
    student, identity, exercise, file, content = names
    present = stored.get("present", True)
    return Paper(student, identity, exercise, file, content, answers, [], present, is_imported=True)


def _entries(state: dict[str, Any], before: list[Entry], ledger: Ledger) -> list[Entry]:
    """marks.json has the whole state after each change. Each new vote in it becomes an entry."""
    answer, _, out_of = state["answer"].partition("-of-")
    paper = ledger.papers.get(state["paper"])
    usual = paper.answers.get(state["task"], ("", None))[1] if paper else None
    answer = EARLIER if state["unchecked"] else answer
    key = Key(state["paper"], state["task"], answer, float(out_of) if out_of else usual)
    votes = state.get("votes") or {state.get("by", COMMON): state["points"]}
    comments = state.get("comments", {COMMON: state["comment"]})

    def comment_of(file: str) -> str:
        texts = (text for one, text in comments.items() if one == file or one not in votes)
        return "\n\n".join(dict.fromkeys(texts))

    said = [(key, mark, comment_of(file), file) for file, mark in votes.items()]
    kept = [one for one in before if (one.key, one.mark, one.comment, one.file) in said]
    kept = kept[: len(said) - 1] if len(before) > len(kept) == len(said) else kept  # one gave way
    ended = tuple(one.id for one in before if one not in kept)
    student, version = state["student"], state.get("version", FIRST_VERSION)
    return kept + [
        ledger.add(Entry(key, mark, comment, ended, marker_of(file), student, file, version))
        for key, mark, comment, file in said
        if file not in [one.file for one in kept]
    ]


def follow_answers(ledger: Ledger, rows: list[Row]) -> None:
    """This release may choose other cells as the answer. In an unchanged file, a mark stays."""
    renamed = {}
    for row in rows:
        old = ledger.papers.get(row.paper)
        if old and old.is_imported and old.content == row.content:
            for result in (result for result in row.results if result.task.id in old.answers):
                renamed[old.key(row.paper, result.task.id)] = row.key(result)
    ledger.rename(renamed)


def claim_strays(ledger: Ledger, rows: list[Row], files: dict[Key, str]) -> None:
    """For marks whose paper is unknown: those of release 0.1, or of a ledger that was lost.

    `files` has what written.csv says of their keys.
    """
    strays = {entry.key for entry in ledger.entries if entry.key.paper not in ledger.papers}
    answers = defaultdict(list)
    for row in rows if strays else []:
        for result in row.results:
            for sign in {row.file, *_former_ids(row)}:
                answers[sign, result.task.id].append((row, result))
    renamed = {}
    for key in strays:
        file = ungarbled(files.get(key, ""))
        fits = answers[file, key.task] or answers[key.paper, key.task]
        same = [row.key(result) for row, result in fits if key.answer in _digests(result)]
        changed = [
            row.key(r)._replace(answer=key.answer) for row, r in fits if not row.student.doubt
        ]
        if len(found := same or changed) == 1:
            renamed[key] = found[0]
    ledger.rename(renamed)


def _former_ids(row: Row) -> set[str]:
    """Release 0.1 began its keys with a digest of the student's name and number."""
    names = row.student.name, row.student.name.encode().decode("cp437")
    ids = [row.student.identity, *(f"{name.casefold()}/" for name in names)]
    if merged := _MERGED_IN_0_1.search(row.file):
        ids.append(f"{merged[1].casefold()}/{merged[2]}")
    return set(map(digest, ids))


def _digests(result: Result) -> set[str]:
    as_in_0_1 = result.source[:20_000] + "\n[cut short here]" * (len(result.source) > 20_000)
    return {result.fingerprint, digest(as_in_0_1)}
