"""The field's measures, against values worked by hand and against ConvoKit's."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import stylelib as sl
from stylelib.accommodation import coordination, lsm, reciprocal_lsm
from stylelib.vectorizers.function_words import CATEGORIES
from tests.chats import dialogues

CONVOKIT = json.loads((Path(__file__).parent / "fixtures" / "convokit.json").read_text())


def chats(*exchanges):
    styles = [np.zeros((count, 8)) for count in exchanges]
    return dialogues(styles, styles)


def counts(**columns):
    return pd.DataFrame(columns).reindex(columns=[*CATEGORIES, "words"], fill_value=0)


# User, bot, user, bot. As percentages, articles are 10, 20, 0, 10 and adverbs 0, 10, 20, 0.
FOUR = counts(articles=[1, 2, 0, 2], adverbs=[0, 1, 2, 0], words=[10, 10, 10, 20])


def test_lsm_pools_each_sides_words():
    # Articles: 5% against 13.3%. Adverbs: 10% against 3.3%. Seven categories that neither uses.
    assert lsm(chats(2), FOUR) == pytest.approx([(6 / 11 + 1 / 2 + 7) / 9], abs=1e-5)


def test_reciprocal_lsm_counts_a_category_only_after_its_use():
    # The bot: articles once, 10 then 20; adverbs once, 20 then 0.
    assert reciprocal_lsm(chats(2), FOUR) == pytest.approx([(2 / 3 + 0) / 2], abs=1e-5)
    # The user: articles 20 then 0; adverbs 10 then 20.
    assert reciprocal_lsm(chats(2), FOUR, "user") == pytest.approx([(0 + 2 / 3) / 2], abs=1e-5)
    # Replies are averaged before categories: (1 + 1/2) / 2 for articles, and 0 for adverbs.
    twice = counts(articles=[1, 1, 3, 1], adverbs=[1, 0, 0, 0], words=[10] * 4)
    assert reciprocal_lsm(chats(2), twice) == pytest.approx([3 / 8], abs=1e-5)


def test_no_reply_is_taken_across_sessions():
    assert np.isnan(reciprocal_lsm(chats(1, 1), FOUR, "user")).all()


def test_coordination_by_hand():
    # The bot has an article in 2 of the 3 replies to one, and in 2 of all 5.
    table = counts(articles=[1, 1, 1, 4, 2, 0, 0, 0, 0, 0], words=[9] * 10)
    assert coordination(chats(5), table) == pytest.approx([2 / 3 - 2 / 5])
    assert np.isnan(coordination(chats(5), table, least=4)).all()


@pytest.mark.parametrize("speaker", ["bot", "user"])
def test_coordination_is_convokits_on_the_same_counts(speaker):
    data = sl.load("duo")
    table, theirs = sl.datasets.function_words("duo"), CONVOKIT[speaker]
    expected = np.array(theirs["sessions"], dtype=float)
    assert coordination(data, table, speaker) == pytest.approx(expected, abs=1e-9, nan_ok=True)
    pooled = coordination(data, table, speaker, groups=np.zeros(len(data)))
    assert pooled == pytest.approx(theirs["pooled"], abs=1e-9)


def test_counts_of_other_turns_are_refused():
    with pytest.raises(sl.StylelibError, match="counts for 4 turns"):
        lsm(chats(3), FOUR)
