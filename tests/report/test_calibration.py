"""Where there is nothing to find, about 5% of pages at most may claim something."""

from functools import partial

import pytest

import stylelib as sl
from tests.report.simulated import firm_findings, simulated

LOGS = 40


@pytest.fixture(autouse=True)
def fewer_resamples(monkeypatch):
    quick = partial(sl.stats.rank_correlation, resamples=100)
    monkeypatch.setattr(sl.stats, "rank_correlation", quick)


def test_logs_with_nothing_to_find_seldom_get_a_firm_finding():
    kinds = [(10, 2, 1), (16, 3, 1), (30, 2, 1), (60, 12, 1), (60, "time", 1), (120, 4, 4)]
    firm = {
        (sessions, groups): sum(
            bool(firm_findings(simulated(seed, sessions, groups, chats_each=each)))
            for seed in range(LOGS)
        )
        for sessions, groups, each in kinds
    }
    assert sum(firm.values()) <= 0.05 * LOGS * len(kinds), firm
    # At a true 5%, one kind in seventy would have more than five of forty.
    assert max(firm.values()) <= 5, firm


@pytest.mark.parametrize("sessions", [1, 2, 3, 5, 9])
def test_a_tiny_log_gets_none_even_if_its_bot_follows(sessions):
    assert firm_findings(simulated(0, sessions, 2, follows=1)) == set()


def test_a_large_log_of_a_scripted_bot_gets_none():
    assert firm_findings(simulated(0, 3000, 5, noise=0)) == set()


def test_a_bot_that_follows_is_found_and_its_groups_still_do_not_differ():
    found = [firm_findings(simulated(seed, 28, 3, follows=0.5)) for seed in range(20)]
    assert all("following" in each for each in found)
    assert sum("groups" in each for each in found) <= 1
