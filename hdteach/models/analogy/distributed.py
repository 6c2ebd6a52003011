"""Mapping with one state vector and one weight vector, and the competition of lecture 16.

    w = Σ edges₁ ⊗ edges₂, over the predicates and argument positions
    π = ρ(x) ⊗ w + ρ⁻¹(x ⊗ w)
    x ← ½ x + ½ softassign(β π), as the gain β rises

There is a vertex for each name and each proposition, and an edge from each proposition to each of
its parts. Two domains match only in part, so w rewards agreement, and slack takes the rest.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np

from hdteach.models.analogy.score import Node
from hdteach.models.analogy.search import softassign
from hdteach.models.analogy.strict import Strict, kind, parts, zip_nodes
from hdteach.vsa.algebras import MAP, Vector

_GAINS = np.linspace(1, 4, 20)  # low, so that no pairing dies before the rest have spoken
_MAX_NUMBERS = 100_000_000  # in the clean-up memory


def anneal(strict: Strict, runs: int, rng: np.random.Generator, dim: int) -> Iterator[Vector]:
    """For each run, a table m with the supports of the matches. Each run has new vectors."""
    algebra, matches, score = MAP(dim, rng), strict.matches, strict.score
    pairs = dict.fromkeys([*matches, *(pair for match in matches for pair in zip_nodes(match))])
    if (len(pairs) + sum(map(len, strict.weights))) * dim > _MAX_NUMBERS:
        raise ValueError(f"The clean-up memory would pass {_MAX_NUMBERS:,} numbers. Lower dim.")
    numbers = [{node: index for index, node in enumerate(side)} for side in strict.weights]
    rows, columns = np.transpose([(numbers[0][a], numbers[1][b]) for a, b in pairs])
    for _ in range(runs):
        ours, theirs = (algebra.random(len(side)) for side in strict.weights)
        left, right = map(_edge_sets, strict.weights, (ours, theirs))
        w = np.sum([left[role] * right[role] for role in left if role in right], axis=0)
        supports = _settled(w, ours[rows] * theirs[columns], rows, columns)
        m = np.zeros(score.allowed.shape)
        score.paired(m)[score.paired(score.allowed)] = supports[: len(matches)]
        yield m


def _settled(w: Vector, memory: Vector, rows: Vector, columns: Vector) -> Vector:
    """`memory` has each pairing of a row with its column. Only x passes from step to step."""

    def compete(evidence: Vector) -> Vector:
        table = np.full((rows.max() + 1, columns.max() + 1), -np.inf)  # other pairings have no unit
        table[rows, columns] = evidence
        return softassign(table, rounds=5)[rows, columns].astype(np.float32)

    x = compete(np.zeros(len(memory))) @ memory
    for gain in _GAINS:
        pi = np.roll(x, 1) * w + np.roll(x * w, -1)  # down the edges, and up them
        evidence = memory @ pi
        x = (x + compete(gain * evidence / (np.abs(evidence).max() or 1)) @ memory) / 2
    return np.maximum(memory @ x, 0) / len(x)


def _edge_sets(weights: Mapping[Node, int], vectors: Vector) -> dict[Any, Vector]:
    """For each predicate and argument position, the weighted bundle of ρ(whole) ⊗ part."""
    vector = dict(zip(weights, vectors, strict=True))
    sets: dict[Any, Any] = defaultdict(int)
    for whole, weight in weights.items():
        for position, part in enumerate(parts(whole)):
            sets[kind(whole), position] += weight * np.roll(vector[whole], 1) * vector[part]
    return sets
