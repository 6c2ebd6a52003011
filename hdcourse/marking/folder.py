"""The folder of results. Whatever a run replaces or withdraws there is kept in earlier/."""

import shutil
from datetime import datetime
from itertools import count
from pathlib import Path
from tempfile import TemporaryFile


class ResultsFolder:
    def __init__(self, path: Path) -> None:
        self.path, self.cache = path, path / ".cache"
        stamp = f"{datetime.now():%Y-%m-%d_%H-%M-%S}"
        names = (path / "earlier" / (stamp + f"_{n}" * (n > 1)) for n in count(1))
        try:
            for folder in (path, self.cache, path / "feedback", path / "answers"):
                folder.mkdir(parents=True, exist_ok=True)
                TemporaryFile(dir=folder).close()
        except OSError as error:
            raise ValueError(f"--out: cannot write in {folder} ({error.strerror}).") from None
        self.earlier = next(name for name in names if not name.exists())  # made when first needed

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

    def _keep(self, name: str) -> None:
        (self.earlier / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(self.path / name, self.earlier / name)
