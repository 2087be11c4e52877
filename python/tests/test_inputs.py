"""Each way of holding a chain gives the same chain."""

import io
import json
import random
import warnings
from collections import Counter, namedtuple
from decimal import Decimal
from fractions import Fraction

import networkx
import numpy
import pandas
import pytest
import scipy.sparse
import sympy

import absorb
from absorb import Chain

NAMES = ["Lobby", "Cave", "Boss", "Dead"]
COUNTS = [[2, 3, 0, 1], [1, 0, 7, 2], [0, 0, 0, 0], [0, 0, 0, 0]]
FLOATS = [[count / (sum(row) or 1) for count in row] for row in COUNTS]
EXACT = [[Fraction(count, sum(row) or 1) for count in row] for row in COUNTS]
EDGES = [(NAMES[i], NAMES[j], count) for i, row in enumerate(COUNTS) for j, count in enumerate(row) if count]
TABLE = pandas.DataFrame(COUNTS, NAMES, NAMES)
LIST = pandas.DataFrame(EDGES, columns=["from", "to", "count"])
MOVES = pandas.DataFrame([edge[:2] for edge in EDGES for _ in range(edge[2])], columns=["was", "now"])

rounds = pytest.mark.filterwarnings("ignore::absorb.Note")


def assert_is_the_dungeon(chain):
    assert chain.moves("Lobby") == {"Lobby": Fraction(1, 3), "Cave": Fraction(1, 2), "Dead": Fraction(1, 6)}
    assert chain.solve("Lobby").absorption == {"Boss": Fraction(21, 37), "Dead": Fraction(16, 37)}


@rounds
@pytest.mark.parametrize(
    "matrix",
    [
        COUNTS,
        tuple(map(tuple, COUNTS)),
        FLOATS,
        EXACT,
        [[str(weight) for weight in row] for row in EXACT],
        [[Decimal(count) for count in row] for row in COUNTS],
        [[count * 10**5000 for count in row] for row in COUNTS],
        [[numpy.float32(weight) for weight in row] for row in FLOATS],
        list(numpy.array(COUNTS)),
        *(numpy.array(COUNTS, dtype) for dtype in ["i1", "u2", ">i4", "i8", "u8", "f2", "U3"]),
        numpy.array(COUNTS, "u8") * numpy.uint64(2**61),
        *(numpy.array(FLOATS, dtype) for dtype in ["f4", "f8", ">f8"]),
        numpy.asfortranarray(FLOATS),
        numpy.array(EXACT, object),
        *(scipy.sparse.coo_array(FLOATS).asformat(kind) for kind in ["coo", "csr", "csc", "lil", "dok", "dia", "bsr"]),
        scipy.sparse.csr_matrix(COUNTS),
        sympy.Matrix(EXACT),
    ],
)
def test_matrices(matrix):
    assert_is_the_dungeon(Chain(matrix, NAMES))
    assert Chain(matrix).solve(0).absorption[2] == Fraction(21, 37)


@rounds
@pytest.mark.parametrize(
    "source",
    [
        {"Lobby": {"Lobby": 2, "Cave": 3, "Dead": 1}, "Cave": Counter(Lobby=1, Boss=7, Dead=2), "Boss": None},
        TABLE,
        TABLE.iloc[[1, 0], ::-1],
        TABLE.replace(0, numpy.nan),
        TABLE.astype("Int64").replace(0, pandas.NA),
        TABLE.reset_index(names="state"),
        TABLE.reset_index(drop=True),
        pandas.DataFrame(FLOATS, NAMES, NAMES),
        pandas.DataFrame(FLOATS, NAMES, NAMES, "float32"),
        pandas.DataFrame(EXACT, NAMES, NAMES),
        LIST,
        LIST.iloc[::-1],
        LIST.astype({"from": "category"}),
        LIST.set_index(["from", "to"]),
        MOVES.value_counts(),
        pandas.crosstab(MOVES.was, MOVES.now),
        pandas.crosstab(MOVES.was, MOVES.now, margins=True),
        pandas.crosstab(MOVES.was, MOVES.now, normalize="index"),
        networkx.DiGraph([(a, b, {"weight": count}) for a, b, count in EDGES]),
        networkx.MultiDiGraph(list(MOVES.itertuples(index=False))),
    ],
)
def test_sources_with_names(source):
    assert_is_the_dungeon(Chain(source))


def test_edges_and_options():
    assert_is_the_dungeon(Chain.from_edges(iter(EDGES)))
    assert_is_the_dungeon(Chain(MOVES, columns=["was", "now"]))
    assert_is_the_dungeon(Chain(numpy.array(COUNTS).T, NAMES, transpose=True))
    assert_is_the_dungeon(Chain(networkx.DiGraph([(a, b, {"n": n}) for a, b, n in EDGES]), weight="n"))
    with pytest.warns(absorb.Note):
        assert_is_the_dungeon(Chain([[count / 4 for count in row] for row in COUNTS], NAMES, normalize=True))


@pytest.mark.parametrize("seed", range(40))
def test_a_float_is_read_as_its_shortest_text(seed):
    """The chain, the notes and the refusals are those of a file that holds the same floats."""
    draw = random.Random(seed)
    raw = [[draw.choice([0, 1, 2, draw.random(), draw.random() ** 40]) for _ in range(4)] for _ in range(4)]
    rows = [[round(x / (sum(row) or 1), [2, 4, 7, 400][seed % 4]) for x in row] for row in raw]

    def outcome(read, source):
        with warnings.catch_warnings(record=True) as notes:
            warnings.simplefilter("always")
            try:
                return read(source).convert(), [str(note.message) for note in notes]
            except absorb.Error as error:
                return str(error).removeprefix("line 1: ")

    expected = outcome(Chain.parse, json.dumps(rows))
    for source in rows, numpy.array(rows), scipy.sparse.csr_array(rows):
        assert outcome(Chain, source) == expected


def test_a_note_is_a_warning_at_the_users_line():
    with pytest.warns(absorb.Note, match="simple fractions.*literal=True") as notes:
        chain = Chain([[1 / 3, 2 / 3], [0, 1]])
    assert notes[0].filename == __file__
    assert chain.moves(0)[0] == Fraction(1, 3)


def test_a_generator_matrix_has_rates():
    chain = Chain(numpy.array([[-0.4, 0.4], [0, 0]]))
    assert chain.continuous and chain.solve(0).continuous
    assert chain.solve(0).steps == Fraction(5, 2)
    assert chain.time(0, within=2.5).within[2.5] == Decimal("0.632121")


def test_states_are_the_users_own_values():
    Point = namedtuple("Point", "x y")
    states = [(0, 1), 1, "1", None, frozenset("ab"), Point(2, 3), "\xe9", "e\u0301", "\ud800", ""]
    chain = Chain({state: {after: 1} for state, after in zip(states, states[1:], strict=False)})
    assert [(type(own), own) for own in chain.states] == [(type(state), state) for state in states]
    assert [chain.solve([state]).steps for state in states] == list(range(9, -1, -1))
    assert list(chain.visits((0, 1)).visits) == states[:-1]
    assert chain.reach(1, target=["1", None], avoid=frozenset("ab")).probability == 1
    assert chain.sample((0, 1)) == states
    assert chain.solve().outcomes[0].states == [""]


def test_a_frames_states_are_its_own_values():
    matrix = Chain(pandas.DataFrame([[1, 3], [0, 2]], [20, 10], [10, 30]))
    assert matrix.solve(20).absorption == {30: 1} and matrix.moves(20) == {10: Fraction(1, 4), 30: Fraction(3, 4)}
    assert Chain(pandas.DataFrame([[1, 3], [0, 0]], columns=[1, 0])).moves(0) == {1: Fraction(1, 4), 0: Fraction(3, 4)}
    assert Chain(pandas.DataFrame({"n": [1, 2], "from": ["1", "1"], "to": ["2", "3"]})).states == ("1", "2", "3")
    assert Chain(pandas.DataFrame({"from": [(0, 0)], "to": [(0, 1)]})).states == ((0, 0), (0, 1))
    assert Chain(pandas.DataFrame({"source": [5, 5], "target": [6, 7]})).solve(5).absorption[7] == Fraction(1, 2)
    assert Chain(pandas.DataFrame({"from": [1, 2], "to": [2.0, 3.0]})).states == (1, 2, 3)
    pairs = pandas.MultiIndex.from_tuples([("a", 1), ("a", 2)])
    assert Chain(pandas.DataFrame([[1, 1], [0, 0]], pairs, pairs)).solve(("a", 1)).steps == 2


def test_rewards_come_with_edges():
    expected = Fraction(25)
    edges = [("a", "a", 1, {"gold": 5}), ("a", "b", 1, {"gold": 20})]
    frame = pandas.DataFrame([(*edge[:3], edge[3]["gold"]) for edge in edges], columns=["from", "to", "n", "gold"])
    graph = networkx.DiGraph([(a, b, {"weight": n, **more}) for a, b, n, more in edges])
    attached = Chain({"a": {"a": 1, "b": 1}}).with_transition_reward("gold", {"a": {"a": 5, "b": 20}})
    for chain in Chain.from_edges(edges), Chain(frame), Chain(graph, reward_column="gold"), attached:
        assert chain.solve("a", reward="gold").reward == expected


def test_an_undirected_graph_is_walked_both_ways():
    graph = networkx.grid_2d_graph(3, 3)
    shares = Chain(graph).stationary()[0].stationary
    assert shares == {node: Fraction(degree, 24) for node, degree in graph.degree}


def test_files_of_each_kind(tmp_path, dungeon):
    for name in "chain.json", "chain.csv":
        dungeon.save(tmp_path / name)
        assert_is_the_dungeon(Chain.open(tmp_path / name))
    for name in "chain.drn", "chain.tra":
        with pytest.warns(absorb.Note, match="names"):
            dungeon.save(tmp_path / name)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore")
            assert Chain.open(tmp_path / name).solve(0).absorption[2] == Fraction(21, 37)
    array = io.BytesIO()
    numpy.save(array, COUNTS)
    assert Chain.parse(array.getvalue()).solve(0).steps == Fraction(90, 37)
    with pytest.raises(absorb.Error, match="sheet="):
        Chain.open("tests/workbooks/sheets.xlsx")


def test_explore_takes_each_form_of_moves():
    def as_generator(n):
        if n < 3:
            yield n + 1, Fraction(1, 2), {"cost": 1.5}
            yield [0, "50%", {"cost": 1.5}]
            yield "never", 0

    for step in (lambda n: {n + 1: 1, 0: 1} if n < 3 else None), lambda n: [(n + 1, 0.5), (0, 0.5)] * (n < 3):
        assert Chain.explore(0, step).solve().steps == 14
    chain = Chain.explore(0, as_generator)
    assert chain.states == (0, 1, 2, 3)
    assert chain.solve(reward="cost").reward == 21
    assert Chain.explore([0, 2], as_generator).solve().steps == Fraction(14 + 8, 2)


@pytest.mark.parametrize(
    "states",
    [
        [0, -1, 2**63 - 1, -(2**63)],
        [(0, 0), (-(2**31), 2**31 - 1), (1, -1)],
        [(0,) * 16, (-8, 7) * 8, (7, -8) * 8],
        [(0, 0, 0), (0, 1, 0), (0, 0, 2**21), (0, 0, 2**20)],
        [5, 2**64 + 5, (0, 5), (0, 0, 5), (5,), ()],
        [(0, 1), (True, 2), (2.5, 1)],
    ],
)
def test_integers_and_their_tuples_come_back_as_they_were(states):
    """The short ones are held as words, until one comes that is not."""
    successors = dict(zip(states, [*states[1:], states[0]], strict=True))
    chain = Chain.explore(states[0], lambda state: {successors[state]: 1})
    assert list(chain.stationary()[0].stationary) == states
    assert repr(chain.states) == repr(tuple(states))
    assert json.loads(chain.convert())["states"] == list(map(str, states))


def test_equal_states_are_one():
    assert Chain.explore((0, 1), lambda _: [((0, 1), 1), ((0.0, True), 1)]).states == ((0, 1),)


@pytest.mark.parametrize("kind", [TypeError, StopIteration, KeyboardInterrupt, KeyError])
def test_an_exception_in_the_step_comes_back_as_it_was_raised(kind):
    error = kind("mine")

    def step(n):
        if n == 5:
            raise error
        return {n + 1: 1}

    with pytest.raises(kind) as caught:
        Chain.explore(0, step)
    assert caught.value is error and caught.traceback[-1].name == "step"


def test_an_exception_in_a_generator_comes_back_too():
    with pytest.raises(TypeError, match="unsupported operand"):
        Chain.explore(0, lambda n: ((n + None, 1) for _ in "x"))


def test_fit_counts_sequences_of_any_values():
    with pytest.warns(absorb.Note, match="break their sequences"):
        chain = absorb.fit([[1, 2, None, 2, 1, 1], numpy.array([2, 2])], end="end")
    assert chain.moves(1) == {1: Fraction(1, 3), 2: Fraction(1, 3), "end": Fraction(1, 3)}
    assert chain.moves(2) == {1: Fraction(1, 3), 2: Fraction(1, 3), "end": Fraction(1, 3)}
    second = absorb.fit([[7, 7, 8] * 3], order=2)
    assert second.states == ((7,), (7, 7), (7, 8), (8, 7))
    assert second.sample(length=7) == [7, 7, 8, 7, 7, 8, 7]
    assert second.reach((7, 7), target=8, steps=True).steps == 1


def test_fit_takes_a_log_with_other_columns():
    log = pandas.DataFrame({"note": ["a;b"] * 4, "who": [1, 2, 1, 2], "tier": [3, 4, 4, 3]})
    for frame, who in (log, "who"), (log, "WHO"), (log.set_index("who"), "who"):
        assert absorb.fit(frame, id=who, state="tier").moves(3) == {4: 1}


def test_fit_reads_logs_paths_and_text(command):
    log = pandas.DataFrame({"who": [1, 1, 2, 2, 1], "day": [3, 1, 1, 2, 2], "tier": [10, 10, 20, 20, 20]})
    assert absorb.fit(log, state="tier", id="who", time="day").moves(20) == {10: Fraction(1, 2), 20: Fraction(1, 2)}
    paths = pandas.DataFrame({"path": ["ad > mail", "ad"], "won": [3, 0], "lost": [1, 4]})
    assert absorb.fit(paths, paths="path", ends=["won", "lost"]).solve("ad").absorption["won"] == Fraction(3, 8)
    assert absorb.fit(["sea sand sea sea"]).moves("sea") == {"sea": Fraction(1, 2), "sand": Fraction(1, 2)}
    fitted = absorb.fit("examples/chains/names.txt", order=2, by="characters", end=".")
    arguments = "examples/chains/names.txt --order 2 --by characters --end .".split()
    assert fitted.convert() == command("absorb", "fit", *arguments)
