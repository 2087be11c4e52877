"""Examples in the types that pandas gives them."""

from fractions import Fraction as F

import numpy as np
import pandas as pd
import pytest

import absorb


def test_a_gap_that_makes_floats_of_a_column_splits_no_state():
    panel = pd.DataFrame({"id": list("abc"), "w1": [1, 1, 2], "w2": [1, 2, 2], "w3": [2, 1, None], "w4": [2, 2, None]})
    for frame in panel, panel.drop(columns="w4"):
        assert absorb.fit(frame, id="id").convert() == absorb.fit(frame.convert_dtypes(), id="id").convert()
    assert absorb.fit(panel, id="id").stationary().stationary == {1: F(4, 13), 2: F(9, 13)}


@pytest.mark.parametrize("dtype", ["f4", "f8"])
def test_both_zeros_are_one_state(dtype):
    rounded = pd.DataFrame({"s": np.round([-0.2, 0.2, 1, -0.1, 0.1, 1]).astype(dtype)})
    assert absorb.fit(rounded, state="s").stationary().stationary == {0: F(2, 3), 1: F(1, 3)}


def test_categories_beside_a_gap_stay_the_states():
    bands = pd.cut([1, 5, 1, np.nan, 5], [0, 2, 6])
    with pytest.warns(absorb.Note, match="blank"):
        assert absorb.fit(pd.DataFrame({"s": bands}), state="s").states == tuple(bands.categories)


def test_durations_and_periods_are_times():
    days, states = pd.Series(pd.date_range("2024-01-01", periods=4, freq="14D")), list("abab")
    for times in days, days - days[0], days.dt.to_period("W"):
        log = pd.DataFrame({"t": times, "s": states})
        assert absorb.fit(log, state="s", time="t", rates=True).to_numpy(exact=True)[0, 1] == F(1, 14)
        for week in pd.Timedelta(days=7), np.timedelta64(1, "W"):
            assert absorb.fit(log, state="s", time="t", every=week).moves("a") == {"a": F(1, 2), "b": F(1, 2)}
    with pytest.raises(absorb.Error, match="period that is shorter"):
        absorb.fit(log, state="s", time="t", every=100)
    with pytest.raises(absorb.Error, match="no unit"):
        absorb.fit(log.assign(t=range(4)), state="s", time="t", every=pd.Timedelta(seconds=1))


def test_groups_are_sequences():
    log = pd.DataFrame({"id": [1, 2, 1, 2, 1], "s": list("abbaa")})
    assert absorb.fit(log.groupby("id").s).convert() == absorb.fit([list("aba"), list("ba")]).convert()


def test_a_lone_column_keeps_its_gaps_and_the_state_of_its_own_name():
    with pytest.warns(absorb.Note, match="blank"):
        chain = absorb.fit(pd.DataFrame({"a": ["a", "b", "a", None, "a", "b"]}), state="a")
    assert chain.to_numpy().tolist() == [[0, 1], [1, 0]]


def test_whole_numbers_beside_a_gap_stay_whole():
    states = pd.array([2**53, 2**53 + 1, None, 2**53 + 1, 2**53], "Int64")
    with pytest.warns(absorb.Note, match="blank"):
        assert absorb.fit(pd.DataFrame({"x": states}), state="x").states == (2**53, 2**53 + 1)
