"""Lecture 09: the strictest setting of the score, in which only an exact match earns anything.

    worth(p, q) = weight(p) · weight(q)

A proposition's form is what no substitution can change. Its roles are the gaps in that form, and
only propositions of one form have any role in common.
"""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from hdteach.models.analogy.reading import Match, Reading
from hdteach.models.analogy.score import Name, Node, Score, Shares
from hdteach.relations import Proposition, propositions
from hdteach.vsa.algebras import Vector


def is_one_place(term: Node) -> bool:
    """Whether it is like mass(sun), whose predicate may be replaced as an entity may."""
    return isinstance(term, Proposition) and len(term.args) == 1 and isinstance(term.args[0], str)


def parts(term: Node) -> tuple[Node, ...]:
    """A term's arguments. The name of a predicate with one place, or none, is a part too."""
    if not isinstance(term, Proposition):
        return ()
    return (Name(term.predicate), *term.args) if is_one_place(term) or not term.args else term.args


def nodes(term: Node) -> list[Node]:
    """The term, and all that is inside it."""
    return [term, *(node for part in parts(term) for node in nodes(part))]


def zip_nodes(match: Match) -> Iterator[tuple[Node, Node]]:
    return zip(*map(nodes, match), strict=True)


def kind(term: Node) -> object:
    if isinstance(term, Proposition):
        return "" if is_one_place(term) else term.predicate, len(term.args)
    return type(term)


def weights(facts: Sequence[Proposition]) -> dict[Node, int]:
    """1, plus 1 for each level above it. The facts come after their own arguments."""
    weight: dict[Node, int] = {}
    for fact in reversed(facts):
        above = weight.setdefault(fact, 1)
        weight |= {part: max(weight.get(part, 1), above + 1) for part in parts(fact)}
    return weight


def roles(fact: Proposition) -> Shares:
    names = [*dict.fromkeys(node for node in nodes(fact) if not parts(node))]
    gaps = {name: gap for gap, name in enumerate(names)}
    form = fact.predicate, *((kind(node), gaps.get(node)) for node in nodes(fact))
    return {((form, gap), name): 1 / len(gaps) for name, gap in gaps.items()}


class Strict:
    """Two domains, their `score`, and the `matches` that some substitution would make."""

    ALIKE = "has its name and shape"

    def __init__(self, base: Sequence[Proposition], target: Sequence[Proposition]) -> None:
        self.facts = [propositions(sorted(lines, key=str)) for lines in (base, target)]
        self.weights = [weights(facts) for facts in self.facts]
        ours, theirs = ({p: roles(p) for p in facts} for facts in self.facts)
        self._names = {p: [name for _, name in some] for p, some in (ours | theirs).items()}
        worth = np.outer([self.weights[0][p] for p in ours], [self.weights[1][q] for q in theirs])
        self.score = Score(ours, theirs, worth, exact=True)
        self._possible = self.score.paired(self.score.allowed)
        self.matches = [
            (self.facts[0][i], self.facts[1][j]) for i, j in np.argwhere(self._possible)
        ]
        shared = "only isolated attributes" if self.matches else "no relation"
        is_poor = all(is_one_place(p) and self.weights[0][p] == 1 for p, _ in self.matches)
        self.reason = f"No analogy: the two have {shared} in common." if is_poor else ""

    def are_alike(self, p: Proposition, q: Proposition) -> bool:
        """Whether they have one name and shape."""
        return p.predicate == q.predicate and [*map(kind, nodes(p))] == [*map(kind, nodes(q))]

    def read(self, m: Vector) -> Reading:
        """Accepts the matches that m makes, and then those that it favours, while one-to-one."""
        is_made = np.isclose(self.score.fit(m[None])[0], 1)
        rank = np.where(is_made, np.inf, self.score.paired(m) * self.score.worth)[self._possible]
        forth, back, accepted = dict[Node, Node](), dict[Node, Node](), set()
        for p, q in (self.matches[index] for index in np.argsort(-rank, kind="stable")):
            needs = [*zip(self._names[p], self._names[q], strict=True)]
            if all(forth.get(a, b) == b and back.get(b, a) == a for a, b in needs):
                forth |= needs
                back |= {b: a for a, b in needs}
                accepted.add((p, q))
        kept = dict(filter(accepted.__contains__, self.matches))
        pairs: list[Any] = [pair for match in kept.items() for pair in zip_nodes(match)]
        return Reading(
            entities={a: b for a, b in pairs if isinstance(a, str)},
            predicates={a.predicate: b.predicate for a, b in pairs if isinstance(a, Name)},
            matches=kept,
            fit=dict.fromkeys(kept, 1),
            firm={a: b for a, b in pairs if isinstance(a, Proposition)},
            score=sum(self.weights[0][p] * self.weights[1][q] for p, q in kept.items()),
        )
