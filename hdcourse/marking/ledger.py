"""marks.sqlite: every mark ever given, the papers seen so far, and the last run's results.

Entries are added, and never changed or removed.
"""

import json
import sqlite3
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path
from time import time_ns

import msgspec

from hdcourse.marking.marks import Entry, Key, Mark, mark_of
from hdcourse.marking.papers import Paper
from hdcourse.marking.results import Grading, Row

FILE, FORMAT = "marks.sqlite", 3  # formats 1 and 2 were marks.json
_TABLES = [
    """entries (id INTEGER PRIMARY KEY AUTOINCREMENT, paper, task, answer, out_of, mark, comment,
        replaces, marker, student, file, version)""",
    "papers (id PRIMARY KEY, paper)",
    # An earlier release's name for an answer, and today's.
    """aliases (paper, task, answer, new_paper, new_answer, out_of,
        PRIMARY KEY (paper, task, answer))""",
    "last_run (id INTEGER PRIMARY KEY AUTOINCREMENT, part)",
]


@contextmanager
def open_ledger(folder: Path) -> Iterator["Ledger"]:
    """One transaction: all that is added is kept, or none of it."""
    path = folder / FILE
    try:
        with closing(sqlite3.connect(path, timeout=60, isolation_level=None)) as database, database:
            database.execute("BEGIN IMMEDIATE")
            (found,) = database.execute("PRAGMA user_version").fetchone()
            if found > FORMAT:
                raise ValueError(f"{path} was written by a newer hdteach. Upgrade to read it.")
            if not found:
                _create(database)
            yield Ledger(database, is_new=not found)
    except sqlite3.OperationalError as error:
        raise ValueError(f"{path} cannot be used: {error}.") from None
    except sqlite3.DatabaseError as error:
        raise ValueError(
            f"{path} is damaged ({error}). Put back a copy, or move it away, and the marks will be "
            "taken from written.csv."
        ) from None


def _create(database: sqlite3.Connection) -> None:
    for table in _TABLES:
        database.execute(f"CREATE TABLE {table}")
    for change in ("UPDATE", "DELETE"):
        refusal = "SELECT RAISE(ABORT, 'entries are only ever added')"
        database.execute(
            f"CREATE TRIGGER no_{change} BEFORE {change} ON entries BEGIN {refusal}; END"
        )
    database.execute(f"PRAGMA user_version = {FORMAT}")


class Ledger:
    def __init__(self, database: sqlite3.Connection, is_new: bool) -> None:
        self._database, self.is_new = database, is_new
        stored = database.execute("SELECT id, paper FROM papers")
        self.papers = {id_: msgspec.json.decode(paper, type=Paper) for id_, paper in stored}
        self._read()
        self._now = max(time_ns() // 10**6, self.version + 1)

    def _read(self) -> None:
        aliases = self._database.execute("SELECT * FROM aliases")
        self._aliases = {one[:3]: Key(one[3], one[1], one[4], one[5]) for one in aliases}
        self.entries: list[Entry] = []
        self._histories: dict[tuple[str, str], list[Entry]] = defaultdict(list)
        for id_, *stored in self._database.execute("SELECT * FROM entries ORDER BY id"):
            mark, comment, replaces, marker, student, file, version = stored[4:]
            key, replaces = self.today(Key(*stored[:4])), tuple(json.loads(replaces))
            self._note(Entry(key, mark, comment, replaces, marker, student, file, version, id_))

    def _note(self, entry: Entry) -> None:
        self.entries.append(entry)
        self._histories[entry.key[:2]].append(entry)

    @property
    def version(self) -> int:
        return max((entry.version for entry in self.entries), default=0)

    def history(self, key: Key) -> list[Entry]:
        """The entries for this paper's task, oldest first, whichever answer they were for."""
        return self._histories.get(key[:2], [])

    def mark(self, key: Key, version: float = float("inf")) -> Mark:
        return mark_of(key, (entry for entry in self.history(key) if entry.version <= version))

    def add(self, entry: Entry) -> Entry:
        version = entry.version or self._now
        said = entry.mark, entry.comment, json.dumps(entry.replaces), entry.marker, entry.student
        added = self._database.execute(
            "INSERT INTO entries VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (*entry.key, *said, entry.file, version),
        )
        self._note(entry := replace(entry, version=version, id=added.lastrowid or 0))
        return entry

    def today(self, key: Key) -> Key:
        """The key under which the answer is known now. It keeps any points of its own."""
        new = self._aliases.get(key[:3], key)
        return new if key.out_of is None else new._replace(out_of=key.out_of)

    def rename(self, keys: dict[Key, Key]) -> None:
        rows = [(*old[:3], new.paper, new.answer, new.out_of) for old, new in keys.items()]
        self._database.executemany("INSERT OR IGNORE INTO aliases VALUES (?, ?, ?, ?, ?, ?)", rows)
        self._read()

    def keep_papers(self, papers: dict[str, Paper]) -> None:
        self.papers = self.papers | papers
        rows = [(id_, msgspec.json.encode(paper)) for id_, paper in papers.items()]
        self._database.executemany("REPLACE INTO papers VALUES (?, ?)", rows)

    def keep_run(self, grading: Grading) -> None:
        """A file at a time, since a class's pictures may be more than one value can hold."""
        self._database.execute("DELETE FROM last_run")
        parts = (replace(grading, rows=[]), *grading.rows)
        encoded = ((msgspec.json.encode(part),) for part in parts)
        self._database.executemany("INSERT INTO last_run VALUES (NULL, ?)", encoded)

    @property
    def run_stamp(self) -> int | None:
        """It changes with each run, and is quick to read."""
        return self._database.execute("SELECT max(id) FROM last_run").fetchone()[0]

    def last_run(self) -> Grading | None:
        """Without the marks. None also if another release kept it in another form."""
        parts = self._database.execute("SELECT part FROM last_run ORDER BY id")
        try:
            grading = msgspec.json.decode((parts.fetchone() or [b""])[0], type=Grading)
            grading.rows = [msgspec.json.decode(part, type=Row) for (part,) in parts]
        except msgspec.DecodeError:
            return None
        return grading

    def give_marks(self, rows: list[Row]) -> None:
        for row in rows:
            for result in row.results:
                result.mark = self.mark(row.key(result))
