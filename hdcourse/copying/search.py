"""Finds the leads in one sheet's class. An index names each file's few likely partners."""

from collections import Counter, defaultdict
from itertools import chain

from hdcourse.copying.evidence import RING, Judge, Lead
from hdcourse.copying.writing import Writing, model_answers, solution_of
from hdcourse.submissions.sheets import Sheet

_PARTNERS = RING + 2
_WORTH_A_LOOK = 10  # phrases of one passage


def find_leads(sheet: Sheet, writings: list[Writing]) -> list[list[Lead]]:
    """Those that point to the solution, and then each cluster of students. None is empty."""
    solution = solution_of(sheet, writings[0].given)
    by_author = defaultdict[str, set[int]](set)
    for writing in writings:
        by_author[writing.authors[0]] |= writing.phrases
    holders = Counter(chain.from_iterable(by_author.values()))
    checked = {task.label for task in sheet.tasks if task.test}
    judge = Judge(solution, checked, holders, len(by_author), model_answers(sheet))
    from_solution = _strongest_first([judge.lead(writing, solution) for writing in writings])
    pairs = dict.fromkeys(_identical(writings) + _candidates(writings, solution))
    between = _strongest_first([judge.lead(*pair) for pair in pairs])
    return list(filter(None, [from_solution, *_clusters(between)]))


def _identical(writings: list[Writing]) -> list[tuple[Writing, Writing]]:
    """Each is paired with the first few that are the same."""
    same, pairs = defaultdict[str, list[Writing]](list), []
    for writing in writings:
        firsts, authors = same[writing.text][:_PARTNERS], set(writing.authors)
        pairs += [(first, writing) for first in firsts if authors.isdisjoint(first.authors)]
        same[writing.text].append(writing)
    return pairs


def _candidates(writings: list[Writing], solution: Writing) -> list[tuple[Writing, Writing]]:
    """A phrase lists only its first holders, so the work is in proportion to the class."""
    index = defaultdict[int, list[int]](list)
    for number, writing in enumerate(writings):
        for phrase in writing.phrases - solution.phrases:
            if len(index[phrase]) < _PARTNERS:
                index[phrase].append(number)
    pairs = set()
    for number, writing in enumerate(writings):
        votes = Counter[int]()
        for passage in writing.passages:
            alike = Counter(chain.from_iterable(filter(None, map(index.get, passage.distinct))))
            for other, count in alike.items():
                if count >= min(_WORTH_A_LOOK, alike[number]):
                    votes[other] += count
        authors = set(writing.authors)
        others = [other for other in sorted(votes) if authors.isdisjoint(writings[other].authors)]
        for other in sorted(others, key=lambda other: -votes[other])[:_PARTNERS]:
            pairs.add((min(number, other), max(number, other)))
    return [(writings[one], writings[other]) for one, other in sorted(pairs)]


def _strongest_first(leads: list[Lead | None]) -> list[Lead]:
    """One for each pair of names, since a student may have handed in twice."""
    best: dict[tuple[str, ...], Lead] = {}
    for lead in sorted(filter(None, leads), key=lambda lead: -lead.shared):
        best.setdefault(tuple(sorted([lead.one.name, lead.other.name])), lead)
    return list(best.values())


def _clusters(leads: list[Lead]) -> list[list[Lead]]:
    """A large one keeps only the strongest leads that hold it together: 99 for 100 students."""
    members = {who.name: [who.name] for lead in leads for who in (lead.one, lead.other)}
    joining = set()
    for number, lead in enumerate(leads):
        small, large = sorted([members[lead.one.name], members[lead.other.name]], key=len)
        if small is not large:
            joining.add(number)
            large += small
            members |= dict.fromkeys(small, large)
    clusters = defaultdict(list)
    for number, lead in enumerate(leads):
        if len(cluster := members[lead.one.name]) <= _PARTNERS or number in joining:
            clusters[cluster[0]].append(lead)
    return list(clusters.values())
