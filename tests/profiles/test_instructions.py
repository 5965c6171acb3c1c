"""What the engine says of ten kinds of user."""

import re

import pytest

from stylelib import StyleAdaptationEngine
from stylelib.profiles import Traits
from stylelib.prompts import CALM
from tests.profiles.examples import answer, quoted
from tests.users import USERS

COOL = Traits(
    honesty=1, emotionality=0, extraversion=0.3, agreeableness=0.3, conscientiousness=1, openness=0
)
OPENS_WITH = {
    **dict.fromkeys(("casual", "delighted"), "Be casual"),
    "lawyer": "Be formal",
    **dict.fromkeys(("plain", "terse"), "Write in an everyday, polite register"),
}


def told(messages, invoker=None):
    engine, said = StyleAdaptationEngine(invoker), []
    for message in messages:
        assert engine.ingest_user_message("u", message).error is None
        said.append(
            (engine.generate_style_instruction("u"), engine.harmonize_with_personality("u", COOL))
        )
    return said


@pytest.mark.parametrize("kind", USERS)
def test_every_instruction_fits_its_user(kind):
    said = told(USERS[kind])
    if kind in OPENS_WITH:
        assert said[:4] == [("", "")] * 4
        assert said[-1][0].startswith(OPENS_WITH[kind])
        assert "Choose plain words" in said[-1][0]
    else:
        line = "" if kind in ("spanish", "developer") else CALM
        assert said == [(line, line)] * 6


@pytest.mark.parametrize("rants", [4, 5, 6, 14])
def test_a_rant_leaves_no_mark_once_the_calm_ends(rants):
    said = told(
        ["this is ridiculous lol, i hate this company!!!"] * rants + USERS["lawyer"][1:2] * 6
    )
    assert said[-2] == (CALM, CALM)
    assert said[-1][0].startswith("Be formal")
    assert "warmer" not in said[-1][1]


def test_a_model_is_not_shown_the_outburst_and_cannot_overrule_the_calm():
    seen = []
    messages = [*USERS["casual"][:4], "I hate this company"]
    said = told(messages, lambda prompt: seen.extend(quoted(prompt)) or answer(formality=0))
    assert (seen, said[-1]) == (messages[:4], (CALM, CALM))


CASUAL_LINES = re.compile("Be casual|loosen up|lighten up|Jokes and playfulness")


@pytest.mark.parametrize(
    ("kind", "allowed"), [("terse", False), ("plain", False), ("casual", True)]
)
def test_a_models_verdict_of_casual_needs_the_users_own_words(kind, allowed):
    last = told(USERS[kind], lambda prompt: answer(formality=0, humor_tolerance=1))[-1]
    assert [bool(CASUAL_LINES.search(each)) for each in last] == [allowed, allowed]


def test_a_team_can_forbid_a_direction_and_call_for_calm():
    engine = StyleAdaptationEngine(forbid={"formality": "lower", "humor_tolerance": "higher"})
    for message in USERS["casual"]:
        engine.ingest_user_message("u", message)
    assert engine.get_profile("u").formality < 0.3
    both = engine.generate_style_instruction("u") + engine.harmonize_with_personality("u", COOL)
    assert not CASUAL_LINES.search(both)
    assert engine.generate_style_instruction("u", calm=True) == CALM
    assert engine.harmonize_with_personality("stranger", COOL, calm=True) == CALM


def test_quoted_history_is_not_the_users():
    history = "\n\nOn 3 May 2025 at 10:02, Desk <desk@shop.example> wrote:\n> lol, this sucks!! 😂"
    assert told([message + history for message in USERS["lawyer"]]) == told(USERS["lawyer"])


def test_a_breezy_user_stays_so_through_plain_messages_but_not_through_a_grievance():
    said = told([*USERS["casual"], *["Where is my order?"] * 6, "you charged me twice lol"])
    assert [said[at][0].startswith("Be casual") for at in (-2, -1)] == [True, False]
