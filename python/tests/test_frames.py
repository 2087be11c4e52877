"""pandas, SciPy and networkx mean here what they mean in their own packages, and in CSV."""

import io
import math
import random
import warnings
from fractions import Fraction

import networkx as nx
import numpy as np
import pandas as pd
import pytest
import scipy.sparse

import absorb
from absorb import Chain

LABELS = [
    lambda n: list(range(n)),
    lambda n: list(range(1, n + 1)),
    lambda n: [30 * k for k in range(n)],
    lambda n: [k - 2 for k in range(n)],
    lambda n: [k / 2 for k in range(n)],
    lambda n: [f"room {k}" for k in range(n)],
]


def chances(chain):
    """Each move's chance, with numbers for the states that are spelled as numbers."""

    def key(state):
        return state if str(state).startswith("room") else float(state)

    return {(key(s), key(to)): p for s in chain.states for to, p in chain.moves(s).items()}


def forms(table):
    """One table in every way that pandas holds or writes it."""
    named = table.rename_axis(index="from", columns="to")
    series = named.stack()
    edges = series.reset_index(name="weight")
    for text in table.to_csv(), named.to_csv():
        yield Chain.parse(text)
        yield Chain(pd.read_csv(io.StringIO(text), index_col=0))
    yield Chain(pd.read_csv(io.StringIO(named.to_csv())))
    for text in edges.to_csv(), edges.to_csv(index=False), series.swaplevel().to_csv(header=["weight"]):
        yield Chain.parse(text)
        yield Chain(pd.read_csv(io.StringIO(text)))
    yield Chain.parse(table.to_json(orient="split", double_precision=15))
    yield from map(Chain, [table, named, named.T, series, series.swaplevel(), table.stack(), edges])
    yield from map(Chain, [edges.set_index("from"), edges.set_index(["to", "from"]), series.to_frame("n").unstack()])
    yield Chain(nx.from_pandas_edgelist(edges, "from", "to", ["weight"], nx.DiGraph))


@pytest.mark.parametrize("seed", range(120))
def test_every_form_of_a_table_is_one_chain(seed):
    draw = random.Random(seed)
    states = LABELS[seed % len(LABELS)](draw.randint(2, 6))
    counts = {a: [draw.choice([0, 1, 2, 3, 7]) + (a == b) for b in states] for a in states}
    table = pd.DataFrame(counts.values(), states, states)
    if draw.random() < 0.5:
        table = table.div(table.sum(axis=1), axis=0)
    table = table.loc[draw.sample(states, len(states)), draw.sample(states, len(states))]
    expected = {
        (a, b): Fraction(count, sum(row))
        for a, row in counts.items()
        for b, count in zip(states, row, strict=True)
        if count
    }
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", absorb.Note)
        for number, chain in enumerate(forms(table)):
            assert chances(chain) == expected, number


def test_states_keep_the_type_of_the_index():
    frame = pd.read_csv(io.StringIO(",0,30,60\n0,6,3,1\n30,2,5,3"), index_col=0)
    assert Chain(frame).states == (0, 30, 60)


def test_one_name_alone_does_not_decide_the_direction():
    table = pd.DataFrame([[1, 0], [3, 1]], ["a", "b"], ["a", "b"])
    for frame in table.rename_axis(index="to"), table.rename_axis(columns="from"):
        with pytest.raises(absorb.Error, match="transpose=True"):
            Chain(frame)
        assert Chain(frame, transpose=True).moves("a")["b"] == Fraction(3, 4)
    both = table.rename_axis(index="to", columns="from")
    assert Chain(both).moves("a") == Chain(both, transpose=True).moves("a") == {"a": 0.25, "b": 0.75}


def test_names_count_as_headings():
    edges = pd.DataFrame({"arm": list("xxy"), "from": list("aba"), "to": list("bab"), "rate": [2, 6, 5]})
    graph = nx.from_pandas_edgelist(edges, "from", "to", ["rate", "arm"], nx.MultiDiGraph)
    for source in edges, edges.set_index(["arm", "from", "to"])["rate"], graph:
        with pytest.raises(absorb.Error, match='where={"arm": "x"}'):
            Chain(source)
        assert Chain(source, where={"arm": "x"}).stationary().stationary["a"] == Fraction(3, 4)


def test_scipy_adds_its_own_repeats():
    places = ([0, 0, 0], [0, 1, 1])
    for weights, chance in ([1, 5, -2], 0.75), ([True, True, True], 0.5), ([0.5, 0.25, 0.25], 0.5):
        matrix = scipy.sparse.coo_array((weights, places), (2, 2))
        assert Chain(matrix).moves(0)[1] == chance and matrix.nnz == 3


def test_bools_are_a_mask():
    chain = Chain({"a": {"b": 1, "c": 3}})
    for mask in [False, False, True], np.arange(3) > 1, pd.Series([0, 0, 1]) > 0, pd.Series({"c": True, "a": False}):
        assert chain.reach("a", target=mask).probability == 0.75
    assert Chain({0.5: {True: 1, False: 3}}).reach(0.5, target=True).probability == 0.25
    assert Chain({True: {True: 1, False: 3}}).reach(True, target=[False]).probability == 1
    with pytest.raises(absorb.Error, match="one for each of the 3 states"):
        chain.reach("a", target=[True, False])


def test_an_array_is_refused_where_the_order_of_the_states_could_mislead():
    chain = Chain({2: {0: 1, 1: 1}})
    for call in lambda: chain.with_reward("pay", np.arange(3)), lambda: chain.reach(2, target=np.arange(3) > 1):
        with pytest.raises(absorb.Error, match="or by their order"):
            call()
    assert chain.with_reward("pay", pd.Series([0, 10, 20])).solve(2, reward="pay").reward == 20


def test_a_missing_value_is_no_state():
    with pytest.raises(absorb.Error, match="missing value"):
        Chain.from_edges([(1, 2), (2, math.nan)])


def test_a_remainder_is_a_state_of_the_users():
    for source in [[0.5, 0.25], [0, 0]], np.array([[0.5, 0.25], [0, 0]]), {0: {0: 0.5, 1: 0.25}, 1: {}}:
        assert Chain(source, remainder=-1).solve(0).absorption == {-1: 1}


def test_the_last_bits_of_floats_are_harmless():
    for matrix in np.random.default_rng(0).dirichlet(np.ones(8), (20, 8)):
        assert len(Chain(matrix)) == len(Chain(np.linalg.matrix_power(matrix, 365))) == 8
    with pytest.warns(absorb.Note, match="what floats leave"):
        assert Chain([[0.7, 0.3, 1 - 0.7 - 0.3], [1, 0, 0], [0, 0, 1]]).reach(0, target=2).probability == 0


def test_a_series_is_one_sequence():
    days = ["sun", "rain", "sun", "sun"]
    for examples in pd.Series(days), np.array(days), pd.Series(days, pd.date_range("2024", periods=4)):
        assert absorb.fit(examples).moves("sun") == {"sun": 0.5, "rain": 0.5}
    assert absorb.fit(pd.Series([3, 4, 3])).states == (3, 4)
    assert absorb.fit(pd.Series([[3, 4, 3], [4, 3]])).states == (3, 4)
    assert absorb.fit(pd.DataFrame({"x": [3, 4, 3], "y": [4, 4, None]}), by="columns").moves(4) == {3: 0.5, 4: 0.5}
    with pytest.raises(absorb.Error, match="run backwards"):
        absorb.fit(pd.Series(days, pd.date_range("2024", periods=4)[::-1]))
    with pytest.raises(absorb.Error, match='id="customer"'):
        absorb.fit(pd.DataFrame({"customer": [1, 1, 2, 2], "day": range(4), "sky": days}), state="sky", time="day")


ARM = pd.DataFrame({"from": ["a", "a"], "to": ["a", "b"], "n": [3, 1]})
STEPS = pd.DataFrame({"state": list("bcabca"), "prev": list("abcabc")})


@pytest.mark.parametrize(
    ("source", "options", "words"),
    [
        (pd.DataFrame({"from": [0, 1, 1], "to": [1, 0, 0]}).value_counts().rename(0).reset_index(), {}, "the weights"),
        (pd.concat({"old": ARM, "new": ARM.assign(n=1)}), {}, "tells apart"),
        (ARM.assign(arm=["old", None]), {"where": {"arm": "old"}}, "no value in the column"),
        (pd.DataFrame({"arm": [1, 2], "from": "a", "to": "b", "p": [0.2, 0.3]}), {"remainder": "c"}, "tells apart"),
        (pd.crosstab(STEPS.state, STEPS.prev), {}, "transpose"),
    ],
)
def test_a_frame_that_could_be_two_chains_is_refused(source, options, words):
    with pytest.raises(absorb.Error, match=words):
        absorb.Chain(source, **options)


def test_a_level_named_prev_is_where_a_move_starts():
    assert absorb.Chain(STEPS.value_counts()).moves("a") == {"b": 1}


def test_two_spellings_of_an_action_are_refused():
    with pytest.raises(absorb.Error, match="letter case"):
        absorb.MDP(ARM.assign(action=["go", "Go"]))
