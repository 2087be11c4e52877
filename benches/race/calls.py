"""Times every call of the Python package on a small input and a large one, with no peer."""

import argparse
import pickle
import warnings
from collections.abc import Callable
from typing import Any

import contest
import numpy as np
import pandas as pd
import scipy.sparse as sp

import absorb

Calls = dict[str, Callable[[], Any]]

COHORT = {"well": {"well": "1-a-b", "ill": "a", "dead": "b"}, "ill": {"ill": "1-c", "dead": "c"}}
QUEUES = """dtmc
const int room;
module first
  x : [0..room];
  [] x < room -> 0.6 : (x' = x + 1) + 0.4 : (x' = max(x - 1, 0));
endmodule
module second = first [x = y] endmodule
"""


def band(states: int, rng: Any) -> Any:
    """Each state leads to the next, and to four more that are at most 20 away round a ring."""
    sources = np.repeat(np.arange(states), 5)
    leaps = np.column_stack([np.ones(states, int), rng.integers(-20, 21, (states, 4))]).ravel()
    moves = (rng.dirichlet(np.ones(5), states).ravel(), (sources, (sources + leaps) % states))
    return sp.csr_array(moves, shape=(states, states))


def questions(states: int, rng: Any) -> Calls:
    matrix = band(states, rng)
    ring = absorb.Chain(matrix).with_reward("cost", rng.integers(1, 9, states))
    leaks = sp.block_array([[matrix * 0.99, np.full((states, 1), 0.01)], [None, np.ones((1, 1))]])
    chain = absorb.Chain(leaks).with_reward("cost", np.append(rng.integers(1, 9, states), 0))
    edges = pd.DataFrame(dict(zip(["from", "to", "probability"], sp.find(matrix), strict=True)))
    return {
        "Chain of a sparse matrix": lambda: absorb.Chain(matrix),
        "Chain of a frame of moves": lambda: absorb.Chain(edges),
        "pickle and unpickle": lambda: pickle.loads(pickle.dumps(ring)),
        "convert": lambda: ring.convert("edges"),
        "check": lambda: ring.check(),
        "sample": lambda: ring.sample(0, length=10 * states, seed=1),
        "solve": lambda: chain.solve(floats=True).to_frame(),
        "solve, variance": lambda: chain.solve(0, variance=True, reward="cost", floats=True).to_frame(),
        "visits": lambda: chain.visits(0, floats=True).to_numpy(),
        "reach": lambda: chain.reach(target=states // 2, floats=True).to_frame(),
        "time": lambda: chain.time(0, within=range(200), quantile=0.5, floats=True).to_frame(),
        "step": lambda: ring.step(0, 200, floats=True).to_numpy(),
        "total, within": lambda: ring.total(reward="cost", within=200, floats=True).to_frame(),
        "total, discounted": lambda: ring.total(reward="cost", discount_rate=0.03, floats=True).to_frame(),
        "total, quantile": lambda: ring.total(0, reward="cost", within=30, quantile=0.9, floats=True).to_frame(),
        "stationary": lambda: ring.stationary(floats=True).to_frame(),
        "sensitivity": lambda: chain.sensitivity(0, reward="cost", floats=True).moves.to_dict(),
        "report": lambda: chain.report(0),
    }


def dense(states: int, rng: Any) -> Calls:
    matrix, costs = rng.dirichlet(np.ones(states), states), rng.random(states)
    leaking = np.vstack([matrix[:-1], np.eye(states)[-1]])
    moves, gains = rng.dirichlet(np.ones(states), (4, states)), rng.random((states, 4))
    return {
        "solve": lambda: absorb.Chain(leaking).solve(floats=True).to_numpy(),
        "visits": lambda: absorb.Chain(leaking).visits(floats=True).to_numpy(),
        "time": lambda: absorb.Chain(leaking).time(0, within=range(100), floats=True).to_numpy(),
        "step": lambda: absorb.Chain(matrix).step(k=20, all=True, floats=True).to_numpy(),
        "step, digits": lambda: absorb.Chain(matrix).step(k=20, all=True, digits=6).to_numpy(),
        "passage": lambda: absorb.Chain(matrix).passage(floats=True).to_numpy(),
        "stationary": lambda: absorb.Chain(matrix).stationary(floats=True).to_numpy(),
        "total": lambda: absorb.Chain(matrix).with_reward("cost", costs).total(reward="cost", within=100, floats=True),
        "maximize": lambda: absorb.MDP.from_arrays(moves, gains, action_axis=0).maximize(
            reward="reward", discount_factor=0.95, floats=True
        ),
    }


def studies(count: int, rng: Any) -> Calls:
    cohort = absorb.Chain(COHORT).with_reward("cost", {"well": 100, "ill": 1000})
    draws = pd.DataFrame({name: rng.uniform(0.05, 0.15, count) for name in "abc"})
    matrices = [band(100, rng) for _ in range(count * 12 // 100)]

    def in_scenarios(**precision: Any) -> Any:
        return cohort.scenarios(draws).total("well", reward="cost", within=75, discount_rate=0.03, **precision)

    def over_steps() -> Any:
        chain = absorb.Chain.from_steps(matrices).with_reward("cost", np.arange(100))
        return chain.total(0, reward="cost", within=len(matrices), digits=6)

    return {
        "scenarios, floats": lambda: in_scenarios(floats=True).to_frame(),
        "scenarios, digits": lambda: in_scenarios(digits=6).to_frame(),
        "100 states, 12 steps for 100 scenarios": over_steps,
    }


def others(size: int, rng: Any) -> Calls:
    log = pd.DataFrame({"id": np.arange(size) // 20, "time": np.arange(size), "state": rng.integers(0, 9, size)})
    room = round(size**0.5)
    return {
        "fit, a log": lambda: absorb.fit(log, id="id", time="time", state="state"),
        "fit, rates": lambda: absorb.fit(log, id="id", time="time", state="state", rates=True),
        "fit, order 2": lambda: absorb.fit([log["state"].to_numpy()], order=2),
        "verify": lambda: absorb.Chain.parse(QUEUES, set={"room": room}).verify("T=? [F x+y=2*room]", digits=6),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", default="", help="just the calls whose group or name contains this")
    only = parser.parse_args().only
    warnings.simplefilter("ignore", absorb.Note)
    sizes = {questions: (30, 50_000), dense: (10, 1000), studies: (10_000, 100_000), others: (100, 250_000)}
    for group, both in sizes.items():
        print(f"{group.__name__ + ', in milliseconds':44}{both[0]:12}{both[1]:12}")
        small, large = (group(size, np.random.default_rng(1)) for size in both)
        for name in small:
            if only in f"{group.__name__} {name}":
                times = (1000 * contest.best(calls[name])[0] for calls in (small, large))
                print(f"  {name:42}" + "".join(f"{time:12.3f}" for time in times), flush=True)


if __name__ == "__main__":
    main()
