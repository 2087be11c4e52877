"""Exact answers about Markov chains: where they end, how long they take and how often they visit each state.

Build a `Chain` and ask it a question, or an `MDP` if there are choices. Every number is a `Fraction` or, with
`digits=`, a proved `Decimal`.

>>> import absorb
>>> chain = absorb.Chain({"Lobby": {"Lobby": 2, "Cave": 3, "Dead": 1}, "Cave": {"Lobby": 1, "Boss": 7, "Dead": 2}})
>>> chain.solve("Lobby").absorption["Boss"]
Fraction(21, 37)
>>> chain.solve("Lobby", digits=4).steps
Decimal('2.432')
"""

from absorb._answers import Answer, Classes
from absorb._best import Best, Policy
from absorb._chain import Chain, doomsday
from absorb._fit import fit
from absorb._native import VERSION, Error, Formula
from absorb._notes import Note
from absorb._pages import Page
from absorb._process import MDP
from absorb._states import Ended
from absorb._study import Study
from absorb._sweep import Sweep
from absorb._threads import set_threads
from absorb._values import Values
from absorb._verify import Verdict, Verification, verify

__all__ = [
    "MDP",
    "Answer",
    "Best",
    "Chain",
    "Classes",
    "Ended",
    "Error",
    "Formula",
    "Note",
    "Page",
    "Policy",
    "Study",
    "Sweep",
    "Values",
    "Verdict",
    "Verification",
    "doomsday",
    "fit",
    "set_threads",
    "verify",
]
__version__ = VERSION
