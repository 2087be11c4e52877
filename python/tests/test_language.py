import math
import pickle
from decimal import Decimal
from fractions import Fraction as F

import pytest

import absorb

RUIN = "examples/chains/ruin.prism"
COUNTDOWN = """dtmc const bool twice; module m s : [0..3]; seen : bool;
[] s > 0 -> (s'=max(0, s - (twice ? 2 : 1))); [] s = 0 -> (seen'=true); endmodule init s >= 2 & !seen endinit"""


def test_a_file_is_verified_with_its_properties():
    found = absorb.verify(
        RUIN, ["unfair", "rich", "T=? [ F coins=8 ]"], file="examples/chains/ruin.props", set={"top": 8}
    )
    assert [own.value for own in found] == [True, F(608, 6305), math.inf]
    assert found.to_frame()["name"].tolist()[:2] == ["unfair", "rich"]
    assert pickle.loads(pickle.dumps(found))["rich"] == found[1]
    assert absorb.Chain.open(RUIN, set={"top": 8}).verify(
        "quick", file="examples/chains/ruin.props", set={"K": 3}, digits=2
    ).value == Decimal("0.22")


def test_initial_states_may_disagree():
    chain = absorb.Chain.parse(COUNTDOWN, set={"twice": False})
    found = chain.verify("T=? [ F s=0 ]")
    assert (found[0].value, found[0].min, found[0].max) == (None, 2, 3)
    assert chain.verify("T=? [ F s=0 ]", start="s=3").value == 3
    assert absorb.Chain.parse(COUNTDOWN, set={"twice": True}).verify("T=? [ F s=0 ]", start="s=3").value == 2
    with pytest.raises(absorb.Error, match="disagree"):
        _ = found.value


def test_variables_are_columns():
    chain = absorb.Chain.parse(COUNTDOWN, set={"twice": False})
    assert chain.variables("seen") == {"s": 0, "seen": True}
    frame = chain.variables()
    assert frame.loc["s=2&seen=false"].to_dict() == {"s": 2, "seen": False}
    assert [kind.kind for kind in frame.dtypes] == ["i", "b"]
    assert pickle.loads(pickle.dumps(chain)).states == chain.states


def test_a_constant_becomes_a_parameter():
    chain = absorb.Chain.open(RUIN, set={"top": 4}, parameter="p")
    assert (
        chain.verify('P=? [ F "rich" ]').value(p=0.4)
        == chain.at(p=0.4).reach(target="coins=4").probability
        == F(38, 65)
    )


def test_an_error_marks_its_place():
    with pytest.raises(absorb.Error, match=r"(?s)line 10.*'top' has no value.*set=.*\^\^\^"):
        absorb.Chain.open(RUIN)
