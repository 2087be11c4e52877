"""Answers hold what the command line's JSON holds."""

import fractions
import json
import math
import pickle
import sys
from decimal import Decimal, localcontext
from fractions import Fraction

import numpy
import pytest

import absorb
from absorb import Chain

DUNGEON, UPGRADE, BIOMES, DISKS = (f"examples/chains/{name}.csv" for name in ["dungeon", "upgrade", "biomes", "disks"])
SHOP = """{"moves": {"a": {"a": 1, "b": 2, "c": 1}, "b": {"a": 1, "d": 1}, "d": {"e": 1}, "e": {"d": 1}},
           "labels": {"open": ["a", "b"], "shut": ["c", "d", "e"]},
           "rewards": {"cost": {"a": 2, "b": 3, "d": 1}, "fun": {"b": 1}}}"""

QUESTIONS = [
    (DUNGEON, "solve", {}),
    (DUNGEON, "solve", dict(initial={"Lobby": 1, "Cave": 3}, variance=True, digits=7)),
    (DUNGEON, "solve", dict(start=["Cave", "Boss"], method="gauss-jordan", by_outcome=True)),
    (UPGRADE, "solve", dict(start="+0", reward="gold", variance=True, by_outcome=True)),
    (SHOP, "solve", dict(start="open", reward=["cost", "fun"], variance=True, by_outcome=True)),
    (SHOP, "solve", dict(by_label=True, by_outcome=True)),
    (DUNGEON, "visits", {}),
    (DUNGEON, "visits", dict(start="Cave", within=3)),
    (SHOP, "visits", dict(within=[1, 4], by_label=True, all=True)),
    (BIOMES, "reach", dict(target="Water", avoid="Forest", steps=True)),
    (SHOP, "reach", dict(target=["c", "e"], reward=["cost", "fun"])),
    (SHOP, "reach", dict(target="c", reward="cost")),
    (DUNGEON, "time", {}),
    (DUNGEON, "time", dict(target="Boss", within=[1, 5], at=2, quantile=[0.25, 0.99])),
    (SHOP, "time", dict(start="a", reward=["cost", "fun"], within=4, quantile=0.5)),
    (BIOMES, "step", dict(start="Field", k=3)),
    (BIOMES, "step", dict(initial={"Field": 1, "Water": 1}, k=2, digits=3)),
    (BIOMES, "step", dict(all=True, k=[0, 2])),
    (SHOP, "total", dict(reward=["cost", "fun"], within=[2, 30], discount_rate="3%")),
    (SHOP, "total", dict(reward="cost", start="a", discount_factor=0.9)),
    (DUNGEON, "passage", {}),
    (SHOP, "stationary", dict(reward="cost")),
    (SHOP, "stationary", dict(by_label=True)),
    (SHOP, "check", dict(start="b")),
    (DUNGEON, "sensitivity", dict(target="Boss")),
    (DUNGEON, "sensitivity", dict(start="Lobby", target="Boss", by="states", digits=5)),
    (SHOP, "sensitivity", dict(start="a", reward="cost")),
    (SHOP, "solve", dict(payoff="cost", reward="fun", variance=True)),
    (SHOP, "time", dict(start="a", payoff="cost", at=1)),
    (SHOP, "total", dict(payoff="cost", within=2)),
    (SHOP, "sensitivity", dict(start="a", target="e", by="labels")),
    (DISKS, "passage", {}),
    (DISKS, "step", dict(all=True, k=0.5, digits=15)),
]


def flags(keywords):
    for keyword, value in keywords.items():
        flag = {"start": "--from", "k": "-k"}.get(keyword, "--" + keyword.replace("_", "-"))
        if isinstance(value, dict):
            value = ",".join(f"{state}={weight}" for state, weight in value.items())
        for item in value if isinstance(value, list) else [value]:
            yield from [flag] if item is True else [flag, str(item)]


def assert_holds(ours, theirs):
    """Each key of the JSON is an attribute or a key, with an equal value."""
    if isinstance(ours, absorb.Values):
        assert [str(key) for key in ours] == list(theirs)
        for key, expected in zip(ours, theirs.values(), strict=True):
            assert_holds(ours[key], expected)
    elif isinstance(theirs, dict):
        for key, expected in theirs.items():
            assert_holds(getattr(ours, {"from": "start", "class": "class_"}.get(key, key)), expected)
    elif isinstance(theirs, list):
        for own, expected in zip(ours, theirs, strict=True):
            assert_holds(own, expected)
    elif isinstance(ours, Decimal):
        assert ours.as_tuple() == Decimal(theirs).as_tuple()
    else:
        assert ours == theirs or (isinstance(ours, Fraction | int | float) and str(ours) == theirs)


@pytest.mark.parametrize(("file", "question", "keywords"), QUESTIONS)
def test_an_answer_is_the_command_lines(command, file, question, keywords):
    chain, path = (Chain.parse(file), "-") if file is SHOP else (Chain.open(file), file)
    answer = getattr(chain, question)(**keywords)

    def printed(*more):
        return command("absorb", question, path, *flags(keywords), *more, stdin=SHOP)

    as_json, copy = printed("--format", "json"), pickle.loads(pickle.dumps(answer))
    for own in answer, copy:
        assert_holds(own, json.loads(as_json))
        assert own.to_json() == as_json
    assert question == "sensitivity" or copy.to_frame().equals(answer.to_frame())
    assert answer.to_csv() == printed("--format", "csv")
    assert answer.to_text().split("\n\nLong")[0] == printed().split("\n\nLong")[0]
    assert repr(answer) and answer._repr_html_()
    if question not in ("check", "sensitivity"):
        heading, *lines = printed("--format", "csv", "--wide").splitlines()
        frame = answer.to_frame()
        count = frame.shape[1]
        names = [" ".join(map(str, key)).strip() if isinstance(key, tuple) else str(key) for key in frame.columns]
        assert names == heading.split(",")[-count:]
        cells = [[float(cell or "nan") for cell in line.split(",")[-count:]] for line in lines]
        numpy.testing.assert_allclose(frame.to_numpy(), cells, rtol=1e-14)
        numpy.testing.assert_array_equal(answer.to_numpy(), frame.to_numpy())


def test_pages_and_runs_are_the_command_lines(command, dungeon, tmp_path):
    assert str(dungeon.explain("latex")) == command("absorb", "explain", DUNGEON, "--format", "latex")
    assert str(dungeon.graph("dot", start="Cave")) == command("absorb", "graph", DUNGEON, "--from", "Cave")
    assert str(dungeon.report(title="dungeon", seed=5)) == command("absorb", "report", DUNGEON, "-o-", "--seed=5")
    dungeon.explain().save(tmp_path / "lesson.md")
    assert (tmp_path / "lesson.md").read_text() == command("absorb", "explain", DUNGEON, "--format", "markdown")
    keywords = dict(start="Lobby", runs=5, seed=3, end_in="Boss", length=6, first_arrival=True)
    expected = json.loads(command("absorb", "sample", DUNGEON, *flags(keywords), "--format", "json"))
    assert dungeon.sample(**keywords) == expected["runs"]


def test_the_commands_are_installed(command):
    assert command("doomsday", stdin="[[0, 2, 1], [0, 0, 0], [0, 0, 0]]") == "[2, 1, 3]\n"
    assert command("absorb", "--version") == f"absorb {absorb.__version__}\n"
    assert command("absorb", "solve", "no-such-file", status=1) == ""
    assert command("absorb", "no-such-command", status=2) == ""


def test_doomsday_gives_the_published_answers():
    matrix = [[0, 1, 0, 0, 0, 1], [4, 0, 0, 3, 2, 0], *[[0] * 6] * 4]
    assert absorb.doomsday(matrix) == absorb.doomsday(numpy.array(matrix)) == [0, 3, 2, 9, 14]


def test_a_fraction_of_any_size_needs_no_text_and_no_gcd(monkeypatch):
    expected = Fraction(2, 3) ** 20_000
    answer = Chain([[2, 1], [0, 0]]).step(0, k=20_000)
    with monkeypatch.context() as patch:
        patch.setattr(fractions, "math", None)
        chance = answer.distribution[0]
    assert type(chance) is Fraction and chance == expected and hash(chance) == hash(expected)
    assert chance.denominator > 10**sys.int_info.default_max_str_digits
    assert "[9543]" in repr(answer) and "long Fraction" in repr(answer.distribution)


def test_a_decimal_keeps_its_digits_whatever_the_context(dungeon):
    with localcontext(prec=2):
        assert str(dungeon.solve("Lobby", digits=31).steps) == "2." + "432" * 10
    assert Chain([[1, 9], [0, 0]]).step(0, k=500, digits=3).distribution[0] == Decimal("1.00e-500")


def test_a_zero_is_left_out_but_can_be_looked_up():
    chain = Chain({"a": {"b": 1}, "x": {"y": 1}, "y": {"z": 1}, "z": {"y": 1}})
    ends = chain.solve("a").absorption
    assert list(ends) == ["b"] and "y" not in ends
    assert ends["y"] == 0 and ends.to_numpy(exact=True).tolist() == [0, 1]
    for no_outcome in "z", "x", "typo":
        with pytest.raises(KeyError):
            ends[no_outcome]
    assert chain.solve("a", by_outcome=True).steps_given == {"b": 1, "y": None}
    assert chain.reach("a", target="y", steps=True).steps == math.inf


def test_a_zero_at_a_given_time_is_a_decimal_like_the_rest():
    chances = Chain([[0, 1], [0, 0]], rates=True).step(1, 0.5).distribution
    assert type(chances[0]) is Decimal and chances[0] + chances[1] == 1


def test_the_only_class_has_attributes():
    one, two = Chain([[1, 1], [1, 0]]).stationary(), Chain([[1, 0], [0, 1]]).stationary()
    assert one.return_time == one[0].return_time == one.to_dict()["return_time"] == {0: Fraction(3, 2), 1: 3}
    assert two.to_dict()[1]["stationary"] == {1: 1}
    with pytest.raises(AttributeError, match="2 classes"):
        _ = two.stationary


def test_numpy_takes_the_numbers_and_not_the_keys():
    chain = Chain([[1, 1], [1, 0]])
    assert numpy.asarray(chain.step(0, 1).distribution).tolist() == [0.5, 0.5]
    assert numpy.array(chain.passage(), "float32").tolist() == [[0, 2], [1, 0]]


def test_an_answer_says_what_it_lacks():
    with pytest.warns(absorb.Note, match="no state is transient"):
        assert repr(Chain([[1, 1], [1, 0]]).solve()) == "The answer is empty."
    with pytest.raises(KeyError, match=r"\.distribution"):
        Chain([[1, 1], [1, 0]]).step(0, 1)[0]


def test_a_chain_gives_its_matrix():
    frame = absorb.fit([[(0, 1), "b", (0, 1), (0, 1), (0, 1)]]).to_frame(exact=True)
    assert list(frame.index) == list(frame.columns) == [(0, 1), "b"]
    assert frame.to_numpy().tolist() == [[Fraction(2, 3), Fraction(1, 3)], [1, 0]]
    queue = Chain([[7, 0.5, 0], [4, 0, 3], [0, 0, 0]], rates=True)
    assert queue.to_numpy().tolist() == [[-0.5, 0.5, 0], [4, -7, 3], [0, 0, 0]]
    assert Chain([["1-p", "p"], [0, 0]]).to_numpy()[0, 1] == absorb.Formula("p")


def test_tables_have_the_users_states():
    chain = Chain({(0, 0): {(0, 0): 1, (0, 1): 1}, (0, 1): {"end": 1}})
    frame = chain.visits().to_frame(exact=True)
    assert frame.index.tolist() == frame.columns.tolist() == [(0, 0), (0, 1)]
    assert frame.to_numpy().tolist() == [[2, 1], [0, 1]]
    assert chain.solve(variance=True).to_frame("absorption").columns.tolist() == ["end"]
    by_step = chain.step((0, 0), k=range(3)).distributions
    assert by_step.to_frame().loc[2, "end"] == 0.5
    assert by_step.to_numpy().tolist() == [[1, 0, 0], [0.5, 0.5, 0], [0.25, 0.25, 0.5]]


def test_attributes_say_how_to_get_what_is_missing(dungeon):
    with pytest.raises(AttributeError, match=r"answer\[start\].steps"):
        _ = dungeon.solve().steps
    with pytest.raises(AttributeError, match="only start, steps, absorption"):
        _ = dungeon.solve("Cave").variance
    assert "absorption" in dir(dungeon.solve("Cave"))


def test_a_random_start_may_be_floats(dungeon):
    answer = dungeon.solve(initial={"Lobby": 1 / 3, "Cave": 2 / 3})
    assert answer.steps == answer.overall.steps == (answer["Lobby"].steps + 2 * answer["Cave"].steps) / 3


def test_an_answer_pickles_without_its_chain():
    chain = Chain.explore(
        (0, "a"), lambda s: {(s[0] + 1, "a"): "p", "end": "1-p"} if s != "end" and s[0] < 2000 else {}
    )
    saved = pickle.dumps(chain.at(p=0.5).solve(digits=3))
    assert len(saved) < 2000 and pickle.loads(saved).absorption.to_frame().index[0] == "end"
    visits = Chain({"a": {"a": "p", "b": "1-p"}, "c": {"a": 1}}).visits()
    copy = pickle.loads(pickle.dumps(visits["a"]))
    assert copy == visits["a"] != visits["c"] and copy.visits["c"] == 0


def test_with_rates_floats_have_their_digits_unless_fewer_were_asked_for():
    chain = Chain([[-1, 1], [0, 0]])
    answer = chain.step(0, 1)
    for own in answer, answer.distribution, pickle.loads(pickle.dumps(answer)):
        assert own.to_numpy().flat[0] == pytest.approx(math.exp(-1), rel=1e-10)
    assert answer.distribution[0] == Decimal("0.367879")
    assert chain.step(0, 1, digits=2).to_frame().iloc[0, 0] == 0.37


def test_a_test_that_no_state_passes_is_an_empty_set():
    coin = Chain([[1, 1], [0, 0]])
    for nothing in (lambda state: False), numpy.array([False, False]):
        assert coin.reach(0, target=nothing).probability == 0
        assert coin.time(0, target=nothing, within=5).within[5] == 0
        assert coin.reach(0, target=1, avoid=nothing).probability == 1


def test_a_figure_near_a_tie_has_one_more_digit_and_a_note():
    with pytest.warns(absorb.Note, match="one more digit"):
        assert Chain([[7, 3], [5, 5]]).step(0, 10**9, digits=2).distribution[0] == Decimal("0.625")
