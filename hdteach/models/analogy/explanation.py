"""The reasons behind a reading: what supports it, what it leaves out, and what might mend it."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import product
from typing import NamedTuple

from hdteach.models.analogy.inference import Carrier, infer
from hdteach.models.analogy.meaning import NEAR, between
from hdteach.models.analogy.problem import Problem
from hdteach.models.analogy.reading import Match, Reading
from hdteach.models.analogy.roles import Side, claim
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
    for a, b in reading.entities.items():
        holding = [
            m for m in reading.matches.items() if a in entities(m[:1]) and b in entities(m[1:])
        ]
        found[a, b] = [m for m in holding if a in m[0].args] or holding
    for p, q in reading.matches.items():
        found.setdefault((claim(p)[0].predicate, claim(q)[0].predicate), []).append((p, q))
    return {pair: tuple(dict.fromkeys(matches)) for pair, matches in found.items()}


def unmatched(problem: Problem, reading: Reading) -> tuple[dict[Proposition, str], ...]:
    """Why each proposition of the base, and each of the target, has no partner."""
    sides = []
    for side, lines in enumerate([problem.base, problem.target]):
        taken = {match[side] for match in reading.matches.items()}
        facts = propositions(lines)
        nodes = Side(lines, problem.vocabulary, set()).facts if problem.is_flexible else facts
        left = (fact for fact in facts if fact in nodes and fact not in taken)
        sides.append({fact: _why(fact, side, problem, reading) for fact in left})
    for line, outcome in infer(problem, reading).items():
        if line in sides[0]:
            withheld = isinstance(outcome, str)
            sides[0][line] += f"; not inferred, since {outcome}" if withheld else "; it is inferred"
    return tuple(sides)


def _why(fact: Proposition, side: int, problem: Problem, reading: Reading) -> str:
    """Names the like proposition that came nearest, and the pairings that stand in its way."""

    def is_like(p: Proposition, q: Proposition) -> bool:
        if problem.is_flexible:
            return problem.are_alike(claim(p)[0], claim(q)[0])
        return (p.predicate, len(p.args), len(propositions([p]))) == (
            q.predicate,
            len(q.args),
            len(propositions([q])),
        )

    def clashes(match: Match) -> list[str]:
        pairs = list(zip(entities(match[:1]), entities(match[1:]), strict=False))
        held = reading.entities.items()
        return [
            f"{a} goes with {b}" for a, b in held if any((a == c) != (b == d) for c, d in pairs)
        ]

    others = propositions(problem.base if side else problem.target)
    options = [(other, fact) if side else (fact, other) for other in others]
    if not (options := [match for match in options if is_like(*match)]):
        if problem.is_flexible:
            return f"the {_SIDES[1 - side]} says nothing like it of the corresponding entities"
        return f"nothing in the {_SIDES[1 - side]} has its name and shape"
    nearest = min(options, key=lambda match: len(clashes(match)))
    for p, q in reading.matches.items():
        if problem.is_flexible and nearest[1 - side] == (q, p)[side]:
            return f"it could match {nearest[1 - side]}, but that goes with {(p, q)[side]}"
    usual = "attributes alone need flexible=True" if reading.reason else "the two do not fit"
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
    alike = problem.likeness if problem.is_flexible else between(problem.base, problem.target)
    words, carrier = problem.vocabulary, Carrier(problem, reading)
    ours = [p for p in propositions(problem.base) if p not in reading.matches]
    theirs = [q for q in propositions(problem.target) if q not in reading.matches.values()]
    for p, q in [*reading.matches.items(), *product(ours, theirs)]:
        if len(p.args) != len(q.args) or {p.predicate, q.predicate} & set(LOGICAL):
            continue
        args = tuple(map(carrier.term, p.args))
        likeness = (alike or {}).get((p.predicate, q.predicate), 0)
        is_turned = args != q.args == swapped(args) and p not in reading.firm
        is_loose = p not in reading.matches or reading.fit[p] < 1
        if words.relation_of(p) == words.relation_of(q):
            if is_turned and not (words.is_one_way(p.predicate) or words.is_symmetric(p.predicate)):
                yield 3, Proposition("symmetric", (p.predicate,))
        elif likeness >= 0 and is_loose and len(args) > 1 and (is_turned or args == q.args):
            yield (
                2 + likeness,
                Proposition("converse" if is_turned else "same", (p.predicate, q.predicate)),
            )
        elif likeness >= NEAR and (p in reading.firm or not reading.matches):
            is_converse = is_passive(p.predicate) != is_passive(q.predicate)
            yield (
                likeness,
                Proposition("converse" if is_converse else "same", (p.predicate, q.predicate)),
            )
