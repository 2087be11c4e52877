"""Races six proved digits from `absorb best` against unproved floats, both from an edge list to the best values.

The peer is QuantEcon's fastest method, compiled beforehand. It has no undiscounted or two-player method, so
those cases race value iteration in SciPy, as people write it. The peer's clock leaves out starting Python and printing.
"""

import random
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import contest
import numpy as np
import pandas as pd
import quantecon.markov as qe
import scipy.sparse as sp

# From, action, to, weight and reward. States are numbered, and those that have actions come first, in order.
Lines = Iterator[tuple[int, int, int, int, int]]
COMPASS = ((0, 1), (1, 0), (0, -1), (-1, 0))


def scattered(n: int, rng: random.Random) -> Lines:
    for state in range(n):
        for action in range(4):
            reward = rng.randint(1, 100)
            yield from ((state, action, to, rng.randint(1, 9), reward) for to in rng.sample(range(n), 5))


def field(side: int, rng: random.Random) -> Lines:
    """A slippery torus with a reward on each cell."""
    for state in range(side * side):
        reward = rng.randint(1, 100)
        for action in range(4):
            for turn, weight in ((0, 8), (1, 1), (3, 1)):
                dy, dx = COMPASS[(action + turn) % 4]
                yield state, action, (state // side + dy) % side * side + (state + dx) % side, weight, reward


def stock(top: int, rng: random.Random) -> Lines:
    """An inventory: order up to any level, and then meet a random demand."""
    demands = [rng.randint(1, 9) for _ in range(20)]
    for held in range(top):
        for level in range(held, top):
            profit = 2000 - (40 + 2 * (level - held)) * (level > held) - level // 8
            for demand, weight in enumerate(demands):
                yield held, level, max(level - demand, 0), weight, profit + 9 * min(demand, level)


def maze(side: int, rng: random.Random) -> Lines:
    """Cross rough, slippery ground to the far corner at the least cost. Many actions all but tie."""
    for state in range(side * side - 1):
        cost = rng.choice((1, 1, 1, 5))
        for action in range(4):
            for turn, weight in ((0, 8), (1, 1), (3, 1)):
                dy, dx = COMPASS[(action + turn) % 4]
                y, x = state // side + dy, state % side + dx
                yield state, action, y * side + x if 0 <= min(y, x) and max(y, x) < side else state, weight, cost


def pig(goal: int, rng: random.Random) -> Lines:
    """The dice game Pig. Odd states are the second player's, and the last two are a win and a loss for the first."""
    places = [(mine, theirs, turn) for mine in range(goal) for theirs in range(goal) for turn in range(goal - mine)]
    number = {place: 2 * index for index, place in enumerate(places)}
    for mine, theirs, turn in places:
        for player in (0, 1):
            state = number[mine, theirs, turn] + player
            yield state, 0, number[theirs, mine, 0] + 1 - player, 1, 0
            for face in range(2, 7):
                yield state, 0, number.get((mine, theirs, turn + face), 2 * len(places)) + player, 1, 0
            if turn:
                yield state, 1, number[theirs, mine + turn, 0] + 1 - player, 1, 0


def read(path: Path) -> tuple[Any, Any, Any]:
    """A row of probabilities for each action, its mean reward, and its state."""
    lines = pd.read_csv(path)
    state, action = lines["from"].to_numpy(), lines["action"].to_numpy()
    is_new = np.append(True, (state[1:] != state[:-1]) | (action[1:] != action[:-1]))
    row = np.cumsum(is_new) - 1
    chance = lines["weight"].to_numpy() / np.bincount(row, lines["weight"])[row]
    matrix = sp.csr_matrix((chance, (row, lines["to"])), shape=(row[-1] + 1, max(state[-1], lines["to"].max()) + 1))
    return matrix, np.bincount(row, chance * lines["gold"]), state[is_new]


def process(path: Path, factor: float) -> Any:
    matrix, rewards, states = read(path)
    return qe.DiscreteDP(rewards, matrix, factor, states, np.arange(len(states)) - np.searchsorted(states, states))


def discounted(factor: float, path: Path) -> float:
    # Modified policy iteration is the faster at 0.99, and plain policy iteration at 0.9999.
    return float(process(path, factor).solve("mpi" if factor < 0.999 else "pi", epsilon=1e-4, max_iter=10**4).v[0])


def horizon(steps: int, path: Path) -> float:
    return float(qe.backward_induction(process(path, 0.999), steps)[0][0, 0])


def iterate(is_game: bool, path: Path) -> float:
    matrix, rewards, states = read(path)
    firsts = np.flatnonzero(np.diff(states, prepend=-1))
    n = len(firsts)
    signs = 1 - 2 * (np.arange(n) % 2) if is_game else np.full(n, -1)
    values, row_signs = np.zeros(matrix.shape[1]), signs[states]
    values[n] = is_game
    while True:
        new = signs * np.maximum.reduceat(row_signs * (rewards + matrix @ values), firsts)
        change, values[:n] = np.abs(new - values[:n]).max(), new
        if change < 1e-9 * new.max():
            return float(new[0])


GOLD = ["--reward", "gold"]
CASES: dict[str, tuple[Callable[[random.Random], Lines], Callable[[Path], float], list[str]]] = {
    "scattered-50000": (
        partial(scattered, 50_000),
        partial(discounted, 0.99),
        ["--max", *GOLD, "--discount-factor", "0.99"],
    ),
    "field-200": (partial(field, 200), partial(discounted, 0.99), ["--max", *GOLD, "--discount-factor", "0.99"]),
    "field-100-patient": (
        partial(field, 100),
        partial(discounted, 0.9999),
        ["--max", *GOLD, "--discount-factor", "0.9999"],
    ),
    "stock-300": (partial(stock, 300), partial(discounted, 0.99), ["--max", *GOLD, "--discount-factor", "0.99"]),
    "field-100-within": (
        partial(field, 100),
        partial(horizon, 1000),
        ["--max", *GOLD, "--discount-factor", "0.999", "--within", "1000"],
    ),
    "maze-200": (partial(maze, 200), partial(iterate, False), ["--min", *GOLD]),
    "pig-70": (partial(pig, 70), partial(iterate, True), ["--max", "--opponent", "second"]),
}


def main() -> int:
    chosen = contest.options(__doc__)
    scores = contest.Scores(chosen)
    with tempfile.TemporaryDirectory() as folder:
        path, players = Path(folder, "process.csv"), Path(folder, "players.csv")
        for name, (make, peer, options) in CASES.items():
            if chosen.only not in name:
                continue
            lines = list(make(random.Random(chosen.seed)))
            path.write_text("from,action,to,weight,gold\n" + "".join(",".join(map(str, line)) + "\n" for line in lines))
            if "--opponent" in options:
                n = lines[-1][0] + 1
                players.write_text("state,player\n" + "".join(f"{s},{('first', 'second')[s % 2]}\n" for s in range(n)))
                options = [*options, "--states", str(players), "--target", str(n)]
            peer(path)
            theirs, value = contest.best(partial(peer, path))
            arguments = ["best", str(path), "--from", "0", *options, "--digits", "6"]
            ending = scores.enter(name, theirs, arguments, partial(contest.is_near, value, 6e-6))
            print(f"{name:22} floats{theirs:7.3f} s{ending}   (about {value:.6g})", flush=True)
    return scores.verdict()


if __name__ == "__main__":
    sys.exit(main())
