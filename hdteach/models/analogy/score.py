"""Lecture 12: the score of a mapping, when roles match roles.

    score(m) = Σ m[p, q] · worth(p, q) · fit(p, q)², over propositions p and q of the two domains
    fit(p, q) = Σ m[a, b] · √(share · share), over each role that a fills in p and b fills in q

m[a, b] is how far a goes with b. Propositions, entities and predicates all have a row or a column
in it. A proposition's shares sum to 1, so the fit is 1 if m turns p into q.

The score has two settings, `flexible` and `strict`. Each says what the roles and the worths are.
"""

from collections.abc import Hashable, Iterable, Mapping
from math import prod
from typing import Any, NamedTuple

import numpy as np

from hdteach.relations import Proposition, Term
from hdteach.vsa.algebras import Vector

_MAX_LINKS = 10_000_000


class Name(NamedTuple):
    """A predicate as a thing to be paired, apart from any entity that is spelt the same."""

    predicate: str


Node = Term | Name
Shares = Mapping[tuple[Hashable, Node], float]  # of each role, with its filler
Roles = Mapping[Proposition, Shares]


class Score:
    """The formula above, for a batch of tables m. Their first rows and columns are propositions.

    If it is `exact`, a fit below 1 earns nothing, and only shows the search which way to go.
    """

    def __init__(self, base: Roles, target: Roles, worth: Vector, exact: bool = False) -> None:
        from scipy.sparse import csr_array, eye_array

        self.worth, self._exact = worth, exact
        self.rows, self.columns = _numbered(base), _numbered(target)
        codes: dict[object, int] = {}
        ours, theirs = _uses(base, self.rows, codes), _uses(target, self.columns, codes)
        shape = len(self.rows), len(self.columns)
        # A link joins a pair of propositions to a pair of fillers that has one role in both.
        left, right = (eye_array(len(codes), format="csr")[uses.role] for uses in (ours, theirs))
        if (count := left.sum(axis=0) @ right.sum(axis=0)) > _MAX_LINKS:
            raise ValueError(
                f"The two domains' roles can be paired in {count:,.0f} ways, and the limit for "
                f"mapping is {_MAX_LINKS:,}. Use fewer arguments, or less nesting."
            )
        one, other = (left @ right.T).nonzero()
        pairs = ours.fact[one] * len(target) + theirs.fact[other]
        entries = ours.filler[one] * shape[1] + theirs.filler[other]
        strengths = np.sqrt(ours.share[one] * theirs.share[other])
        self._links: Any = csr_array((strengths, (pairs, entries)), (worth.size, prod(shape)))
        self.allowed = self.gradient(np.ones((1, *shape)))[0] > 0  # no other pairing can earn

    def __call__(self, m: Vector) -> Vector:
        fit = self.fit(m)
        credit = np.isclose(fit, 1) if self._exact else fit**2
        return (self.paired(m) * self.worth * credit).sum(axis=(1, 2)).round(6)

    def fit(self, m: Vector) -> Vector:
        return (self._links @ m.reshape(len(m), -1).T).T.reshape(len(m), *self.worth.shape)

    def gradient(self, m: Vector) -> Vector:
        """Fillers gain from the propositions that are paired, and those from their fillers."""
        fit = self.fit(m)
        slope = (self.paired(m) * self.worth * 2 * fit).reshape(len(m), -1)
        benefit = np.ascontiguousarray((self._links.T @ slope.T).T).reshape(m.shape)
        self.paired(benefit)[:] += self.worth * fit**2
        return benefit

    def paired(self, m: Vector) -> Vector:
        """The part of m that pairs propositions."""
        return m[..., : len(self.worth), : len(self.worth.T)]

    def table(self, pairs: Iterable[tuple[Node, Node]]) -> Vector:
        m = np.zeros(self.allowed.shape)
        for a, b in pairs:
            if a in self.rows and b in self.columns:
                m[self.rows[a], self.columns[b]] = 1
        return m


def _numbered(roles: Roles) -> dict[Node, int]:
    fillers = {filler for shares in roles.values() for _, filler in shares} - roles.keys()
    return {node: number for number, node in enumerate([*roles, *sorted(fillers, key=repr)])}


def _uses(roles: Roles, numbers: Mapping[Node, int], codes: dict[object, int]) -> Any:
    """A record for each role of each proposition. Fillers of two types never share a role."""
    records = [
        (numbers[fact], codes.setdefault((role, type(filler)), len(codes)), numbers[filler], share)
        for fact, shares in roles.items()
        for (role, filler), share in shares.items()
    ]
    return np.rec.array(records, [("fact", int), ("role", int), ("filler", int), ("share", float)])
