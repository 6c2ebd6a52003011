"""Tells a clone's git about the driver. Git takes no such setting from a repository's files."""

import shlex
import shutil
import subprocess
import sys
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path

_NAME = "jupyternotebook"  # nbdime's own, so .gitattributes also serves those who have set that up
_ATTRIBUTE = f"*.ipynb merge={_NAME}"
# Without the driver's Python, as after moving the folder, git merges lines as it would have.
_COMMAND = (
    "{driver} %O %A %B %P; case $? in 0) ;; 3) exit 1;; *) "
    "echo Merging %P by lines. If .venv has moved, run hdteach merging again. >&2; "
    "git merge-file -L local -L base -L remote %A %O %B;; esac"
)
# With each, the settings that show that the user has already chosen.
_PULLING = {
    ("pull.rebase", "false"): ["pull.rebase", "pull.ff"],  # or git asks how to join two histories
    ("merge.autoStash", "true"): ["merge.autoStash"],  # or it stops at edits not yet committed
}


def set_up() -> Iterator[str]:
    """Yields what it has done."""
    if not find_spec("nbdime"):
        raise ValueError("Merging needs the instructor extra: pip install '.[instructor]'.")
    if not shutil.which("git"):
        raise ValueError("Merging needs git, which is not on PATH.")
    root = Path(_git("rev-parse", "--show-toplevel"))
    private = Path(_git("rev-parse", "--git-common-dir")).resolve()
    copy = shutil.copyfile(Path(__file__).with_name("driver.py"), private / "merge_notebooks.py")
    driver = shlex.join(Path(path).as_posix() for path in (sys.executable, copy))
    command = _COMMAND.format(driver=driver.replace("%", "%%"))
    _git("config", "--local", f"merge.{_NAME}.driver", command)
    _add_line(private / "info/attributes", _ATTRIBUTE)  # for commits whose .gitattributes lacks it
    yield f"In {root}, `git pull` now merges notebooks cell by cell."
    for setting, chosen in _PULLING.items():
        if not any(_git("config", "--default=", "--get", key) for key in chosen):
            _git("config", "--local", *setting)
            yield "Set {} to {} in this clone.".format(*setting)
    yield from _merge_again(root)


def _merge_again(root: Path) -> Iterator[str]:
    """The pull that brought this command may have left git's markers in the notebooks."""
    unmerged = ["-C", str(root), "diff", "--name-only", "-z", "--diff-filter=U"]
    names = _git(*unmerged, "--", "*.ipynb").split("\0")
    broken = [n for n in names if (root / n).is_file() and b"\n<<<<<<< " in (root / n).read_bytes()]
    for name in broken:
        kept = root / ".replaced" / f"{name}.txt"  # someone may have begun to mend it by hand
        kept.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(root / name, kept)
        _git("-C", str(root), "checkout", "--merge", "--", name)
        if b"<<<<<<<" in (root / name).read_bytes():
            yield f"{name} has a true conflict. Open it in JupyterLab, and search for <<<<<<<."
        else:
            _git("-C", str(root), "add", "--", name)
            yield f"{name} is now merged."
    if broken:
        yield "`git status` says what is left to finish the merge."


def _add_line(path: Path, line: str) -> None:
    path.parent.mkdir(exist_ok=True)
    old = path.read_bytes() if path.exists() else b""
    if line.encode() not in old:
        path.write_bytes(old + f"\n{line}\n".encode())


def _git(*arguments: str) -> str:
    result = subprocess.run(["git", *arguments], capture_output=True, encoding="utf-8")
    if result.returncode:
        raise ValueError(
            f"Run this in a git clone of the course. Git says: {result.stderr.strip()}"
        )
    return result.stdout.strip()
