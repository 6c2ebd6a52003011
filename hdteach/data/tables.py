"""A user's spreadsheet of labelled rows of numbers and words."""

import warnings
from array import array
from collections.abc import Iterable
from dataclasses import dataclass
from os import PathLike

import numpy as np

from hdteach.data.delimited import Sheet, is_unnamed, open_sheet
from hdteach.data.named import named
from hdteach.data.numerals import NumberReader, is_missing, is_number, is_numeral
from hdteach.data.text import LineError, word_key
from hdteach.vsa.algebras import Vector

_ENOUGH_ROWS = 10  # in fewer, a real feature might rise by 1 from row to row


@dataclass(frozen=True)
class Table:
    """`data` has a row for each of the `labels`, and a column for each of the `features`.

    It is an array of floats or, if some columns are text, of objects: floats and strings.
    It remembers the `features`, by which the classifiers match one file's columns to another's.
    """

    features: list[str]
    data: Vector
    labels: Vector


def load_table(
    path: str | PathLike[str],
    label: str,
    ignore: Iterable[str] = (),
    *,
    text: Iterable[str] = (),
    decimal: str | None = None,
) -> Table:
    r"""A CSV with a header. `label` names the class column, and `text` the columns of words.

    All others but `ignore` are numbers, so that a mistyped number is never taken for a word.
    `98%` is 0.98. An index, or any column that counts the rows, is left out. `decimal` is "."
    or ",", and is needed only where numbers have their thousands set off, or might have.

    >>> from pathlib import Path
    >>> from tempfile import TemporaryDirectory
    >>> with TemporaryDirectory() as folder:
    ...     _ = Path(folder, "fruit.csv").write_text(";width;fruit\n0;7,5;apple\n1;5;plum")
    ...     table = load_table(Path(folder, "fruit.csv"), label="fruit")
    >>> table.features, table.data.tolist(), table.labels.tolist()
    (['width'], [[7.5], [5.0]], ['apple', 'plum'])
    """
    if decimal not in (None, ".", ","):
        raise ValueError(f'decimal is "." or ",", not {decimal!r}.')
    ignore, text = ([names] if isinstance(names, str) else list(names) for names in (ignore, text))
    with open_sheet(path, lambda cells: word_key(str(label)) in map(word_key, cells)) as sheet:
        header = sheet.header[1]
        label_column, columns, worded, empty = _columns(path, sheet, label, ignore, text)
        for line, cells in sheet.above:
            if len(cells) == len(header) and columns and all(is_numeral(cells[i]) for i in columns):
                raise LineError(line, "this row of numbers is above the header. Move it down.")
        _refuse_words(sheet, columns, worded)
        numbers = NumberReader([header[column] for column in columns], sheet.separator, decimal)
        data = array("d")
        words: dict[int, list[str]] = {i: [] for i in (label_column, *worded)}
        # In each of those columns, each word's first line and first spelling.
        firsts: dict[int, dict[str, tuple[int, str]]] = {i: {} for i in words}
        for line, cells in sheet.rows:
            if empty and any(cells[i] for i in empty):
                raise LineError(line, "it has a value in a column with no heading.")
            data.fromlist(numbers.read(line, [cells[i] for i in columns]))
            for i, column in words.items():
                word = " ".join(cells[i].split())
                spelling = cells[i] if i == label_column else word
                column.append(firsts[i].setdefault(word.casefold(), (line, spelling))[1])
        numbers.refuse_doubt()
        _refuse_missing(firsts[label_column], header[label_column])
        labels = words.pop(label_column)
        table = np.frombuffer(data).reshape(len(labels), len(columns))
        _refuse_totals(table, np.array(labels), firsts[label_column])
    if (counters := _counters(table)).any() and (worded or not counters.all()):
        names = [header[i] for i in np.compress(counters, columns)]
        warnings.warn(f"Left out {names}, which only count the rows.", stacklevel=2)
        table, columns = table[:, ~counters], np.compress(~counters, columns).tolist()
    order = sorted(columns + worded)
    if worded:
        by_column = dict(zip(columns, table.T.tolist(), strict=True)) | words
        table = np.array([by_column[i] for i in order], dtype=object).T
    features = [header[i] for i in order]
    return Table(features, named(table, features), np.array(labels))


def _columns(
    path: str | PathLike[str], sheet: Sheet, label: str, ignore: list[str], text: list[str]
) -> tuple[int, list[int], list[int], list[int]]:
    """Where the label is, the numbers, the text, and the columns with neither name nor value."""
    line, header = sheet.header
    values = [[cells[i] for _, cells in sheet.sample] for i in range(len(header))]
    empty = [i for i, name in enumerate(header) if is_unnamed(name) and not any(values[i])]

    def find(name: str) -> list[int]:
        found = [i for i, cell in enumerate(header) if word_key(cell) == word_key(str(name))]
        return [i for i in found if i not in empty] or found

    for name in [label, *text, *filter(None, ignore)]:
        if len(find(name)) != 1:
            raise ValueError(f"{path} needs exactly one column {name!r}. Its columns are {header}.")
    taken = {i for name in [label, *ignore] for i in find(name)}
    worded = sorted({find(name)[0] for name in text} - taken)
    taken.update(worded)
    first_named = next((i for i, name in enumerate(header) if not is_unnamed(name)), 0)
    columns = []
    for i in sorted(set(range(len(header))) - taken - set(empty)):
        if i >= first_named and not word_key(header[i]).startswith("unnamed: 0"):
            columns.append(i)
        elif all(map(is_number, values[i])) and not all(v.lstrip("-").isdigit() for v in values[i]):
            raise LineError(
                line,
                f"column {i + 1} has no name, and holds fractions, unlike an index. "
                f"Name it, or leave it out with ignore=[{header[i]!r}].",
            )
    if not sheet.sample or not (columns or worded):
        raise ValueError(f"{path} needs a row of data, and a column of numbers or of `text`.")
    empty = [] if "" in ignore else [i for i in empty if i not in taken]
    return find(label)[0], columns, worded, empty


def _refuse_words(sheet: Sheet, columns: list[int], worded: list[int]) -> None:
    """Name all the columns with no number at once. A stray word among numbers is another fault."""
    header = sheet.header[1]
    filled = {i: [c[i] for _, c in sheet.sample if not is_missing(c[i])] for i in columns}
    found = [i for i in columns if filled[i] and not any(map(is_numeral, filled[i]))]
    if found:
        names, together = ([header[i] for i in part] for part in (found, sorted(worded + found)))
        line = next(line for line, cells in sheet.sample if not is_missing(cells[found[0]]))
        raise LineError(
            line,
            f"column {names[0]!r} holds {filled[found[0]][0]!r:.40}, which is no number. "
            f"Keep such columns with text={together}, or leave them out with ignore={names}. "
            "If they hold amounts, save those without their units.",
        )


def _refuse_missing(classes: dict[str, tuple[int, str]], column: str) -> None:
    for key, (line, name) in classes.items():
        # "None" is a usual class, "Na" is sodium, and "-" is a class where "+" is one.
        honest = key == "none" or name == "Na" or (key == "-" and "+" in classes)
        if is_missing(name) and not honest:
            advice = f": {name!r} marks a missing one. Delete the row, or rename the class"
            raise LineError(line, f"column {column!r} has no value{advice if name else ''}.")


def _refuse_totals(table: Vector, labels: Vector, firsts: dict[str, tuple[int, str]]) -> None:
    """A row that is alone in its class, and holds the sums or the means of the other classes."""
    names, places, sizes = np.unique(labels, return_index=True, return_counts=True)
    examples = ~np.isin(labels, names[sizes == 1])
    if examples.all() or examples.sum() < 3 or not table.size:
        return
    rows, total = table[places[sizes == 1]], table[examples].sum(axis=0)
    for kind, summary in {"totals": total, "means": total / examples.sum()}.items():
        for name in names[sizes == 1][np.isclose(rows, summary, rtol=0.005).all(axis=1)]:
            line = next(line for line, spelling in firsts.values() if spelling == name)
            raise LineError(line, f"the row {str(name)!r} holds the columns' {kind}. Delete it.")


def _counters(table: Vector) -> Vector:
    """Which columns rise by 1 with each row. In a table sorted by class, they give it away."""
    rises = [len(column) >= _ENOUGH_ROWS and (np.diff(column) == 1).all() for column in table.T]
    return np.array(rises, bool)
