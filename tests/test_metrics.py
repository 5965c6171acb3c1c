from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given

import stylelib as sl
from tests.chats import stage_of, user_sessions, vector

CHATS = [[vector(0, 2), vector(3, 4)], [vector(5)]]


def reach(turns):
    return turns.user[:, 0] - turns.previous[:, 0] + 10 * turns.persona[:, 0] + turns.bot[:, 1]


def test_ours_are_plain_functions_of_four_arrays():
    rows = {"bot": [3, 4], "user": [3, 0], "previous": [0, 1], "persona": [-3, -4]}
    turns = SimpleNamespace(**{name: np.array([row], float) for name, row in rows.items()})
    expected = {"synchrony": 0.6, "stability": 0.8, "coherence": -1, "gap": 4, "drift": 10}
    found = {name: getattr(sl.metrics, name)(turns).item() for name in expected}
    assert found == pytest.approx(expected)


def test_a_function_is_a_column_of_replay_observe_and_sweep():
    stage = stage_of(CHATS)
    result = sl.replay(stage, "uncapped", metrics=["gap", reach])
    assert list(result.turns.reach) == [11, 17, 14]
    assert list(result.summary())[2::3] == ["gap", "reach"]
    assert sl.sweep(stage, "uncapped", metrics=reach).reach[0] == 14
    # Every reply is (1, 2).
    assert list(sl.observe(stage, metrics={"mine": reach}).sessions.mine) == [12.5, 16]


def test_previous_is_undefined_at_first_if_the_first_step_is_left_out():
    stage = stage_of(CHATS, protocol=sl.Protocol(first_step=False))
    found = sl.replay(stage, "uncapped", metrics=reach).turns.reach
    np.testing.assert_equal(list(found), [np.nan, 17, np.nan])


@given(user_sessions)
def test_a_name_and_its_function_agree(users):
    names = list(sl.metrics.TURN_METRICS)
    by_name, by_function = (
        sl.replay(stage_of(users), "hybrid_cache", metrics=metrics).turns
        for metrics in (names, [getattr(sl.metrics, name) for name in names])
    )
    assert by_name.equals(by_function)


def test_one_name_is_one_metric():
    assert list(sl.replay(stage_of(CHATS), "ema", metrics="gap").sessions)[-2:] == ["turns", "gap"]
    assert "gap" in sl.sweep(stage_of(CHATS), "ema", metrics="gap")


def test_turns_has_the_users_style():
    turns = sl.replay(stage_of(CHATS), "static").turns
    assert (list(turns.user_informality), list(turns.informality)) == ([0, 3, 5], [1, 1, 1])


def in_place(turns):
    turns.user[:] = 0


@pytest.mark.parametrize(
    ("metrics", "message"),
    [
        (lambda turns: turns.bot[:, 0], "needs a name"),
        ({"wide": lambda turns: turns.bot}, "one number for each of 3 turns"),
        ({"words": lambda turns: ["a"] * 3}, "one number"),
        ({"policy": reach}, "rename your metric"),
        ({"sentiment": reach}, "Two columns would be called 'sentiment'"),
        (in_place, "'in_place' writes into .* Copy it"),
        (3, "Unknown metric 3"),
    ],
)
def test_a_bad_metric_is_told_what_is_wrong(metrics, message):
    with pytest.raises(sl.StylelibError, match=message):
        print(sl.replay(stage_of(CHATS), "ema", metrics=metrics).turns)


def test_a_log_does_not_show_a_cache():
    with pytest.raises(sl.StylelibError, match="real replies 'cache_hit_rate'"):
        sl.observe(stage_of(CHATS), metrics=sl.metrics.cache_hit_rate)
