import numpy as np
import pytest

from stylelib.core import provenance
from stylelib.core.errors import DataUnavailableError
from stylelib.datasets import (
    conversations,
    duo_ratings,
    fingerprint,
    load,
    locate,
    study_model_runs,
    study_turns,
)
from stylelib.datasets.registry import REGISTRY
from stylelib.datasets.shipped import SAMPLE


@pytest.mark.data
@pytest.mark.parametrize("name", REGISTRY)
def test_the_data_folder_has_the_registrys_hashes(name):
    assert locate(name).name == name
    assert provenance.INPUTS[name] == fingerprint(name)


def test_the_study_has_the_papers_counts(no_data):
    study, turns, runs = load("study"), study_turns(), study_model_runs()
    assert (len(study), len(turns), study.replayed.sum()) == (162, 2470, 81)
    assert len(study.baseline) == 1221
    adaptive = study.is_user & study.replayed[study.session_index]
    assert (adaptive.sum(), (study.words[adaptive] >= 3).sum()) == (1249, 1146)
    keys = study.sessions["session"].to_numpy()[study.session_index[study.is_user]]
    assert keys.tolist() == turns["session"].tolist()
    assert runs.groupby(["model", "policy"])["participant"].nunique().tolist() == [25] * 4
    assert set(runs["participant"]) < set(turns["participant"])


@pytest.mark.data
def test_duo_matches_its_makers_statistics():
    chats, ratings = conversations("duo"), duo_ratings()
    assert (len(chats), sum(len(chat.messages) for chat in chats)) == (314, 6450)
    assert sum(len(chat.turns()) < len(chat.messages) for chat in chats) == 4
    preference = [chat.columns["preference"] for chat in chats if chat.columns["part"] == "ed"]
    assert np.mean(preference) == pytest.approx(3.47, abs=0.005)
    assert ratings.groupby("rater").size().tolist() == [96, 96, 96, 314]


@pytest.mark.data
def test_text_lines_up_with_shipped_vectors():
    duo = load("duo", keep_text=True)
    assert [len(text.split()) for text in duo.text] == duo.words.tolist()
    np.testing.assert_array_equal(duo.vectors, load("duo").vectors)


def test_text_needs_its_download(no_data):
    with pytest.raises(DataUnavailableError, match="stylelib data daily_dialog"):
        load("daily_dialog", keep_text=True)


def test_the_sample_is_a_dozen_labelled_chats(no_data):
    sample = load("sample")
    assert len(sample) == 12
    assert set(sample.sessions["origin"]) == {"model-written"}
    assert np.bincount(sample.session_index[sample.is_user]).min() >= 8
    assert len(sample.text) == len(sample.vectors)


def test_one_sample_chat_swings_from_formal_to_casual():
    sample = load("sample")
    session = sample.sessions["session"].tolist().index("formal_to_casual")
    informality = sample.vectors[sample.is_user & (sample.session_index == session), 0]
    assert informality[0] < 0.33
    assert informality[-1] > 0.66


def test_the_sample_also_reads_as_a_log():
    def content(source):
        return {chat.key: (chat.messages, chat.columns) for chat in conversations(source)}

    assert content(SAMPLE) == content("sample")
