"""The shortcuts to floats, against the fractions of the same chains."""

import pickle
import warnings
from fractions import Fraction as F

import numpy as np
import pandas as pd
import pytest

import absorb


def assert_within_the_bound(floats, exact):
    assert floats.shape == exact.shape
    np.testing.assert_allclose(floats, exact, rtol=1e-10, atol=0)


def read(source):
    """The chain file and the notes, or else the error."""
    with warnings.catch_warnings(record=True) as notes:
        warnings.simplefilter("always")
        try:
            return absorb.Chain(source).convert(), [str(note.message) for note in notes]
        except absorb.Error as error:
            return str(error)


SPOILED_ROWS = [
    [1, 0, 0, 0, 0],
    [0, 0, 0, 0, 0],
    [1 / 3, 2 / 3, 0, 0, 0],
    [1 / 7, 1 / 13, 1 - 1 / 7 - 1 / 13, 0, 0],
    [0.7, 0.3, 1 - 0.7 - 0.3, 0, 0],
    [0.1234567890123457, 0.8765432109876543, 2.0**-55, 0, 0],
    [0.1234567890123457, 0.8765432109876543, 1e-200, 1e-310, 0],
    [0.1234567890123457, 0.8765432109, 0, 0, 0],
    [0.1234567890123457, 0.8765432109871543, 0, 0, 0],
    [0.1234567890123457, 0.9765432109876543, -0.1, 0, 0],
    [0.1234567890123457, np.nan, 0, 0, 0],
    [0.5, 0.25, 0.25, 0, 0],
    [3, 1, 0, 0, 0],
]


@pytest.mark.parametrize("row", [None, *SPOILED_ROWS])
def test_an_array_of_floats_is_read_as_its_list_is(row):
    for seed, spread in enumerate([1, 1, 0.3, 0.02]):
        matrix = np.random.default_rng(seed).dirichlet(np.full(5, spread), 5)
        matrix[seed] = matrix[seed] if row is None else row
        assert read(matrix) == read(matrix.tolist())
        assert read(matrix.astype("f4").astype("f8")) == read(matrix.astype("f4").astype("f8").tolist())


@pytest.mark.parametrize(("size", "spread"), [(1, 1), (2, 1), (7, 0.05), (33, 1), (50, 0.2), (140, 1)])
def test_dense_powers_and_passage_times(size, spread):
    chain = absorb.Chain(np.random.default_rng(size).dirichlet(np.full(size, spread), size))
    for start, horizons in (None, [13]), (None, [5, 0, 64, 1]), ([size - 1, 0], range(40)), (0, [1000]):
        floats, digits = (chain.step(start, horizons, **own) for own in (dict(floats=True), dict(digits=15)))
        assert_within_the_bound(floats.to_numpy(), digits.to_numpy())
    assert_within_the_bound(chain.passage(floats=True).to_numpy(), chain.passage(digits=15).to_numpy())
    assert pickle.loads(pickle.dumps(floats)) == floats and floats.distributions[1000][0] == floats.to_numpy()[0, 0]


def test_what_plain_floats_cannot_prove_is_still_right():
    dying = absorb.Chain([[1, 999, 0], [0, 0, 0], [0, 0, 0]])
    assert dying.step(0, 3, floats=True).distribution.keys() == {0, 1}
    assert dying.step(0, 107, floats=True).distribution[0] == 1e-321
    sticky = absorb.Chain([[10**15, 10**15, 1], [1, 1, 0], [1, 0, 10**18]])
    for chain in dying, sticky, absorb.Chain([[0, 1], [1, 0]]):
        assert_within_the_bound(chain.passage(floats=True).to_numpy(), chain.passage().to_numpy())


MOVES = {
    "a": {"a": "(1-p)/2", "b": "(1-p)/2", "c": "p*q", "won": "p*(1-q)"},
    "b": {"a": "q/(1+q)", "c": "1/(1+q)"},
    "c": {"a": "1-min(2*p, 0.9)", "b": "min(2*p, 0.9)*q", "lost": "min(2*p, 0.9)*(1-q)"},
}
QUESTIONS = [
    ("solve", dict(variance=True, by_outcome=True, reward="gold")),
    ("solve", dict(initial={"a": 1, "c": 2})),
    ("visits", dict(start="a")),
    ("visits", dict(within=6)),
    ("reach", dict(target="won", avoid="b", steps=True, reward="gold")),
    ("time", dict(within=[0, 9], at=4)),
    ("time", dict(start="a", quantile=0.5)),
    ("step", dict(start="a", k=[0, 1, 30])),
    ("total", dict(reward="gold", within=[2, 20], discount_rate=0.03, count="half", variance=True)),
    ("total", dict(reward="gold", discount_factor=0.9, variance=True)),
    ("passage", {}),
    ("stationary", dict(reward="gold")),
]


@pytest.mark.parametrize(("question", "options"), QUESTIONS)
@pytest.mark.parametrize("ends", [[], [0, 1e-13, 1 - 1e-13]])
def test_a_batch_of_scenarios_gives_the_floats_of_each(question, options, ends):
    moves = MOVES | ({"won": {"a": 1}, "lost": {"b": 1}} if question in ("passage", "stationary") else {})
    gold = {"a": absorb.Formula("3*r"), "b": -1, "c": absorb.Formula("q - 2")}
    chain, rng = (
        absorb.Chain(moves, parameter=["p", "q"]).with_reward("gold", gold),
        np.random.default_rng(len(question)),
    )
    draws = pd.DataFrame({"p": rng.uniform(0.1, 0.9, 20 + len(ends)), "q": [*rng.random(20), *ends], "r": F(1, 7)})
    floats, exact = (getattr(chain.scenarios(draws), question)(**options, floats=own) for own in (True, False))
    pd.testing.assert_frame_equal(floats.to_frame(), exact.to_frame(), rtol=1e-10, atol=0)
    assert_within_the_bound(floats[3].to_numpy(), exact[3].to_numpy())
    assert floats.to_json().count("{") == exact.to_json().count("{")


def test_a_batch_refuses_the_first_scenario_that_is_no_chain():
    coin = absorb.Chain({"go": {"go": "1-p", "won": "p"}})
    with pytest.raises(absorb.Error, match="with p=1.01,"):
        coin.sweep(p=np.arange(1, 200) / 100).step("go", 0, floats=True)
    rates = absorb.Chain({"up": {"down": "a"}, "down": {"up": 2}}, rates=True, parameter="a").sweep(a=range(1, 30))
    assert_within_the_bound(rates.stationary(floats=True).to_numpy(), rates.stationary().to_numpy())


@pytest.mark.parametrize("options", [{}, dict(order=2), dict(lag=3), dict(prior=1), dict(end=9)])
@pytest.mark.parametrize("least", [0, 300, -2, 10**9])
@pytest.mark.filterwarnings("ignore::absorb.Note")
def test_arrays_and_long_logs_are_fitted_as_lists_are(options, least):
    paths = np.random.default_rng(1).integers(least, least + 4, (30, 40))
    expected = absorb.fit(paths.tolist(), **options)
    log = pd.DataFrame(
        {"who": np.repeat([f"p{n}" for n in range(30)], 40), "day": [*range(40)] * 30, "is": paths.ravel()}
    )
    for fitted in absorb.fit(paths, **options), absorb.fit(log, id="who", time="day", state="is", **options):
        assert (fitted.states, fitted.convert()) == (expected.states, expected.convert())


@pytest.mark.parametrize("row", [None, *SPOILED_ROWS])
@pytest.mark.parametrize("names", ["abcde", range(5), ["a", "b", "A", "c", "d"], ["x", "y", "z", "w", "Total"]])
def test_a_frame_of_floats_is_read_as_its_texts_are(row, names):
    matrix = np.random.default_rng(1).dirichlet(np.ones(5), 5)
    matrix[2] = matrix[2] if row is None else row
    frame = pd.DataFrame(matrix, list(names), list(names))
    assert read(frame) == read(frame.astype(object))


@pytest.mark.filterwarnings("ignore:a start inside")
@pytest.mark.parametrize(("size", "spread", "ends"), [(2, 1, 1), (9, 0.05, 3), (30, 1, 2), (60, 0.01, 1), (150, 1, 4)])
def test_dense_endings_and_visits(size, spread, ends):
    random = np.random.default_rng(size)
    matrix = random.dirichlet(np.full(size, spread), size)
    closed = random.choice(size, ends, replace=False)
    matrix[closed] = np.eye(size)[np.r_[closed[:2][::-1], closed[2:]]]
    chain = absorb.Chain(matrix)
    for question in chain.solve, chain.visits:
        for start in None, [size - 1, 0]:
            floats, digits = question(start, floats=True), question(start, digits=15)
            assert_within_the_bound(floats.to_numpy(), digits.to_numpy())
            assert floats.to_frame().columns.equals(digits.to_frame().columns)
            assert pickle.loads(pickle.dumps(floats)) == floats
    transient = next(iter(visits := chain.visits(floats=True)))
    assert dict(visits[transient].visits) == pytest.approx(dict(chain.visits(transient).visits), rel=1e-10)


def test_a_leak_too_slight_for_plain_floats_still_gives_the_mean():
    chain = absorb.Chain([[10**14, 10**14, 1], [3, 4, 0], [0, 0, 0]])
    assert chain.solve(0, floats=True).steps == pytest.approx(chain.solve(0).steps, rel=1e-10)
    assert chain.visits(0, floats=True).visits[1] == pytest.approx(chain.visits(0).visits[1], rel=1e-10)
