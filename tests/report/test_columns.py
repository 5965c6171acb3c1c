"""Reading the columns that `--by` and `--outcome` name."""

import numpy as np
import pandas as pd
import pytest

from stylelib import StylelibError, read_logs
from stylelib.report.doubts import require_usable
from stylelib.report.groups import group
from stylelib.report.outcomes import read_outcome

DAYS = pd.date_range("2026-01-05 09:30", "2026-03-30", freq="2D")
MONTHS = ["January 2026", "February 2026", "March 2026"]


def sessions(column, values):
    return pd.DataFrame({"session": [f"s{n}" for n in range(len(values))], column: list(values)})


def grouped(column, values, **options):
    return group(sessions(column, values), column, named=False, **options)


@pytest.mark.parametrize(
    ("column", "values"),
    [
        ("opened", DAYS.strftime("%Y-%m-%dT%H:%M:%S+00:00")),
        ("opened", DAYS.strftime("%d/%m/%Y %H:%M")),
        ("opened", DAYS.strftime("%m/%d/%y %I:%M %p")),
        ("opened", DAYS.strftime("%a, %d %b %Y")),
        ("Created At", [day.timestamp() for day in DAYS]),
        ("closed_at", [int(day.timestamp() * 1000) for day in DAYS]),
        ("date", [int(f"{day:%Y%m%d}") for day in DAYS]),
        ("date", 46_027.4 + 2 * np.arange(len(DAYS))),  # As a spreadsheet counts days
        ("month", DAYS.strftime("%Y-%m")),
    ],
)
def test_times_in_any_spelling_give_months(column, values):
    found = grouped(column, values)
    assert found.order == MONTHS
    assert found.names.tolist() == DAYS.strftime("%B %Y").tolist()


def test_a_short_log_gives_weeks_and_keeps_sessions_with_no_time_apart():
    found = grouped("time", [*DAYS[:8].astype(str), None, "soon"])
    weeks = [f"the week of {day} January 2026" for day in (5, 12, 19)]
    assert found.order == [*weeks, "(no value) "]
    assert found.names.value_counts()[found.order].tolist() == [4, 3, 1, 2]


@pytest.mark.parametrize(
    ("column", "values"),
    [
        ("release", ["2026-01-05", "2026-03-01"] * 9),
        ("day", ["Monday", "Friday"] * 9),
        ("wait_time", [3, 20] * 9),
        ("time", ["12:00", "13:30"] * 9),
        ("phone", range(1_700_000_000, 1_700_000_030)),
    ],
)
def test_labels_counts_and_keys_are_no_times(column, values):
    assert not grouped(column, values).starts


def test_dates_that_read_both_ways_must_be_settled():
    values = [f"0{day}/0{month}/2026" for day in range(1, 5) for month in range(1, 4)]
    with pytest.raises(StylelibError, match="--dates day-first"):
        grouped("date", values)
    assert grouped("date", values, dates="month-first").order == [*MONTHS, "April 2026"]
    assert grouped("date", values, dates="day-first").names.tolist() == MONTHS * 4


def test_a_label_is_never_taken_for_one_of_ours():
    assert grouped("arm", ["(no value)", None, "a", "A"] * 3).names.nunique() == 4


@pytest.mark.parametrize(
    ("values", "read"),
    [
        ([5, None, 2.5], [5, np.nan, 2.5]),
        (["4/5", "1 star", "N/A", "3,5"], [4, 1, np.nan, 3.5]),
        ([True, False, None], [1, 0, np.nan]),
        (["Resolved", "escalated", "abandoned", "resolved"], [1, 0, 0, 1]),
        (["good", "bad", "offered"], [1, 0, np.nan]),
        (["👎", "👍"], [0, 1]),
        (["escalated", "handled"], [0, 1]),
        (["1", "-1", "0"], [1, -1, 0]),
        (["Good", "Very poor", "Excellent", "Fair", "Poor", "Very good"], [3, 0, 5, 2, 1, 4]),
        (["Poor", "Not Good", "Passable", "Good", "Excellent"], [0, 1, 2, 3, 4]),
        (["Strongly agree", "Somewhat disagree", "Neither agree nor disagree"], [2, 0, 1]),
        (["Strongly disagree", "Disagree", "Agree", "Don't know"], [0, 1, 2, np.nan]),
        (["Extremely dislike", "Slightly dislike", "Undecided", "Slightly like"], [0, 1, 2, 3]),
        (["Not at all useful", "Slightly useful", "Moderately useful", "Very useful"], range(4)),
        (["Not at all", "Slightly", "Moderately", "Very", "Extremely"], range(5)),
        (["Very dissatisfied", "Unsatisfied", "Satisfied", "Very satisfied"], range(4)),
        (["Unsatisfactory", "Satisfactory", "Good", "Great", "Excellent"], range(5)),
        (["Never", "Rarely", "Sometimes", "Often", "Always"], range(5)),
        (["5 - Very satisfied", "1 - Very dissatisfied", "3"], [5, 1, 3]),
        (["Good (4)", "2. Poor", "10=Superb", "(7) Fine"], [4, 2, 10, 7]),
    ],
)
def test_an_outcome_is_numbers_or_words_for_success(values, read):
    found = read_outcome(sessions("x", values), "X")
    np.testing.assert_array_equal(found.values, read)


@pytest.mark.parametrize(
    "values",
    [
        ["red", "green", "blue"],
        ["Ada", "Bo"],
        ["Good", "Poor", "Meh"],
        ["Poor", "2", "3", "4", "Good"],
    ],
)
def test_other_words_are_no_outcome(values):
    with pytest.raises(StylelibError, match="--order"):
        read_outcome(sessions("x", values), "x")


@pytest.mark.parametrize("order", ["red < Green < A+", "red,green,a+"])
def test_an_order_that_is_given_is_used_and_shown(order):
    found = read_outcome(sessions("x", ["A+", "red", "green", None]), "x", order)
    np.testing.assert_array_equal(found.values, [2, 0, 1, np.nan])
    assert found.order == "red = 0, green = 1, A+ = 2"
    with pytest.raises(StylelibError, match="holds 'up'"):
        read_outcome(sessions("x", ["up", "down"]), "x", order)


def test_an_order_tells_apart_values_that_differ_in_a_sign():
    found = read_outcome(sessions("x", ["B+", "B-", "B"]), "x", "B- < B < B+")
    assert found.values.tolist() == [2, 0, 1]


def test_a_column_with_no_values_is_explained():
    log = read_logs([{"chat_id": 1, "role": "user", "text": "hi", "arm": "a", "rating": ""}])
    with pytest.raises(StylelibError, match=r"Unknown column 'rating'.* empty in every row"):
        require_usable(log, "rating")
