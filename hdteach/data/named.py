"""An array that knows its columns' names, so that two files may have them in different orders."""

from typing import Any

import numpy as np

from hdteach.data.text import word_key
from hdteach.vsa.algebras import Vector


class _Named(np.ndarray):
    """Only a choice of its rows keeps the names. Anything else may have moved the columns."""

    features: list[str] | None = None

    def __getitem__(self, key: Any) -> Any:
        part = np.asarray(self)[key]
        is_rows = self.ndim == np.ndim(part) == 2 and not isinstance(key, tuple)
        return named(part, self.features) if self.features and is_rows else part

    def __array_wrap__(self, array: Any, context: Any = None, return_scalar: bool = False) -> Any:
        return array[()] if return_scalar else array

    def __repr__(self) -> str:
        return repr(np.asarray(self))


def named(table: Vector, features: list[str]) -> Vector:
    view = table.view(_Named)
    view.features = list(features)
    return view


def features_of(table: Any) -> list[str] | None:
    if isinstance(table, _Named):
        return table.features
    names = list(getattr(table, "columns", []))  # a data frame's
    return names if names and all(isinstance(name, str) for name in names) else None


def in_order(table: Any, features: list[str] | None) -> Any:
    """The table with its columns as in `features`. Without names, they are taken as they come."""
    own = features_of(table)
    if not own or not features:
        return table
    found, wanted = list(map(word_key, own)), list(map(word_key, features))
    if found == wanted:
        return table
    if sorted(found) != sorted(wanted) or len(set(found)) < len(found):
        raise ValueError(
            f"The table's columns are {own}, but in fit they were {features}. Give them the same "
            "distinct names, or pass np.asarray(data) to match them by position."
        )
    return getattr(table, "iloc", table)[:, [found.index(name) for name in wanted]]
