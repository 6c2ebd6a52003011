"""The folder of results. Whatever a command replaces or withdraws there is kept in earlier/."""

import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from datetime import datetime
from functools import cached_property
from itertools import count
from pathlib import Path
from tempfile import TemporaryFile


class ResultsFolder:
    def __init__(self, path: Path) -> None:
        self.path, self.cache = path, path / ".cache"
        try:
            for folder in (path, self.cache, path / "feedback", path / "answers"):
                folder.mkdir(parents=True, exist_ok=True)
                TemporaryFile(dir=folder).close()
        except OSError as error:
            raise ValueError(f"--out: cannot write in {folder} ({error.strerror}).") from None

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Waits until no other command is writing here. SQLite's lock ends with its process."""
        with closing(sqlite3.connect(self.cache / "lock", timeout=0.2)) as lock:
            while True:  # in short waits, between which Ctrl-C is heard
                try:
                    lock.execute("BEGIN EXCLUSIVE")
                    break
                except sqlite3.OperationalError as error:
                    if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                        raise ValueError(f"{self.path} cannot be locked: {error}.") from None
            yield

    def write(self, name: str, text: str | bytes) -> None:
        """An interrupted run leaves the old file or the new one."""
        path, content = self.path / name, text.encode() if isinstance(text, str) else text
        if path.exists():
            if path.read_bytes() == content:
                return
            self._keep(name)
        partial = path.with_name(f".{path.name}.partial")
        partial.write_bytes(content)
        try:
            partial.replace(path)
        except PermissionError:
            raise ValueError(f"{path} cannot be replaced. If it is open, close it first.") from None

    def withdraw(self, name: str) -> None:
        self._keep(name)
        (self.path / name).unlink()

    @cached_property
    def _earlier(self) -> Path:
        stamp = f"{datetime.now():%Y-%m-%d_%H-%M-%S}"
        names = (self.path / "earlier" / (stamp + f"_{n}" * (n > 1)) for n in count(1))
        return next(name for name in names if not name.exists())

    def _keep(self, name: str) -> None:
        """Only as the command found it, since the marking page rewrites files again and again."""
        if not (copy := self._earlier / name).exists():
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(self.path / name, copy)
