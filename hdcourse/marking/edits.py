"""What a marker typed on one line of written.csv."""

import re

from hdcourse.marking.marking_sheet import Line
from hdcourse.marking.marks import Mark, Said
from hdcourse.marking.results import BLANK, NOT_FOUND

CHANGED = "Marked before the answer changed. Check the mark, then delete this note."
LAPSED = (
    "Not counted: the answer or its automatic mark has changed. Delete this note to count it, or "
    "type none."
)
RESCALED = "Marked before the task's points changed. Check the mark, then delete this note."
RESCALED_LAPSED = (
    "Not counted: the task's points have changed. Delete this note to count it, or type none."
)
ABSENT = "Not among these submissions."
DISPUTED = "Markers disagree: {}. Type the mark that counts."
_CHANGED_0_1 = (
    "Marked before the answer or its owner changed. Check the mark, then delete this note."
)
_TO_CHECK = (CHANGED, LAPSED, RESCALED, RESCALED_LAPSED, _CHANGED_0_1)


class Slip(Exception):
    """Something on a line that the marker has to mend."""


def insists(line: Line) -> bool:
    return line["mark"].endswith("!")


def typed(line: Line, shown: Mark) -> tuple[dict[str, Said], bool]:
    """Its mark and its comment, where they are filled in, and whether it is left unchecked."""
    if "\ufffd" in line["comment"]:
        raise Slip("the comment is not UTF-8. Save the file as CSV UTF-8.")
    cells: dict[str, Said] = {}
    if line["mark"]:
        cells["mark"] = points_of(line)
    if line["comment"]:
        cells["comment"] = "" if line["comment"].casefold() == "none" else line["comment"]
    if shown.votes and line["mark"] and cells["mark"] != shown.value("mark"):
        return cells, False
    if "note" in line.cells:
        return cells, any(note in line["note"] for note in _TO_CHECK)
    return cells, shown.unchecked


def require_nothing_else_typed(line: Line, answer: str | None, most: set[float]) -> None:
    """The other columns are written afresh, so words typed there would be lost."""
    note = re.sub(".*".join(map(re.escape, DISPUTED.split("{}"))), "", line["note"], count=1)
    for ours in (*_TO_CHECK, ABSENT, BLANK, NOT_FOUND):
        note = note.replace(ours, "")
    if note.strip():
        raise Slip(f"its note holds {note.strip()!r:.40}. Move that to comment, or delete it.")
    if line["max_points"] and most and _number(line["max_points"]) not in most:
        raise Slip(
            "its max_points is not the task's. Empty that cell; a mark goes under mark. "
            "If the task's points have changed, check the mark too."
        )
    if answer is not None and line["answer"] != answer:
        # A spreadsheet may spoil accents and line ends, but it adds no words.
        known = answer.casefold()
        words = re.findall(r"(?<!\S)[a-z0-9]+(?![^\s.,:;!)\]])", line["answer"].casefold())
        if added := [word for word in words if word not in known]:
            raise Slip(f"{added[0]!r:.40} was added to its answer. Move that to comment.")


def points_of(line: Line, most: float = float("inf")) -> float | None:
    text = line["mark"].rstrip("! ")
    if text.casefold() == "none":
        return None
    if (points := _number(text)) is None or points > most:
        raise Slip(f"the mark {text!r:.40} should be a number from 0 to {most:g}.")
    return round(points, 4)  # as it is written back


def _number(text: str) -> float | None:
    return float(text.replace(",", ".")) if re.fullmatch(r"\d{0,9}[.,]?\d{1,20}", text) else None
