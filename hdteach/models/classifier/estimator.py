"""The classifier as a scikit-learn estimator."""

from collections import Counter
from numbers import Real
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import check_random_state
from sklearn.utils.multiclass import check_classification_targets
from sklearn.utils.validation import check_is_fitted, column_or_1d, validate_data

from hdteach.data.named import features_of, in_order
from hdteach.data.text import word_key
from hdteach.models.classifier.fast import Basis, fast_learn, fast_products
from hdteach.models.classifier.prototypes import draw, encode, level_shares, mean_record, to_steps
from hdteach.vsa.algebras import Vector, normalize
from hdteach.vsa.arguments import whole

_MAX_CLASSES = 2_000


class HDClassifier(ClassifierMixin, BaseEstimator):  # type: ignore[misc]
    """Encodes a row as the bundle of role ⊗ level, and picks the most similar class prototype.

    Each feature's range is learned in `fit`, and cut into `levels`. Each of `retrain` passes
    corrects the rows whose class leads by less than `margin` in similarity. `fit` leaves the
    hypervectors in `roles_`, `levels_` and `prototypes_`, which has a row for each of `classes_`.

    >>> model = HDClassifier().fit([[150, 7], [170, 8], [60, 5]], ["apple", "apple", "plum"])
    >>> model.prototypes_.shape
    (2, 10000)
    >>> (model.encode([[70, 5.5]]) @ normalize(model.prototypes_).T).argmax(axis=1)
    array([1])
    >>> model.predict([[70, 5.5]]).tolist()
    ['plum']
    """

    classes_: Vector

    def __init__(
        self,
        dim: int = 10_000,
        levels: int = 32,
        retrain: int = 10,
        margin: float = 0.2,
        random_state: Any = 0,
    ) -> None:
        self.dim = dim
        self.levels = levels
        self.retrain = retrain
        self.margin = margin
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        self._features = features_of(X)
        X, classes, seed = self._prepare(X, y)
        self._low, self._high = X.min(axis=0), X.max(axis=0)
        self.roles_, self.levels_ = draw(X.shape[1], self.levels, self.dim, seed)
        order = np.random.default_rng(seed).permutation(len(X))  # tables often come sorted by class
        steps, classes = to_steps(X, self._low, self._high, self.levels)[order], classes[order]
        self._shares = level_shares(steps, self.levels)
        self._basis = Basis(self.roles_, self.levels_)
        # The same as learn(self.encode(X[order]), classes, self.retrain, self.margin).
        short = fast_learn(self._basis, steps, self._shares, classes, self.retrain, self.margin)
        self.prototypes_ = self._basis.lengthen(short)
        return self

    def encode(self, X: Any) -> Vector:
        """Each row's record, centred on the training rows and of length 1: (rows, dim)."""
        steps = self._steps(X)
        mean = mean_record(self._shares, self.roles_, self.levels_)
        return encode(steps, self.roles_, self.levels_, mean)

    def decision_function(self, X: Any) -> Vector:
        """Each row's similarity to each prototype; for two classes, the second's lead."""
        # The same as similarities(self.encode(X), self.prototypes_).
        steps = self._steps(X)
        directions = self._basis.shorten(normalize(self.prototypes_))
        sims = fast_products(self._basis, steps, self._shares, directions)
        return sims[:, 1] - sims[:, 0] if len(self.classes_) == 2 else sims

    def predict(self, X: Any) -> Vector:
        scores = self.decision_function(X)
        winners = (scores > 0).astype(int) if scores.ndim == 1 else scores.argmax(axis=1)
        return self.classes_[winners]

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """The accuracy. A label may differ from its class in letter case or spacing."""
        check_is_fitted(self)
        return float(super().score(X, _as_spelt(y, self.classes_), sample_weight))

    def _steps(self, X: Any) -> Vector:
        check_is_fitted(self)
        X = self._in_order(X)
        _name_unusable_column(X)
        X = validate_data(self, X, reset=False, dtype=np.float64)
        return to_steps(X, self._low, self._high, len(self.levels_))

    def _in_order(self, X: Any) -> Any:
        """scikit-learn compares the names of two data frames, and of no other two tables."""
        are_frames = hasattr(self, "feature_names_in_") and hasattr(X, "columns")
        return X if are_frames else in_order(X, self._features)

    def _prepare(self, X: Any, y: Any) -> tuple[Vector, Vector, int]:
        """Checks the settings and the data. Gives the table, each row's class number and a seed."""
        for name, least in {"dim": 2, "levels": 2, "retrain": 0}.items():
            whole(getattr(self, name), name, least)
        if not isinstance(self.margin, Real) or not float(self.margin) >= 0:
            raise ValueError(f"margin must be 0 or more, not {self.margin!r}.")
        _name_unusable_column(X)
        X, y = validate_data(self, X, y, dtype=np.float64)
        check_classification_targets(y)
        self.classes_, truth = np.unique(y, return_inverse=True)
        if len(self.classes_) > _MAX_CLASSES:
            raise ValueError(
                f"There are {len(self.classes_):,} classes, and the limit is {_MAX_CLASSES:,}. "
                "Are the labels row numbers?"
            )
        return X, truth, check_random_state(self.random_state).randint(2**31 - 1)


def _as_spelt(labels: Any, classes: Vector) -> Any:
    """Each label in the spelling of the one class that it fits."""
    if not isinstance(classes[0], str):
        return labels
    keys = Counter(map(word_key, classes))
    spellings = {word_key(name): name for name in classes if keys[word_key(name)] == 1}
    return [
        spellings.get(word_key(label), label) if isinstance(label, str) else label
        for label in column_or_1d(labels)
    ]


def _name_unusable_column(X: Any) -> None:
    """scikit-learn rejects these tables too, but without saying which column is at fault."""
    advice = "Drop it, make it numbers, or use RecordClassifier."
    if isinstance(X, np.ndarray) and X.dtype == object and X.ndim == 2:  # as load_table gives
        for j, column in enumerate(X.T):
            try:
                column.astype(float)
            except ValueError:
                raise ValueError(f"Column {j} holds text. {advice}") from None
    for name, column in X.items() if hasattr(X, "iloc") and X.ndim == 2 else ():
        if column.isna().any():
            raise ValueError(f"Column {name!r} has a missing value (NaN). Fill it or drop the row.")
        try:
            column.astype(float)
        except (TypeError, ValueError):
            raise ValueError(f"Column {name!r} holds text. {advice}") from None
