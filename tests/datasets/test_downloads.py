import hashlib
import io
import json
import threading
import zipfile

import pytest

import stylelib as sl
from stylelib.core.errors import DataUnavailableError, StylelibError
from stylelib.datasets import CORPORA, conversations, locate, locating
from stylelib.publishing.experiments import script

HEADER = "participant_id,session_id,turn_number,condition,user_style_vector,bot_style_vector\n"
VECTORS = '"[0.9, 0, 2, 80, 0, 0, 0, 0.2]","[0.1, 0, 9, 70, 0, 0, 0, 0.4]"'
STUDY = {
    "turn_level_metrics.csv": f"{HEADER}zed,z1,1,static,{VECTORS}\namy,a1,1,adaptive,{VECTORS}\n",
    "gpt4.1_nano_subset.jsonl": '{"pid": "amy", "turn": 1}',
    "claude_sonnet4_subset.jsonl": '{"pid": "zed", "turn": 1}',
}


def sha256(text):
    return hashlib.sha256(text.encode()).hexdigest()


def zipped(members):
    """As GitHub gives a commit: in a folder of its own."""
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as archive:
        for name, body in members.items():
            archive.writestr(f"repository-abc/{name}", body)
    return packed.getvalue()


@pytest.fixture
def study(server, online):
    members = {f"data/{name}": body for name, body in STUDY.items()}
    server.files["study"] = zipped({"old/turn_level_metrics.csv": "another", **members})
    online("study", files={name: sha256(body) for name, body in STUDY.items()})


def test_nothing_is_downloaded_for_numbers(online, server):
    for name in ("study", *CORPORA):
        sl.replay(sl.load(name, sample=5), "hybrid", protocol="published")
    sl.datasets.function_words("duo"), sl.datasets.duo_ratings(), sl.datasets.study_model_runs()
    assert server.asked == []


def test_the_pinned_files_are_kept_and_fetched_again_only_if_they_go_wrong(study, server):
    folder = locate("study")
    assert {path.name: path.read_text() for path in folder.iterdir()} == STUDY
    assert (locate("study"), len(server.asked)) == (folder, 1)
    (folder / "turn_level_metrics.csv").write_text("edited")
    assert (locate("study") / "turn_level_metrics.csv").read_text() != "edited"


def test_the_shipped_study_gets_running_keys_and_none_of_its_own(study):
    turns, runs = (content.decode() for _, content in script("shipped_numbers").contents("study"))
    assert [line[:20] for line in turns.splitlines()[1:]] == [
        "p001,s001,1,static,0",
        "p002,s002,1,adaptive",
    ]
    assert runs.splitlines()[1:] == ["GPT-4.1 nano,p002,1", "Claude Sonnet 4,p001,1"]


def test_the_data_folder_comes_first_and_a_wrong_file_there_is_an_error(
    study, server, tmp_path, monkeypatch
):
    (tmp_path / "study").mkdir()
    for name, body in STUDY.items():
        (tmp_path / "study" / name).write_text(body)
    monkeypatch.setenv("STYLELIB_DATA", str(tmp_path))
    assert locate("study") == tmp_path / "study"
    (tmp_path / "study" / "turn_level_metrics.csv").write_text("edited")
    with pytest.raises(StylelibError, match=sha256("edited")):
        locate("study")
    assert server.asked == []


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (None, "HTTP 404"),
        (b"<html>This domain is for sale</html>", "no zip archive"),
        (zipped(STUDY)[:-30], "no zip archive"),
        (zipped(STUDY | {"claude_sonnet4_subset.jsonl": "{}"}), "has no claude_sonnet4"),
    ],
    ids=["missing", "a page", "cut short", "changed"],
)
def test_a_wrong_download_is_an_error_and_nothing_is_kept(study, server, body, cause):
    server.files["study"] = body
    with pytest.raises(DataUnavailableError, match=f"{cause}.*stylelib data study"):
        locate("study")
    assert not locating.cached_folder("study").exists()


def test_a_silent_server_times_out(online, server, monkeypatch):
    released = threading.Event()
    server.files["persona_chat"] = lambda _: released.wait()
    monkeypatch.setattr(locating, "TIMEOUT", 0.1)
    with pytest.raises(DataUnavailableError, match="Timeout"):
        locate("persona_chat")
    released.set()


def test_offline_asks_nobody(study, server, monkeypatch):
    monkeypatch.setenv("STYLELIB_OFFLINE", "1")
    with pytest.raises(DataUnavailableError, match="STYLELIB_OFFLINE"):
        locate("study")
    assert server.asked == []


def test_a_cache_that_cannot_be_written_is_named(study, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("STYLELIB_CACHE", str(tmp_path / "file"))
    with pytest.raises(StylelibError, match=r"Cannot .*file"):
        locate("study")


def test_duos_english_chats_are_taken_out_of_its_archive(online, server):
    def chat(key, part):
        dialogue = [
            {"speaker": "Bot", "system_id": "0001", "message": "Shall we talk about bees?"},
            {"speaker": "Human", "user_id": "0042", "message": "Go on"},
        ]
        about = {"dialogue_id": key, "setting": part, "model": "m", "prompt": "neutral"}
        return json.dumps({**about, "subjective_evaluation": {}, "dialogue": dialogue})

    members = {f"{part}/en/{key}.json": chat(key, part) for part, key in ["ab", "cd"]}
    server.files["duo"] = zipped({**members, "c/ja/e.json": "{}"})
    pins = {
        f"{name[:5]}*.json": sha256(f"{sha256(body)}  {name[5:]}\n")
        for name, body in members.items()
    }
    online("duo", files=pins)
    first, second = conversations("duo")
    assert [speaker for speaker, _ in first.messages] == ["bot", "user"]
    assert first.columns["participant"] == second.columns["participant"] == "p001"
    assert not (locate("duo") / "c" / "ja").exists()
