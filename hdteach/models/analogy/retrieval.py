"""A story's gist: one vector, whose dot products say which stories it calls to mind.

    gist = Σ predicates + Σ (products of the pairs of parts that one entity or proposition plays)

What fills place j of a predicate plays the part ρʲ(predicate), and a proposition also plays its own
predicate. So the gist records that the one who bites is the one who is fled from, under any name.
Similar predicates get similar vectors, and the products of similar vectors are similar.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence
from hashlib import shake_128
from typing import Any

import numpy as np

from hdteach.models.analogy import meaning
from hdteach.models.analogy.roles import Side
from hdteach.models.analogy.vocabulary import DEFAULT
from hdteach.relations import Proposition, Term, propositions
from hdteach.vsa.algebras import Vector, normalize

# Beside a predicate's word vector and its senses, each of length 1:
_SPELLING = 0.3  # so that an unknown word is like itself
_ARITY = 0.5  # so that stories of one shape are a little alike, whatever their words


class Gists:
    def __init__(self, dim: int, seed: int, vectors: Any) -> None:
        self._dim, self._seed, self._vectors = dim, seed, vectors
        self._axes: Vector | None = None  # a random vector for each element of a word vector
        self._predicates: dict[tuple[str, int], Vector] = {}

    def of(self, lines: Sequence[Proposition]) -> Vector:
        names = {fact.predicate for fact in propositions(lines)}
        turned = DEFAULT.turned(
            names | set(map(DEFAULT.forwards, names)), self._vectors is not False
        )
        side, words = Side(lines, DEFAULT, turned), []
        parts: dict[Term, list[Vector]] = defaultdict(list)
        uses = Counter(side.relations)
        for fact, core, relation in zip(side.facts, side.cores, side.relations, strict=True):
            predicate = self._predicate(core) / uses[relation] ** 0.5  # or `cause` would swamp all
            words.append(predicate)
            parts[fact].append(predicate)
            for place, members in enumerate(side.places(fact), 1):
                for member in members:
                    parts[member].append(np.roll(predicate, place))
        # The square of a sum holds every product of two of its terms, and the terms' own squares.
        pairs = [(sum(some) ** 2 - sum(x * x for x in some)) / len(some) for some in parts.values()]
        return normalize(normalize(np.sum(words, axis=0)) + normalize(np.sum(pairs, axis=0)))

    def _predicate(self, fact: Proposition) -> Vector:
        name = DEFAULT.forwards(fact.predicate) if len(fact.args) > 1 else fact.predicate
        if (key := (name, len(fact.args))) not in self._predicates:
            shape = self._random(f"{len(fact.args)} places")
            total = _SPELLING * self._random(name) + _ARITY * shape
            if self._vectors is not False:
                total = total + self._meaning(name)
            self._predicates[key] = total / total.std()
        return self._predicates[key]

    def _meaning(self, name: str) -> Vector:
        """A random projection, which keeps the cosines of the word vectors and of the senses."""
        total = np.zeros(self._dim, np.float32)
        for sense, value in meaning.senses(name).items():
            total += value * self._random(f"sense {sense}")
        if (word := meaning.vector(name, self._vectors)) is not None:
            if self._axes is None:
                self._axes = np.array([self._random(f"axis {n}") for n in range(len(word))])
            total += word.astype(np.float32) @ self._axes
        return total

    def _random(self, key: str) -> Vector:
        """±1 in each element: the same for a key, in whatever order the stories come."""
        noise = shake_128(f"{self._seed} {key}".encode()).digest(self._dim // 8 + 1)
        return np.unpackbits(np.frombuffer(noise, np.uint8), count=self._dim) * np.float32(2) - 1
