"""Races `absorb` against PARI and Storm for the chance of an exit as a formula in one or two parameters.

`absorb` is timed as a whole process. PARI's clock covers solving and printing, and Storm's its file reading too.
SymPy is left out: it is far behind both. Our formula must be in lowest terms, and right at a random point.
"""

import random
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import contest
import stormpy
from flint import fmpz_mpoly, fmpz_mpoly_ctx, nmod_mat

# The transient rows. State 0 is the start, and the two exits follow the last row.
Rows = list[dict[int, str]]
RING = fmpz_mpoly_ctx.get(("p", "q"), "lex")
PRIME = 2**61 - 1


def ruin(n: int, rng: random.Random) -> Rows:
    """A gambler who has the better or the worse side of the bet, depending on the state."""

    def state(x: int) -> int:
        return n if x < 0 else n + 1 if x >= n else (x - n // 2) % n

    rows: Rows = [{} for _ in range(n)]
    for x in range(n):
        rows[state(x)] = dict(zip((state(x - 1), state(x + 1)), rng.choice([("p", "1-p"), ("(1+p)/2", "(1-p)/2")])))
    return rows


def grid(side: int, other: str, rng: random.Random) -> Rows:
    n, middle = side * side, (side // 2) * (side + 1)

    def state(x: int, y: int) -> int:
        return n if min(x, y) < 0 else n + 1 if max(x, y) >= side else (y * side + x - middle) % n

    rows: Rows = [{} for _ in range(n)]
    for y in range(side):
        for x in range(side):
            row = rows[state(x, y)]
            weights = rng.sample(["p/2", "(1-p)/2", f"{other}/2", f"(1-{other})/2"], 4)
            for to, weight in zip((state(x - 1, y), state(x + 1, y), state(x, y - 1), state(x, y + 1)), weights):
                row[to] = f"{row[to]}+{weight}" if to in row else weight
    return rows


def series(wins: int, other: str, rng: random.Random) -> Rows:
    """First to some wins, with a home side that changes at random from game to game: no cycles."""
    n, home = wins * wins, [rng.choice(["p", f"(1-{other})"]) for _ in range(2 * wins)]

    def state(a: int, b: int) -> int:
        return n if a == wins else n + 1 if b == wins else a * wins + b

    return [
        {state(a + 1, b): home[a + b], state(a, b + 1): f"1-{home[a + b]}"} for a in range(wins) for b in range(wins)
    ]


def pari(rows: Rows) -> float:
    n = len(rows)
    cells = ((i + 1, j + 1, weight) for i, row in enumerate(rows) for j, weight in row.items() if j <= n)
    script = f"A = matid({n}); b = vectorv({n});\n"
    script += "".join(f"A[{i},{j}] -= {weight};\n" if j <= n else f"b[{i}] = {weight};\n" for i, j, weight in cells)
    script += "t = getwalltime(); x = Str(matsolve(A, b)[1]); print(getwalltime() - t)\n"
    done = subprocess.run(["gp", "-qf", "-s", "6G"], input=script, capture_output=True, text=True, check=True)
    return max(int(done.stdout), 1) / 1000


def storm(rows: Rows) -> float:
    n = len(rows)
    lines = [f"@type: DTMC\n@parameters\np q\n@reward_models\n\n@nr_states\n{n + 2}\n@nr_choices\n{n + 2}\n@model"]
    for i, row in enumerate([*rows, {n: "1"}, {n + 1: "1"}]):
        lines += [f"state {i}" + " init" * (i == 0) + " goal" * (i == n), "\taction 0"]
        lines += [f"\t\t{j} : {weight}" for j, weight in sorted(row.items())]
    formula = stormpy.parse_properties('P=? [F "goal"]')[0]
    with tempfile.NamedTemporaryFile("w", suffix=".drn") as file:
        file.write("\n".join(lines) + "\n")
        file.flush()
        started = time.perf_counter()
        model = stormpy.build_model_from_drn[stormpy.RationalFunction](file.name)
        str(stormpy.model_checking(model, formula, only_initial_states=True).get_value(0))
        return time.perf_counter() - started


def is_right(rows: Rows, result: dict[str, str]) -> bool:
    formula = result["probability"]
    n, point = len(rows), [random.randrange(PRIME) for _ in range(2)]
    half = pow(2, -1, PRIME)
    a, b = nmod_mat(n, n, PRIME), nmod_mat(n, 1, PRIME)
    for i, row in enumerate(rows):
        a[i, i] = 1
        for j, weight in row.items():
            value = int(fmpz_mpoly(weight.replace("/2", f"*{half}"), RING)(*point)) % PRIME
            if j < n:
                a[i, j] -= value
            elif j == n:
                b[i, 0] = value
    top, bottom = (fmpz_mpoly(part, RING) for part in (formula if "/" in formula else f"{formula}/1").split("/"))
    return bool(top.gcd(bottom).is_one() and (top(*point) - bottom(*point) * int(a.solve(b)[0, 0])) % PRIME == 0)


# Each case names the peer that is faster on it.
CASES: dict[str, tuple[Callable[[random.Random], Rows], list[Callable[[Rows], float]]]] = {
    "ruin-200-p": (lambda rng: ruin(200, rng), [pari]),
    "grid-10-p": (lambda rng: grid(10, "p", rng), [pari]),
    "grid-4-pq": (lambda rng: grid(4, "q", rng), [storm]),
    "series-70-p": (lambda rng: series(70, "p", rng), [storm]),
    "series-40-pq": (lambda rng: series(40, "q", rng), [storm]),
}


def main() -> int:
    chosen = contest.options(__doc__)
    scores = contest.Scores(chosen)
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "chain.csv")
        for name, (make, peers) in CASES.items():
            if chosen.only not in name:
                continue
            rows = make(random.Random(chosen.seed))
            moves = (f"{i},{j},{weight}\n" for i, row in enumerate(rows) for j, weight in row.items())
            path.write_text("from,to,probability\n" + "".join(moves))
            theirs, peer = min((peer(rows), peer.__name__) for peer in peers)
            arguments = ["reach", str(path), "--from", "0", "--target", str(len(rows))]
            ending = scores.enter(name, theirs, arguments, partial(is_right, rows))
            print(f"{name:16} {peer:6}{theirs:8.3f} s{ending}", flush=True)
    return scores.verdict()


if __name__ == "__main__":
    sys.exit(main())
