"""Whether there is an analogy at all.

    evidence = (score + (score − mean score of shuffled targets)) / perfect score

The first term asks how close the match is, and the second how much of it the plot supplies. A
large domain needs the second, and a small one the first, since a shuffle often rebuilds it.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean

import numpy as np

from hdteach.models.analogy.problem import Problem
from hdteach.relations import Proposition, Term, propositions

_SHUFFLES = 19  # the fewest that can give p = 0.05
_ENOUGH = 0.45
_ENOUGH_BY_WORDS = 0.6  # if no shuffle changes the score: what two lone near-synonyms get
_SWAPS = 3  # for each argument


@dataclass(frozen=True)
class Chance:
    """A `score`, beside the `scores` that the same search reaches on shuffled targets.

    `perfect` is the geometric mean of what each domain scores against itself.
    """

    score: float
    scores: tuple[float, ...]
    perfect: float

    @property
    def mean(self) -> float:
        return fmean(self.scores)

    @property
    def p(self) -> float:
        """The share of all the targets, the real one included, that score at least as much."""
        return (1 + sum(other >= self.score for other in self.scores)) / (1 + len(self.scores))

    @property
    def evidence(self) -> float:
        return (2 * self.score - self.mean) / self.perfect if self.perfect else 0

    @property
    def convincing(self) -> bool:
        return self.evidence >= self._enough

    @property
    def _enough(self) -> float:
        return _ENOUGH_BY_WORDS if {*self.scores} == {self.score} else _ENOUGH

    def __str__(self) -> str:
        return (
            f"{'convincing' if self.convincing else 'not convincing'}. The evidence is "
            f"{self.evidence:.2f}, and {self._enough} is enough. A perfect match would score "
            f"{self.perfect:.2f}. Shuffled targets score {self.mean:.2f} on average, and "
            f"{max(self.scores):.2f} at most (p = {self.p:.2f})."
        )


def against_chance(problem: Problem, score: float) -> Chance:
    rng = np.random.default_rng(problem.seed)
    others = (replace(problem, target=shuffled(problem.target, rng)) for _ in range(_SHUFFLES))
    return Chance(score, tuple(other.solve().score for other in others), problem.perfect)


def shuffled(lines: Sequence[Proposition], rng: np.random.Generator) -> tuple[Proposition, ...]:
    """Swaps arguments of equal depth at random, so each is used as often as before."""
    lines = sorted(lines, key=str)
    args = {fact: list(fact.args) for fact in propositions(lines)}
    depth: dict[Term, int] = defaultdict(int)
    places = defaultdict(list)
    for fact in args:
        depth[fact] = 1 + max((depth[arg] for arg in fact.args), default=0)
        for position, arg in enumerate(fact.args):
            places[depth[arg]].append((args[fact], position))
    for group in places.values():
        for a, b in rng.integers(len(group), size=(_SWAPS * len(group), 2)):
            (one, i), (other, j) = group[a], group[b]
            # An argument that came twice in a proposition would make it too hard to match.
            if one is other or (one[i] not in other and other[j] not in one):
                one[i], other[j] = other[j], one[i]

    def rebuilt(fact: Proposition) -> Proposition:
        parts = (arg if isinstance(arg, str) else rebuilt(arg) for arg in args[fact])
        return Proposition(fact.predicate, tuple(parts))

    return tuple(map(rebuilt, lines))
