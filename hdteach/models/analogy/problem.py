"""A pair of domains with its settings, and the search for its best readings."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from math import prod, sqrt

import numpy as np

from hdteach.models.analogy.distributed import anneal
from hdteach.models.analogy.flexible import Flexible, Likeness
from hdteach.models.analogy.reading import Reading
from hdteach.models.analogy.score import Name
from hdteach.models.analogy.search import climb, pinned, search
from hdteach.models.analogy.strict import Strict
from hdteach.models.analogy.vocabulary import DEFAULT, Vocabulary
from hdteach.relations import Proposition
from hdteach.vsa.algebras import Vector

_WORK = 400_000  # entries of m in all runs together; a large pair gets fewer runs
_RUNS_READ = 16


@dataclass(frozen=True)
class Problem:
    base: tuple[Proposition, ...] = ()
    target: tuple[Proposition, ...] = ()
    seed: int = 0
    runs: int = 64
    dim: int | None = None
    vocabulary: Vocabulary = DEFAULT
    likeness: Likeness | None = None  # of the two domains' names; None for strict mapping
    pins: dict[str, str] = field(default_factory=dict)

    @cached_property
    def matcher(self) -> Strict | Flexible:
        if self.likeness is None:
            return Strict(self.base, self.target)
        return Flexible(self.base, self.target, self.vocabulary, self.likeness)

    @cached_property
    def perfect(self) -> float:
        """The geometric mean of what each domain scores when each name goes with itself."""
        own = (replace(self, base=x, target=x).matcher.score for x in (self.base, self.target))
        return sqrt(prod(score(np.eye(len(score.rows))[None]).item() for score in own))

    def solve(self) -> Reading:
        if self.matcher.reason:
            return Reading(reason=self.matcher.reason)
        rng, score = np.random.default_rng(self.seed), self.matcher.score
        if self.dim is not None and isinstance(self.matcher, Strict):
            tables = list(anneal(self.matcher, self.runs, rng, self.dim))
        else:
            ends = search(score, self._allowed, self._runs, rng)
            distinct = {m.tobytes(): m for m in ends[np.argsort(-score(ends), kind="stable")]}
            tables = list(distinct.values())[:_RUNS_READ]
        alike = self.likeness or {}  # what the entities are called only breaks a tie
        return max(
            map(self._read, tables),
            key=lambda r: (r.score, sum(alike.get(pair, 0) for pair in r.entities.items())),
        )

    def rival(self, reading: Reading) -> Reading | None:
        """The best reading found that pairs an entity otherwise, or failing that a predicate.

        Each run is made to hold one of the most promising pairs of names that this reading lacks.
        """
        if not reading.matches:
            return None
        score, allowed = self.matcher.score, self._allowed
        names = [(Name(a), Name(b)) for a, b in reading.predicates.items()]
        m = score.table([*reading.entities.items(), *reading.matches.items(), *names])
        promise = score.gradient((m + allowed / max(m.shape))[None])[0] * allowed * (m == 0)
        score.paired(promise)[:] = 0
        promise[[not isinstance(node, str) for node in score.rows]] *= 1e-6  # entities first
        order = np.argsort(-promise, axis=None, kind="stable")[: np.count_nonzero(promise)]
        if not len(order):
            return None
        forced = np.equal.outer(order[: self._runs], np.arange(m.size).reshape(m.shape))
        jitter = np.random.default_rng(self.seed).uniform(0.9, 1.1, forced.shape)  # breaks ties
        ends = climb(score, pinned(allowed, forced) * jitter)
        rivals = [other for other in map(self._read, ends) if any(other.differs(reading))]
        return max(rivals, key=lambda other: (other.differs(reading)[0], other.score), default=None)

    @cached_property
    def _allowed(self) -> Vector:
        return pinned(self.matcher.score.allowed, self.matcher.score.table(self.pins.items()))

    @property
    def _runs(self) -> int:
        return min(self.runs, max(_WORK // self._allowed.size, 4))

    def _read(self, m: Vector) -> Reading:
        """A pin holds even if no match bears it out."""
        reading = self.matcher.read(m)
        return replace(reading, entities=reading.entities | self.pins)
