"""Races `absorb verify` against Storm on the project's own models: processes in fractions, and chains in two parameters."""

import json
import subprocess
import sys

from functools import partial
from pathlib import Path
from typing import Any

import contest
from flint import fmpz_mpoly, fmpz_mpoly_ctx

RULES = Path(__file__).with_name("rules")
RING = fmpz_mpoly_ctx.get(("p", "q"))
EXACT, PARAMETRIC = ["exact", "exact-guessing"], ["parametric"]


# The constants, the property and Storm's methods.
CASES: dict[str, tuple[str, str, list[str]]] = {
    "pig": ("goal=150", "cost", EXACT),
    "maze": ("side=20", "cost", EXACT),
    "shop": ("days=365,room=100", "cost", EXACT),
    "relay": ("parts=40,tries=5", "chance", PARAMETRIC),
    "rally": ("margin=12", "chance", PARAMETRIC),
}


def storm(method: str, arguments: list[str]) -> tuple[float, str]:
    command = [sys.executable, str(Path(__file__).with_name("storm_model.py")), method, *arguments]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    answer = json.loads(done.stdout.splitlines()[-1])
    return answer["seconds"], answer["value"]


def parts(quotient: str) -> list[Any]:
    """The numerator and the denominator of a fraction or a formula."""
    top, _, bottom = quotient.rpartition("/") if "/" in quotient else (quotient, "", "1")
    return [fmpz_mpoly(part, RING) for part in (top, bottom)]


def agree(theirs: str, ours: Any) -> bool:
    (a, b), (c, d) = parts(theirs), parts(ours["value"])
    return bool(a * d == b * c)


def main() -> int:
    sys.set_int_max_str_digits(0)
    scores = contest.Scores(contest.options(__doc__))
    for name, (constants, prop, methods) in CASES.items():
        if scores.chosen.only not in name:
            continue
        files = [str(RULES / f"{name}.prism"), str(RULES / f"{prop}.props")]
        theirs, value = min(storm(method, [*files, prop, constants]) for method in methods)
        parameters = ["--parameter", "p", "--parameter", "q"] if methods == PARAMETRIC else []
        ending = scores.enter(name, theirs, ["verify", *files, "--set", constants, *parameters], partial(agree, value))
        print(f"{name:22} storm{theirs:7.3f} s{ending}", flush=True)
    return scores.verdict()


if __name__ == "__main__":
    sys.exit(main())
