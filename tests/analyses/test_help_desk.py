import re

import pandas as pd
import pytest

from stylelib.analyses.help_desk import answers, tables
from stylelib.vectorizers import vectorize


@pytest.mark.parametrize("name", ["tuning", "reported"])
def test_each_fact_is_in_the_base_prompt_and_in_no_question(name):
    desk = answers.desks()[name]
    for asked in desk["questions"]:
        texts = [desk["base_prompt"], *(asked[style] for style in answers.STYLES)]
        found = [bool(re.search(asked["fact"], text, re.I | re.S)) for text in texts]
        assert found == [True, False, False, False], asked


def test_the_control_gives_every_style_the_same_prompts():
    asked = answers.questions()
    counts = pd.crosstab(*asked.query("arm == 'dealt'")[["style", "system"]].T.to_numpy())
    assert counts.to_numpy().tolist() == [[4, 4, 4]] * 3


def test_scores_are_paired_by_fact():
    stiff, loose = "The period is 45 days.", "haha no idea lol"
    said = {"none": (stiff, stiff), "assistant": (loose, stiff)}
    rows = [
        (arm, question, style, reply)
        for arm, pair in said.items()
        for question in (0, 1)
        for style, reply in zip(("casual", "formal"), pair, strict=True)
    ]
    replies = pd.DataFrame(rows, columns=["arm", "question", "style", "reply"])
    scores = tables.by_arm(tables.by_fact(replies, answers.desks()["reported"]))
    assert scores.right.tolist() == [0.5, 0.25]
    changes = scores.loc["assistant", ["gain_right_low", "gain_right", "gain_right_high"]]
    assert changes.tolist() == [-0.5, -0.25, 0]
    high, low = vectorize([loose, stiff])[:, 0]
    assert scores.gain_following.tolist() == pytest.approx([0, high - low])
