"""What a student's work earns, and what the student is told.

The marks come from a run of the notebook with each task's tests in its place. The advice comes
from another, with the visible checks alone. So nothing that a student's code learns from a hidden
test can reach the feedback, and no test meets an answer that a check has already used.

A run goes on after an error, and moves up a cell that is needed sooner. That is meant to help, so
where it may have hurt, a task gets the better of that run and a literal one. A task that
still fails is tried at other places, if the student's cells give it any.
"""

import re
from collections import defaultdict
from dataclasses import dataclass, field

from hdcourse.running.examiner import Reply
from hdcourse.running.sandbox import Sandbox
from hdcourse.running.sitting import Sitting
from hdcourse.submissions.answers import Work
from hdcourse.submissions.cells import Cell
from hdcourse.submissions.doubts import doubts
from hdcourse.submissions.sheets import Task

_EARLIER_OUTPUT = re.compile(r"_{1,3}|_\d+|Out")


@dataclass
class Outcome:
    passed: list[str] = field(default_factory=list)
    messages: dict[str, str] = field(default_factory=dict)  # why each other task failed
    remarks: list[str] = field(default_factory=list)
    by_machine: bool = False  # a task failed, and the machine may be the cause
    parts: dict[str, list[int]] = field(default_factory=dict)  # those passed, of a failed task
    hidden: dict[str, str] = field(default_factory=dict)  # what hidden tests said; for no student
    changed: dict[str, list[str]] = field(default_factory=dict)  # set-up objects that a task uses

    def all_remarks(self, work: Work) -> list[str]:
        """With those on the notebook's cells, which a saved outcome does not hold."""
        return work.remarks + self.remarks + doubts(work, self.passed)

    def remarks_on_changes(self, model: "Outcome") -> list[str]:
        """Such a change can cost or earn points, unless the model answers make it too."""
        tasks = defaultdict(list)
        for task, names in self.changed.items():
            for name in sorted(set(names).difference(model.changed.get(task, []))):
                tasks[name].append(task)
        return [
            f"The notebook changes the set-up's {name} before the tests of {', '.join(theirs)}."
            for name, theirs in tasks.items()
        ]

    def of(self, task: Task) -> tuple[bool, str, float]:
        """Whether it passed. If not, why, and the points of the parts that did."""
        partial = sum(task.parts[index].points for index in self.parts.get(task.id, []))
        return task.id in self.passed, self.messages.get(task.id, ""), round(partial, 6)


async def examine(work: Work, timeout: float, sandbox: Sandbox) -> Outcome:
    tests = {task: _tests(task) for task in work.tested_after}
    checks = {task: [task.check] for task in tests if task.check}
    marking = advising = Sitting(work, tests, work.sheet.hidden_files, timeout)
    await marking.complete(sandbox)
    best = dict.fromkeys(marking.tasks, marking)
    if marking.took_liberties() and not all(marking.score(task)[0] for task in best):
        literal = Sitting(work, tests, work.sheet.hidden_files, timeout, literal=True)
        await literal.complete(sandbox)
        best |= {task: literal for task in best if literal.score(task) > marking.score(task)}
    moved = await _retest(work, tests, best, timeout, sandbox)
    failed = [task for task, run in best.items() if not run.score(task)[0]]
    if tests != checks and (failed or any(reply.stop for reply in marking.replies.values())):
        advising = Sitting(work, checks, {}, timeout, lost=marking.lost_cells())
        await advising.complete(sandbox)
    outcome = Outcome([task.id for task in marking.tasks if task not in failed])
    answers = {cell for cells in work.answers.values() for cell in cells}
    stops = {advising.reply(cell).stop for cell in advising.cells if cell not in answers} - {""}
    outcome.remarks = [f"A cell outside the answers {stop}." for stop in sorted(stops)] + moved
    if names := ", ".join(sorted(marking.overruled())):
        outcome.remarks.append(f"The notebook redefines {names}; a later set-up cell ignores that.")
    if failed:
        replies = [*marking.replies.values(), *advising.replies.values()]
        outcome.by_machine = any(reply.by_machine for reply in replies)
        outcome.remarks += _general_remarks(advising)
    for task in failed:
        seen = list(map(advising.reply, [*work.answers[task.id], task.check]))
        worst = max(map(best[task].reply, tests[task]), key=lambda one: (one.fatal, not one.passed))
        earned = [index for index, part in enumerate(task.parts) if best[task].passed(part.test)]
        outcome.parts[task.id] = earned
        outcome.messages[task.id] = _message(seen, worst, bool(earned), _unwritten(task, work))
        if seen[-1].passed:
            line = f"It stops at: {worst.line}" if worst.line else ""
            outcome.hidden[task.id] = " ".join([worst.error, *worst.objections, line]).strip()
        fatal = [reply.stop for reply in [*seen, worst] if reply.fatal]
        outcome.remarks += [f"{task.id}: the answer {stop}." for stop in fatal[:1]]
        outcome.remarks += _replaced(task, marking.used_by(task), seen[-1])
        outcome.remarks += _outputs_used(task, work)
    for task, run in best.items():
        if changed := run.reply(tests[task][0]).changed:
            outcome.changed[task.id] = changed
        if any(run.score(task)) and any(run.reply(one).went_on for one in work.answers[task.id]):
            outcome.remarks.append(f"{task.id}: a line of the answer fails, and was passed over.")
    return outcome


async def _retest(
    work: Work,
    tests: dict[Task, list[Cell]],
    best: dict[Task, Sitting],
    timeout: float,
    sandbox: Sandbox,
) -> list[str]:
    """Remark on the tasks that do better at another place, and take the results that count."""
    remarks = []
    for retests in work.rounds():
        retests = {task: one for task, one in retests.items() if not best[task].score(task)[0]}
        if not retests:
            continue
        lost = {cell: reply for run in best.values() for cell, reply in run.lost_cells().items()}
        again = Sitting(work.retested(retests), tests, work.sheet.hidden_files, timeout, lost)
        await again.complete(sandbox)
        for task in [task for task in again.tasks if again.score(task) > best[task].score(task)]:
            first, other = work.numbers[work.tested_after[task]], work.numbers[retests[task].cell]
            if retests[task].counts:
                best[task] = again
                how = f"does better at cell {other} than at cell {first}. The better mark counts."
            else:
                way = "up" if first <= other else "down"
                how = f"would do better at the end of cell {other}, but is tested further {way}."
            remarks.append(f"{task.id}: it {how}")
    return remarks


def _tests(task: Task) -> list[Cell]:
    """The whole test, or its parts. The first of those holds the visible check."""
    return [part.test for part in task.parts] or [cell for cell in [task.test] if cell]


def _general_remarks(sitting: Sitting) -> list[str]:
    """What the instructor could mend, or should look at."""
    lacks = sorted({module for reply in sitting.replies.values() for module in reply.lacks})
    remarks = [f"It imports {', '.join(lacks)}, which the grader lacks."] if lacks else []
    replies = sitting.replies.values()
    if any(one.skipped for one in replies) and any(one.by_machine for one in replies):
        remarks.append("It has a shell line, which the grader skips.")
    return remarks + [f"After its code, a set-up cell {how}." for how in sitting.setup_faults()[:1]]


def _replaced(task: Task, used: set[str], check: Reply) -> list[str]:
    """An answer that is right for the student's own version of the set-up may fail."""
    if names := ", ".join(sorted(used.intersection(check.replaced))):
        return [f"{task.id}: the notebook redefines {names}, so answer and tests may disagree."]
    return []


def _outputs_used(task: Task, work: Work) -> list[str]:
    """What `_` and `Out[3]` hold depends on the order in which the student ran the cells."""
    needed = {name for cell in work.answers[task.id] for name in cell.names.needed}
    names = sorted(filter(_EARLIER_OUTPUT.fullmatch, needed))
    return [f"{task.id}: it uses {name}, but the grader keeps no outputs." for name in names[:1]]


def _unwritten(task: Task, work: Work) -> str:
    """The names that an answer takes from tasks which were left blank."""
    blank = {name for t in work.sheet.tasks if not work.answers.get(t.id) for name in t.names}
    needed = {name for cell in work.answers[task.id] for name in cell.names.needed}
    return ", ".join(sorted(blank & needed - task.names))


def _message(seen: list[Reply], test: Reply, in_part: bool, unwritten: str) -> str:
    """From the replies to the answer's cells and then its check, and to its worst test."""
    if stops := [reply.stop for reply in seen if reply.stop]:
        return f"Your code {stops[0]}."
    if seen[-1].passed:
        how = "holds only in part" if in_part else test.stop if test.fatal else "does not hold"
        return f"The visible check passes, but on other inputs your answer {how}."
    errors = [f"Your code raised {reply.error}" for reply in seen if reply.error]
    objections = seen[-1].objections[:3]
    on_attempts = [words for words in objections if not words.startswith("Not attempted")]
    if unwritten and on_attempts != objections:
        errors.insert(0, f"Your answer uses {unwritten}, which you have not yet written.")
    if errors:  # broken code leaves the blank in place, but it was an attempt
        objections = on_attempts
    return "\n".join(errors[:1] + objections)
