"""Features of a student's own, from text through to a chart and a saved controller."""

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.pipeline import FeatureUnion
from sklearn.preprocessing import FunctionTransformer

import stylelib as sl
from stylelib.datasets import conversations
from stylelib.llm import get_model
from stylelib.loop import Loop, scripts
from stylelib.prompts import PromptMap
from stylelib.vectorizers.base import Vectorizer
from stylelib.vectorizers.light import LightVectorizer
from tests.llm.servers import Server

USERS = [t.text for chat in conversations("sample") for t in chat.turns() if t.speaker == "user"]


def counting(mark, name="questions"):
    return FunctionTransformer(
        lambda texts: [[text.count(mark)] for text in texts], feature_names_out=lambda *_: [name]
    )


def nine(mark="?"):
    return FeatureUnion([("ours", sl.vectorizers.get()), ("mine", counting(mark))])


@pytest.fixture(scope="module")
def stage():
    return sl.prepare(sl.load("sample", nine()))


def test_a_ninth_feature_and_a_metric_go_from_text_to_a_chart(stage, tmp_path):
    def curiosity(turns):
        return turns.bot[:, turns.features.index("mine__questions")]

    result = sl.replay(stage, ["uncapped", "static"], metrics=["synchrony", curiosity])
    counts = np.array([text.count("?") for text in USERS])
    turns = result.turns.query("policy == 'uncapped'")
    for column in ("curiosity", "mine__questions", "user_mine__questions"):
        assert list(turns[column]) == pytest.approx((counts - counts.mean()) / counts.std())

    sl.charts.intervals(result.summary(), "curiosity").save(tmp_path / "metric.svg")
    assert f"Curiosity: {result.summary().curiosity[1]:.4f}".replace("-", "−").rstrip("0") in (
        tmp_path / "metric.svg"
    ).read_text("utf-8")
    sl.charts.lines(turns.head(5), "turn", "mine__questions").save(tmp_path / "feature.svg")
    assert "Mine: Questions" in (tmp_path / "feature.svg").read_text("utf-8")


def test_a_feature_with_no_wording_asks_for_nothing(stage):
    eight = sl.prepare(sl.load("sample", sl.vectorizers.get("default")))
    metrics = ["prompt_churn", "legibility", "instruction_entropy", "register_flip_rate"]
    ours, theirs = (sl.replay(s, "uncapped", metrics=metrics).summary() for s in (eight, stage))
    pd.testing.assert_frame_equal(ours, theirs)
    plain = sl.Controller(eight.space, "uncapped").start()
    chat = sl.Controller(stage.space, "uncapped", vectorizer=nine()).start()
    assert chat.prompt("what?? why??") == plain.prompt("what?? why??")


def test_a_worded_feature_survives_saving(stage, tmp_path):
    wording = PromptMap().with_slot("questions", low="Ask nothing.", high="Ask back.")
    controller = sl.Controller(stage.space, "uncapped", prompt_map=wording, vectorizer=nine())
    chat = controller.start()
    assert chat.prompt("what?? why??").endswith("Ask back.")
    controller.save(tmp_path / "bot.json")
    loaded = sl.Controller.load(tmp_path / "bot.json", vectorizer=nine())
    assert loaded.space.features == (*(f"ours__{name}" for name in sl.FEATURES), "mine__questions")
    assert loaded.resume(chat.to_dict()).prompt("Fine.") == chat.prompt("Fine.")
    with pytest.raises(sl.StylelibError, match="pass the object itself"):
        sl.Controller.load(tmp_path / "bot.json")
    with pytest.raises(sl.StylelibError, match="another version"):
        sl.Controller.load(tmp_path / "bot.json", vectorizer=nine("!"))


def test_a_loop_scores_every_feature(stage, tmp_path):
    controllers = {"ema": sl.Controller(stage.space, "ema", vectorizer=nine())}
    with Server() as server:
        model = get_model("openai:parrot", base_url=f"{server.url}/v1")
        said = scripts(conversations("sample"), sessions=1, turns=2)
        turns = Loop(said, model, controllers).run(tmp_path / "run.jsonl")
    assert list(turns.user_mine__questions) == pytest.approx(stage.select([0]).users[:2, 8])


def test_an_edit_is_never_answered_from_a_cache():
    class Mine(Vectorizer):
        id, features, mark = "mine", ("marks",), "z"

        def measure(self, texts):
            return [[text.count(self.mark)] for text in texts]

    # Neither letter is in the texts that make a version, so the two have one id.
    before, first = sl.load("sample", Mine()), sl.vectorizers.vectorize(["zzq"], Mine())
    Mine.mark = "q"
    after = sl.load("sample", Mine())
    assert (before.vectorizer, before.vectorizer.name) == (after.vectorizer, "mine")
    assert (first.item(), sl.vectorizers.vectorize(["zzq"], Mine()).item()) == (2, 1)
    assert (before.vectors != after.vectors).any()


def test_a_subclass_of_ours_with_more_features_does_not_get_our_vectors():
    class Wider(LightVectorizer):
        features = (*sl.FEATURES, "letters")

        def measure(self, texts):
            return np.column_stack([super().measure(texts), list(map(len, texts))])

    assert sl.load("sample", Wider()).vectors[0, 8] == len(USERS[0])


def test_one_feature_or_a_hundred_sparse_ones():
    alone = sl.replay(sl.load("sample", counting("?")), "ema").summary().iloc[0]
    assert (alone.prompt_churn, alone.instruction_entropy) == (0, 0)
    assert np.isnan([alone.register_flip_rate, alone.legibility]).all()

    words = CountVectorizer(max_features=100).fit(USERS)
    wording = PromptMap(slots=())
    for word in words.get_feature_names_out():
        wording = wording.with_slot(word, low="Less.", high="More.")
    result = sl.replay(sl.load("sample", words), "uncapped", prompts=wording)
    first = result.turns[result.turns.session == result.turns.session[0]]
    shares = (first[list(words.get_feature_names_out())] > 0.5).value_counts(normalize=True)
    assert result.sessions.instruction_entropy[0] == pytest.approx(-shares @ np.log2(shares))


def test_a_data_frames_columns_are_names():
    lengths = FunctionTransformer(lambda texts: pd.DataFrame({"letters": map(len, texts)}))
    assert sl.load("sample", lengths).features == ("letters",)


@pytest.mark.parametrize(
    ("vectorizer", "message"),
    [
        (CountVectorizer(), "Fit your vectorizer first"),
        (FunctionTransformer(lambda texts: [[1] for _ in texts]), "must name its columns"),
        (len, "needs transform"),
        (
            FunctionTransformer(lambda t: pd.DataFrame({"x": [np.nan] * len(t)})),
            "'x' must be a fin",
        ),
        (FunctionTransformer(lambda t: pd.DataFrame({"x": [1]})), "gave the shape"),
    ],
)
def test_a_bad_vectorizer_is_told_what_is_wrong(vectorizer, message):
    with pytest.raises(sl.StylelibError, match=message):
        sl.load("sample", vectorizer)


def test_the_published_protocol_needs_the_papers_features(stage):
    with pytest.raises(sl.StylelibError, match="Use the `robust` protocol"):
        sl.prepare(stage.data, "published")
