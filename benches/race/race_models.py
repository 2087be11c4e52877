"""Races `absorb verify` against Storm, both from a model in the PRISM language to the answer.

Fractions race the faster of Storm's exact methods. Six proved digits race its default floats, which prove nothing.
"""

import json
import subprocess
import sys
from fractions import Fraction
from functools import partial
from pathlib import Path

import contest

EXACT, BOTH, GUESSING = ["exact"], ["exact", "exact-guessing"], ["exact-guessing"]

# The model, its property, its constants, and Storm's exact methods. With none, the fraction is out of Storm's reach.
CASES: dict[str, tuple[str, str, str, list[str]]] = {
    "crowds": ("crowds.prism", "positive", "TotalRuns=6,CrowdSize=10", EXACT),
    "nand": ("nand.prism", "reliable", "N=20,K=3", EXACT),
    "egl": ("egl.prism", "messagesA", "N=5,L=4", EXACT),
    "herman": ("herman.13.prism", "steps", "", []),
    "embedded": ("embedded.prism", "danger_time", "MAX_COUNT=8,T=12", EXACT),
    "polling-6": ("polling.6.prism", "s1", "T=16", EXACT),
    "polling-12": ("polling.12.prism", "s1", "T=16", []),
    "kanban": ("kanban.prism", "throughput", "t=3", []),
    "cluster": ("cluster.prism", "qos1", "N=16,T=2000,t=20", []),
    "tandem": ("tandem.prism", "customers", "c=127,T=1000,t=0.2", []),
    "consensus": ("consensus.4.prism", "steps_max", "K=4", GUESSING),
    "csma": ("csma.2-6.prism", "time_max", "", BOTH),
    "eajs": ("eajs.3.prism", "ExpUtil", "energy_capacity=150,B=7", BOTH),
    "firewire": ("firewire.false.prism", "time_min", "delay=36,deadline=200", BOTH),
    "wlan": ("wlan.4.prism", "cost_min", "COL=0", BOTH),
    "zeroconf": ("zeroconf.prism", "correct_max", "N=20,K=2,reset=false", GUESSING),
    "resources": ("resource-gathering.pm", "expsteps", "B=400,GOLD_TO_COLLECT=30,GEM_TO_COLLECT=30", GUESSING),
}


def storm(method: str, arguments: list[str]) -> tuple[float, Fraction]:
    script = Path(__file__).with_name("storm_model.py")
    done = subprocess.run([sys.executable, script, method, *arguments], capture_output=True, text=True, check=True)
    answer = json.loads(done.stdout.splitlines()[-1])
    return answer["seconds"], Fraction(answer["value"])


def main() -> int:
    sys.set_int_max_str_digits(0)
    parser = contest.common_options(__doc__)
    parser.add_argument("--models", type=Path, required=True, help="a folder of the benchmark set's PRISM files")
    chosen = contest.with_patience(parser).parse_args()
    scores = contest.Scores(chosen)
    for family, (model, prop, constants, exact_methods) in CASES.items():
        files = [str(chosen.models / model), str(next(chosen.models.glob(model.split(".")[0] + "*.pr[oc]*")))]
        exact = None
        for mode, methods in (("fractions", exact_methods), ("digits", ["floats"] * 2)):
            name = f"{family}-{mode}"
            if not methods or chosen.only not in name:
                continue
            theirs, value = min(storm(method, [*files, prop, constants]) for method in methods)
            exact = value if mode == "fractions" else exact
            options = ["--set", constants] * bool(constants) + ["--digits", "6"] * (mode == "digits")
            # Storm's floats can be wrong in the fourth digit.
            reference, tolerance = (value, 1e-3) if exact is None else (exact, 5e-6 * (mode == "digits"))
            arguments = ["verify", *files, "--property", prop, *options]
            ending = scores.enter(name, theirs, arguments, partial(contest.is_near, reference, tolerance))
            print(f"{name:22} storm{theirs:7.3f} s{ending}", flush=True)
    return scores.verdict()


if __name__ == "__main__":
    sys.exit(main())
