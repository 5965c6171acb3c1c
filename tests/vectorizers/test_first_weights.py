"""What was stored under version 1 of `default` goes on under it. b7ca067 wrote the fixture."""

import json
import warnings
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from sklearn.pipeline import FeatureUnion
from sklearn.preprocessing import FunctionTransformer

import stylelib as sl
from stylelib.vectorizers.default import DefaultVectorizer

FIXTURES = Path(__file__).parents[1] / "fixtures"
STORED = json.loads((FIXTURES / "stored_b7ca067.json").read_text())
VOICE = ["Happy to help with that.", "Your order left our warehouse this morning."] * 5


@pytest.fixture
def said():
    with warnings.catch_warnings(record=True, action="always") as caught:
        yield caught


def first_space():
    return sl.StyleSpace.load(FIXTURES / "default_space_1.json")


def test_a_controller_measures_as_it_did_and_says_once_how_to_refit(said):
    controller = replace(sl.Controller.load(FIXTURES / "controller_v1.json"), window=3)
    chat = controller.resume(FIXTURES / "chat_v1.json")
    chat.prompt("Where is my order?")
    assert controller.space.to_raw(chat.user)[0] == pytest.approx(0.96, abs=0.005)
    assert ["from_examples" in str(each.message) for each in said] == [True]


def test_a_chat_goes_on_under_its_own_weights_though_the_controller_is_made_afresh(said):
    controller = sl.Controller.from_examples(VOICE)
    chat = controller.resume(controller.resume(STORED["chat"]).to_dict())
    chat.prompt("Why is that so?")
    np.testing.assert_allclose(chat.target, STORED["next_target"], atol=1e-6)
    assert said


def test_such_a_chat_takes_todays_measure_with_a_new_persona(said):
    controller = sl.Controller.from_examples(["haha yep, no probs dude!"] * 10)
    chat = controller.resume(STORED["chat"])
    assert (chat.turns, chat.controller, said) == (2, controller, [])
    assert chat.target.tolist() == controller.space.home.tolist()


def test_a_chat_with_no_scaler_is_not_read_in_other_units(said):
    controller = sl.Controller.load(FIXTURES / "controller_v1.json")
    space = replace(controller.space, scale=controller.space.scale * 2)
    for other in (replace(controller, space=space), sl.Controller.from_examples(VOICE)):
        chat = other.resume(FIXTURES / "chat_v1.json")
        assert (chat.turns, chat.target.tolist()) == (2, other.space.home.tolist())
        assert "starts from the persona" in str(said[-1].message)


def test_a_union_with_ours_in_it_goes_on_and_is_left_as_it_was(said):
    length = FunctionTransformer(
        lambda texts: [[len(text)] for text in texts], feature_names_out=lambda *_: ["length"]
    )
    union = FeatureUnion([("ours", sl.vectorizers.get("default")), ("own", length)])
    controller = sl.Controller.from_dict(STORED["union"], vectorizer=union)
    np.testing.assert_allclose(controller.measure(["Why is that so?"])[0], STORED["union_style"])
    assert (len(said), union.transform(["Where is my order?"])[0, 0] < 0.6) == (1, True)


@pytest.mark.parametrize("own_id", [("default", "1"), ("mine", "3")])
def test_a_subclass_goes_on(own_id, said):
    mine = type("Mine", (DefaultVectorizer,), {"id": own_id} if own_id[0] == "mine" else {})()
    space = replace(first_space(), vectorizer=type(first_space().vectorizer)(*own_id))
    style = sl.Controller(space, vectorizer=mine).measure(["Where is my order?"])[0]
    assert space.to_raw(style)[0] == pytest.approx(0.96, abs=0.005)


def test_a_corpus_and_a_log_are_replayed_in_a_stored_space(said, no_data):
    duo = sl.prepare(sl.load("duo"), space=first_space())
    assert sl.replay(duo, "hybrid").summary().sessions[0] == 314
    wow = duo.data.is_user & (duo.data.sessions.part == "wow").to_numpy()[duo.data.session_index]
    np.testing.assert_allclose(duo.data.vectors[wow].mean(axis=0), duo.space.mean, atol=0.001)
    sources = ("sample", sl.datasets.conversations("sample"))
    shipped, measured = (sl.prepare(sl.load(each), space=first_space()) for each in sources)
    np.testing.assert_allclose(shipped.users, measured.users, atol=0.001)
