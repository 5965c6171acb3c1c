"""Social, cognitive and affective words: Empath's categories, and our own where it has none."""

from collections.abc import Iterable
from functools import cache

from stylelib.core.errors import require_choice

SOCIAL_CATEGORIES = ("friends", "family", "communication")
AFFECTIVE_CATEGORIES = (
    "positive_emotion",
    "negative_emotion",
    "emotional",
    "joy",
    "fear",
    "sadness",
    "anger",
    "nervousness",
)

# Empath has no category for thinking. Model-written: insight, cause, doubt and certainty.
_COGNITIVE = """
    think thought know knew known knowledge understand understood believe belief realise realize
    consider reason because cause why therefore hence thus consequently since depend effect
    result imply infer conclude conclusion deduce explain explanation analyse analyze analysis
    assume assumption suppose guess wonder doubt suspect reckon figure imagine idea concept theory
    hypothesis logic logical rational evidence proof prove question decide decision choose chose
    chosen choice judge judgement judgment evaluate compare determine solve solution learn learnt
    remember recall forget forgot forgotten memory recognise recognize notice aware insight
    reflect ponder comprehend interpret meaning mean meant opinion perspective expect predict
    estimate intend intention purpose maybe perhaps probably possibly possible likely unlikely
    apparently seem unsure uncertain certain certainly definitely obviously obvious whether if
    unless although however otherwise confuse confusion curious discover sense mind"""
_MORE_SOCIAL = "people person everyone together meet met told said say partner colleague team kid"
_MORE_AFFECTIVE = """
    enjoy excite amazing awesome wonderful lovely awful lonely jealous embarrass nostalgic
    grateful thankful hopeful sorry pleased delighted happily sadly felt"""
# Empath grew its categories from word embeddings, and these everyday words came along.
_STRAYS = """
    always best nice fun love popular home leave finance read list type detail fact note word
    mobile context either stop break hard keep wanted seeing hit beat face family friend better
    kind loose accident tone attitude tendency depth outright underlying evident alive bond"""


def empath_words(categories: Iterable[str]) -> frozenset[str]:
    """The words of some Empath categories. Empath itself gives 0 for a category that it lacks."""
    known = _empath()
    words: set[str] = set()
    for category in categories:
        require_choice("Empath category", category, known)
        words.update(known[category])
    return frozenset(words)


@cache
def _empath() -> dict[str, list[str]]:
    from empath import Empath

    return dict(Empath().cats)


@cache
def _kinds() -> dict[str, tuple[bool, bool, bool]]:
    cognitive = set(_COGNITIVE.split())
    thinking = cognitive | {"thinking", "understanding"}
    strays = thinking | set(_STRAYS.split())
    social = empath_words(SOCIAL_CATEGORIES) - (strays - {"family", "friend"})
    affective = empath_words(AFFECTIVE_CATEGORIES) - (strays - {"love"})
    social |= set(_MORE_SOCIAL.split())
    affective |= set(_MORE_AFFECTIVE.split())
    return {
        word: (word in social, word in thinking, word in affective)
        for word in social | thinking | affective
    }


def kinds(word: str) -> tuple[bool, bool, bool]:
    """Whether a lower-case word is social, cognitive and affective, as it stands or uninflected."""
    known = _kinds()
    if word in known:
        return known[word]
    for suffix, endings in _INFLECTIONS:
        if word.endswith(suffix):
            for ending in endings:
                stem = word.removesuffix(suffix) + ending
                if len(stem) > 2 and stem in known:
                    return known[stem]
    return False, False, False


_INFLECTIONS = (
    ("s", ("",)),
    ("sses", ("ss",)),
    ("shes", ("sh",)),
    ("ies", ("y",)),
    ("ied", ("y",)),
    ("ed", ("e", "")),
    ("ing", ("e", "")),
    ("tting", ("t",)),
    ("tted", ("t",)),
)
