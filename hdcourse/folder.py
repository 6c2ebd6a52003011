"""The course folder: the one rule that finds it, and how a student's is set up."""

import os
import shutil
from pathlib import Path

_ROOT = Path(__file__).parent.parent
PACKAGES = [_ROOT / "hdteach", _ROOT / "hdcourse"]
# A wheel carries the notebooks inside the package; a checkout has them beside it.
SHIPPED = _ROOT / "hdteach/notebooks" if (_ROOT / "hdteach/notebooks").is_dir() else _ROOT


def course_folder() -> Path | None:
    """The nearest folder, from this one upwards, with solutions, or with our lectures or sheets."""
    here = Path.cwd()
    return next(filter(_is_course, (here, *here.parents)), None)


def _is_course(folder: Path) -> bool:
    # Another subject's course may have lectures/ and exercises/ too.
    handed_out = (path for part in ("lectures", "exercises") for path in notebooks(folder / part))
    return bool(notebooks(folder / "solutions")) or any(
        b"hdteach" in path.read_bytes() for path in handed_out
    )


def notebooks(folder: Path) -> list[Path]:
    """Not the hidden ones, such as macOS leaves on a memory stick."""
    return sorted(folder.glob("[!.]*.ipynb"))


def init(folder: Path) -> list[Path]:
    """Copy in each of the students' notebooks that the folder lacks, and give those added."""
    added = []
    for part in ("lectures", "exercises", "projects"):
        (folder / part).mkdir(parents=True, exist_ok=True)
        for notebook in notebooks(SHIPPED / part):
            copy = folder / part / notebook.name
            if not os.path.lexists(copy):
                added.append(shutil.copyfile(notebook, copy))
    return added
