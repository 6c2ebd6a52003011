"""Git's merge driver for notebooks: nbdime merges what was typed, and the outputs follow.

A copy of this file runs from .git/, whichever commit is checked out, so it imports no hdteach.
"""

import json
import sys
from copy import deepcopy
from pathlib import Path

if __name__ == "__main__":  # jsonschema would spend two seconds on this check, which it never uses
    sys.modules["rfc3987_syntax"] = None  # type: ignore[assignment]

import nbformat
from nbdime.merging.notebooks import merge_notebooks
from nbformat import NotebookNode

CONFLICT = 3  # git's own merge takes over after any other failure, and Python's is 1

# What JupyterLab may write into a cell that was only clicked on.
_DEFAULTS = [("editable", True), ("tags", []), ("slideshow", {"slide_type": ""})]
# One side added a cell next to one that the other deleted. nbdime does both, and has a doubt.
_BOTH_DONE = [(("cells",), "local_then_remote"), (("cells",), "remote_then_local")]


def merge(
    base: NotebookNode, ours: NotebookNode, theirs: NotebookNode
) -> tuple[NotebookNode, bool]:
    """Gives a valid notebook, and whether a conflict is marked in it."""
    sides = base, ours, theirs
    minor = max(side.nbformat_minor for side in sides)
    merged, decisions = merge_notebooks(*(_typed(side, minor) for side in sides))
    merged.metadata = theirs.metadata | {
        key: value for key, value in ours.metadata.items() if value != base.metadata.get(key)
    }
    merged.cells = [part for cell in merged.cells for part in _mended(cell, ours, theirs)]
    for cell in merged.cells:
        if cell.cell_type == "code":
            _restore_outputs(cell, *sides)
    merged = nbformat.validator.normalize(merged)[1]
    nbformat.validate(merged)
    conflict = any(d.conflict and (d.common_path, d.action) not in _BOTH_DONE for d in decisions)
    if conflict and not any("<<<<<<<" in cell["source"] for cell in merged["cells"]):
        raise ValueError("there is a conflict that nbdime cannot mark")
    return nbformat.from_dict(merged), conflict


def _typed(notebook: NotebookNode, minor: int) -> NotebookNode:
    """Without all that running and saving it changes."""
    notebook = deepcopy(notebook)
    notebook.metadata, notebook.nbformat_minor = {}, minor
    for cell in notebook.cells:
        cell.metadata = {
            key: value
            for key, value in cell.metadata.items()
            if key not in ("execution", "ExecuteTime") and (key, value) not in _DEFAULTS
        }
        if cell.cell_type == "code":
            cell.outputs, cell.execution_count = [], None
    return notebook


def _mended(cell: NotebookNode, ours: NotebookNode, theirs: NotebookNode) -> list[NotebookNode]:
    """nbdime gives two ids to a cell that both sides added, and hides a conflict of metadata."""
    if isinstance(cell.get("id"), dict):
        cell.id = cell.id["local_id"]
    cell.metadata = cell.metadata.get("local_metadata", cell.metadata)
    if not cell.metadata.pop("nbdime-conflicts", None):
        return [cell]
    local, remote = (json.dumps(_find(cell, side).get("metadata")) for side in (ours, theirs))
    text = f"<<<<<<< local\n{local}\n=======\n{remote}\n>>>>>>> remote"
    note = (
        f"Both sides changed the next cell's metadata. Set it, and delete this.\n```\n{text}\n```"
    )
    return [nbformat.v4.new_markdown_cell(note), cell]


def _find(cell: NotebookNode, side: NotebookNode) -> NotebookNode:
    key = "id" if "id" in cell else "source"  # notebooks from before 2021 have no ids
    return next((other for other in side.cells if other.get(key) == cell[key]), NotebookNode())


def _restore_outputs(cell: NotebookNode, *sides: NotebookNode) -> None:
    """From a side that had this very code: the one that ran it again, and ours if both did."""
    base, ours, theirs = (_find(cell, side) for side in sides)
    for version in (theirs, ours) if ours.get("outputs") == base.get("outputs") else (ours, theirs):
        if version.get("source") == cell.source and version.cell_type == "code":
            cell.outputs, cell.execution_count = version.outputs, version.execution_count
            return


def main(base: Path, ours: Path, theirs: Path, name: str) -> int:
    versions = (
        nbformat.read(path, as_version=4) if path.stat().st_size else nbformat.v4.new_notebook()
        for path in (base, ours, theirs)  # the base is empty if both sides added the file
    )
    merged, conflict = merge(*versions)
    ours.write_text(nbformat.writes(merged) + "\n", "utf-8", newline="\n")
    if conflict:
        print(f"{name}: open it in JupyterLab, and search for <<<<<<<.", file=sys.stderr)
    if conflict and name.startswith("exercises/"):
        print("  If you edit solutions/, mend that and run `hdteach release`.", file=sys.stderr)
    return CONFLICT if conflict else 0


if __name__ == "__main__":
    try:
        sys.exit(main(Path(sys.argv[1]), Path(sys.argv[2]), Path(sys.argv[3]), sys.argv[4]))
    except Exception as error:
        sys.exit(f"{sys.argv[4]}: {type(error).__name__}: {error}"[:300])
