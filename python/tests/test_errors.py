"""Bad input raises `absorb.Error`, whose advice is in Python's terms."""

import itertools
import math
import re
import warnings
from decimal import Decimal

import networkx
import numpy
import pandas
import pytest
import scipy.sparse

import absorb
from absorb import Chain

COIN = Chain([[1, 1], [0, 0]])
LOOP = Chain([[0, 1], [1, 0]]).with_reward("cost", [1, 2])

REFUSALS = [
    (lambda: Chain([]), "empty"),
    (lambda: Chain([[1, 2], [3]]), "row 1 has 1 entries"),
    (lambda: Chain([1, 2]), "row 0 is 1"),
    (lambda: Chain(["12", "34"]), "row 0 is '12'"),
    (lambda: Chain([[1, -1], [0, 0]]), "from '0' to '1', the weight -1 is negative"),
    (lambda: Chain([[math.nan, 1], [0, 0]]), "NaN"),
    (lambda: Chain(numpy.array([[math.inf, 1], [0, 0]])), "inf"),
    (lambda: Chain([[None, 1], [0, 0]]), "None"),
    (lambda: Chain([[Decimal("1e999999999"), 1], [0, 0]]), "exponent"),
    (lambda: Chain([[0.5, 0.3], [0, 0]]), "sum to 0.8.*normalize=True"),
    (lambda: Chain([[0.5, 0.25], [0.5, 0.75]]), "transpose=True"),
    (lambda: Chain([[1]], ["a", "b"]), "length 2, but the number of states is 1"),
    (lambda: Chain([[1, 0], [0, 1]], [1, 1.0]), "two states"),
    (lambda: Chain([[1]], [[]]), "not hashable"),
    (lambda: Chain([[1]], drop=["a"]), "leave out drop="),
    (lambda: Chain([[1]], normalize="yes"), "normalize= cannot be 'yes'"),
    (lambda: Chain("dungeon.csv"), "Chain.open"),
    (lambda: Chain({"a": 1}), "1 is not a move out of 'a'"),
    (lambda: Chain({"a": {"b": 1}}, ["a"]), "'b' is not among"),
    (lambda: Chain({"Lobby": {"cave": 1}, "Cave": {"Boss": 1}}), "letter case.*as_is=True"),
    (lambda: Chain(numpy.ones((2, 3))), r"shape \(2, 3\)"),
    (lambda: Chain(numpy.ones((2, 2), complex)), "complex128"),
    (lambda: Chain(numpy.ma.masked_equal([[1, 0], [0, 1]], 0)), "masked"),
    (lambda: Chain(scipy.sparse.coo_array((10**10, 10**10))), "more than 200000000 states"),
    (lambda: Chain(networkx.DiGraph([(1, 2, {"length": 1})])), "weight="),
    (lambda: Chain(pandas.DataFrame({"a": [0.5], "b": [0.1]}, ["a"])), "^the probabilities out of 'a'"),
    (lambda: Chain.open("no-such-file"), "check the path"),
    (lambda: Chain.parse("a,b\n1,x\n2,3"), "line 2"),
    (lambda: Chain.explore(0, lambda n: {n + 1: 1}, limit=100), "more than 100 states"),
    (lambda: Chain.explore(0, lambda n: ((k, 1) for k in itertools.count()), limit=100), "more than 100"),
    (lambda: Chain.explore(0, lambda n: [([1], 1)]), r"\[1\] cannot be a state"),
    (lambda: Chain.explore(0, lambda n: [1, 2]), "1 is not a move"),
    (lambda: Chain.explore((0, 0), lambda n: {(0, 1): 0.7}), r"out of '\(0, 0\)' sum to 0.7"),
    (lambda: COIN.solve(2), "no state '2'"),
    (lambda: COIN.solve((0, 5)), r"no state '\(0, 5\)'"),
    (lambda: COIN.solve({0: 1}), "initial="),
    (lambda: COIN.solve([]), "holds no state"),
    (lambda: COIN.solve(0, all=True), "given twice"),
    (lambda: COIN.solve(initial={0: 0.3}), "distribution"),
    (lambda: COIN.solve(digits=0), "1 to 1000000"),
    (lambda: COIN.solve(digits=-1), "digits= cannot be -1"),
    (lambda: COIN.solve(reward="gold"), "no reward 'gold'"),
    (lambda: COIN.solve(method="slow"), '"gauss-jordan"'),
    (lambda: COIN.solve().to_frame("typo"), "no column"),
    (lambda: COIN.time(0, target=[]), "holds no state"),
    (lambda: COIN.time(0, quantile=2), "from 0 to 1"),
    (lambda: COIN.step(k=1), "pass a start or initial="),
    (lambda: COIN.step(0, k=0.5), "whole steps"),
    (lambda: COIN.step(0, k=range(10**12)), "1 to 1000000"),
    (lambda: COIN.step(0, k=10**12), "digits="),
    (lambda: COIN.sample(0, length=10**15), "fewer or shorter"),
    (lambda: COIN.sample(0, runs=10**15), "fewer or shorter"),
    (lambda: COIN.save("chain.xlsx"), r"\.json"),
    (lambda: COIN.graph().save("chain.png"), r"\.svg"),
    (lambda: LOOP.sample(0), "length="),
    (lambda: LOOP.total(0, reward="cost"), "discount_rate="),
    (lambda: absorb.doomsday([[0, 1], [1, 0]]), r"solve\(\)"),
    (lambda: Chain([("a", "b", 1), ("b", "a", 1)]), "from_edges"),
    (lambda: COIN.step(3), "number of steps is missing"),
    (lambda: Chain.explore(0, lambda n: {min(n + 1, 5000): 1}).to_numpy(), "limit for a matrix"),
    (lambda: Chain([[0, 10**400], [0, 0]], rates=True).to_numpy(), "exact=True"),
    (lambda: absorb.fit([0, 1, 0]), "for just one"),
    (lambda: absorb.fit([[1], [2]]), "no moves"),
    (lambda: absorb.fit([[1, "1"]]), "one state"),
    (lambda: absorb.fit([["free", "FREE", "free"]]), "as_is=True"),
    (lambda: absorb.fit([[1, 2]], order=101), "limit of 100"),
    (lambda: absorb.fit([[1, 2]], time="day"), "do not go together"),
    (lambda: absorb.set_threads(0), "threads"),
]


@pytest.mark.parametrize(("call", "message"), REFUSALS, ids=[message for _, message in REFUSALS])
def test_a_refusal_says_what_to_do(call, message):
    with pytest.raises(absorb.Error, match=message) as caught:
        call()
    assert isinstance(caught.value, ValueError)
    assert not re.search(r"--[a-z]|::|`", str(caught.value))


def test_an_unknown_keyword_is_a_type_error():
    with pytest.raises(TypeError, match="normalise"):
        Chain([[1]], normalise=True)


def nested(depth):
    value = []
    for _ in range(depth):
        value = [value]
    return value


ODD_VALUES = [
    *[None, True, -1, 0, 2**64, -(10**5000), 0.5, math.nan, math.inf, 1j, "", "x", "1/0", "\ud800", "\0", b"x"],
    *[[], [[]], [None], (), {}, {0: None}, {0: {0: 0}}, {1}, object(), len, nested(50_000), numpy.array(1)],
    *[numpy.zeros((0, 0)), pandas.DataFrame(), pandas.Series([1])],
]

CALLS = {
    Chain: dict(source=[[1]], states=None, rates=None, weight=None, set=None, parameter=None),
    Chain.parse: dict(contents="[[1]]", columns=None, drop=None, sheet=None, states=None, input_format=None),
    Chain.open: dict(path=None),
    Chain.from_edges: dict(edges=[(0, 1)], states=None),
    Chain.explore: dict(start=0, step=lambda _: {}, limit=5),
    absorb.doomsday: dict(counts=None),
    absorb.fit: dict(examples=[[0, 1, 0]], order=1, end=None, by=None, state=None, ends=None),
    LOOP.solve: dict(start=None, initial=None, reward=None, digits=None, variance=False, method=None),
    LOOP.visits: dict(within=None),
    LOOP.reach: dict(target=0, avoid=None),
    LOOP.time: dict(target=0, within=None, at=None, quantile=None, reward=None),
    LOOP.step: dict(start=0, k=1),
    LOOP.total: dict(reward="cost", within=3, discount_rate=None, discount_factor=None),
    LOOP.sensitivity: dict(target=0, reward=None, by="moves"),
    absorb.Formula: dict(text="p"),
    LOOP.check: dict(start=None, initial=None, digits=None),
    LOOP.sample: dict(start=0, length=3, runs=None, seed=None, end_in=None),
    LOOP.explain: dict(format="text"),
    LOOP.report: dict(seed=1, title=""),
    LOOP.convert: dict(to="json", digits=None),
    LOOP.moves: dict(state=0),
    LOOP.with_label: dict(name="a", states=[0]),
    LOOP.with_reward: dict(name="a", amounts=[0, 1]),
    LOOP.with_transition_reward: dict(name="a", amounts={}),
}


@pytest.mark.parametrize("call", CALLS, ids=lambda call: call.__name__)
def test_no_odd_value_is_a_fault(call):
    """Python itself refuses to print a huge integer or a deep list, and a function may fail as a test of states."""
    faults = []
    for keyword, (number, value) in itertools.product(CALLS[call], enumerate(ODD_VALUES)):
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", absorb.Note)
            try:
                repr(call(**{**CALLS[call], keyword: value}))
            except absorb.Error as error:
                faults += [(keyword, number, error)] * ("report it" in str(error))
            except Exception as error:
                is_pythons = isinstance(error, RecursionError) or "Exceeds the limit" in str(error) or value is len
                faults += [(keyword, number, error)] * (not is_pythons)
    assert not faults, faults


def test_a_dict_that_changes_while_it_is_read():
    class Meddler:
        def __hash__(self):
            row[len(row)] = 1
            return 0

    row = {}
    row[Meddler()] = 1
    with pytest.raises(absorb.Error, match="changed"):
        Chain({"a": row})
