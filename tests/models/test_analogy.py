from itertools import combinations

import networkx as nx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from hdteach.data import load_domains
from hdteach.models.analogy import align, retrieve
from hdteach.relations import ParseError, Proposition, entities, parse, propositions, substitute

DOMAINS = load_domains()
CLASSICS = [
    (
        "solar-system",
        "atom",
        {"sun": "nucleus", "planet": "electron"},
        "cause(and(greater(mass(nucleus), mass(electron)), attracts(nucleus, electron)), "
        "revolves(electron, nucleus))",
    ),
    (
        "water-flow",
        "heat-flow",
        {
            "beaker": "coffee",
            "vial": "ice-cube",
            "water": "heat",
            "pipe": "bar",
            "pressure": "temperature",
        },
        "cause(greater(temperature(coffee), temperature(ice-cube)), "
        "flow(coffee, ice-cube, heat, bar))",
    ),
]


def random_lines(rng, names, count):
    lines = []
    while len(lines) < count:
        kind, (a, b) = rng.random(), rng.choice(names, 2, replace=False).tolist()
        if kind < 0.25 and len(lines) > 1:
            line = "cause({}, {})".format(*rng.choice(lines, 2, replace=False))
        elif kind < 0.35:
            line = "greater(f{0}({1}), f{0}({2}))".format(rng.integers(3), a, b)
        elif kind < 0.45:
            line = f"is{rng.integers(3)}({a})"
        else:
            line = f"r{rng.integers(3)}({a}, {b})"
        lines.append(line)
    return parse("\n".join(lines))


def planted(seed):
    """Six shared lines, half of whose causes the target lacks, and six distractors on each side."""
    rng, ours, theirs = np.random.default_rng(seed), [*"abcdefg"], [*"stuvwxyz"]
    shared = random_lines(rng, ours, 6)
    kept = [p for p in propositions(shared) if p.predicate != "cause" or rng.random() < 0.5]
    disguise = dict(zip(ours, rng.permutation(theirs).tolist(), strict=False))
    copied = tuple(substitute(p, disguise) for p in kept)
    return shared + random_lines(rng, ours, 6), copied + random_lines(rng, theirs, 6)


def skeleton(term):
    """A term's shape with the replaceable names taken out, and those names."""
    if isinstance(term, str):
        return "entity", [term]
    if len(term.args) == 1 and isinstance(term.args[0], str):
        return "one-place", [f"{term.predicate}()", term.args[0]]
    shapes, names = zip(*map(skeleton, term.args), strict=True)
    return (term.predicate, shapes), sum(names, [])


def one_to_one(pairs):
    return len(pairs) == len(dict(pairs)) == len({image for _, image in pairs})


def optimum(base, target):
    """The exact best score: the heaviest clique of matches that fit together, by networkx."""

    def weight(p, domain):
        return 1 + max((weight(w, domain) for w in propositions(domain) if p in w.args), default=0)

    graph = nx.Graph()
    for p in propositions(base):
        for q in propositions(target):
            (shape, names), (other_shape, images) = skeleton(p), skeleton(q)
            if p.predicate == q.predicate and shape == other_shape:
                needs = frozenset(zip(names, images, strict=True))
                if one_to_one(needs):
                    graph.add_node((p, q, needs), worth=weight(p, base) * weight(q, target))
    graph.add_edges_from((a, b) for a, b in combinations(graph, 2) if one_to_one(a[2] | b[2]))
    return nx.max_weight_clique(graph, "worth")[1]


@pytest.mark.parametrize(("dim", "floor"), [(None, 0.95), (10_000, 1)])
@pytest.mark.parametrize(("base", "target", "mapping", "inference"), CLASSICS)
def test_the_classic_analogies(base, target, mapping, inference, dim, floor):
    results = [align(DOMAINS[base], DOMAINS[target], seed, 8, dim) for seed in range(40)]
    right = [r.mapping == mapping and list(map(str, r.inferences)) == [inference] for r in results]
    assert np.mean(right) >= floor


def test_it_reaches_the_exact_optimum_on_planted_analogies():
    gaps = np.array([optimum(*pair) - align(*pair).score for pair in map(planted, range(150))])
    assert gaps.min() == 0 and np.mean(gaps == 0) >= 0.95


def test_runs_with_new_vectors_take_the_distributed_circuit_further_than_reading_off_alone():
    problems = {pair: optimum(*pair) for pair in map(planted, range(500, 512))}

    def reached(runs, dim):
        return sum(align(*pair, 0, runs, dim).score == best for pair, best in problems.items())

    assert reached(8, 10_000) > max(reached(8, 4), reached(1, 10_000))


@given(st.integers(0, 2**32))
def test_a_mapping_is_one_to_one_and_structurally_consistent(seed):
    base, target = planted(seed)
    result = align(base, target, seed)
    images = [result.mapping[name] for name in entities(base) if name in result.mapping]
    assert len(images) == len(set(images)) and set(images) <= set(entities(target))
    for p, q in result.matches.items():
        assert q in propositions(target) and skeleton(p)[0] == skeleton(q)[0]
        assert [result.mapping[name] for name in entities(p)] == list(entities(q))
    assert parse("\n".join(map(str, result.inferences))) == result.inferences
    assert not set(result.inferences) & set(propositions(target))


@given(st.integers(0, 2**32))
def test_renaming_keeps_the_score_and_shuffling_changes_nothing(seed):
    rng, originals = np.random.default_rng(seed), planted(seed)
    # Both sides draw on the same new names, so that a shared name could mislead.
    names = [
        dict(zip(entities(d), rng.permutation([*"hijklmno"]).tolist(), strict=False))
        for d in originals
    ]
    disguised = [
        [substitute(domain[i], renaming) for i in rng.permutation(len(domain))]
        for domain, renaming in zip(originals, names, strict=True)
    ]
    before, backwards = align(*originals), align(*(lines[::-1] for lines in originals))
    assert before.score == align(*disguised).score
    assert (before.mapping, {*before.inferences}) == (backwards.mapping, {*backwards.inferences})


@pytest.mark.parametrize(("base", "target", "mapping", "_"), CLASSICS)
def test_nothing_is_special_to_the_bundled_names(base, target, mapping, _):
    def spelt_backwards(term):
        if isinstance(term, str):
            return term[::-1]
        return Proposition(term.predicate[::-1], tuple(map(spelt_backwards, term.args)))

    result = align(*(map(spelt_backwards, DOMAINS[name][::-1]) for name in (base, target)))
    assert result.mapping == {name[::-1]: image[::-1] for name, image in mapping.items()}


def test_a_match_under_a_higher_order_relation_beats_an_isolated_one():
    for deep, flat in ["ac", "ca"]:
        result = align(f"cause(likes({deep}, b), smiles(b))\nlikes({flat}, d)", "likes(x, y)")
        assert result.mapping == {deep: "x", "b": "y"}


def test_a_placeholder_never_takes_a_name_from_the_target():
    result = align("cause(on(a, b), holds(b, lid))", "on(some-lid, y)")
    assert str(result.inferences[0]) == "cause(on(some-lid, y), holds(y, other-some-lid))"


@pytest.mark.parametrize("target", ["sings(x, y)", "bites(x, x)", "furry(x)", "tall(x)"])
def test_where_there_is_no_analogy_it_says_so(target):
    result = align("bites(dog, man)\nfurry(dog)", target)
    assert not result.mapping and not result.inferences and "No analogy" in result.reason


def test_one_analogy_makes_the_next_possible():
    evidence = parse("greater(mass(n), mass(e))\nattracts(n, e)")
    assert not align(DOMAINS["sling"], evidence).mapping
    evidence += align(DOMAINS["solar-system"], evidence).inferences
    assert align(DOMAINS["sling"], evidence).inferences == parse(
        "cause(revolves(e, n), accelerates(e))"
    )


@pytest.mark.parametrize("contextualized", [False, True])
def test_a_surface_match_is_retrieved_before_the_analogue(contextualized):
    for seed in range(5):
        order = list(retrieve(DOMAINS["lion-and-mouse"], DOMAINS, contextualized, seed))
        assert order.index("trapped-mouse") < order.index("king-and-thief") == 3


def test_bad_input_is_explained():
    with pytest.raises(ParseError, match="The target, line 1, column 2"):
        align("a(b)", "a(b")
    with pytest.raises(ValueError, match="The base has no proposition"):
        align("# nothing", "a(b)")
    with pytest.raises(ValueError, match="501 propositions"):
        align("\n".join(f"p(e{i})" for i in range(501)), "p(x)")


def test_a_users_domains(tmp_path):
    (tmp_path / "Mine.TXT").write_bytes(b"\xef\xbb\xbf# title\r\nBites(Dog, Man)\r\n")
    (tmp_path / "._Mine.TXT").write_bytes(b"\xff")  # as macOS leaves on shared drives
    assert load_domains(tmp_path) == {"Mine": parse("bites(dog, man)")}
    assert load_domains(tmp_path / "Mine.TXT") == load_domains(tmp_path)
    (tmp_path / "slip.txt").write_text("a(b)\na(b c)")
    with pytest.raises(ParseError, match="slip.txt, line 2, column 5"):
        load_domains(tmp_path)
