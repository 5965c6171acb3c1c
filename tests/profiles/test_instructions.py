"""What the engine says of ten kinds of user."""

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
    **dict.fromkeys(("casual", "delighted", "terse"), "Be casual"),
    "lawyer": "Be formal",
    "plain": "Write in an everyday, polite register",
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
