"""Cuts a cell into short overlapping phrases, which renaming and respacing leave as they are.

Code is read by a pattern and never parsed, so broken or deeply nested code is like any other.
"""

import builtins
import keyword
import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from hdcourse.submissions.cells import Cell

_TOKENS, _WORDS = 7, 3  # in a phrase of code, and of prose

_LONG_STRING = r"""(?: "{3}(?s:.*?)(?:"{3}|\Z) | '{3}(?s:.*?)(?:'{3}|\Z) )"""
_SHORT_STRING = r"""(?: "(?:\\.|[^"\\\n])*+"? | '(?:\\.|[^'\\\n])*+'? )"""
_CODE = re.compile(
    rf"""
      (?P<prose> \#.* | ^[ \t]*+[rR]?{_LONG_STRING} | (?<=:\n)[ \t]*+{_SHORT_STRING}$ )
    | (?P<routine> ^[ \t]*+(?:import[ ].* | from[ ][\w.]++[ ]import[ ].* | \w++[ ]*+=[ ]*+\.\.\.) )
    | [rRbBfF]{{0,2}}(?P<string> {_LONG_STRING} | {_SHORT_STRING} )
    | (?P<number> \.?\d[\w.]* )
    | \.\w+  # an attribute keeps its name
    | (?P<name> \w+ )
    | [^\s(),;\\]  # a formatter adds and removes these
    """,
    re.VERBOSE | re.MULTILINE,
)
_CALL = re.compile(r" *\(")
# Formulas are left out, since there is often one way to write them.
_PROSE_WORD = re.compile(r"\\[a-zA-Z]+|(?P<word>[^\W\d_]{2,})")
_STRING_WORD = re.compile(r"\\.|(?P<word>\w+)")

Span = tuple[int, int]


@dataclass(frozen=True, eq=False)
class Passage:
    """A function, a cell's strings, or its prose. That of a code cell is its comments."""

    cell: Cell
    is_code: bool
    spans: list[Span]  # of its tokens or words, in the cell's source
    phrases: list[int]  # a hash of the phrase that starts at each

    @cached_property
    def distinct(self) -> frozenset[int]:
        return frozenset(self.phrases)

    def marks(self, phrases: set[int]) -> set[Span]:
        """Where the tokens or words of these phrases stand."""
        length = len(self.spans) - len(self.phrases) + 1
        starts = [start for start, phrase in enumerate(self.phrases) if phrase in phrases]
        return {span for start in starts for span in self.spans[start : start + length]}


def passages(cell: Cell) -> Iterator[Passage]:
    """Code is cut at each `def`, so that the order of functions does not matter."""
    text = {"string": [], "prose": [] if cell.is_code else [(0, len(cell.source))]}
    functions: list[list[re.Match[str]]] = [[]]
    for match in _CODE.finditer(cell.source if cell.is_code else ""):
        if match.lastgroup in text:
            text[match.lastgroup].append(match.span(match.lastgroup))
        elif match[0] == "def":
            functions.append([match])
        elif match.lastgroup != "routine":
            functions[-1].append(match)
    for tokens in filter(None, functions):
        yield Passage(cell, True, [token.span() for token in tokens], _code_phrases(tokens))
    for kind, pattern in (("string", _STRING_WORD), ("prose", _PROSE_WORD)):
        words = [
            w for span in text[kind] for w in pattern.finditer(cell.source, *span) if w["word"]
        ]
        folded = [word[0].casefold() for word in words]
        if phrases := list(map(hash, zip(*(folded[i:] for i in range(_WORDS)), strict=False))):
            yield Passage(cell, kind == "string", [word.span() for word in words], phrases)


def _code_phrases(tokens: list[re.Match[str]]) -> list[int]:
    """A variable stands as the distance back to its last use in the phrase, or else as 0.

    Less than a phrase of code counts as one.
    """
    forms, last_use = list[str | int](), dict[str, int]()
    for place, token in enumerate(tokens):
        if token.lastgroup == "name" and not _is_pythons(token):
            forms.append(place - last_use.get(token[0], place))
            last_use[token[0]] = place
        else:
            forms.append("number" if token.lastgroup == "number" else token[0])
    columns = (
        [0 if isinstance(form, int) and form > place else form for form in forms[place:]]
        for place in range(min(_TOKENS, len(forms)))
    )
    return list(map(hash, zip(*columns, strict=False)))


def _is_pythons(name: re.Match[str]) -> bool:
    """A builtin counts only where it is called, since a variable may be named `max` or `id`."""
    is_builtin = name[0] in vars(builtins) and _CALL.match(name.string, name.end())
    return bool(is_builtin) or keyword.iskeyword(name[0])
