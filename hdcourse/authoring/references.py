"""Text that speaks of tasks by their place on a sheet, as in "task 3" or "the next task"."""

import re

_COUNTS = ["one", "two", "three", "four", "five"]
_REFERENCE = re.compile(
    r"\b(tasks? (?P<list>\d+((, | and | to )\d+)*)\b(?! of sheet)"
    r"|the (?P<near>next|previous) task\b"
    rf"|the first (?P<first>{'|'.join(_COUNTS)}) tasks)",
    re.IGNORECASE,
)


def mentioned(text: str, own: int) -> set[int]:
    return {number for found in _REFERENCE.finditer(text) for number in _numbers(found, own)}


def renumbered(text: str, own: int, new: dict[int, int], elsewhere: str | None) -> str:
    """Tasks that have no new number are said to be `elsewhere`, or are left out if that is None.

    >>> renumbered("The first three tasks use it, as in task 4.", 1, {1: 2, 4: 1}, "sheet 09")
    'Task 2 and tasks 2 and 3 of sheet 09 use it, as in task 1.'
    """

    def rewritten(found: re.Match[str]) -> str:
        old = _numbers(found, own)
        here, away = sorted(new[n] for n in old if n in new), [n for n in old if n not in new]
        groups = [tasks(here)] if here else []
        groups += [f"{tasks(away)} of {elsewhere}"] if away and elsewhere else []
        words = " and ".join(groups)
        return words[:1].upper() + words[1:] if found[0][0].isupper() else words

    return re.sub(r"^(Task \d+) are ", r"\1 is ", _REFERENCE.sub(rewritten, text))


def tasks(numbers: list[int]) -> str:
    *others, last = map(str, numbers)
    return f"tasks {', '.join(others)} and {last}" if others else f"task {last}"


def _numbers(found: re.Match[str], own: int) -> list[int]:
    if found["near"]:
        return [own + 1 if found["near"].lower() == "next" else own - 1]
    if found["first"]:
        return list(range(1, _COUNTS.index(found["first"].lower()) + 2))
    spans = re.findall(r"(\d+)(?: to (\d+))?", found["list"])
    return [n for first, last in spans for n in range(int(first), int(last or first) + 1)]
