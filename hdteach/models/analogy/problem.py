"""A pair of domains with its settings: all that a result depends on."""

from dataclasses import dataclass, field

import numpy as np

from hdteach.models.analogy.flexible import Flexible
from hdteach.models.analogy.meaning import NEAR
from hdteach.models.analogy.reading import Reading
from hdteach.models.analogy.roles import Likeness
from hdteach.models.analogy.strict import Strict
from hdteach.models.analogy.vocabulary import DEFAULT, Vocabulary
from hdteach.relations import Proposition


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

    @property
    def is_flexible(self) -> bool:
        return self.likeness is not None

    def solve(self) -> Reading:
        rng = np.random.default_rng(self.seed)
        if self.is_flexible:
            return self._flexible().best(self.runs, rng)
        return Strict(self.base, self.target).best(self.runs, rng, self.dim)

    def rival(self, reading: Reading) -> Reading | None:
        """The best reading found that pairs an entity otherwise, or failing that a predicate."""
        if not reading.matches:
            return None
        if self.is_flexible:
            others = self._flexible().others(reading, self.runs, np.random.default_rng(self.seed))
        else:
            others = Strict(self.base, self.target).others(reading)
        rivals = [other for other in others if any(other.differs(reading))]
        return max(rivals, key=lambda other: (other.differs(reading)[0], other.score), default=None)

    def are_alike(self, p: Proposition, q: Proposition) -> bool:
        """Whether their predicates name one relation, or are near-synonyms."""
        alike = (self.likeness or {}).get((p.predicate, q.predicate), 0)
        return alike >= NEAR or self.vocabulary.relation_of(p) == self.vocabulary.relation_of(q)

    def _flexible(self) -> Flexible:
        return Flexible(self.base, self.target, self.vocabulary, self.likeness or {}, self.pins)
