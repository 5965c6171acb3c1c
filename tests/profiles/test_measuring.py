import pytest
from hypothesis import given
from hypothesis import strategies as st

from stylelib import StyleAdaptationEngine
from stylelib.profiles.measuring import measure

CASUAL = [
    "yo can u look at my code?",
    "oh wait fixed it haha",
    "ugh now theres another weird crash",
    "says bad index on row 7",
    "any clue?",
]
FORMAL = [
    "I am writing to enquire whether the committee has had the opportunity to consider the "
    "proposal that our department submitted at the beginning of March.",
    "We would be grateful if you could provide a detailed account of the criteria by which "
    "applications are assessed, together with the expected timetable.",
    "Please note that the revised budget, which is enclosed for your reference, supersedes all "
    "earlier versions and has been approved by the board of trustees.",
    "Should any further documentation be required, my colleagues and I will endeavour to supply "
    "it within five working days of receiving your written request.",
    "Thank you for your continued attention to this matter; we look forward to receiving your "
    "decision and to a productive collaboration in the coming year.",
]


@pytest.mark.parametrize(
    ("messages", "words"), [(CASUAL, ("casual", "concise")), (FORMAL, ("Be formal", "detailed"))]
)
def test_five_messages_give_the_matching_instruction(messages, words):
    engine = StyleAdaptationEngine()
    for message in messages:
        engine.ingest_user_message("u", message)
    assert all(word in engine.generate_style_instruction("u") for word in words)


@pytest.mark.parametrize(("words", "score"), [(1, 0), (4, 0), (8, 0.30103), (20, 0.69897), (90, 1)])
def test_verbosity_is_the_logarithm_of_length(words, score):
    assert measure(["cat " * words]).verbosity == pytest.approx(score, abs=1e-5)


@pytest.mark.parametrize(
    ("name", "high", "low"),
    [
        ("technicality", "the SQL query in get_user() is slow", "the bus to town is slow"),
        ("emotional_tone", "I love this so much, thank you! ❤️", "The bus is on the road."),
        ("humor_tolerance", "hahaha good one 😂", FORMAL[0]),
    ],
)
def test_each_score_reaches_both_bands(name, high, low):
    assert getattr(measure([high]), name) > 0.7
    assert getattr(measure([low]), name) < 0.2


def test_layouts():
    listed = "I need:\n- eggs\n- milk"
    layouts = [measure(texts).structure_preference for texts in ([listed, "ok"], FORMAL, CASUAL)]
    assert layouts == ["bullets", "prose", "mixed"]


@given(st.lists(st.text(min_size=1), min_size=1, max_size=3))
def test_any_text_gives_scores_in_range(messages):
    assert 0 <= measure([*messages, "That is all that there is."]).formality <= 1
