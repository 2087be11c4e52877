import math
import pickle
from fractions import Fraction as F

import numpy as np
import pandas as pd
import pytest
import scipy.sparse

import absorb

COIN = {"go": {"safe": {"won": 1, "lost": 1}, "bold": {"won": 2, "go": 1, "lost": 1}}}
P = np.array([[[0.1, 0.9, 0], [0.1, 0, 0.9], [0.1, 0, 0.9]], [[1, 0, 0]] * 3])
R = np.array([[0, 0], [0, 1], [4, 2]])
# The state in which an episode ends has moves of its own.
WALK = {0: {0: [(0.5, 1, -1, True), (0.5, 0, -1, False)], 1: [(1.0, 1, -3, True)]}, 1: {0: [(1.0, 0, -1, False)]}}


def forest(moves=P, rewards=R, action_axis=0, **options):
    process = absorb.MDP.from_arrays(moves, rewards, action_axis=action_axis, **options)
    return process.maximize(reward="reward", discount_factor=0.96, actions=True)


def test_an_answer_holds_the_value_the_policy_and_its_chain():
    best = absorb.MDP(COIN).maximize("go", target="won", actions=True)
    assert (best.value, best.action, dict(best.policy)) == (F(2, 3), "bold", {"go": "bold"})
    assert best.actions == {"safe": F(1, 2), "bold": F(2, 3)}
    assert best.chain.solve("go").steps == F(4, 3)
    assert best.to_frame().to_dict("records") == [{"value": 2 / 3, "action": "bold", "safe": 0.5, "bold": 2 / 3}]
    assert "won" not in best.policy


def test_every_form_of_arrays_gives_the_same_answer():
    expected = forest()
    assert (expected[0].value, expected[0].action, list(expected[1].actions)) == (F(46656, 625), 0, [0, 1])
    by_move = R.T[:, :, None] * np.ones(3)
    sparse = [scipy.sparse.csr_matrix(own) for own in P]
    assert forest(P.transpose(1, 0, 2), action_axis=1) == expected
    assert forest(P.transpose(1, 0, 2), by_move.transpose(1, 0, 2), action_axis=1) == expected
    assert forest(sparse) == forest(sparse, [scipy.sparse.coo_array(own) for own in by_move]) == expected
    assert forest(P.astype("float32"), R.tolist()) == forest(np.vectorize(lambda x: F(str(x)))(P)) == expected
    assert forest(states="abc", actions=["wait", "cut"])["a"].action == "wait"
    assert expected.to_frame()["action"].tolist() == [0, 0, 0]


def test_minus_infinity_forbids_an_action():
    assert list(forest(rewards=[[0, 0], [-math.inf, 1], [4, 2]])[1].actions) == [1]
    with pytest.raises(absorb.Error, match="every action of the state 1"):
        forest(rewards=[[0, 0], [-math.inf, -math.inf], [4, 2]])


@pytest.mark.parametrize(
    ("call", "words"),
    [
        (lambda: forest(action_axis=1), "square"),
        (lambda: forest(rewards=R.T), "3 rows of 2 actions"),
        (lambda: forest(P * [[[1]], [[0]]]), "action '1' of '0' has no moves"),
        (lambda: forest(P * [[[0.5]], [[1]]]), "action 0.*sum"),
        (lambda: absorb.MDP({"a": {"b": 1}}), "out of 'a' under the action 'b'"),
        (lambda: absorb.MDP({"a": {"go": {"b": -1}}}), "'go'"),
        (lambda: absorb.MDP({"a": {1: {"b": 1}, "1": {"c": 1}}}), "one action"),
        (lambda: absorb.MDP(COIN).under({}), "no action for 'go'"),
        (lambda: absorb.MDP(COIN).under({"go": "bald"}), "safe, bold"),
        (lambda: absorb.MDP(COIN).maximize("go"), "target="),
        (lambda: absorb.Chain.parse(absorb.MDP(COIN).convert()), "absorb.MDP"),
    ],
)
def test_bad_input_is_named(call, words):
    with pytest.raises(absorb.Error, match=words):
        call()


def test_a_move_that_is_done_ends_the_run():
    walk = absorb.MDP.from_gymnasium(WALK)
    assert [walk.maximize(start, reward="reward").value for start in (0, 1)] == [-2, -3]
    assert (
        walk.maximize(0, target=1).value
        == walk.under([0, 0]).reach(0, target=lambda state: state == 1).probability
        == 1
    )
    assert pickle.loads(pickle.dumps(walk)).states == (0, 1, absorb.Ended(1))


def test_a_frame_keeps_its_own_states_and_actions():
    lines = [(1, 10, 2, 1, 5), (1, 20, 2, 1, 0), (1, 20, 3, 1, 12)]
    process = absorb.MDP(pd.DataFrame(lines, columns=["from", "action", "to", "weight", "gold"]))
    best = process.maximize(1, reward="gold")
    assert (best.value, best.action, process.actions(1)) == (6, 20, [10, 20])
    assert process.under(best.policy.to_frame()).moves(1) == {2: F(1, 2), 3: F(1, 2)}


def test_every_form_of_policy_makes_a_chain(tmp_path):
    game = absorb.MDP(COIN)
    policy = game.maximize("go", target="won").policy
    for own in (policy, policy.to_frame(), lambda state: "bold", ["bold", None, None]):
        assert game.under(own).solve("go").steps == F(4, 3)
    assert game.under("uniform").moves("go")["go"] == F(1, 8)
    policy.save(tmp_path / "policy.csv")
    game.save(tmp_path / "game.csv")
    assert absorb.Chain.open(tmp_path / "game.csv", policy=tmp_path / "policy.csv").solve("go").steps == F(4, 3)
    assert absorb.MDP.open(tmp_path / "game.csv").actions("go") == ["safe", "bold"]


def test_a_policy_under_a_horizon_has_a_row_for_each_step():
    game = absorb.MDP({"go": {"safe": {"won": 2, "lost": 1}, "slow": {"won": 1, "go": 1}}})
    frame = game.maximize("go", target="won", within=2).policy.to_frame()
    assert frame.values.tolist() == [["go", "safe", 1], ["go", "slow", 2]]


def test_a_process_and_its_answer_are_pickled():
    game = absorb.MDP.explore(0, lambda at: {(1, "up"): {at + 1: 1, 0: 1}, 7: {at + 1: 1}} if at < 3 else {})
    game = pickle.loads(pickle.dumps(game.with_label("top", 3).with_reward("toll", lambda at: at)))
    best = pickle.loads(pickle.dumps(game.maximize(target="top", reward="toll")))
    assert (best.value, best.policy[2], best.chain.solve().steps) == (
        best.chain.solve(reward="toll").reward,
        (1, "up"),
        14,
    )


def test_a_process_is_checked_and_drawn():
    game = absorb.MDP({"a": {"stay": {"a": 1}, "go": {"b": 1}}, "c": {"go": {"a": 1}}}).with_start("a")
    check = game.check()
    assert (check.state_count, check.action_count) == (3, 3)
    assert {finding.kind: finding.states for finding in check.findings} == {"unreachable": ["c"], "loop": ["a"]}
    assert "stay" in str(game.graph("dot"))
    with pytest.warns(absorb.Note, match="no one policy"):
        assert game.maximize(steps=True).value == math.inf


def test_a_policy_has_one_action_in_a_state():
    game = absorb.MDP(COIN)
    for policy in {"go": {"safe": 0.5, "bold": 0.5}}, np.full((3, 2), 0.5), game.maximize(target="won"):
        with pytest.raises(absorb.Error, match="no single action for 'go'"):
            game.under(policy)
