"""Judges for sheet 12."""

from collections import Counter
from collections.abc import Callable
from typing import Any

import numpy as np

from hdteach.checks import Mistake, judge, near, number, plain, require, require_sealed
from hdteach.models.analogy import align
from hdteach.relations import Proposition, parse, propositions

_LOAN = """
    cause(lends-to(bank, farmer), owes(farmer, bank))
    cause(owes(farmer, bank), fears(farmer, bank))
    trades-with(farmer, miller)
"""
_COLONY = """
    cause(borrows-from(colony, empire), creditor-of(empire, colony))
    trades-with(island, colony)
"""


@judge("12-score")
def score(value: Any) -> None:
    root = 2**0.5
    mistakes = {
        1 + 2 * (0.584 + 0.454) + root * 0.5125: "A negative cosine counts as 0 before squaring.",
        1 + 2 * (0.584 + 0.454): "`eats` matches too. A poor cosine leaves its hint at the floor.",
        1 + 4 * (0.584 + 0.454) + 2 * 0.35: "Take the square root of the product of the weights.",
        1 + 2 * (0.74 + 0.61) + root * 0.35: "In this task the cosine is squared.",
        2 * (0.584 + 0.454) + root * 0.35: "The two `cause` lines match as well, with a hint of 1.",
        1 + 2 * (0.584 + 0.454) + 0.35: "`steals` is part of another proposition.",
        3.55: "That is close. Round only at the end, or give the sum as an expression.",
    }
    advice = "Four propositions match. Work out the hint and the two weights of each."
    require_sealed(value, "12-score", "a11a4d713e80", mistakes, advice)


@judge("12-slack")
def slack(value: Any) -> None:
    mistakes = {
        1: "That is the answer without slack. Here the name may also go without a partner.",
        6 / 7: "That divides the row only. The column has a slack entry too.",
        6 / 13: "That is one round. The slack entries have changed too, so go on.",
        1 / 3: "That is what the slack is left with.",
        1.5: "A support cannot exceed 1. Take the other root.",
    }
    advice = "At the end, the row and the column each sum to 1. What is each slack entry then?"
    require_sealed(value, "12-slack", "35fb11fdacf5", mistakes, advice)


@judge("12-ties")
def ties(alternating: Any, uneven: Any) -> None:
    advice = "Try each of the six turns of the ring. Does each relation keep to one partner?"
    mistakes: dict[float, str] = {
        3: "In the first ring, `pushes` may go with either of the target's relations.",
        12: "An exact match keeps the arguments' order, so the ring cannot be turned over.",
    }
    require_sealed(alternating, "12-ties", "b292614d26b4", mistakes, f"First ring: {advice}")
    mistakes = {
        6: "In the second ring, most turns would give one relation two partners.",
        1: "The second ring repeats itself. Turn it halfway.",
    }
    require_sealed(uneven, "12-ties", "483e3361351e", mistakes, f"Second ring: {advice}")


@judge("12-content")
def content(function: Callable[..., Any]) -> None:
    def of(one: str, other: str) -> float:
        vectors = {"hits": [1.0, 0], "runs": [0, 1.0], "strikes": [3.0, 4], "dog": [0, -1.0]}
        vectors["spares"] = [-3.0, 4]
        table = {word: np.array(vector) for word, vector in vectors.items()}
        try:
            value = plain(function(parse(one), parse(other), table))
        except KeyError as error:
            raise Mistake(f"The table lacks {error}. Skip such predicates.") from None
        require(value == value, "With no known predicate the sum has no length. Return 0.")
        return number(value)

    require(near(of("hits(a, b)", "hits(b, a)"), 1), "The same predicates should give 1.")
    require(near(of("hits(dog, b)", "hits(a, b)"), 1), "Use the predicates, and not the entities.")
    require(near(of("hits(a, b)", "strikes(a, b)"), 0.6), "Return the cosine of the two sums.")
    require(near(of("hits(a, b)", "spares(a, b)"), -0.6), "A cosine may be negative. Keep it so.")
    nested = of("cause(hits(a, b), runs(b))", "hits(a, b)")
    require(near(nested, 0.5**0.5), "Nested propositions count too, and the result is a cosine.")
    mixed = of("strikes(a, b)\nhits(a, b)", "hits(a, b)")
    require(near(mixed, 0.8**0.5), "Scale each word's vector to length 1 before you add them.")
    twice = of("hits(a, b)\nhits(b, c)\nruns(c)", "runs(a)")
    require(near(twice, 0.2**0.5), "A predicate counts once for each proposition that has it.")
    for pair in [("zorps(a, b)", "hits(a, b)"), ("hits(a, b)", "zorps(a, b)")]:
        require(of(*pair) == 0, "If either domain has no known predicate, return 0.")


@judge("12-stated")
def stated(function: Callable[..., Any]) -> None:
    def expect(claim: str, target: str, expected: bool, why: str) -> None:
        got = function(parse(claim)[0], parse(target), {"follows": "leads"}, {"near", "and"})
        require(type(plain(got)) is bool, "Return True or False.")
        where = "the task's example" if target == example else f"the target {target}"
        require(plain(got) == expected, f"With {where}, {claim} should give {expected}. {why}")

    example = "cause(and(leads(a, b), near(b, c), old(a)), follows(c, a))\nsees(a, c)"
    cases = [
        ("sees(a, c)", True, "It is a line of the target."),
        ("sees(c, a)", False, "Only the unordered relations may be turned round."),
        ("leads(a, b)", True, "Nested propositions are stated too."),
        ("follows(b, a)", True, "A converse has its arguments the other way round."),
        ("follows(a, b)", False, "A converse has its arguments the other way round."),
        ("leads(a, c)", True, "The target may be the one that uses the other word."),
        ("near(c, b)", True, "An unordered relation holds both ways."),
        ("near(a, b)", False, "The arguments must be the same ones."),
        ("and(old(a), leads(a, b), near(b, c))", True, "An `and` may have any number of members."),
        ("and(near(c, b), old(a), follows(b, a))", True, "Deal with the inner propositions first."),
    ]
    for claim, expected, why in cases:
        expect(claim, example, expected, why)
    why = "Sort the members after they have been rewritten."
    expect("and(follows(b, a), knows(a, b))", "and(leads(a, b), knows(a, b))", True, why)
    expect("old(a)", "cold(a)", False, "Compare whole propositions, and not parts of their text.")
    expect("near(a, a, b)", "near(a, b, b)", False, "An argument may come twice, so avoid sets.")


@judge("12-shuffle")
def shuffle(function: Callable[..., Any]) -> None:
    facts = parse("feeds(a, b)\nfeeds(a, c)\nsends(b, c, d)\nold(a)\nfears(d, e)")

    def draw(seed: int) -> Any:
        lines = plain(function(list(facts), np.random.default_rng(seed)))
        whole = isinstance(lines, tuple) and all(_is_proposition(line) for line in lines)
        require(whole, "Return a list of propositions.")
        return lines

    def cast(lines: Any) -> list[str]:
        return [name for _, args in sorted(lines, key=lambda line: line[0]) for name in args]

    def pattern(lines: Any) -> list[int]:
        return list(map(cast(lines).index, cast(lines)))

    draws = [draw(seed) for seed in range(30)]
    for lines in draws:
        shapes = sorted((predicate, len(args)) for predicate, args in lines)
        kept = shapes == sorted((p.predicate, len(p.args)) for p in facts)
        require(kept, "Keep every predicate, with its number of arguments.")
    moved = any(cast(lines) != cast(facts) for lines in draws)
    require(moved, "Nothing has moved. `rng.permutation` returns a new array; do you use it?")
    if all(pattern(lines) == pattern(facts) for lines in draws):
        raise NotImplementedError("The fault is still there.")
    repeats = draw(0) == draws[0] and len(set(draws)) > 1
    require(repeats, "Draw from the rng that you are given, so that its seed decides the shuffle.")
    for lines in draws:
        fair = Counter(cast(lines)) == Counter(cast(facts))
        require(fair, "Each entity should appear exactly as often as before.")
    old = {args for lines in draws for predicate, args in lines if predicate == "old"}
    require(len(old) > 2, "Arguments should move between the propositions, not only within them.")
    # A fair shuffle has 75,600 outcomes, and leaves 22% of the places with the same entity.
    stayed = np.mean([np.equal(cast(lines), cast(facts)) for lines in draws])
    require(stayed < 0.4, "Most entities stay where they were. Shuffle all the places.")
    varied = len({tuple(cast(lines)) for lines in draws}) > 24
    require(varied, "The same few results keep coming. Any arrangement should be possible.")


def _is_proposition(line: Any) -> bool:
    return isinstance(line, tuple) and len(line) == 2 and isinstance(line[1], tuple)


@judge("12-vocabulary")
def vocabulary(text: Any) -> None:
    require(isinstance(text, str), "Give the vocabulary as a string of relational text.")
    try:
        lines, result = parse(plain(text)), align(_LOAN, _COLONY, vocabulary=plain(text))
    except ValueError as error:
        raise Mistake(str(error)) from None
    for line in lines:
        _require_true(line)
    require(len(lines) <= 3, "Three lines are enough.")
    right = result.mapping.get("bank") == "empire" and result.mapping.get("farmer") == "colony"
    require(right, "The bank is not yet the empire. Which lines are told from the other side?")
    exact = [q for p, q in result.matches.items() if result.fit[p] == 1]
    left = [q for q in propositions(parse(_COLONY)) if q not in exact]
    require(not left, f"Still without an exact match in the target: {left[:1]}.")


def _require_true(line: Proposition) -> None:
    sides = [{"lends-to", "creditor-of"}, {"borrows-from", "owes"}]
    names = set(line.args)
    known = {p.predicate for p in propositions(parse(_LOAN + _COLONY))}
    for name in sorted(map(str, names - known)):
        raise Mistake(f"In {line}, {name} is not a relation of either domain.")
    one_way = sorted(map(str, names & {"fears", *sides[0], *sides[1]}))
    if line.predicate == "symmetric":
        require(not one_way, f"{line} is not true: that relation does not hold both ways.")
    if line.predicate == "same":
        opposed = all(names & side for side in sides)
        require(not opposed, f"{line} is not true: they name the two parties in opposite orders.")
    if line.predicate == "converse":
        loan, debt = {"lends-to", "borrows-from"}, {"owes", "creditor-of"}
        require(names in (loan, debt), f"{line} does not describe one fact from its two sides.")
