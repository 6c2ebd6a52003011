"""Opens a user's text file, and says in which file and on which line a fault is."""

from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import TextIO
from unicodedata import normalize

_NOT_TEXT = {
    b"PK\x03\x04": "an Excel workbook (.xlsx), another office document or a zip archive",
    b"\xd0\xcf\x11\xe0": "an Excel workbook (.xls) or another office document",
}


class LineError(ValueError):
    def __init__(self, line: int, fault: str) -> None:
        super().__init__(f"line {line:,}: {fault}")


@contextmanager
def open_text(path: str | PathLike[str], max_megabytes: int) -> Iterator[TextIO]:
    """The file as UTF-8. A `LineError` raised while it is open gains the file's name."""
    source = Path(path).expanduser()
    if source.stat().st_size > max_megabytes * 1e6:
        raise ValueError(f"{path} is larger than the limit of {max_megabytes} MB.")
    refuse_documents(source)
    try:
        with source.open(encoding="utf-8-sig") as file:
            yield file
    except UnicodeDecodeError:
        raise ValueError(
            f"{path} is not UTF-8 text. Save it again with that encoding: in Excel, as CSV UTF-8."
        ) from None
    except LineError as error:
        raise ValueError(f"{path}, {error}") from None


def word_key(word: str) -> str:
    """The same for words that differ only in letter case, spacing or how accents are encoded."""
    return " ".join(normalize("NFC", word).split()).casefold()


def refuse_documents(path: Path) -> None:
    if {".tar", ".tgz"} & set(path.suffixes[-2:]):
        raise ValueError(f"{path} is a tar archive. Unpack it, and give the file that it holds.")
    with path.open("rb") as file:
        if kind := _NOT_TEXT.get(file.read(4)):
            raise ValueError(f"{path} is {kind}. Save it as CSV UTF-8 or plain text, or unzip it.")
