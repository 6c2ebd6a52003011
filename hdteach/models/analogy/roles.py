"""Lecture 12: takes a domain's propositions apart into roles, for flexible mapping.

A proposition's roles are its relation, each of its places, and being present in it at all. So a
difference in the number, order or nesting of the arguments lowers the fit, and forbids nothing.
"""

from collections import defaultdict
from collections.abc import Iterable, Set
from itertools import product

import numpy as np

from hdteach.models.analogy.score import Name, Node, Shares
from hdteach.models.analogy.strict import is_one_place
from hdteach.models.analogy.vocabulary import Vocabulary, conjuncts, negated, swapped
from hdteach.relations import Proposition, Term, entities

RELATION = 0.2  # its share of a fit
PRESENT = 2  # how many times an entity's place its presence counts
INSIDE = 1  # the presence of an entity that stands only inside an argument
NESTED = 1.5  # the weight of a proposition that is part of another: systematicity
ATTRIBUTE = 1 / 3  # or what things look like would outvote what they do


def claim(fact: Proposition) -> tuple[Proposition, int]:
    """What is under any `not`, and −1 if that is denied."""
    if isinstance(inner := negated(fact), Proposition) and inner.predicate != "and":
        core, sign = claim(inner)
        return core, -sign
    return fact, 1


class Side:
    """One domain. An `and` is no node, since its members share a place; `not(p)` is one node."""

    def __init__(self, lines: Iterable[Proposition], words: Vocabulary, turned: Set[str]) -> None:
        self.words, self._turned = words, turned
        # An entity states nothing by itself, so a line that joins entities stays whole.
        tops = [top if isinstance(top, Proposition) else x for x in lines for top in conjuncts(x)]
        self.facts = list(dict.fromkeys(tops))
        nested, seen = set(), set(self.facts)
        for fact in self.facts:  # grows as it goes
            for member in (m for place in self.places(fact) for m in place):
                nested.add(member)
                if isinstance(member, Proposition) and member not in seen:
                    seen.add(member)
                    self.facts.append(member)
        self.facts.sort(key=str)  # so that the order of the lines decides nothing
        self.cores = [claim(fact)[0] for fact in self.facts]
        self.signs = np.array([claim(fact)[1] for fact in self.facts])
        self.relations = [Name(words.relation_of(core)) for core in self.cores]
        self.weights = np.array([NESTED if fact in nested else 1 for fact in self.facts])
        self.weights = self.weights * [ATTRIBUTE if is_one_place(c) else 1 for c in self.cores]

    def places(self, fact: Proposition) -> list[tuple[Term, ...]]:
        """What fills each place, in the direction in which its relation is read."""
        name, args = claim(fact)[0]
        return [conjuncts(arg) for arg in (swapped(args) if name in self._turned else args)]

    def roles(self, fact: Proposition) -> Shares:
        """The jth place counts 1/j, since writers agree most on who comes first."""
        core, places = claim(fact)[0], self.places(fact)
        is_symmetric = len(places) > 1 and self.words.is_symmetric(core.predicate)
        counts: dict[tuple[object, Node], float] = defaultdict(float)
        for number, members in enumerate(places, 1):
            numbers = (1, 2) if is_symmetric and number <= 2 else (number,)
            for member, j in product(members, numbers):
                counts[j, member] += (count := 1 / j / len(members) / len(numbers))
                if isinstance(member, str):
                    counts["present", member] += PRESENT * count
        for entity in entities([fact]):
            counts.setdefault(("present", entity), INSIDE)
        total = sum(counts.values()) / (1 - RELATION)
        shares = {role: count / total for role, count in counts.items()}
        relation = "relation", Name(self.words.relation_of(core))
        return shares | {relation: RELATION if shares else 1}
