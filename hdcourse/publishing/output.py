"""Moves a finished build into place, and replaces only what an earlier build wrote."""

import shutil
from pathlib import Path

_RECORD = ".published"  # the files of the last build, one on each line


def install(built: Path, out: Path, withdraw_old: bool) -> None:
    """Old pages must go, since they may be solutions. The user's own files must stay."""
    new = {path.relative_to(built).as_posix() for path in built.rglob("*") if path.is_file()}
    record, old = out / _RECORD, require_ours(out, new)
    out.mkdir(parents=True, exist_ok=True)
    record.write_text("\n".join(sorted(old | new)), "utf-8")  # in case the copying is interrupted
    kept = new if withdraw_old else old | new
    for path in list(out.rglob("*")):
        if path.relative_to(out).as_posix() in old - kept:
            path.unlink()
    shutil.copytree(built, out, dirs_exist_ok=True)
    record.write_text("\n".join(sorted(kept)), "utf-8")


def require_ours(out: Path, names: set[str]) -> set[str]:
    """Refuse to overwrite a file that no build wrote. Gives the files of the last build."""
    record = out / _RECORD
    old = set(record.read_text("utf-8").splitlines()) if record.exists() else set()
    for name in sorted(names - old):
        if (out / name).exists():
            raise ValueError(f"{out / name} is not from an earlier build. Choose another folder.")
    return old
