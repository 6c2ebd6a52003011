"""Takes the answers out of a solution, which uses nbgrader's cell format."""

import ast
import re
from contextlib import suppress
from copy import deepcopy
from pathlib import Path
from textwrap import indent
from urllib.parse import unquote

import nbformat
from nbformat import NotebookNode, from_dict

from hdcourse.authoring.conventions import MAY_FAIL, normalise
from hdcourse.authoring.markers import SOLUTION, is_explanation, pieces, place
from hdcourse.submissions.cells import as_cell
from hdcourse.submissions.code import parse

KERNEL = {"display_name": "Python 3 (ipykernel)", "language": "python", "name": "python3"}
_NOTEBOOK_METADATA = {
    "kernelspec": KERNEL,
    "language_info": {"name": "python", "pygments_lexer": "ipython3"},
}
_GRADING = {"grade", "grade_id", "locked", "points", "schema_version", "solution", "task"}


def blank(solution: NotebookNode) -> NotebookNode:
    """The sheet for a solution: no answers, hidden tests, explanations, outputs or author."""
    sheet = deepcopy(solution)
    sheet.metadata = from_dict(_NOTEBOOK_METADATA)
    numbered = [(n, cell) for n, cell in enumerate(sheet.cells, 1) if not is_explanation(cell)]
    sheet.cells = [cell for _, cell in numbered]
    for number, cell in numbered:
        try:
            cell.source = _blank_source(cell)
        except ValueError as error:
            raise ValueError(f"{place(number, cell.source)}: {error}") from None
        cell.metadata = _needed(cell.metadata)
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
            _soften_asserts(cell)
        _drop_unused_attachments(cell)
    return sheet


def withheld(cell: NotebookNode) -> str:
    """The text of a cell that its sheet lacks, without the markers."""
    if is_explanation(cell):
        return re.sub(r"(?im)^[^\w\n]*(BEGIN|END) MARK.*", "", cell.source).strip()
    found = pieces(cell.source)
    if not cell.metadata.get("nbgrader", {}).get("solution") or _has_solution(cell):
        found = [piece for piece in found if piece.region]
    return "\n\n".join("\n".join(piece.lines).strip("\n") for piece in found).strip()


def read_solution(path: Path) -> tuple[NotebookNode, NotebookNode]:
    """The solution in nbgrader's format, however it was written, and its sheet."""
    try:
        solution = nbformat.reads(path.read_text("utf-8-sig"), as_version=4)
        normalise(solution, path)
        return solution, blank(solution)
    except (AttributeError, ValueError, nbformat.ValidationError) as error:
        raise ValueError(f"{path}: {error}") from None


def _drop_unused_attachments(cell: NotebookNode) -> None:
    """A picture that was pasted into an answer stays in the cell when the answer has gone."""
    text, attached = unquote(cell.source), cell.pop("attachments", {})
    if used := {name: data for name, data in attached.items() if f"attachment:{name}" in text}:
        cell.attachments = used


def _needed(metadata: NotebookNode) -> NotebookNode:
    """Only what grading needs, since editors leave names, addresses and times in a cell."""
    grading = {key: value for key, value in metadata.get("nbgrader", {}).items() if key in _GRADING}
    kept = {
        "nbgrader": grading,
        "tags": [tag for tag in metadata.get("tags", []) if tag == MAY_FAIL],
    }
    return from_dict({key: value for key, value in kept.items() if value})


def _has_solution(cell: NotebookNode) -> bool:
    return any(piece.region == SOLUTION for piece in pieces(cell.source))


def _blank_source(cell: NotebookNode) -> str:
    is_answer = cell.metadata.get("nbgrader", {}).get("solution")
    if _has_solution(cell) and not is_answer:
        raise ValueError(
            "it holds a solution, but is under no heading like '## 1. Sum (2 points)'."
        )
    kept: list[str] = []
    found = pieces(cell.source)
    for number, piece in enumerate(found, 1):
        if piece.region == SOLUTION:
            stub = _stub(cell.cell_type, piece.marker.removesuffix(piece.marker.lstrip()))
            is_last = not any("".join(one.lines).strip() for one in found[number:])
            kept += stub or ["# YOUR CODE HERE"] * (not is_last)
        elif not piece.region:
            kept += piece.lines
    if is_answer and not _has_solution(cell):  # as in nbgrader, the whole cell is the answer
        kept = _stub(cell.cell_type, "")
    return "\n".join(kept).rstrip() or "# YOUR CODE HERE" * (cell.cell_type == "code")


def _stub(cell_type: str, margin: str) -> list[str]:
    if cell_type != "code":
        return ["YOUR ANSWER HERE"]
    # Only a function's body may raise: at the top level it would stop "Run All Cells".
    return [f"{margin}# YOUR CODE HERE", f"{margin}raise NotImplementedError()"] if margin else []


def _soften_asserts(cell: NotebookNode) -> None:
    """Plain asserts speak as `check` does, so that a blank sheet runs without a traceback."""
    grading, tags = cell.metadata.get("nbgrader", {}), cell.metadata.get("tags", [])
    if not grading.get("grade") or MAY_FAIL not in tags or as_cell(cell).checks:
        return
    task = grading.grade_id.removesuffix("-test")
    wrapped = f'with checking("{task}"):\n{indent(cell.source.strip(), "    ")}'
    with suppress(SyntaxError):
        (block,) = parse(wrapped).body
        # Indenting would change a string of several lines.
        if ast.unparse(parse(cell.source)) == ast.unparse(ast.Module(vars(block)["body"], [])):
            cell.source = f"from hdteach.checks import checking\n\n{wrapped}"
            tags.remove(MAY_FAIL)
