"""A person's mark is an entry in a ledger, and names the entries that it replaces.

The entries that nothing has replaced stand. If their marks differ, that is a disagreement.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

EARLIER = "0" * 10  # the digest of an earlier answer, of which no more is known


class Key(NamedTuple):
    """What a mark is given to. 2 out of 2 is not 2 out of 4, so the points are a part of it."""

    paper: str
    task: str
    answer: str  # a digest of what the marker saw
    out_of: float | None  # None only in a mark of release 0.1 that no paper has claimed


@dataclass(frozen=True)
class Entry:
    key: Key
    mark: float | None  # None withdraws a mark
    comment: str
    replaces: tuple[int, ...]
    marker: str
    student: str  # in words, for when no paper has this key
    file: str = ""  # the spreadsheet that it came from, if any
    version: int = 0  # milliseconds since 1970, and always rising
    id: int = 0


@dataclass(frozen=True)
class Mark:
    """What stands for one answer."""

    entries: tuple[Entry, ...] = ()
    is_stale: bool = False  # they were given to an earlier answer, or out of other points

    def __bool__(self) -> bool:
        return any(entry.mark is not None or entry.comment for entry in self.entries)

    @property
    def ids(self) -> tuple[int, ...]:
        return tuple(entry.id for entry in self.entries)

    @property
    def points(self) -> float | None:
        return self.entries[0].mark if self.entries and not self.disagreement else None

    @property
    def comment(self) -> str:
        return "\n\n".join(dict.fromkeys(entry.comment for entry in self.entries if entry.comment))

    @property
    def markers(self) -> str:
        return ", ".join(dict.fromkeys(entry.marker for entry in self.entries))

    @property
    def disagreement(self) -> str:
        votes = [f"{in_words(entry.mark)} by {entry.marker}" for entry in self.entries]
        return ", ".join(votes) if len({entry.mark for entry in self.entries}) > 1 else ""


def mark_of(key: Key, history: Iterable[Entry]) -> Mark:
    """From the entries for this paper's task. Those for this very answer come first."""
    entries = list(history)
    replaced = {id_ for entry in entries for id_ in entry.replaces}
    standing = [entry for entry in entries if entry.id not in replaced]
    if own := [
        e for e in standing if e.key == key and (e.mark or 0) <= (key.out_of or e.mark or 0)
    ]:
        return Mark(tuple(own))
    earlier = tuple(entry for entry in standing if entry.mark is not None)
    return Mark(earlier, is_stale=bool(earlier))


def in_words(mark: float | None) -> str:
    return "none" if mark is None else f"{mark:g}"
