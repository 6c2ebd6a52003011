"""Lecture 11's classifier, for a table that has columns of text beside those of numbers.

    record = Σ role ⊗ level(number) + Σ role ⊗ filler(word)

Near numbers get similar vectors. Different words get unrelated ones, as in lecture 05.
"""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from sklearn.utils.validation import check_is_fitted, validate_data

from hdteach.data.named import features_of
from hdteach.models.classifier.columns import respelt, split_columns, vocabularies
from hdteach.models.classifier.estimator import HDClassifier
from hdteach.models.classifier.prototypes import draw, learn, similarities, to_steps
from hdteach.vsa.algebras import MAP, Vector, normalize
from hdteach.vsa.codebook import Codebook

_NUMBERS_KEPT = 50_000_000  # more records than fit in this are made again on each pass
_ROWS_AT_ONCE = 32


@dataclass(frozen=True)
class _Records:
    """Made when a slice of rows is asked for. In column j, the code c stands for values[j][c]."""

    codes: Vector
    roles: Vector
    values: list[Vector]
    mean: Vector

    def __getitem__(self, rows: slice) -> Vector:
        columns = zip(self.roles, self.values, self.codes[rows].T, strict=True)
        return normalize(sum(role * values[codes] for role, values, codes in columns) - self.mean)


class RecordClassifier(HDClassifier):
    """An `HDClassifier` that also takes columns of strings. `fillers_` has each word's vector.

    Words that differ only in letter case or spacing are one, in the spelling that `fit` saw first.
    A word that `fit` did not see in its column counts for no class.

    >>> rows = [[150, "red"], [170, "green"], [60, "blue"], [140, "blue"]]
    >>> model = RecordClassifier().fit(rows, ["apple", "apple", "plum", "plum"])
    >>> model.predict([[145, "green"], [145, "blue"], [50, "yellow"]]).tolist()
    ['apple', 'plum', 'plum']
    >>> model.fillers_.cleanup(model.prototypes_[1] * model.roles_[1]).best
    'blue'
    """

    def fit(self, X: Any, y: Any) -> Self:
        numbers, words = split_columns(X)
        words, self._features = respelt(words), features_of(X)
        numbers, classes, seed = self._prepare(numbers, y)
        validate_data(self, X, skip_check_array=True)  # notes a data frame's column names
        self._low, self._high = numbers.min(axis=0), numbers.max(axis=0)
        self.roles_, self.levels_ = draw(numbers.shape[1], self.levels, self.dim, seed)
        self._known = vocabularies(words, X)
        names = sorted({word for known in self._known.values() for word in known})
        self.fillers_ = Codebook(MAP(self.dim, np.random.default_rng([seed, *b"words"])), names)

        codes = self._codes(numbers, words)
        self._values, self._mean = [], np.zeros(self.dim, np.float32)
        for j, role in enumerate(self.roles_):
            values = self.levels_
            if j in words:
                values = np.array([self.fillers_[word] for word in self._known[j]])
            usual = np.bincount(codes[:, j], minlength=len(values)) @ values / len(codes)
            self._mean += role * usual
            # An unknown word gets the usual value, which centring takes away again.
            self._values.append(np.vstack([values, usual], dtype="f4") if j in words else values)

        order = np.random.default_rng(seed).permutation(len(codes))
        records = _Records(codes[order], self.roles_, self._values, self._mean)
        kept = records[:] if len(codes) * self.dim <= _NUMBERS_KEPT else records
        self.prototypes_ = learn(kept, classes[order], self.retrain, self.margin)
        return self

    def encode(self, X: Any) -> Vector:
        """Each row's record, centred on the training rows and of length 1: (rows, dim)."""
        return self._records(X)[:]

    def decision_function(self, X: Any) -> Vector:
        """Each row's similarity to each prototype; for two classes, the second's lead."""
        records = self._records(X)
        starts = range(0, len(records.codes), _ROWS_AT_ONCE)
        # In double precision, so that a row's result does not depend on the rows beside it.
        chunks = (records[i : i + _ROWS_AT_ONCE].astype(float) for i in starts)
        sims = np.vstack([similarities(chunk, self.prototypes_) for chunk in chunks])
        return sims[:, 1] - sims[:, 0] if len(self.classes_) == 2 else sims

    def _records(self, X: Any) -> _Records:
        check_is_fitted(self)
        X = self._in_order(X)
        validate_data(self, X, reset=False, dtype=object, ensure_all_finite=False)
        numbers, words = split_columns(X, text=self._known)
        codes = self._codes(numbers, respelt(words, self._known.values()))
        return _Records(codes, self.roles_, self._values, self._mean)

    def _codes(self, numbers: Vector, words: dict[int, list[str]]) -> Vector:
        """A number's level, or a word's place among those of its column; −1 if it is unknown."""
        codes = to_steps(numbers, self._low, self._high, len(self.levels_)).astype(np.int32)
        for j, column in words.items():
            codes[:, j] = [self._known[j].get(word, -1) for word in column]
        return codes
