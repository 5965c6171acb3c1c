import hashlib
import io
import json
import sys
import tarfile
import threading
import zipfile
from importlib import import_module

import numpy as np
import pytest

from stylelib.analyses import records
from stylelib.core import provenance
from stylelib.core.errors import DataUnavailableError, StylelibError, StylelibWarning
from stylelib.datasets import (
    conversations,
    downloads,
    duo_ratings,
    fingerprint,
    load,
    locate,
    study_model_runs,
    study_turns,
)
from stylelib.datasets.locating import cached_folder
from stylelib.vectorizers.ratings import read_ratings

HEADER = "participant_id,session_id,turn_number,condition,user_style_vector,bot_style_vector\n"
SPLITS = ("train", "validation", "test")
PAGE = b"\n<!DOCTYPE html><html><body>This domain is for sale</body></html>"


def sha256(content):
    return hashlib.sha256(content).hexdigest()


def texts(name, **options):
    return [[text for _, text in chat.messages] for chat in conversations(name, **options)]


def study_files(zed="zed", amy="amy"):
    def row(person, turn, condition, length, bot):
        vectors = f'"[0.9, 0, {length}, 80, 0, 0, 0, 0.2]","[{bot}, 0, 9, 70, 0, 0, 0, 0.4]"'
        return f"{person},of-{person},{turn},{condition},{vectors}\n"

    rows = [
        row(zed, 1, "static", 2.0, 0.1),
        row(amy, 1, "adaptive", 2.0, 0.2),
        row(amy, 2, "adaptive", 2.5, 0.3),
        row(amy, 3, "adaptive", 2.0, 0.4),
    ]
    return {
        "turn_level_metrics.csv": (HEADER + "".join(rows)).encode(),
        "gpt4.1_nano_subset.jsonl": json.dumps({"pid": amy, "turn": 1}).encode(),
        "claude_sonnet4_subset.jsonl": json.dumps({"pid": zed, "turn": 1}).encode(),
    }


@pytest.fixture
def study(server, online):
    server.files.update(study_files())
    online("study", files={name: sha256(body) for name, body in study_files().items()})


def test_a_download_is_renumbered_and_kept(study, server, monkeypatch):
    data = load("study")
    assert data.sessions.to_numpy().tolist() == [
        ["s001", "p001", "static"],
        ["s002", "p002", "adaptive"],
    ]
    assert data.offsets.tolist() == [0, 2, 8]
    assert data.words[data.is_user].tolist() == [2, 2, 3, 2]
    assert np.flatnonzero(data.repeat).tolist() == [6]
    assert data.baseline[:, 0].tolist() == [0.1]
    assert data.replayed.tolist() == [False, True]
    assert study_turns()["participant"].tolist() == ["p001", "p002", "p002", "p002"]
    assert study_model_runs()["participant"].tolist() == ["p002", "p001"]

    monkeypatch.setenv("STYLELIB_OFFLINE", "1")
    assert load("study") is data
    assert server.asked == [
        "/study/data/human_logs_derived/turn_level_metrics.csv",
        "/study/llm_replay/gpt4.1_nano_subset.jsonl",
        "/study/llm_replay/claude_sonnet4_subset.jsonl",
    ]


def test_the_data_folder_comes_first_and_notes_the_same_hash(study, online, tmp_path, monkeypatch):
    with provenance.tracking() as downloaded:
        table = study_turns()
    copy = study_files("p001", "p002")
    online("study", variants={name: sha256(body) for name, body in copy.items()})
    (tmp_path / "study").mkdir()
    for name, body in copy.items():
        (tmp_path / "study" / name).write_bytes(body)
    monkeypatch.setenv("STYLELIB_DATA", str(tmp_path))
    with provenance.tracking() as local:
        assert locate("study") == tmp_path / "study"
        assert study_turns().equals(table)
    assert local == downloaded == {"study": provenance.Input("study", fingerprint("study"), False)}

    (tmp_path / "study" / "turn_level_metrics.csv").write_bytes(b"edited")
    with pytest.raises(StylelibError, match=f"found: +sha256 {sha256(b'edited')}"):
        load("study")


@pytest.mark.parametrize(("body", "cause"), [(PAGE, "an HTML page"), (b"participant", "cut short")])
def test_wrong_content_is_an_error_and_is_not_kept(study, server, body, cause):
    expected = sha256(server.files["turn_level_metrics.csv"])
    server.files["turn_level_metrics.csv"] = body
    with pytest.raises(DataUnavailableError, match=cause) as caught:
        load("study")
    assert expected in str(caught.value)
    assert sha256(body) in str(caught.value)
    assert list(cached_folder("study").parent.iterdir()) == []


@pytest.mark.parametrize("name", ["duo", "persona_chat"])
def test_a_page_in_place_of_an_archive_is_an_error(online, server, name):
    server.files[name] = PAGE
    with pytest.raises(DataUnavailableError, match="an HTML page"):
        conversations(name)


def recorded_at(name, **wanted):
    """A shipped stand-in's function, called as it was recorded."""
    shipped = map(records.Record.load, records.folder().glob(f"{name}-*.json"))
    record = next(each for each in shipped if wanted.items() <= each.parameters.items())
    module, _, function = record.function.rpartition(".")
    return getattr(import_module(module), function)(**record.parameters)


def test_a_table_that_has_a_stand_in_downloads_only_what_is_pinned(online, server):
    server.files["persona_chat"] = PAGE
    assert recorded_at("windows.joined_windows", corpus="persona_chat").attrs["recorded"]
    assert server.asked == []


def test_a_parked_domain_gives_the_stand_in_unless_the_build_is_strict(study, server, monkeypatch):
    server.files["turn_level_metrics.csv"] = PAGE
    assert recorded_at("what_reproduces.study_counts").attrs["recorded"]
    assert server.asked
    monkeypatch.setenv("STYLELIB_RECORDS", "strict")
    with pytest.raises(DataUnavailableError, match="an HTML page"):
        recorded_at("what_reproduces.study_counts")


def test_a_failure_is_remembered(online, server):
    for _ in range(2):
        with pytest.raises(DataUnavailableError, match=r"HTTP 404.*stylelib data study") as caught:
            load("study")
    assert caught.value.pinned
    assert len(server.asked) == 1


def test_a_silent_server_times_out(online, server, monkeypatch):
    released = threading.Event()
    server.files["persona_chat"] = lambda _: released.wait()
    monkeypatch.setattr(downloads, "TIMEOUT", 0.1)
    with pytest.raises(DataUnavailableError, match="Timeout") as caught:
        locate("persona_chat")
    released.set()
    assert not caught.value.pinned


def test_offline_asks_nobody(study, server, monkeypatch):
    monkeypatch.setenv("STYLELIB_OFFLINE", "1")
    with pytest.raises(DataUnavailableError, match=r"(?s)STYLELIB_OFFLINE.*such as `duo`"):
        load("study")
    assert server.asked == []


def test_a_cache_that_cannot_be_written_is_named(study, tmp_path, monkeypatch):
    (tmp_path / "file").touch()
    monkeypatch.setenv("STYLELIB_CACHE", str(tmp_path / "file"))
    with pytest.raises(StylelibError, match=r"Cannot use .*file"):
        load("study")


def duo_chat(key, part, user, **more):
    dialogue = [
        {"speaker": "Bot", "system_id": "0001", "message": "Shall we talk about bees?"},
        {"speaker": "Human", "user_id": user, "message": "Go on"},
    ]
    chat = {"dialogue_id": key, "setting": part, "model": "m", "prompt": "neutral", **more}
    return json.dumps({**chat, "subjective_evaluation": {"preference": 4}, "dialogue": dialogue})


def test_duo_is_taken_out_of_its_archive(online, server):
    others = {"preference": 2, "preference_scores": [1, 3]}
    members = {
        "ed/en/0000.json": duo_chat("0000", "ed", "0042", objective_evaluation=others),
        "wow/en/1000.json": duo_chat("1000", "wow", "0042"),
        "wow/ja/2000.json": "{}",
    }
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        for name, body in members.items():
            archive.writestr(f"duo-dataset-abc/{name}", body)
    server.files["duo"] = packed.getvalue()
    with pytest.raises(StylelibError, match="not the data that we expect"):
        conversations("duo")

    def listed(name):
        return sha256(f"{sha256(members[name].encode())}  {name[-9:]}\n".encode())

    pins = {"ed/en/*.json": listed("ed/en/0000.json"), "wow/en/*.json": listed("wow/en/1000.json")}
    online("duo", files=pins, source=f"{server.url}/again/duo")
    first, second = conversations("duo")
    assert [speaker for speaker, _ in first.messages] == ["bot", "user"]
    assert first.columns["participant"] == second.columns["participant"] == "p001"
    assert duo_ratings().to_numpy().tolist() == [
        ["0000", "user", 4],
        ["0000", "third party 1", 1],
        ["0000", "third party 2", 3],
        ["1000", "user", 4],
    ]
    assert not (locate("duo") / "wow" / "ja").exists()


def test_persona_chat_means_our_sessions_unless_the_whole_is_asked_for(online, server, monkeypatch):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w:gz") as archive:
        for split in ("train", "valid", "test"):
            chats = (f"1 your persona: i ski.\n2 {split} {n} ?\tyes .\t\tno|yes .\n" for n in "ab")
            body = "".join(chats).encode()
            member = tarfile.TarInfo(f"personachat/{split}_self_original.txt")
            member.size = len(body)
            archive.addfile(member, io.BytesIO(body))
    server.files["persona_chat"] = packed.getvalue()
    monkeypatch.setattr(downloads, "PERSONA_CHAT_SHA256", sha256(packed.getvalue()))

    ours = [["valid a ?", "yes ."], ["test a ?", "yes ."]]
    assert texts("persona_chat") == ours
    assert len(load("persona_chat", "light", whole=True)) == 6
    assert texts("persona_chat", whole=True)[:2] == texts("persona_chat") == ours
    assert len(load("persona_chat", "light")) == 1966
    with pytest.warns(StylelibWarning, match="vectorized afresh"):
        assert len(load("persona_chat", "light", keep_text=True).text) == 4


@pytest.fixture
def hub(online, tmp_path, monkeypatch):
    """Writes a small data set where the registry looks for it, for `datasets` to load."""
    import datasets

    # Even for local files, `datasets` would otherwise report the use to its makers.
    monkeypatch.setattr(datasets.config, "HF_HUB_OFFLINE", True)
    monkeypatch.setattr(datasets.config, "HF_UPDATE_DOWNLOAD_COUNTS", False)
    monkeypatch.setattr(datasets.config, "HF_DATASETS_CACHE", tmp_path / "arrow")
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)

    def write(name, **splits):
        folder = tmp_path / "hub" / name
        folder.mkdir(parents=True)
        for split, rows in splits.items():
            datasets.Dataset.from_list(rows).to_parquet(folder / f"{split}.parquet")

    return write


def test_daily_dialog_from_the_hub(hub):
    splits = {name: [{"dialog": [f"{name} , Jim ? ", " I ’ m in . "]}] for name in SPLITS}
    hub("daily_dialog", **splits)
    with provenance.tracking() as ledger:
        assert texts("daily_dialog") == [[f"{name} , Jim ?", "I ’ m in ."] for name in SPLITS]
    assert ledger["daily_dialog"].sha256 != fingerprint("daily_dialog")


def test_empathetic_dialogues_from_the_hub_in_the_order_of_their_keys(hub):
    def row(key, said):
        lines = [{"role": "user", "content": said}, {"role": "assistant", "content": "NA"}]
        return {"conv_id": key, "situation": "not a turn", "conversations": lines}

    hub(
        "empathetic_dialogues",
        train=[row("hit:10_conv:20", 'Well_comma_ "no"')],
        valid=[row("hit:9_conv:18", "Two\nlines")],
    )
    assert texts("empathetic_dialogues") == [["Two\nlines", "NA"], ['Well, "no"', "NA"]]


def test_blended_skill_talk_from_the_hub_without_its_seeds(hub):
    def row(name):
        typed = {"free_messages": [name, "third"], "guided_messages": ["second"]}
        return {"previous_utterance": ["seed", "seed"], **typed}

    hub("blended_skill_talk", **{name: [row(name)] for name in SPLITS})
    assert texts("blended_skill_talk") == [[name, "second", "third"] for name in SPLITS[1:]]
    assert len(texts("blended_skill_talk", whole=True)) == 3


def test_formality_ratings_from_the_hub(hub):
    rows = [
        {"domain": genre, "avg_score": score, "sentence": f"Café {genre}."}
        for genre, score in (("answers", -1.5), ("blog", 0.0), ("email", 0.5), ("news", 2.0))
    ]
    hub("pavlick_formality", train=rows[:3], test=rows[3:])
    ratings = read_ratings(locate("pavlick_formality"))
    assert ratings["formality"].tolist() == [-1.5, 0.0, 0.5, 2.0]
    assert ratings["text"][0] == "Café answers."


def test_other_columns_on_the_hub_are_an_error(hub):
    hub("daily_dialog", **{name: [{"utterances": ["Hello"]}] for name in SPLITS})
    with pytest.raises(StylelibError, match=r"not laid out as we expect.*dialog"):
        conversations("daily_dialog")


def test_a_data_set_that_the_hub_lacks_is_unavailable(hub):
    with pytest.raises(DataUnavailableError, match="could not be had from the hub"):
        conversations("daily_dialog")


def test_without_the_hub_extra_the_text_is_unavailable(online, monkeypatch):
    monkeypatch.setitem(sys.modules, "datasets", None)
    with pytest.raises(DataUnavailableError, match=r"\.\[hub\]"):
        conversations("daily_dialog")
