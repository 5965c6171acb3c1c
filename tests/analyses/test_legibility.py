import pandas as pd
import pytest

import stylelib as sl
from stylelib.analyses import legibility
from stylelib.datasets import conversations
from stylelib.prompts import PromptMap
from stylelib.replays.stage import prepare


@pytest.mark.parametrize("hysteresis", [0.0, 0.3])
def test_one_chat_shows_the_instructions_that_a_controller_gives(hysteresis):
    policy, prompts = sl.policies.ema(0.7), PromptMap(hysteresis=hysteresis)
    space = prepare(sl.load("sample")).space
    chat = sl.Controller(space, policy, prompt_map=prompts, guards=False).start()
    source = next(each for each in conversations("sample") if each.key == "late_parcel")
    messages = [turn.text for turn in source.turns() if turn.speaker == "user"]

    slots = legibility.one_chat("late_parcel", policy, hysteresis)
    assert slots["turn"].max() > 3 and slots["changed"].any()
    before = None
    for message, (_, rows) in zip(messages, slots.groupby("turn"), strict=True):
        chat.prompt(message)
        assert set(rows["message"]) == {message}
        assert [line for line in rows["instruction"] if line] == chat.delta.splitlines()[1:]
        assert rows["changed"].sum() == (0 if before is None else (chat.levels != before).sum())
        before = chat.levels


def test_an_unknown_chat_is_refused_with_the_choices():
    with pytest.raises(sl.StylelibError, match=r"Choose from: .*late_parcel"):
        legibility.one_chat("late_parcels", sl.policies.ema())


def test_changes_in_words_name_what_is_dropped_and_what_is_added():
    prompts = [["A", ""], ["A", ""], ["B", "C"], ["", "C"]]
    rows = [
        (turn, f"message {turn}", line)
        for turn, lines in enumerate(prompts, 1)
        for line in lines + [""] * 6
    ]
    words = legibility.changes_in_words(
        pd.DataFrame(rows, columns=["turn", "message", "instruction"])
    )
    assert list(words["change"]) == [
        "Adds “A”",
        "No change",
        "Drops “A” Adds “B” Adds “C”",
        "Drops “B”",
    ]


def test_hysteresis_trades_churn_for_stale_slots():
    table = legibility.by_hysteresis("duo").set_index(["policy", "hysteresis"])
    for policy in ("uncapped", "ema", "hybrid"):
        rows = table.loc[policy]
        assert (rows["prompt_churn"].diff().dropna() < 0).all()
        assert rows["stale"][0.0] == 0 and (rows["stale"].diff().dropna() > 0).all()
    # Uncapped's target is the user, so a slot is either stale or agrees with them.
    assert list(table.loc["uncapped"].eval("stale + agreement")) == pytest.approx([1] * 6)
    replayed = sl.replay(sl.load("duo"), "ema", prompts=PromptMap(hysteresis=0.2)).summary()
    assert table["prompt_churn"]["ema", 0.2] == pytest.approx(replayed["prompt_churn"][0])
