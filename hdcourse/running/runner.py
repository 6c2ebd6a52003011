"""Examines a class's work. It remembers outcomes, and blames no student for a faulty test."""

import json
import sys
from contextlib import suppress
from functools import cached_property
from hashlib import sha256
from pathlib import Path
from threading import Lock

import msgspec

from hdcourse.folder import PACKAGES
from hdcourse.running.exam import BLANK, Examiner, Outcome
from hdcourse.running.kernel import KernelFailure
from hdcourse.submissions.answers import Work, find_work
from hdcourse.submissions.cells import Unusable
from hdcourse.submissions.sheets import Sheet


class Runner:
    def __init__(self, cache: Path, examiner: Examiner) -> None:
        self._cache, self._examiner = cache, examiner
        self._faults: dict[Sheet, str] = {}
        self._proving = Lock()

    def outcomes(self, work: Work) -> dict[str, Outcome]:
        """They are saved as they come, which is what lets an interrupted run resume."""
        files = work.sheet.files | work.sheet.hidden_files
        stamps = [(path.stat().st_size, path.stat().st_mtime_ns) for path in files.values()]
        solution = [(cell.label, cell.source) for cell in work.sheet.solution]
        points = [task.points for task in work.sheet.tasks]
        cells = [(c.label, c.is_code, c.source, c.praised, c.ran_well) for c in work.cells]
        saved = self._cache / _digest([self._setting, solution, points, stamps, cells])
        with suppress(FileNotFoundError, msgspec.DecodeError):  # or cut short as it was written
            return msgspec.json.decode(saved.read_bytes(), type=dict[str, Outcome])
        try:
            outcomes = self._examiner.examine(work)
        except KernelFailure as failure:
            self._prove(work.sheet)
            raise Unusable("error", f"{failure} Run the command again.") from None
        if any(not one.passed and one.message != BLANK for one in outcomes.values()):
            self._prove(work.sheet)
        if not any(one.by_machine for one in outcomes.values()):
            saved.write_bytes(msgspec.json.encode(outcomes))
        return outcomes

    @cached_property
    def _setting(self) -> str:
        """An outcome holds only for this code, and for the libraries that are installed now."""
        paths = sorted(path for package in PACKAGES for path in package.rglob("[!.]*.py"))
        libraries = sorted(one.name for place in sys.path for one in Path(place).glob("*.*-info"))
        limits = self._examiner.timeout, self._examiner.sandbox.confines
        return _digest(
            [[path.read_text("utf-8") for path in paths], libraries, sys.version, limits]
        )

    def _prove(self, sheet: Sheet) -> None:
        """Before a student loses a point, the tests must prove passable on this machine today."""
        with self._proving:
            if sheet not in self._faults:
                self._faults[sheet] = self._fault_of(sheet)
        if fault := self._faults[sheet]:
            hint = " If it needs your files or the network, see --no-sandbox."
            raise ValueError(fault + hint * self._examiner.sandbox.confines)

    def _fault_of(self, sheet: Sheet) -> str:
        try:
            outcomes = self._examiner.examine(find_work(sheet.solved, sheet), trusted=True)
        except KernelFailure as failure:
            return f"No marks were written. {failure}"
        for task, outcome in outcomes.items():
            if not outcome.passed:
                return (
                    f"The solution itself fails {task}, so no marks were written. Mend it, or "
                    f"raise --timeout. {outcome.held or outcome.message} {outcome.hidden}".strip()
                )
        return ""


def _digest(value: object) -> str:
    return sha256(json.dumps(value).encode()).hexdigest()
