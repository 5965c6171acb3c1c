from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import stylelib as sl
from stylelib.controller import Controller, Steering, default_space
from stylelib.core.dialogue import STUDY_VECTORIZER, VectorizerId
from stylelib.publishing.experiments import script


def test_the_shipped_space_is_near_what_its_command_writes():
    """It is kept through corrections to the vectorizer, since saved chats and runs go by it."""
    shipped, fitted = default_space(), script("default_space").fit_default_space()
    assert shipped.vectorizer == fitted.vectorizer
    np.testing.assert_allclose(shipped.standardise(fitted.mean), 0, atol=0.03)
    np.testing.assert_allclose(fitted.scale / shipped.scale, 1, atol=0.03)
    np.testing.assert_allclose([shipped.persona, shipped.home], [fitted.persona] * 2, atol=0.03)


def test_examples_give_the_persona_and_leave_the_scale():
    controller = Controller.from_examples(["One two.", " ", "One two three four."] * 10, window=2)
    space = controller.space
    assert space.to_raw(space.persona)[sl.FEATURES.index("sentence_length")] == pytest.approx(3)
    assert controller.start().target.tolist() == space.persona.tolist()
    assert (space.scale.tolist(), controller.window) == (default_space().scale.tolist(), 2)


def test_a_few_examples_get_a_warning():
    with pytest.warns(sl.StylelibWarning, match="only 2 example"):
        Controller.from_examples(iter(["Hello.", "Goodbye."]))


@pytest.mark.parametrize(
    "replies",
    [
        "One string.",
        [],
        [" "],
        ["Fine.", None],
        None,
        pd.DataFrame({"reply": ["Hi."]}),
        {"reply": ["Hi."]},
        {"a": "Hi."},
    ],
)
def test_bad_examples_are_refused(replies):
    with pytest.raises(sl.StylelibError, match="list of example replies"):
        Controller.from_examples(replies)


def test_every_setting_survives_saving(tmp_path):
    steering = Steering(candidates=np.int64(4), nearest="distance", insist=1)
    controller = Controller(
        default_space(),
        "ema+cap:kappa=2",
        base_prompt="Héllo",
        feedback="realised",
        steering=steering,
    )
    controller.save(tmp_path / "bot.json")
    loaded = Controller.load(tmp_path / "bot.json")
    for name in ("policy", "base_prompt", "prompt_map", "feedback", "window", "steering"):
        assert getattr(loaded, name) == getattr(controller, name)
    assert loaded.space.to_dict() == controller.space.to_dict()


def test_settings_given_on_loading_replace_the_files(tmp_path):
    Controller(default_space(), window=2, guards=False).save(path := tmp_path / "bot.json")
    loaded = Controller.load(path, base_prompt="Sell hats.", policy="static")
    assert (loaded.start().prompt("hi"), loaded.window, loaded.guards) == ("Sell hats.", 2, False)
    with pytest.raises(sl.StylelibError, match="Did you mean 'base_prompt'"):
        Controller.load(path, baseprompt="")


def test_a_policy_that_could_not_be_loaded_is_not_saved(tmp_path):
    own = sl.Policy.from_rule("halfway", lambda last, target: (last + target) / 2)
    with pytest.raises(sl.StylelibError, match="register"):
        Controller(default_space(), own).save(tmp_path / "bot.json")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"vectorizer": "light"}, "another vectorizer"),
        ({"space": replace(default_space(), vectorizer=VectorizerId("default", "0"))}, "version"),
        ({"space": replace(default_space(), vectorizer=STUDY_VECTORIZER)}, "no text"),
        ({"space": ["Hello."]}, "from_examples"),
        ({"feedback": "realized"}, "Did you mean 'realised'"),
        ({"window": 0}, "window"),
        ({"steering": 8}, "Steering"),
        ({"base_prompt": None}, "base_prompt"),
    ],
)
def test_bad_settings_are_refused(settings, message):
    with pytest.raises(sl.StylelibError, match=message):
        Controller(**{"space": default_space()} | settings)
