"""Lecture 12: the flexible setting of the score, in which any two propositions fit a little.

worth(p, q) = hint(p's predicate, q's predicate) · √(weight(p) · weight(q))
"""

from collections.abc import Mapping, Sequence

import numpy as np

from hdteach.models.analogy.grounds import Found, reading_of
from hdteach.models.analogy.meaning import NEAR
from hdteach.models.analogy.reading import Reading
from hdteach.models.analogy.roles import Side
from hdteach.models.analogy.score import Score
from hdteach.models.analogy.vocabulary import Vocabulary
from hdteach.relations import Proposition, entities, propositions
from hdteach.vsa.algebras import Vector

FLOOR = 0.35  # the hint of two unrelated names, which structure alone must pair
TOLD_APART = 0.5  # of the hint for another partner, if a name is used in both domains

Likeness = Mapping[tuple[str, str], float]


def hint(likeness: Vector) -> Vector:
    """From the floor up to 1 for synonyms, and down to half the floor for opposites."""
    return FLOOR + likeness * np.where(likeness < 0, FLOOR / 2, 1 - FLOOR)


class Flexible:
    """Two domains and their `score`."""

    ALIKE, reason = "is known to be like it", ""

    def __init__(
        self,
        base: Sequence[Proposition],
        target: Sequence[Proposition],
        words: Vocabulary,
        likeness: Likeness,
    ) -> None:
        turned = words.turned({p.predicate for p in propositions([*base, *target])}, bool(likeness))
        self._sides = ours, theirs = Side(base, words, turned), Side(target, words, turned)
        self.facts = ours.facts, theirs.facts
        same = np.array([[a == b for b in theirs.relations] for a in ours.relations])
        alike = [
            [likeness.get((p.predicate, q.predicate), 0) for q in theirs.cores] for p in ours.cores
        ]
        self._likeness = np.where(same, 1, alike) * np.outer(ours.signs, theirs.signs)
        has_namesake = ~same & (same.any(axis=1, keepdims=True) | same.any(axis=0))
        self._hints = hint(self._likeness) * np.where(has_namesake, TOLD_APART, 1)
        worth = self._hints * np.sqrt(np.outer(ours.weights, theirs.weights))
        roles = [{fact: side.roles(fact) for fact in side.facts} for side in self._sides]
        self.score = Score(roles[0], roles[1], worth)

    def are_alike(self, p: Proposition, q: Proposition) -> bool:
        """Whether their predicates name one relation, or are near-synonyms."""
        return self._likeness[self.score.rows[p], self.score.columns[q]] >= NEAR

    def read(self, m: Vector) -> Reading:
        (ours, theirs), score = self._sides, self.score
        rows, columns = list(score.rows), list(score.columns)
        partners = {rows[i]: columns[j] for i, j in np.argwhere(m)}
        fits, found = score.fit(m[None])[0], []
        for i, j in np.argwhere(score.paired(m)):
            p, q, fit = ours.facts[i], theirs.facts[j], round(float(fits[i, j]), 6)
            shared = {
                e: str(partners[e]) for e in entities([p]) if partners.get(e) in entities([q])
            }
            is_named = partners.get(ours.relations[i]) == theirs.relations[j]
            earned = round(float(fit**2 * score.worth[i, j]), 6)
            likeness, is_doubtful = self._likeness[i, j], self._hints[i, j] < FLOOR
            found.append(Found(p, q, fit, earned, likeness, is_doubtful, is_named, shared))
        return reading_of(found, ours, theirs, float(score(m[None])[0]))
