import weakref

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from stylelib import vectorizers
from stylelib.core.dialogue import Conversation, Message
from stylelib.core.errors import StylelibError, StylelibWarning
from stylelib.datasets import conversations, load
from stylelib.datasets.corpora import SAMPLE
from stylelib.logs import read_logs
from stylelib.replays.results import replay

pytestmark = pytest.mark.filterwarnings("ignore::stylelib.StylelibWarning")


def chat(key, *lines, **columns):
    speakers = {"U": "user", "B": "bot"}
    return Conversation(key, tuple(Message(speakers[s[0]], s[2:]) for s in lines), columns)


CHATS = [
    chat("a", "U Hi there", "B hi there", "U hi  THERE", "B Yes?", "B Go on.", shop="north"),
    chat("empty"),
    chat("b", "B Welcome!", "U Hi there", shop="south"),
]
ROWS = [
    {"session": one.key, "speaker": speaker, "text": text, **one.columns}
    for one in CHATS
    for speaker, text in one.messages
]


def test_conversations_become_flat_arrays():
    data = load(CHATS, "light", keep_text=True)
    assert data.offsets.tolist() == [0, 4, 6]
    assert data.is_user.tolist() == [True, False, True, False, False, True]
    assert data.words.tolist() == [2, 2, 2, 3, 1, 2]
    assert data.repeat.tolist() == [False, False, True, False, False, False]
    assert data.text[3] == "Yes?\nGo on."
    assert data.sessions.to_dict("list") == {"session": ["a", "b"], "shop": ["north", "south"]}
    np.testing.assert_array_equal(data.vectors, vectorizers.get("light").transform(data.text))
    np.testing.assert_array_equal(data.baseline, data.vectors[[1, 3, 4]])
    assert load(CHATS, "light").text is None


@pytest.mark.parametrize("kind", ["path", "text", "frame", "hub", "log", "generator"])
def test_every_kind_of_source_gives_the_same(kind, tmp_path):
    path = tmp_path / "chats.csv"
    pd.DataFrame(ROWS).to_csv(path, index=False)
    source = {
        "path": lambda: path,
        "text": lambda: str(path),
        "frame": lambda: pd.DataFrame(ROWS),
        "hub": lambda: __import__("datasets").Dataset.from_list(ROWS),
        "log": lambda: read_logs(path),
        "generator": lambda: iter(CHATS),
    }[kind]()
    data, expected = load(source, "light"), load(CHATS, "light")
    np.testing.assert_array_equal(data.vectors, expected.vectors)
    assert data.sessions.equals(expected.sessions)


def test_a_small_log_is_doubted():
    with pytest.warns(StylelibWarning):
        load(pd.DataFrame(ROWS), "light")


def test_a_protocol_may_choose_the_vectorizer_only_if_the_caller_did_not():
    data = load(CHATS)
    assert data.vectorizer.name == "default"
    np.testing.assert_array_equal(data.revectorize("light").vectors, load(CHATS, "light").vectors)
    assert load(CHATS, "default").revectorize is None
    with pytest.raises(StylelibError, match="only once"):
        load(iter(CHATS)).revectorize("light")


def test_the_sample_as_a_log_replays_like_the_data_set():
    ours, theirs = (replay(load(s), protocol="published").summary() for s in ("sample", SAMPLE))
    pd.testing.assert_frame_equal(ours, theirs, atol=1e-4)


def test_conversations_are_not_held_in_memory():
    alive = weakref.WeakValueDictionary()
    most = 0

    def stream():
        nonlocal most
        for number in range(300):
            alive[number] = one = chat(str(number), f"U Order {number}?", "B On its way.")
            most = max(most, len(alive))
            yield one

    assert len(load(stream(), "light")) == 300
    assert most <= 3


@pytest.mark.parametrize("encoding", [None, "utf-16"])
def test_examples_give_the_persona_under_every_vectorizer(encoding, tmp_path):
    examples = replies = ["I’m glad to help.", "Good day!"]
    if encoding:
        examples = tmp_path / "replies.txt"
        examples.write_bytes("\r\n\r\n".join(replies).encode(encoding))
    data = load([chat("a", "U Hello", "U Anyone there?")], examples=examples)
    for each in (data, data.revectorize("light")):
        expected = vectorizers.get(each.vectorizer.name).transform(replies)
        np.testing.assert_array_equal(each.baseline, expected)


@given(size=st.integers(1, 14), seed=st.integers(0, 1000))
def test_a_sample_of_a_data_set_is_whole_sessions_of_it(size, seed):
    data = load("sample", sample=size, seed=seed).revectorize("light")
    expected = load(conversations("sample", sample=size, seed=seed), "light", keep_text=True)
    assert len(data) == min(size, 12)
    assert data.text == expected.text
    assert data.offsets.tolist() == expected.offsets.tolist()
    np.testing.assert_allclose(data.vectors, expected.vectors, atol=1e-5)


def test_a_file_may_have_a_bare_name(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name in ("chats", "sample"):
        pd.DataFrame(ROWS).to_json(name, orient="records", lines=True)
    assert [len(conversations(name)) for name in ("chats", "./sample", "sample")] == [2, 2, 12]


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        ("dailydialog", {}, "Did you mean 'daily_dialog'"),
        ("pavlick_formality", {}, "no conversations"),
        ("missing.csv", {}, "missing.csv"),
        ("study", {"vectorizer": "default"}, "no text"),
        ("study", {"examples": ["Hello."]}, "no text"),
        ("duo", {"vectorizer": "lite"}, "Did you mean 'light'"),
        ("duo", {"user": ["Human"]}, "Leave out `user`"),
        ("duo", {"sample": 0}, "sample must be"),
        ("duo", {"examples": [" "]}, "examples are empty"),
        ("duo", {"examples": "missing.txt"}, "missing.txt"),
        (CHATS, {"sample": 1}, "read already"),
        ([], {}, "no message"),
        ([CHATS[0], "Hello"], {}, "Expected a Conversation"),
        ([Conversation("a", (Message("assistant", "Hi"),))], {}, "'user' or 'bot'"),
    ],
)
def test_mistakes_are_named(source, options, message):
    with pytest.raises(StylelibError, match=message):
        load(source, **options)
