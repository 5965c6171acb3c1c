import numpy as np
import pytest

import stylelib as sl
from stylelib.replays.protocol import OriginWarning
from stylelib.replays.stage import prepare
from tests.chats import dialogues, vector

DATA = dialogues([[vector(1), vector(3)]], [vector(6, 1), vector(10, 1)], words=[[2, 3]])


def test_robust_centres_on_the_users_and_starts_at_the_bots_mean():
    space = sl.Protocol().fit(DATA)
    assert space.mean.tolist() == vector(2).tolist()
    assert space.scale.tolist() == [1] * 8
    assert space.persona.tolist() == space.home.tolist() == vector(6, 1).tolist()


def test_the_scaler_can_take_everyone():
    assert sl.Protocol(scaler="all").fit(DATA).mean.tolist() == vector(5, 0.5).tolist()


def test_a_persona_at_the_origin_gets_a_warning():
    with pytest.warns(OriginWarning, match="coherence means nothing"):
        sl.Protocol(scaler="baseline").fit(DATA)


def test_static_keeps_its_coherence_from_a_home_of_rounding_error():
    summary = sl.replay(DATA, "static", protocol=sl.Protocol(home="centroid")).summary()
    assert summary.coherence[0] == pytest.approx(1)
    assert summary.drift[0] == pytest.approx(np.hypot(6, 1))


def test_short_turns_are_dropped_but_still_scale_the_space():
    assert prepare(DATA, sl.Protocol(min_words=3)).users[:, 0].tolist() == [1]


def test_a_protocol_chooses_the_vectorizer_unless_the_caller_did():
    assert prepare(sl.load("sample"), "published").space.vectorizer.name == "light"
    with pytest.warns(sl.StylelibWarning, match="archetype is in `light` units"):
        assert prepare(sl.load("sample", "default"), "published").space.vectorizer.name == "default"


@pytest.mark.parametrize("choice", [{"scaler": "user"}, {"scalar": "all"}, {"first_step": "no"}])
def test_a_bad_choice_is_refused(choice):
    with pytest.raises(sl.StylelibError, match=r"Did you mean|True or False"):
        sl.Protocol().replace(**choice)
