"""What a student takes away from the site: each notebook, and the course ready to install."""

import shutil
from collections.abc import Iterable
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from hdcourse.folder import PACKAGES, SHIPPED

ARCHIVE = "hdteach-course.zip"

# pyproject.toml puts these in the wheel, so that an installed copy can publish them too.
_SETUP = ["run.py", "pyproject.toml", "constraints.txt", "environment.yml"]
_SETUP += ["LICENSE", "LICENSE-NOTEBOOKS.md"]


def write(
    built: Path, notebooks: Iterable[Path], own: Iterable[str], texts: dict[str, str]
) -> None:
    """Copy in each notebook, and write the archive, which is laid out like a clone for run.py."""
    files = {name: built / name for name in own}
    for path in notebooks:
        name = f"{path.parent.name}/{path.name}"
        copy = built / "notebooks" / name  # in lectures/, it would make the site a course folder
        copy.parent.mkdir(parents=True, exist_ok=True)
        files[name] = shutil.copyfile(path, copy)
    files |= {name: SHIPPED / name for name in _SETUP}
    files |= {f"projects/{path.name}": path for path in SHIPPED.glob("projects/starter.ipynb")}
    for package in PACKAGES:
        for path in package.rglob("*"):
            parts = path.relative_to(package).parts
            hidden = any(part.startswith((".", "__pycache__")) for part in parts)
            if path.is_file() and not hidden and parts[0] != "notebooks":
                files["/".join([package.name, *parts])] = path
    folder = Path(ARCHIVE).stem
    with ZipFile(
        built / ARCHIVE, "w", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False
    ) as out:
        for name in sorted(files.keys() - texts.keys()):
            out.write(files[name], f"{folder}/{name}")
        for name, text in texts.items():
            out.writestr(f"{folder}/{name}", text)
