"""A task's mark is what *Restart and Run All* gives, with its check replaced by its tests.

What that rule cannot settle is held for a person. The advice comes from a second run, with the
visible checks alone, so that nothing a student's code learns from a hidden test reaches them.
"""

import sys
from dataclasses import dataclass
from functools import cached_property

from hdcourse.running import given, kernel
from hdcourse.running.messages import Job, Ran, Test, Trial
from hdcourse.running.places import Place, places_of, with_probes
from hdcourse.running.sandbox import Sandbox
from hdcourse.submissions.answers import Work
from hdcourse.submissions.cells import Cell, praised_in
from hdcourse.submissions.code import statements_in
from hdcourse.submissions.recognition import left_out
from hdcourse.submissions.sheets import Task
from hdteach.checks.judging.slips import slip_behind

BLANK = "Not attempted."
FORKS = sys.platform == "linux"  # Windows cannot, and macOS's own libraries may crash after one
TIMEOUTS_IN_ALL = 20
_SET_UP_SECONDS = 120


@dataclass(frozen=True)
class Outcome:
    points: float | None  # None if it is held
    passed: bool = False
    message: str = ""  # for the student
    hidden: str = ""  # what the hidden tests said; like the next three, for no student
    held: str = ""
    saved: str = ""  # what a held task's cells had printed
    rerun: str = ""  # and what they print now
    by_machine: bool = False  # another machine, or another day, might settle it


@dataclass(frozen=True)
class Examiner:
    timeout: float  # seconds for a cell
    sandbox: Sandbox

    def examine(self, work: Work, trusted: bool = False) -> dict[str, Outcome]:
        """By task id, for those with tests. `trusted` is for the instructor's own code."""
        tasks = [task for task in work.sheet.tasks if task.test]
        has_own_code = any(cell.is_code for cell in work.own)
        if not (tasks and (has_own_code or any(cell.praised for cell in work.cells))):
            return {task.id: Outcome(0, message=BLANK) for task in tasks}
        marking = self._sit(work, tasks, trusted=trusted)
        wanting = [task for task in tasks if marking[task].wants_advice]
        is_secret = work.sheet.hidden_files or any(t.test is not t.check for t in tasks)
        advising = self._sit(work, wanting, visible=True) if is_secret else marking
        return {task.id: marking[task].outcome(advising.get(task)) for task in tasks}

    def _sit(
        self, work: Work, tasks: list[Task], visible: bool = False, trusted: bool = False
    ) -> dict[Task, "_Sitting"]:
        """With no fork, a test would disturb the later tasks, so each has a run of its own."""
        sheet, sittings = work.sheet, {}
        cells = [cell for cell in work.cells if cell.is_code and cell.gist]
        set_up = {cell.form for cell in sheet.setup}
        patient = max(self.timeout, _SET_UP_SECONDS)
        for batch in filter(None, [tasks] if FORKS else [[task] for task in tasks]):
            places = [places_of(task, work) for task in batch]
            program = [
                (code, patient if cell.form in set_up else self.timeout * (1 + probes))
                for cell, (code, probes) in zip(cells, with_probes(cells, places), strict=True)
            ]
            tests = [_test(task, work, visible) for task in batch]
            job = Job(program, tests, self.timeout, FORKS, lists_sources=trusted)
            hidden = {} if visible else sheet.hidden_files
            seconds = TIMEOUTS_IN_ALL * self.timeout + _SET_UP_SECONDS
            run = kernel.run(job, sheet.files, hidden, seconds, self.sandbox)
            ran = dict(zip(cells, run.cells, strict=False))
            for task, theirs in zip(batch, places, strict=True):
                trials = [trial for trial in run.trials if trial.task == task.id]
                sittings[task] = _Sitting(task, work, theirs, cells, ran, trials)
        return sittings


def _test(task: Task, work: Work, visible: bool) -> Test:
    assert task.check
    points, blocks = ((task.points,), ((0, task.check.source),)) if visible else task.parts
    reads = sorted(given.reads_of(task, work.sheet))
    return Test(task.id, points, blocks, given.judges_of(task, work.sheet), reads)


@dataclass
class _Sitting:
    """One task in one run."""

    task: Task
    work: Work
    places: list[Place]
    cells: list[Cell]  # of code
    ran: dict[Cell, Ran]
    trials: list[Trial]

    @property
    def trial(self) -> Trial:
        return self.trials[-1] if self.trials else Trial(self.task.id, len(self.cells))

    @property
    def wants_advice(self) -> bool:
        return not (self.trial.passed or self._is_blank or self._doubt or self._obstacle)

    def outcome(self, advising: "_Sitting | None") -> Outcome:
        trial = self.trial
        if self._is_blank:
            return Outcome(0, message=BLANK)
        where = f"It stops at: {trial.line}" * bool(trial.line)
        hidden = "\n".join([*trial.objections[:3], where]).strip()
        seen = advising if advising and self.wants_advice else self
        obstacle = self._obstacle or seen._obstacle
        if held := obstacle or self._doubt or seen._doubt or self._contradiction(seen.trial):
            earned = f"As it stands, it earns {trial.points:g} of {self.task.points:g}.\n"
            hidden = (earned * bool(self.trials) + hidden).strip()
            return Outcome(None, False, "", hidden, held, *self._printed(), bool(obstacle))
        if trial.passed:
            return Outcome(self.task.points, passed=True)
        if seen.trial.passed:
            how = "holds only in part" if trial.points else "does not hold"
            message = f"The visible check passes, but on other inputs your answer {how}."
            return Outcome(trial.points, False, message, hidden)
        return Outcome(trial.points, False, seen._advice())

    @cached_property
    def _answer(self) -> list[Cell]:
        return self.work.answers.get(self.task.id, [])

    @cached_property
    def _above(self) -> list[Cell]:
        return self.cells[: self.trial.cell + 1]

    @property
    def _is_reached(self) -> bool:
        return self.trial.cell < len(self.cells)

    @cached_property
    def _is_blank(self) -> bool:
        """Nothing was typed for it, and nothing suggests that it was answered in another way."""
        task, work = self.task, self.work
        is_plain = self._is_reached or task.id in work.answers.keys() | left_out(
            work.sheet, work.cells
        )
        earns = any(trial.passed or trial.points for trial in self.trials)
        return is_plain and not (self._answer or earns or self._praise)

    @cached_property
    def _doubt(self) -> str:
        """Why the tests were not run as the sheet has them."""
        trial, sheet = self.trial, self.work.sheet
        if line := given.changed_line(self.task, self.work):
            return f"The set-up was changed: the notebook lacks `{line}`."
        if not self._is_reached:
            what = "was never reached" if self.places else "is missing"
            at_end = f" At the end of the notebook it would earn {trial.points:g}."
            return f"Its check {what}.{at_end * bool(self.trials)}"
        if len({(one.passed, one.points) for one in self.trials}) > 1:
            each = (f"{one.points:g} in cell {self._number(one.cell)}" for one in self.trials)
            return f"It is checked in several places, and earns {', '.join(each)}."
        if missing := sorted(given.given_names(self.task, sheet).intersection(trial.missing)):
            return f"Its tests need {', '.join(missing)}, which the run had not defined."
        if names := given.redefined(self.task, sheet, self._above, trial.shadowed):
            return f"The notebook redefines {', '.join(names)}, which the tests use."
        code = [cell for cell in self._answer if cell.names.defined & self.task.names]
        if code and not trial.passed and not set(code) & set(self._above):
            return "Its answer stands below its check."
        return ""

    @cached_property
    def _obstacle(self) -> str:
        """What stopped the code of a task that did not pass, and might not stop it elsewhere."""
        for trial in self.trials:
            if trial.obstacle:
                return f"When it was tested, the code {trial.obstacle}."
        if self.trial.passed and self._is_reached:
            return ""
        suspects = self._sources() if self.trials else self._above
        reasons = []
        for cell in suspects:
            if (ran := self.ran.get(cell)) and ran.obstacle:
                error = f" ({ran.error})" * bool(ran.error)
                reasons.append(f"Cell {self.work.cells.index(cell) + 1} {ran.obstacle}{error}.")
        return " ".join(reasons[-3:])

    def _sources(self) -> list[Cell]:
        """The cells above its check that stand under its question, or lead to what it tests."""
        task = self.task
        wanted, found = set(task.names | given.reads_of(task, self.work.sheet)), set(self._answer)
        found.update(self.work.sections[task.label], (place.cell for place in self.places))
        count = 0
        while count < len(wanted) + len(found):
            count = len(wanted) + len(found)
            found.update(cell for cell in self._above if cell.names.defined & wanted)
            wanted.update(*(cell.names.needed for cell in found))
        # A name that is missing may have been meant to come from a cell that shows no names.
        if "NameError" in " ".join([*self.trial.objections, *self._errors()]):
            found.update(c for c in self._above if not c.names.defined or "import *" in c.source)
        return [cell for cell in self._above if cell in found]

    def _contradiction(self, visible: Trial) -> str:
        if visible.passed or self.trial.passed or not self._praise:
            return ""
        return f"{self._praise}, but the sheet's own check does not pass in the rerun."

    @cached_property
    def _praise(self) -> str:
        """Where the student was told that it is right."""
        check = self.task.check
        assert check
        if not check.checks:  # plain asserts are silent
            is_quiet = statements_in(check.source) and any(p.cell.ran_well for p in self.places)
            return "Its check raised nothing when it was saved" if is_quiet else ""
        others = [t.check for t in self.work.sheet.tasks if t.check and t is not self.task]
        is_shared = any(set(check.checks) & set(other.checks) for other in others)
        cells = [place.cell for place in self.places] if is_shared else self.cells
        if set(check.checks) <= {name for cell in cells for name in cell.praised}:
            return "The saved output says that it is correct"
        lines = (line for cell in cells for line in self.ran.get(cell, Ran()).praised)
        if set(check.checks) <= set(praised_in("\n".join(lines))):
            return "The notebook prints that it is correct"
        return ""

    def _errors(self) -> list[str]:
        errors = (self.ran[c].error for c in self._answer if c in self.ran and c in self._above)
        return list(filter(None, errors))

    def _advice(self) -> str:
        """Broken code leaves the blank in place, but it was an attempt."""
        objections, errors = self.trial.objections[:3], self._errors()
        on_attempts = [words for words in objections if not words.startswith(BLANK)]
        blank = [t for t in self.work.sheet.tasks if not self.work.answers.get(t.id)]
        needed = {name for cell in self._answer for name in cell.names.needed} - self.task.names
        unwritten = sorted(needed & {name for task in blank for name in task.names})
        if unwritten and on_attempts != objections:
            return f"Your answer uses {', '.join(unwritten)}, which you have not yet written."
        if errors:
            others = [
                words for words in on_attempts if words not in errors and "NameError" not in words
            ]
            advice = others or [slip_behind(errors[0])]
            return "\n".join([f"Your code raised {errors[0]}", *advice]).strip()
        return "\n".join(objections)

    def _printed(self) -> tuple[str, str]:
        """By the cells that a marker should look at: as they were saved, and in the rerun."""
        shown = {*self._answer, *(place.cell for place in self.places)}
        shown.update(cell for cell in self._above if self.ran.get(cell, Ran()).obstacle)
        saved, rerun = [], []
        for number, cell in enumerate(self.work.cells, 1):
            if cell in shown:
                ran = self.ran.get(cell, Ran(error="It was not run."))
                now = f"{ran.printed}\n{ran.error}".strip()
                saved += [f"[cell {number}] {cell.printed}"] * bool(cell.printed)
                rerun += [f"[cell {number}] {now}"] * bool(now)
        return "\n".join(saved), "\n".join(rerun)

    def _number(self, index: int) -> int:
        return self.work.cells.index(self.cells[index]) + 1
