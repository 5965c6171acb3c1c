import pytest
from hypothesis import given
from hypothesis import strategies as st

from stylelib.controller import Controller, default_space
from stylelib.core.thinking import without_thinking
from stylelib.llm import Result


@pytest.mark.parametrize(
    "reply",
    [
        "<think>\nIs `x` a <think> tag?\n</think>\n\nYes.",
        " <THINKING>Hm.</THINKING> Yes.",
        "Hm, let me see.\n</think>\n\nYes.",
        "<think></think><think>Hm.</think>Yes.",
        "Yes.<reasoning>Hm.</reasoning>",
        "[THINK]Hm.[/THINK]Yes.",
        "<|channel>thought\nHm.<channel|>Yes.",
        "<|channel|>analysis<|message|>Hm.<|end|><|start|>assistant<|channel|>final<|message|>Yes.",
        "<|channel|>final<|message|>Yes.",
        ":::thinking\nHm.\n:::\nYes.",
        '<details type="reasoning" done="true">\n> Hm.\n</details>\nYes.',
        "<details>\n<summary>💭 Thought for 3 s</summary>Hm.</details>Yes.",
    ],
)
def test_thinking_goes(reply):
    assert without_thinking(reply) == "Yes."


@pytest.mark.parametrize(
    "reply",
    [
        "Strip the <think> tag first. ",
        "It ends at `</think>`, or at </think> as some write.",
        "Like so:\n```\n<think>Hm.</think>\n```",
        "Like so:\n```\nHm.\n</think>\n```",
        "<details><summary>Steps</summary>Boil it.</details>",
        "I think 1 < 2.",
    ],
)
def test_what_was_said_stays(reply):
    assert without_thinking(reply) == reply


@given(st.text(st.characters(exclude_characters="<[:")))
def test_plain_text_is_untouched(text):
    assert without_thinking(text) == text


@pytest.mark.parametrize("unit", ["x<think>", "<details ", "<details>", "`<", "``` <"])
def test_a_long_text_of_open_tags_is_kept(unit):
    assert without_thinking(unit * 50_000) == unit * 50_000


def test_a_live_models_thinking_is_no_reply():
    assert Result.of([("<think>Hm.</think> Yes.", False)], 1, 1).texts == ("Yes.",)
    assert "max_tokens" in Result.of([("<think>Hm, so the", True)], 1, 1).failure
    chat = Controller(default_space()).start()
    assert chat.record("<think>lol idk</think>Yes.").tolist() == chat.record("Yes.").tolist()
    assert chat.choose(["<think>Hm", "<think>Hm.</think>Yes."]) == "<think>Hm.</think>Yes."
