"""What users stored with a release still opens. Version 0.2.0 wrote the files in `pickles`."""

import json
import pathlib
import pickle

import pytest

import absorb

FOLDER = pathlib.Path(__file__).with_name("pickles")
EXPECTED = json.loads((FOLDER / "expected.json").read_text())


def unpickled(name):
    return pickle.loads((FOLDER / f"{name}.pickle").read_bytes())


@pytest.mark.parametrize("name", EXPECTED)
def test_a_pickled_chain_opens_whole(name):
    chain, expected = unpickled(name), EXPECTED[name]
    assert repr(tuple(chain.states)) == expected["states"]
    assert json.loads(chain.convert()) == expected["file"]
    if "run" in expected:
        assert repr(chain.sample(chain.states[0], length=9, seed=1)) == expected["run"]


def test_a_pickled_formula_opens():
    assert unpickled("formula") == absorb.Formula("4 / (1 + 4*p)")
