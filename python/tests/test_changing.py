"""Chains that change with time, and the spread of a total, against plain loops."""

import itertools
import pickle
from collections import Counter
from fractions import Fraction as F

import numpy as np
import pandas as pd
import pytest

import absorb

LIFE = {"alive": {"alive": "1-m", "dead": "m"}}


def random_steps(seed):
    """Counts for three living states and one that absorbs, and the same as chances."""
    counts = np.random.default_rng(seed).integers(0, 4, (3, 4, 4)) + np.eye(4, k=1, dtype=int)
    counts[:, 3] = [0, 0, 0, 1]
    return counts, counts.astype(object) * F(1) / counts.sum(axis=2, keepdims=True).astype(object)


def runs(chances, length):
    """Each run from state 0 with its chance, where the steps repeat."""
    for later in itertools.product(range(4), repeat=length):
        run = (0, *later)
        if chance := np.prod([chances[step % 3][run[step], run[step + 1]] for step in range(length)]):
            yield run, chance


@pytest.mark.parametrize("seed", range(6))
def test_every_question_agrees_with_the_list_of_all_runs(seed):
    (counts, chances), gold = random_steps(seed), [2, -1, 0, 3]
    chain = absorb.Chain.from_steps(counts, then="repeat", as_is=True).with_reward("gold", gold)
    every = list(runs(chances, 5))

    def mean(value):
        return sum(chance * value(run) for run, chance in every)

    def total(run, first=0):
        return sum(gold[state] for state in run[first : first + 5])

    assert chain.step(0, 5).distribution[1] == mean(lambda run: run[5] == 1)
    assert chain.visits(0, within=5).visits[2] == mean(lambda run: run[:5].count(2))
    assert chain.time(0, target=2, within=5).within[5] == mean(lambda run: 2 in run)
    arrives = mean(lambda run: 3 in run and 2 not in run)
    assert chain.time(0, target=3, avoid=2, within=5).within[5] == arrives
    spread = chain.total(0, reward="gold", within=5, variance=True, at_least=[-2, 4], quantile=0.5)
    assert spread.totals[5]["gold"] == mean(total)
    assert spread.variances[5]["gold"] == mean(lambda run: total(run) ** 2) - mean(total) ** 2
    assert spread.at_least[5]["gold"] == {x: mean(lambda run, x=x: total(run) >= x) for x in (-2, 4)}
    median = min(x for x in range(-5, 16) if mean(lambda run, x=x: total(run) <= x) >= F(1, 2))
    assert spread.quantiles[5]["gold"][0.5] == median
    half = chain.total(0, reward="gold", within=5, count="half").totals[5]["gold"]
    assert half == mean(lambda run: F(total(run) + total(run, 1), 2))


@pytest.mark.parametrize("seed", range(6))
def test_steps_for_ever_are_those_of_the_chain_that_remembers_its_step(seed):
    counts, _ = random_steps(seed)
    for then, after in ("last", lambda step: min(step + 1, 2)), ("repeat", lambda step: (step + 1) % 3):

        def moves(state, after=after):
            step, at = state
            return {} if at == 3 else {(after(step), to): int(count) for to, count in enumerate(counts[step, at])}

        plain, chain = absorb.Chain.explore((0, 0), moves), absorb.Chain.from_steps(counts, then=then, as_is=True)
        assert chain.solve(0, variance=True).variance == plain.solve(variance=True).variance
        assert chain.reach(0, target=2).probability == plain.reach(target=lambda state: state[1] == 2).probability
        visits = sum(count for (_, at), count in plain.visits().visits.items() if at == 1)
        assert chain.visits(0).visits[1] == visits
        assert chain.time(0, quantile=0.9).quantiles == plain.time(quantile=0.9).quantiles


def test_a_schedule_may_be_a_frame_a_dict_or_a_file(tmp_path):
    table = pd.DataFrame({"age": [70, 71, 72], "m": [0.1, 0.2, 0.5]})
    table.to_csv(tmp_path / "life.csv", index=False)
    for schedule in table, table.set_index("age"), table.to_dict("list"), tmp_path / "life.csv":
        chain = absorb.Chain(LIFE, schedule=schedule, then="last")
        assert pickle.loads(pickle.dumps(chain)).solve("alive").steps == F(167, 50)
    assert [step.moves("alive")["dead"] for step in chain.steps] == [F(1, 10), F(1, 5), F(1, 2)]
    assert chain.to_numpy()[:, 0, 1].tolist() == [0.1, 0.2, 0.5]


def test_steps_keep_the_users_own_states():
    chain = absorb.Chain.from_steps([{1: {2: 1}}, absorb.Chain({2: {(3, 3): 1}})])
    assert chain.step(1, 2).distribution == {(3, 3): 1} and chain.sample(1, length=3) == [1, 2, (3, 3)]


def test_a_policy_under_a_horizon_makes_a_chain_that_attains_its_value():
    game = absorb.MDP({"go": {"safe": {"won": 1, "go": 3}, "bold": {"won": 1, "lost": 1}}})
    best = game.maximize("go", target="won", within=3)
    for chain in best.chain, game.under(best.policy), game.under(best.policy.to_frame()):
        assert chain.time("go", target="won", within=3).within[3] == best.value == F(23, 32)


def test_fitting_by_step_with_rates_and_at_regular_times():
    panel = pd.DataFrame({"who": ["x", "y"], "jan": [1, 1], "feb": [1, 2], "mar": [2, 2]})
    assert absorb.fit(panel, id="who").moves(1) == {1: F(1, 3), 2: F(2, 3)}
    assert [step.moves(1)[2] for step in absorb.fit(panel, id="who", each_step=True).steps] == [F(1, 2), 1]
    days = pd.to_datetime(["2024-01-01", "2024-01-05", "2024-01-06", "2024-01-08"])
    log = pd.DataFrame({"day": days, "is": ["up", "down", "up", "down"]})
    rates = absorb.fit(log, state="is", time="day", rates=True).to_frame(exact=True)
    assert (rates.loc["up", "down"], rates.loc["down", "up"]) == (F(1, 3), 1)
    daily = absorb.fit(log, state="is", time="day", every=pd.Timedelta(days=1))
    assert daily.moves("up") == {"up": F(2, 3), "down": F(1, 3)}
    path = [0, 0, 1, 0, 1, 1, 0]
    pairs = Counter(zip(path, path[2:], strict=False))
    assert absorb.fit([path], lag=2, prior=1).moves(0)[1] == F(pairs[0, 1] + 1, pairs[0, 0] + pairs[0, 1] + 2)


def test_the_standard_error_of_a_proportion_is_the_textbooks():
    answer = absorb.Chain({"a": {"won": 30, "lost": 70}}).sensitivity("a", target="won", by="counts")
    assert (answer.variance, str(answer.standard_error), answer.counts) == (F(21, 10000), "0.0458258", {"a": 1})


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: absorb.Chain(LIFE, schedule={"age": [70, 71], "m": [0.1, 1.2]}), r"step 2 \(age=71, m=1.2\)"),
        (lambda: absorb.Chain(LIFE, schedule={"m": [0.1, np.nan]}), "row 2"),
        (lambda: absorb.Chain(LIFE, schedule={"m": [0.1]}).solve("alive"), 'then."last"'),
        (lambda: absorb.Chain(LIFE, schedule={"m": [0.1]}).moves("alive"), r"steps\[0\]"),
        (lambda: absorb.Chain(LIFE, schedule={"m": [0.1]}, then="last").stationary(), "changes with time"),
        (lambda: absorb.Chain.from_steps([[[1]], [[0.5]]]), "step 2"),
        (lambda: absorb.Chain.from_steps(np.eye(2)), "three dimensions"),
        (lambda: absorb.Chain.from_steps([]), "no steps"),
        (
            lambda: absorb.Chain.from_steps([{"a": {"b": 1}}, {"c": {"a": 1}, "b": {"a": 1}}] * 2).step("b", 1),
            "no moves",
        ),
    ],
)
def test_bad_input_is_named(call, words):
    with pytest.raises(absorb.Error, match=words):
        call()


DYING = {"a": {"a": "1-m", "d": "m"}}


def test_a_later_reward_takes_the_values_of_the_schedule():
    chain = absorb.Chain(DYING, schedule={"m": [0.1, 0.2], "cost": [5, 7]})
    for amount in "100*m", absorb.Formula("100*m"):
        assert chain.with_reward("r", {"a": amount}).total("a", reward="r", within=2).totals[2]["r"] == 28
    priced = chain.with_reward("r", {"a": absorb.Formula("k*cost")}).with_transition_reward("r", {"a": {"d": "cost"}})
    assert priced.at(k=1).total("a", reward="r", within=2).totals[2]["r"] == 5 + F(1, 2) + F(9, 10) * (7 + F(7, 5))


def test_a_schedule_holds_its_values_and_never_its_keys():
    singles = absorb.Chain(DYING, schedule={"m": np.array([0.1, 0.2], "f4")})
    assert singles.then("last").solve("a").steps == F(11, 2)
    with pytest.raises(absorb.Error, match=r'chain.then\("last"\)'):
        singles.solve("a")
    with pytest.raises(absorb.Error, match="give a list"):
        absorb.Chain(DYING, schedule=pd.DataFrame({"m": [0.1, 0.2]}).to_dict())
