"""Names the slips of typing that spoil a right idea, on any sheet, by reading the answer's cell.

They are looked for only in an answer that has failed, so they never cost a point.
"""

import ast
import re
import sys
from collections.abc import Collection
from contextlib import suppress
from dataclasses import replace
from difflib import SequenceMatcher
from itertools import product

from hdteach.checks.judging.values import COMMAS
from hdteach.checks.judging.verdicts import Verdict

_WORDS = re.compile(r"""(?s)#[^\n]*|\"{3}.*?\"{3}|'{3}.*?'{3}|"[^"\n]*"|'[^'\n]*'""")
# No list is typed as 40,000 or 0,05. For 1,600 and 0,5 see `number`.
_COMMA = re.compile(r"(?<![\w.,])\d{1,3}(,\d{3})*,0\d+(,\d{3})*")
# `bits ^ 1` is a true XOR, and so is `a ^ b`.
_CARET = re.compile(r"\^[ (]*(-[ (]*\d|\d*\.\d|1 */|[2-9]|1\d)|(?<![\w.])(2|10|e) *\^")
_UNTOUCHED = re.compile(r"# YOUR CODE HERE\s+raise NotImplementedError")
_POWER = "The sign ^ is XOR, which is for bits. A power is written **, as in x**2."


def with_slips(result: Verdict, names: Collection[str], scaffolded: bool) -> Verdict:
    """The verdict, reworded if the cells that last defined these names hold a slip.

    The course's blank functions are empty. Those of a `scaffolded` sheet may come with code.
    """
    is_blank = result.state == "not attempted"
    if result.correct or (is_blank and result.advice):
        return result
    latest = _latest_cells()
    cells = _defining_cells(names, latest)
    for cell in cells if is_blank else []:
        if function := _still_raising(cell):
            advice = f"the line `raise NotImplementedError()`, which is still in {function}."
            if scaffolded and _UNTOUCHED.search(cell):
                return Verdict("not attempted", f"Once your answer is there, delete {advice}")
            return Verdict("not yet", f"Delete {advice}")
    code = _WORDS.sub("", "\n".join(cells))
    if comma := _COMMA.search(code):
        advice = f"Python does not read {comma[0]} as one number. {COMMAS}"
        return replace(result, state="not yet", advice=advice)
    if _CARET.search(code) or slip_behind(str(result.error)):
        so_far = f" As it stands: {result.advice}" * bool(result.advice)
        return replace(result, state="not yet", advice=_POWER + so_far)
    for name, other in product(names, latest) if is_blank else []:
        if name in latest and other not in names and _misspells(other, name):
            return replace(result, advice=f"The check reads {name}. Did you type {other} for it?")
    return result


def slip_behind(error: str) -> str:
    """Advice on the slip that an error's message points to, or "" if there is none."""
    return _POWER if re.search(r"for \^:|'bitwise_xor'", error) else ""


def _misspells(other: str, name: str) -> bool:
    """`share_a` and `share_b` are two names, and so are `sim` and `sims`."""
    other, name = (one.casefold().replace("_", "") for one in (other, name))
    are_siblings = other[:-1] == name[:-1] or other[:-1] == name or name[:-1] == other
    return other == name or (not are_siblings and SequenceMatcher(None, other, name).ratio() > 0.85)


def _latest_cells() -> dict[str, str]:
    """The cell that last defined each name."""
    shell = sys.modules["IPython"].get_ipython() if "IPython" in sys.modules else None
    history = shell.history_manager.input_hist_raw if shell else []
    # By its text, since a cell with a slip may not be Python at all.
    return {name: cell for cell in history for name in _defined(cell)}


def _defining_cells(names: Collection[str], latest: dict[str, str]) -> list[str]:
    """Also those of the student's own functions that these call."""
    cells = list(dict.fromkeys(latest[name] for name in names if name in latest))
    for cell in cells:
        called = re.findall(r"(?<![\w.])(\w+)\(", _WORDS.sub("", cell))
        cells += [c for c in dict.fromkeys(map(latest.get, called)) if c and c not in cells]
    return cells


def _defined(cell: str) -> list[str]:
    starts = re.findall(r"(?m)^(?:def +(\w+)|(\w[\w, ]*)=(?!=))", cell)
    return re.findall(r"\w+", " ".join(map("".join, starts)))


def _still_raising(cell: str) -> str:
    """A function that has both the blank's last line and code of its own."""
    with suppress(SyntaxError):
        for function in ast.walk(ast.parse(re.sub(r"(?m)^[%!].*", "", cell))):
            if isinstance(function, ast.FunctionDef):
                lines = [ast.unparse(s) for s in function.body[bool(ast.get_docstring(function)) :]]
                if len(lines) > 1 and "raise NotImplementedError()" in lines:
                    return function.name
    return ""
