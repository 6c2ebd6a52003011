"""Names new tasks, and knows a released task again after it was moved, retitled or reworded."""

import json
import re
from hashlib import sha256
from itertools import count
from pathlib import Path
from textwrap import shorten

from hdcourse.submissions.cells import ENDINGS, Cell

Signs = list[str]


def record_of(solution: Path) -> Path:
    return solution.with_suffix(".ids.json")


def signs_of(question: Cell, answer: Cell) -> Signs:
    """No one sign lasts: cut and paste gives a Markdown cell a new id, and any text is edited."""
    texts = answer.id, question.title, question.asked, answer.gist
    return [text and sha256(text.encode()).hexdigest()[:8] for text in texts]


def released(solution: Path) -> dict[str, Signs]:
    """Every task that the solution has ever handed out, by id."""
    path = record_of(solution)
    try:
        return {task: signs.split(",") for task, signs in json.loads(path.read_bytes()).items()}
    except FileNotFoundError:
        return {}
    except (ValueError, AttributeError):
        raise ValueError(f"{path} is damaged. Restore it, or delete it to rename tasks.") from None


def remember(solution: Path, tasks: dict[str, Signs]) -> None:
    record = {task: ",".join(signs) for task, signs in (released(solution) | tasks).items()}
    record_of(solution).write_text(json.dumps(record, indent=1) + "\n")


def recognised(tasks: dict[int, Signs], record: dict[str, Signs]) -> dict[int, str]:
    """The released id of each task, by its cell number. Two signs must agree, and the most win."""
    agreeing = {
        (number, name): sum(bool(new) and new == old for new, old in zip(now, then, strict=False))
        for number, now in tasks.items()
        for name, then in record.items()
    }
    found: dict[int, str] = {}
    for most in (4, 3, 2):
        pairs = [
            (number, name)
            for (number, name), agreed in agreeing.items()
            if agreed == most and number not in found and name not in found.values()
        ]
        for number, name in pairs:
            if number in found or name in found.values():
                raise ValueError(
                    f"the task at cell {number} may or may not be the one released as {name!r}. "
                    "Give the released task its old title back, and release it again."
                )
            found[number] = name
    return found


def new_id(title: str, taken: set[str]) -> str:
    """The title's words. No other task's cells may have, or have had, the ids of this one's.

    >>> new_id("Bug hunt: one-to-one", {"bug-hunt-one-to-one"})
    'bug-hunt-one-to-one-2'
    """
    words = " ".join(re.findall(r"[^\W_]+", title.casefold()))
    stem = shorten(words, 40, placeholder="").replace(" ", "-") or words[:40] or "task"
    labels = {name + ending for name in taken for ending in ENDINGS}
    names = (f"{stem}-{n}" if n > 1 else stem for n in count(1))
    return next(name for name in names if labels.isdisjoint(name + end for end in ENDINGS))
