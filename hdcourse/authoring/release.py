"""Keeps a course folder's exercises/ in step with its solutions/."""

import re
from collections.abc import Iterator
from hashlib import sha256
from math import isclose
from pathlib import Path

import nbformat
from nbformat import NotebookNode

from hdcourse.authoring.blanking import read_solution
from hdcourse.authoring.handout import leaks
from hdcourse.authoring.sections import awarded, sections_of
from hdcourse.folder import notebooks


def stale(root: Path) -> dict[Path, str | None]:
    """Each outdated file in exercises/, with its new text, or None if it has no solution."""
    solutions = notebooks(root / "solutions")
    if not solutions:
        raise ValueError(f"{root} has no solutions/ with notebooks. Run this in a course folder.")
    wanted: dict[Path, str | None] = dict.fromkeys(notebooks(root / "exercises"))
    for path in solutions:
        solution, sheet = read_solution(path)
        if found := list(leaks(solution)):
            raise ValueError("\n  ".join([f"{path} was not released.", *found]))
        wanted[root / "exercises" / path.name] = nbformat.writes(sheet) + "\n"
    return {
        path: text
        for path, text in wanted.items()
        if text is None or not path.exists() or path.read_text("utf-8", "replace") != text
    }


def release(root: Path) -> dict[Path, Path | None]:
    """Bring exercises/ up to date. Gives each changed file, and where its old version is kept."""
    changed: dict[Path, Path | None] = {}
    for path, text in stale(root).items():
        changed[path] = _set_aside(path, root / ".replaced") if path.exists() else None
        if text is not None:
            path.parent.mkdir(exist_ok=True)
            path.write_text(text, encoding="utf-8", newline="\n")
    return changed


def misstated_points(root: Path) -> Iterator[str]:
    for path in notebooks(root / "solutions"):
        yield from misstated(read_solution(path)[0], path.name)


def misstated(solution: NotebookNode, name: str) -> Iterator[str]:
    """Where a sheet tells students other points than its metadata awards."""
    opening, sections = sections_of(solution)
    total = awarded(opening) + sum(section.awarded for section in sections)
    claims = [
        (one.id or str(one.heading), one.heading.cell.points, one.awarded) for one in sections
    ]
    if opening and (
        stated := re.search(
            r"(?:has|worth|of|[Tt]otal:?) (\d+\.?\d*) point", opening[0].node.source
        )
    ):
        claims.append((name, float(stated[1]), total))
    for what, said, points in claims:
        if not isclose(said, points):
            yield f"{what} says {said:g} points, and its metadata gives {points:g}."


def _set_aside(path: Path, folder: Path) -> Path:
    """In a checkout, a sheet that differs from its release may hold someone's answers."""
    folder.mkdir(exist_ok=True)
    return path.replace(folder / f"{path.stem}-{sha256(path.read_bytes()).hexdigest()[:8]}.ipynb")
