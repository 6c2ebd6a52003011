"""Lists the files in a download. Nothing is unpacked."""

import lzma
import os
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import IO
from unicodedata import normalize
from zipfile import BadZipFile, ZipFile

from hdcourse.submissions.cells import Unusable, printable

MAX_NOTEBOOK = 50_000_000
MAX_ARCHIVE = 2_000_000_000
MAX_FILES = 20_000

_CLUTTER = {"__macosx", "__pycache__", "thumbs.db", "desktop.ini", "timestamp.txt"}
_NAME_IS_UTF8 = 0x800  # a flag of the zip format


@dataclass(frozen=True)
class File:
    path: PurePosixPath  # within the download
    size: int
    open: Callable[[], IO[bytes]] | None  # None for a link, or for a student's empty folder

    def read(self) -> bytes:
        if self.open is None:
            raise Unusable("no file", "This is an empty folder or a link.")
        if self.size > MAX_NOTEBOOK:
            raise Unusable("too large", f"{self.path.name} is over {MAX_NOTEBOOK / 1e6:g} MB.")
        try:
            with self.open() as stream:
                return stream.read(self.size)
        # zipfile raises RuntimeError for a password, or for a compression that it lacks.
        except (OSError, EOFError, RuntimeError, BadZipFile, zlib.error, lzma.LZMAError) as error:
            raise Unusable("corrupt", f"The file cannot be read: {error}") from None


@contextmanager
def files_in(source: Path, out: Path) -> Iterator[list[File]]:
    with ExitStack() as stack:
        if source.is_dir():
            files = _walk(source, out.resolve())
        elif source.suffix.lower() == ".ipynb":
            files = iter([_on_disk(source.resolve(), source.name)])
        else:
            try:
                files = _members(source, stack.enter_context(ZipFile(source)))
            except BadZipFile:
                raise ValueError(f"{source} is not a folder or a whole zip archive.") from None
        found: list[File] = []
        for file in files:
            found += [] if any(map(_is_clutter, file.path.parts)) else [file]
            if len(found) > MAX_FILES:
                raise ValueError(f"{source} holds more than {MAX_FILES:,} files.")
        # A folder is listed only if it would otherwise go unmentioned.
        filled = {parent for file in found for parent in file.path.parents}
        found = [file for file in found if file.open or file.path not in filled]
        if not any(file.open for file in found):
            raise ValueError(f"{source} holds no files to grade.")
        yield sorted(found, key=lambda file: file.path)


def ungarbled(name: str) -> str:
    """zipfile reads a name without the UTF-8 flag as code page 437. Many archivers omit it."""
    with suppress(UnicodeError):
        name = name.encode("cp437").decode()
    return normalize("NFC", name)


def _is_clutter(name: str) -> bool:
    return name.startswith((".", "~$")) or name.casefold() in _CLUTTER


def _inner_path(name: str) -> PurePosixPath:
    return PurePosixPath(normalize("NFC", printable(name)))  # macOS splits accents off letters


def _on_disk(path: Path, name: str) -> File:
    # A student's link could point at the solutions.
    if path.is_symlink() or not path.is_file():
        return File(_inner_path(name), 0, None)
    return File(_inner_path(name), path.stat().st_size, lambda: path.open("rb"))


def _walk(source: Path, out: Path) -> Iterator[File]:
    for parent, folders, names in os.walk(source):
        folders[:] = [f for f in folders if not _is_clutter(f) and Path(parent, f).resolve() != out]
        for path in (Path(parent, name) for name in folders + names):
            yield _on_disk(path, path.relative_to(source).as_posix())


def _members(source: Path, archive: ZipFile) -> Iterator[File]:
    if sum(member.file_size for member in archive.infolist()) > MAX_ARCHIVE:
        raise ValueError(f"{source} is refused: it unpacks to over {MAX_ARCHIVE / 1e9:g} GB.")
    for member in archive.infolist():
        name = member.filename if member.flag_bits & _NAME_IS_UTF8 else ungarbled(member.filename)
        name = name.replace("\\", "/")
        path = _inner_path(name)
        # A drive needs its slash here, since a student may be called "A: B".
        if path.is_absolute() or PureWindowsPath(name).is_absolute() or ".." in path.parts:
            raise ValueError(f"{source} is refused: {name!r} would unpack outside its folder.")
        if path.parts:
            opener = None if name.endswith("/") else partial(archive.open, member)
            yield File(path, member.file_size, opener)
