"""Lecture 12: climbs a score by graduated assignment with slack, after Gold and Rangarajan.

    m ← softassign(β · ∂score/∂m), as β rises

m[a, b] is how far name a of the base goes with name b of the target.

S. Gold and A. Rangarajan (1996). A graduated assignment algorithm for graph matching.
IEEE Transactions on Pattern Analysis and Machine Intelligence.
"""

from collections.abc import Callable, Iterable

import numpy as np

from hdteach.models.analogy.score import Score
from hdteach.vsa.algebras import Vector

_POLISHES = 4
_KEPT = 0.6  # of the best table's pairings, in a second try


def softassign(benefit: Vector, rounds: int = 10) -> Vector:
    """exp(benefit), scaled until no row or column sums to more than 1. Leading axes are batches.

    The 1 in each total is the slack, an extra entry that stands for having no partner.

    >>> softassign(np.array([[9.0, -9.0], [3.0, -9.0]]), rounds=1000).round(1)
    array([[1., 0.],
           [0., 0.]])
    """
    m = np.exp(benefit)
    columns = np.ones_like(m[..., :1, :])
    for _ in range(rounds):
        rows = 1 / (1 + m @ columns.mT)
        columns = 1 / (1 + rows.mT @ m)
    return rows * m * columns


def graduated_assignment(
    gradient: Callable[[Vector], Vector], m: Vector, betas: Iterable[float] = range(4, 34)
) -> Vector:
    """Hardens the guess `m` into a nearly one-to-one assignment with a high score.

    `gradient(m)` is what each pairing would add to the score, given the others.

    >>> likeness = np.array([[0.9, 0.8], [0.7, 0.1]])
    >>> graduated_assignment(lambda m: likeness, np.full((2, 2), 0.5)).argmax(axis=1)
    array([1, 0])
    """
    for beta in betas:
        benefit = gradient(m)
        benefit = benefit / benefit.max(axis=(-2, -1), keepdims=True)  # so β suits any score
        m = (m + softassign(beta * benefit)) / 2  # a whole step can swing between two readings
    return m


def search(score: Score, allowed: Vector, runs: int, rng: np.random.Generator) -> Vector:
    """A table of 0s and 1s for each run, and for a few more that try to better the best of them.

    Every second run starts from a guess, and the others level. A start is soon forgotten, so each
    run also keeps a random bias, which is larger in the later ones.
    """
    guesses, bias = np.exp(rng.normal(size=(2, runs, *allowed.shape)))
    guesses[::2] = 1
    ends = climb(score, guesses * allowed, bias ** np.geomspace(0.01, 0.5, runs)[:, None, None])
    kept = ends[score(ends).argmax()] * (rng.random((min(runs - 1, 4), *allowed.shape)) < _KEPT)
    if not len(kept):
        return ends
    return np.vstack([ends, climb(score, (1 + kept * max(allowed.shape)) * allowed)])


def climb(score: Score, starts: Vector, bias: Vector | float = 1) -> Vector:
    """A table of 0s and 1s for each start, in which 1 is level and 0 bars a pairing."""
    allowed, m = starts > 0, starts / (2 * max(starts.shape[1:]))
    m = graduated_assignment(lambda m: _levelled(bias * score.gradient(m), allowed), m)
    held = _rounded(m, allowed)
    for _ in range(_POLISHES):  # weak pairings stay vague until the strong ones are certain
        m = (m + held) / 2
        moved = _rounded(score.gradient(m), allowed)
        held = np.where((score(moved) > score(held))[:, None, None], moved, held)
    return held


def pinned(allowed: Vector, pins: Vector) -> Vector:
    """Bars the rivals of each pairing that has a 1 in `pins`."""
    is_taken = pins.any(axis=-1, keepdims=True) | pins.any(axis=-2, keepdims=True)
    return np.where(is_taken, pins > 0, allowed)


def _levelled(benefit: Vector, allowed: Vector) -> Vector:
    """Evens out the rows and columns, so that much-used names do not settle too soon."""
    benefit = benefit * allowed
    best = benefit.max(axis=-1, keepdims=True) * benefit.max(axis=-2, keepdims=True)
    return np.where(allowed, benefit / np.sqrt(best + 1e-24), -np.inf)


def _rounded(tables: Vector, allowed: Vector) -> Vector:
    """The nearest tables in which no row or column has more than one 1."""
    from scipy.optimize import linear_sum_assignment

    held = np.zeros_like(tables)
    for one, table in zip(held, np.where(allowed, tables + 1e-9, 0), strict=True):
        one[linear_sum_assignment(table, maximize=True)] = 1
    return held * allowed
