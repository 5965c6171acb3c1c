import itertools
from pathlib import Path

import numpy as np
import pytest

from stylelib.controller import default_space
from stylelib.core.errors import StylelibError
from stylelib.prompts import PromptMap, Slot

FIXTURE = Path(__file__).parent / "fixtures" / "prompt_map_v1.json"


def walk(prompts, values):
    """The first slot's level as its feature takes each value in turn."""
    levels, seen = None, []
    for value in values:
        levels = prompts.levels(np.array([[value, 0, 0, 0, 0, 0, 0, 0]]), levels)
        seen.append(int(levels[0, 0]))
    return seen


def test_a_level_changes_only_beyond_its_threshold():
    styles = np.array([[-2, -0.51, -0.5, 0, 0.5, 0.51, 2, np.nan]])
    assert PromptMap().levels(styles).tolist() == [[-1, -1, 0, 0, 0, 1, 1, 0]]


@pytest.mark.parametrize("sign", [1, -1])
def test_hysteresis_stops_a_flicker_and_delays_a_real_change(sign):
    values = sign * np.array([0.55, 0.45, 0.55, 0.35, 0.55, 0.65, -0.55, -0.65, 0.65])
    plain, sticky = [1, 0, 1, 0, 1, 1, -1, -1, 1], [1, 1, 1, 0, 0, 1, 0, -1, 1]
    assert walk(PromptMap(), values) == [sign * level for level in plain]
    assert walk(PromptMap(hysteresis=0.1), values) == [sign * level for level in sticky]


def test_every_set_of_levels_has_its_own_delta():
    prompts = PromptMap()
    assert len({prompts.delta(each) for each in itertools.product((-1, 0, 1), repeat=8)}) == 3**8


def test_wording_and_thresholds_can_be_replaced():
    prompts = PromptMap(heading="").with_slot("sentiment", high="Cheer {them} on.", above=2.0)
    assert "Cheer" not in prompts.delta(prompts.levels(np.full(8, 1.9)))
    assert prompts.delta(prompts.levels(np.full(8, 2.1))).splitlines()[1] == "Cheer {them} on."
    assert prompts.correction(np.array([0, 1, 0, 0, 0, 0, 0, 0])) == "Above all: Cheer {them} on."


def test_a_saved_map_opens(tmp_path):
    prompts = PromptMap.load(FIXTURE)
    assert (prompts.hysteresis, prompts.slots[1].above) == (0.1, 1.0)
    prompts.save(tmp_path / "map.json")
    assert PromptMap.load(tmp_path / "map.json") == prompts


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: PromptMap(hysteresis=-1), "hysteresis"),
        (lambda: PromptMap(slots=PromptMap().slots * 2), "at most one"),
        (
            lambda: PromptMap().with_slot("emojy", low="a", high="b").for_features(["emoji"]),
            "Did you mean 'emoji'",
        ),
        (lambda: PromptMap(insist="Try harder."), "where the instruction goes"),
        (lambda: PromptMap().with_slot("sentimnet"), "Did you mean 'sentiment'"),
        (lambda: PromptMap().with_slot("social", hi="x"), "Did you mean 'high'"),
        (lambda: Slot("social", "a", "", ""), "three different"),
        (lambda: Slot("social", "a", "b", "c", below=1, above=0), "must not exceed"),
        (lambda: PromptMap.from_dict(PromptMap().to_dict() | {"slots": [{}]}), "damaged"),
    ],
)
def test_a_bad_map_is_refused(make, message):
    with pytest.raises(StylelibError, match=message):
        make()


def test_an_assistants_thresholds_lie_a_share_of_the_way_to_each_end(tmp_path):
    space = default_space().with_persona(np.array([[0.6, 0, 10, 80, 0, 0, 0, 0.5]]))
    prompts = PromptMap.named("assistant").for_space(space)
    edges = space.to_raw(np.array([(slot.below, slot.above) for slot in prompts.slots]).T)
    np.testing.assert_allclose(edges[:, [0, 2]].T, [[0.6 - 0.09 * 0.6, 0.6 + 0.09 * 0.06], [8, 13]])
    fixed = prompts.with_slot("informality", above=3.0).for_space(default_space())
    assert fixed.slots[0].above == 3
    prompts.save(tmp_path / "map.json")
    assert PromptMap.load(tmp_path / "map.json") == prompts


def test_a_map_of_version_2_opens():
    prompts = PromptMap.load(FIXTURE.with_name("prompt_map_v2.json"))
    assert (prompts.calm, prompts.slots[1].ends, prompts.slots[1].share) == ("Hush.", (0, 25), 0.2)
