"""Sweeps, scenarios, executors, tuning and floats."""

import json
import pickle
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from fractions import Fraction as F

import matplotlib
import numpy as np
import pandas as pd
import pytest

import absorb

matplotlib.use("agg")

COIN = absorb.Chain({"go": {"go": "1-p", "won": "p*q", "lost": "p*(1-q)"}})
RUIN = "examples/chains/ruin.prism"


def test_the_manuals_study_of_two_treatments_agrees_with_a_numpy_loop():
    life = pd.read_csv("examples/chains/life.csv")
    options = dict(states="examples/chains/disease-states.csv", schedule=life, parameter=["onset", "excess", "drug"])
    disease, rng = absorb.Chain.open("examples/chains/disease.csv", **options), np.random.default_rng(5)
    draws = pd.DataFrame({"onset": rng.beta(8, 92, 50), "excess": rng.gamma(36, 1 / 12, 50), "drug": 900})
    asked = dict(reward=["cost", "qaly"], within=len(life), discount_rate=0.03, count="half", floats=True)
    found = disease.scenarios(draws).total("well", **asked).to_numpy().reshape(-1, 2)
    for (onset, excess, drug), totals in zip(draws.to_numpy(), found, strict=True):
        amounts, shares, expected = np.array([[drug, 0.9], [6000, 0.6], [0, 0]]), np.array([1.0, 0, 0]), 0
        for year, dies in enumerate(life["dies"]):
            worse = min(1, excess * dies)
            matrix = [[(1 - dies) * (1 - onset), (1 - dies) * onset, dies], [0, 1 - worse, worse], [0, 0, 1]]
            later = shares @ matrix
            expected, shares = expected + (shares + later / 1.03) / 2 @ amounts / 1.03**year, later
        assert totals == pytest.approx(expected, rel=1e-10)


def test_a_grid_gives_the_answers_of_each_chain_in_order():
    sweep = COIN.sweep(p=[F(1, 2), 0.25], q=np.array([0, 0.5, 1])).solve("go")
    assert sweep.scenarios[1] == {"p": F(1, 2), "q": 0.5} and len(sweep) == 6
    for values, answer in zip(sweep.scenarios, pickle.loads(pickle.dumps(sweep)), strict=True):
        assert answer == COIN.at(values).solve("go")
    frame = sweep.to_frame()
    assert frame.index.names == ["p", "q"] and frame["won"].tolist() == [0, 0.5, 1] * 2
    assert json.loads(sweep.to_json())["sweep"][4]["set"] == {"p": "1/4", "q": "1/2"}
    assert COIN.at(q=1).sweep(p=[0.5]).step("go", [1, 2]).to_frame().index.names == ["p", "k"]
    assert COIN.at(p=1).sweep(q=[0.5]).stationary()[0][1].period == 1


def test_a_frames_index_and_words_name_its_scenarios():
    table = pd.DataFrame({"p": [0.5, 0.1], "q": 1, "arm": ["old", "new"]}, pd.Index([7, 8], name="draw"))
    assert COIN.scenarios(table).solve("go").to_frame()["steps"].to_dict() == {
        (7, "old", 0.5, 1): 2,
        (8, "new", 0.1, 1): 10,
    }


def test_constants_are_swept_by_reading_again():
    ruin = absorb.Chain.open(RUIN, set={"top": 8}).with_label("near", lambda state: state == "coins=4")
    chances = [absorb.verify(RUIN, 'P=? [ F "rich" ]', set={"top": top}).value for top in (5, 8)]
    assert [answer.probability for answer in ruin.sweep(top=[5, 8]).reach(target="rich")] == chances
    assert ruin.sweep(top=[5, 8]).verify('P=? [ F "rich" ]').to_frame()["value"].tolist() == chances
    assert ruin.sweep(top=[5, 8]).solve().to_frame().shape == (2, 4)
    game = absorb.MDP({"go": {"safe": {"won": 0.5, "lost": 0.5}, "bold": {"won": "p", "lost": "1-p"}}}, set={"p": 0})
    frame = game.sweep(p=[0.25, 0.75]).maximize("go", target="won").to_frame()
    assert frame.to_dict() == {"value": {0.25: 0.5, 0.75: 0.75}, "action": {0.25: "safe", 0.75: "bold"}}


def check_executor(executor):
    values = dict(p=np.linspace(0.1, 1, 50), q=[0, 0.5, 1])
    here, there = (COIN.sweep(values, executor=own).solve("go") for own in (None, executor))
    assert there.to_json() == here.to_json() and there[7] == here[7] and there.to_frame().equals(here.to_frame())
    with pytest.raises(absorb.Error, match="with p=1.5, q=1"):
        COIN.sweep(p=[0.5, 1.5], q=[1], executor=executor).solve("go")
    ruin = absorb.Chain.open(RUIN, set={"top": 8}).sweep(top=[8], executor=executor)
    assert ruin.reach(target="rich")[0].probability == F(608, 6305)


@pytest.mark.parametrize("kind", [ThreadPoolExecutor, ProcessPoolExecutor])
def test_an_executor_gives_the_same_answers(kind):
    with kind(2) as executor:
        check_executor(executor)


@pytest.mark.filterwarnings("ignore")
def test_a_local_dask_cluster_gets_batches():
    from distributed import Client, get_task_stream

    with Client(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None) as client:
        check_executor(client.get_executor())
        with get_task_stream() as tasks:
            COIN.sweep(p=np.linspace(0.1, 1, 2000), q=[1], executor=client.get_executor()).solve("go")
        assert 2 <= len(tasks.data) <= 64


def test_frames_plot_with_one_call():
    chain = COIN.at(p=0.5, q=0.5).with_reward("fee", {"go": 1})
    frames = [
        COIN.at(q=0.5).sweep(p=[0.25, 0.5, 1]).solve("go").to_frame("steps"),
        chain.step("go", range(3)).distributions.to_frame(),
        chain.total("go", reward="fee", within=9, at_least=range(3)).at_least[9]["fee"].to_frame(),
    ]
    drawn = [frame.plot().lines[0].get_xydata().tolist() for frame in frames]
    assert drawn == [[[0.25, 4], [0.5, 2], [1, 1]], [[0, 1], [1, 0.5], [2, 0.25]], [[0, 1], [1, 1], [2, 0.5]]]
    assert "<polyline" in str(COIN.at(q=0.5).sweep(p=[0.25, 0.5]).report("go", steps=True))


def test_a_formula_takes_arrays_and_min_pickles():
    chance = COIN.step("go", 1).distribution["won"]
    assert chance(p=np.array([[0.5], [1]]), q=[0.5, 1]).tolist() == [[0.25, 0.5], [0.5, 1]]
    capped = pickle.loads(pickle.dumps(absorb.Formula("min(1, 3*p) / 2")))
    assert capped(p=pd.Series([0.1, 0.9])).tolist() == [0.15, 0.5]


@pytest.mark.parametrize("digits", [3, 6, 30])
def test_a_tuned_value_is_the_rounded_root(digits):
    value = COIN.at(q=1).tune("go", find={"p": (0, 1)}, target="won", within=50, equal=0.5, digits=digits).value
    half = F(10) ** value.as_tuple().exponent / 2
    assert (1 - F(value) - half) ** 50 < F(1, 2) < (1 - F(value) + half) ** 50


def test_floats_are_within_their_bound_on_every_question():
    chain = absorb.Chain(np.random.default_rng(1).integers(1, 99, (6, 6))).with_reward("gold", [3, -1, 0, 2, 5, -4])
    for question, options in {
        "reach": dict(target=5, steps=True, reward="gold"),
        "time": dict(target=5, within=[3, 40]),
        "step": dict(k=[2, 30]),
        "visits": dict(within=9),
        "total": dict(reward="gold", within=20, variance=True),
        "passage": {},
        "stationary": dict(reward="gold"),
        "check": {},
    }.items():
        exact, floats = (getattr(chain, question)(**options, floats=own).to_numpy(exact=True) for own in (False, True))
        assert float in set(map(type, floats.flat)) and F not in set(map(type, floats.flat))
        assert floats.astype(float) == pytest.approx(exact.astype(float), rel=1e-10, abs=0, nan_ok=True)
    game = absorb.MDP({"a": {"go": {"a": 2, "b": 1}}})
    values = (
        game.minimize("a", steps=True, floats=True).value,
        game.under("uniform").verify('T=? [ F "b" ]', start="a", floats=True).value,
        game.under("uniform").sensitivity("a", steps=True, floats=True).value,
        COIN.at(q=1).tune("go", find={"p": (0, 1)}, steps=True, equal=3, floats=True).value * 9,
    )
    assert set(map(type, values)) == {float} and values == pytest.approx([3] * 4, rel=1e-10)


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: COIN.sweep(pp=[0.5]).solve("go"), "did you mean 'p'"),
        (lambda: COIN.sweep(p=0.5), "list"),
        (lambda: absorb.Chain({"a": {"a": "1-min(p, q)", "b": "min(p, q)"}}).solve(), "no value for p, q"),
        (lambda: COIN.sweep(p=[]), "at least one"),
        (lambda: COIN.sweep(p=range(4000), q=range(4000)), "limit"),
        (lambda: COIN.scenarios(pd.DataFrame({"p": [0.5, None], "q": 1})).solve("go"), "row 2"),
        (lambda: COIN.scenarios({"p": [0.5, "half"], "q": [1, 1]}).solve("go"), "'half'"),
        (lambda: COIN.at(p=1, q=1).solve("go", digits=3, floats=True), "digits="),
        (lambda: COIN.at(q=1).tune("go", find={"p": (0.5, 1)}, steps=True, equal=7), "2 at p=0.5 and 1 at p=1"),
        (lambda: COIN.tune("go", find="p", steps=True, equal=7), "two ends"),
        (lambda: absorb.MDP({"a": {"go": {"b": 1}}}).sweep(p=[1]), "set="),
    ],
)
def test_bad_input_is_named(call, words):
    with pytest.raises(absorb.Error, match=words):
        call()


def test_relative_weights_can_be_swept_and_tuned():
    loot = absorb.Chain([[1, "p", 2], [0, 0, 0], [0, 0, 0]], normalize=True, parameter=["p"])
    assert [own.steps for own in loot.sweep(p=[0, 0.3, 2]).solve(0)] == [F(3, 2), F(33, 23), F(5, 4)]
    tuned = loot.tune(0, find={"p": (0, 5)}, target=1, equal=0.5)
    assert (tuned.parameter, tuned.to_frame().to_dict("list")) == ("p", {"value": [2.0]})
