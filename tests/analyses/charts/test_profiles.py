import re
from html import unescape

import pytest

from stylelib.profiles import Traits
from stylelib.profiles.instructions import BANDS, NOTES
from stylelib.profiles.personality import MAPPINGS, harmonized
from tests.profiles.examples import profile

NAMES = [
    "honesty",
    "emotionality",
    "extraversion",
    "agreeableness",
    "conscientiousness",
    "openness",
]


@pytest.mark.parametrize(
    ("values", "weight"),
    [([0.5] * 6, 1), ([0, 1, 1, 1, 0, 1], 0.6), ([1, 0, 0.1, 0.2, 1, 0], 0.1)],
)
def test_the_sliders_say_what_the_engine_says(values, weight):
    vega = pytest.importorskip("vl_convert")
    from stylelib.analyses.charts.profiles import blend_sliders

    user = profile(formality=0.8, verbosity=0.3, emotional_tone=0.1, humor_tolerance=0.9)
    traits = Traits(**dict(zip(NAMES, values, strict=True)))
    svg = vega.vegalite_to_svg(blend_sliders(user, traits, weight).to_dict())
    drawn = " ".join(unescape(re.sub("<[^>]*>", " ", svg)).split())
    sentences = [text for name in MAPPINGS for text in (*BANDS[name][:3], *NOTES[name])]
    said = harmonized(user, traits, weight)
    assert [text for text in sentences if text in drawn] == [t for t in sentences if t in said]
