"""The reasons behind a reading: what supports it, what it leaves out, and what might mend it."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import product
from typing import NamedTuple

from hdteach.models.analogy.inference import Carrier, Outcomes
from hdteach.models.analogy.meaning import NEAR, between
from hdteach.models.analogy.problem import Problem
from hdteach.models.analogy.reading import Match, Reading
from hdteach.models.analogy.roles import claim
from hdteach.models.analogy.vocabulary import LOGICAL, Vocabulary, is_passive, swapped
from hdteach.relations import Proposition, entities, propositions

_SIDES = ("base", "target")


class Unmatched(NamedTuple):
    """The propositions of each domain that have no partner, each with the reason."""

    base: Mapping[Proposition, str]
    target: Mapping[Proposition, str]


def support(reading: Reading) -> dict[tuple[str, str], tuple[Match, ...]]:
    """For each pair of entities, and then of predicates, the matches that it takes part in."""
    found: dict[tuple[str, str], list[Match]] = {}
    matches = reading.matches.items()
    for a, b in reading.entities.items():
        holding = [(p, q) for p, q in matches if a in entities([p]) and b in entities([q])]
        found[a, b] = [(p, q) for p, q in holding if a in p.args] or holding
    # The firm ones include unlike attributes, which strict mapping pairs inside a larger match.
    for p, q in (reading.matches | reading.firm).items():
        found.setdefault((claim(p)[0].predicate, claim(q)[0].predicate), []).append((p, q))
    return {pair: tuple(some) for pair, some in found.items()}


def unmatched(problem: Problem, reading: Reading, outcomes: Outcomes) -> Unmatched:
    """Why each proposition of the base, and each of the target, has no partner."""
    sides = []
    for side, lines in enumerate([problem.base, problem.target]):
        left = {*problem.matcher.facts[side]} - {match[side] for match in reading.matches.items()}
        sides.append({p: _why(p, side, problem, reading) for p in propositions(lines) if p in left})
    for line in outcomes.keys() & sides[0]:
        withheld = isinstance(outcome := outcomes[line], str)
        sides[0][line] += f"; not inferred, since {outcome}" if withheld else "; it is inferred"
    return Unmatched(*sides)


def _why(fact: Proposition, side: int, problem: Problem, reading: Reading) -> str:
    """Names the like proposition that came nearest, and the pairings that stand in its way."""

    def clashes(match: Match) -> list[str]:
        pairs = list(zip(entities(match[:1]), entities(match[1:]), strict=False))
        held = [*reading.entities.items(), *reading.matches.items()]
        barring = ((a, b) for a, b in held if any((a == c) != (b == d) for c, d in [*pairs, match]))
        return [f"{a} goes with {b}" for a, b in barring]

    options = [(one, fact) if side else (fact, one) for one in problem.matcher.facts[1 - side]]
    if not (options := [match for match in options if problem.matcher.are_alike(*match)]):
        return f"nothing in the {_SIDES[1 - side]} {problem.matcher.ALIKE}"
    nearest = min(options, key=lambda match: len(clashes(match)))
    is_poor = problem.matcher.reason and len(fact.args) < 2
    usual = "attributes alone need flexible=True" if is_poor else "the two do not fit"
    return f"it could match {nearest[1 - side]}, but {' and '.join(clashes(nearest)[:2]) or usual}"


def suggestions(problem: Problem, reading: Reading) -> tuple[Proposition, ...]:
    """The best-founded first. All of them can be pasted together under the user's own lines."""
    lines: list[Proposition] = []
    for _, line in sorted(_ranked(problem, reading), key=lambda item: (-item[0], str(item[1]))):
        with suppress(ValueError):
            Vocabulary([*problem.vocabulary.lines, *lines, line])
            lines += [line] * (line not in lines)
    return tuple(lines)


def _ranked(problem: Problem, reading: Reading) -> Iterator[tuple[float, Proposition]]:
    """For each match, and each pair of leftovers, a line that would make it a better match."""
    alike = between(problem.base, problem.target) if problem.likeness is None else problem.likeness
    words, carrier = problem.vocabulary, Carrier(problem, reading)
    ours = [p for p in propositions(problem.base) if p not in reading.matches]
    theirs = [q for q in propositions(problem.target) if q not in reading.matches.values()]
    for p, q in [*reading.matches.items(), *product(ours, theirs)]:
        names = p.predicate, q.predicate
        if len(p.args) != len(q.args) or set(names) & set(LOGICAL):
            continue
        args, likeness = tuple(map(carrier.term, p.args)), alike.get(names, 0)
        is_turned = args != q.args == swapped(args) and p not in reading.firm
        is_loose = reading.fit.get(p, 0) < 1
        if words.relation_of(p) == words.relation_of(q):
            if is_turned and not (words.is_one_way(p.predicate) or words.is_symmetric(p.predicate)):
                yield 3, Proposition("symmetric", names[:1])
        elif likeness >= 0 and is_loose and len(args) > 1 and (is_turned or args == q.args):
            yield 2 + likeness, Proposition("converse" if is_turned else "same", names)
        elif likeness >= NEAR and (p in reading.firm and likeness < 1 or not reading.matches):
            is_converse = is_passive(p.predicate) != is_passive(q.predicate)
            yield likeness, Proposition("converse" if is_converse else "same", names)
