"""Which of the search's pairs of propositions are matches, and which can bear an inference.

The search pairs everything that it can, so some of its pairs are only what was left over.

- A pair is a candidate if it fits, and something else speaks for it: like predicates, high
  earnings, or a name that another candidate uses.
- A candidate is a match if it fits exactly, or tells us something that better ones do not.
- A match is firm if it tells us something, and the target says all that the base does.
"""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from hdteach.models.analogy.meaning import NEAR
from hdteach.models.analogy.reading import Reading
from hdteach.models.analogy.roles import Side, claim
from hdteach.models.analogy.strict import is_one_place
from hdteach.relations import Proposition, Term

LOOSEST = 0.35  # the lowest fit at which two unlike predicates count as a match
ALONE = 0.48  # what two relations earn if they fit exactly, and are half as alike as near-synonyms


class Found(NamedTuple):
    base: Proposition
    target: Proposition
    fit: float
    earned: float
    likeness: float  # of the two predicates
    is_doubtful: bool  # their hint is below that of unrelated names
    is_named: bool  # their relations are partners
    shared: dict[str, str]  # the pairs of entities that it uses


def reading_of(found: list[Found], ours: Side, theirs: Side, score: float) -> Reading:
    fitting = [m for m in found if m.fit >= LOOSEST or (m.shared and m.likeness >= NEAR)]
    fitting = _connected(sorted(fitting, key=lambda m: (m.likeness < NEAR, -m.earned)))
    needed = list(_needed(fitting, ours, theirs))
    kept = [m for m in fitting if m in needed or (m.fit == 1 and not m.is_doubtful)]
    if not kept:
        return Reading(reason="No analogy: no line of the base fits one of the target.")
    things = {a: b for m in kept for a, b in m.shared.items()}
    matches = {m.base: m.target for m in kept}
    partners = dict[Term, Term]([*things.items(), *matches.items()])
    named = [(claim(m.base)[0], claim(m.target)[0]) for m in kept if m.is_named]
    predicates = {p.predicate: q.predicate for p, q in reversed(named)}
    sound = {m.base for m in needed if _is_sound(m)}
    return Reading(
        entities=things,
        predicates=dict(reversed(predicates.items())),
        matches=matches,
        fit={m.base: m.fit for m in kept},
        firm={p: q for p, q in matches.items() if _is_said(p, sound, partners, ours, theirs)},
        score=score,
    )


def _connected(found: list[Found]) -> list[Found]:
    """A weak pair needs another match that uses one of its names, unless there is none."""
    names = [{*m.shared, (claim(m.base)[0].predicate,)} for m in found]
    uses = Counter(name for some in names for name in some)
    return [
        match
        for match, some in zip(found, names, strict=True)
        if match.likeness >= NEAR or match.earned >= ALONE or any(uses[name] > 1 for name in some)
    ] or found[:1]


def _needed(found: list[Found], ours: Side, theirs: Side) -> Iterator[Found]:
    """Those that are alike, or part of a larger match, or the first to pair some entity."""
    matches, linked = {m.base: m.target for m in found}, set[Term]()
    for p, q in matches.items():
        here, there = sum(ours.places(p), ()), sum(theirs.places(q), ())
        parts = {a for a in here if isinstance(a, Proposition) and matches.get(a) in there}
        if parts and len(ours.places(p)) > 1:
            linked |= {p, *parts}
    explained: set[str] = set()
    for match in found:
        if match.likeness >= NEAR or match.base in linked or match.shared.keys() - explained:
            yield match
        explained |= match.shared.keys()


def _is_sound(match: Found) -> bool:
    """Not a match of opposites, or of two qualifiers such as `probably` and `certainly`."""
    (p, our_sign), (_, their_sign) = claim(match.base), claim(match.target)
    if len(p.args) == 1 and not is_one_place(p):
        return match.likeness == 1
    return match.likeness >= NEAR or (match.likeness >= 0 and our_sign == their_sign)


def _is_said(
    p: Proposition, sound: set[Proposition], partners: dict[Term, Term], ours: Side, theirs: Side
) -> bool:
    """Whether it is soundly matched, with each of its arguments in the same place."""
    if p not in sound or not isinstance(q := partners[p], Proposition):
        return False
    here, there = ours.places(p), theirs.places(q)
    if any(ours.words.is_symmetric(claim(one)[0].predicate) for one in (p, q)):
        here, there = ([sum(one[:2], ()), *one[2:]] for one in (here, there))
    return len(here) <= len(there) and all(
        partners.get(a) in place
        and (isinstance(a, str) or _is_said(a, sound, partners, ours, theirs))
        for members, place in zip(here, there, strict=False)
        for a in members
    )
