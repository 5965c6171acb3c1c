"""When a part is missing, the error shows the fields, and naming them makes the log read."""

import json

import pytest

from stylelib.core.errors import StylelibError
from stylelib.logs import read_logs
from tests.logs.writers import lines, said, table

CHATS = [
    [("user", "my hive is quiet today"), ("bot", "Is it cold where you are?")] * 2,
    [("user", "do you sell smokers"), ("bot", "Yes, in two sizes.")] * 2,
]
FLAT = [(f"k{i}", who, text) for i, chat in enumerate(CHATS) for who, text in chat]
NAME = {"user": "Kit", "bot": "Buzz"}


def chats(message, holder=lambda messages: {"messages": messages}):
    return lines(holder([message(*each) for each in chat]) for chat in CHATS)


@pytest.mark.parametrize(
    ("content", "options"),
    [
        (
            chats(lambda who, text: {"sender": NAME[who], "sender_class": who, "text": text}),
            ["speaker=sender_class"],
        ),
        (
            chats(lambda who, text: {"by": {"acct": {"tier": who}}, "content": text}),
            ["speaker=by.acct.tier"],
        ),
        (chats(lambda who, text: {"role": who, "lang": "en", "said": text}), ["text=said"]),
        (
            chats(lambda who, text: {"w": who, "t": text}, lambda held: {"a": {"b": {"c": held}}}),
            ["speaker=w", "text=t"],
        ),
        (
            table([("lang", "Ref", "role", "text"), *(("en", *row) for row in FLAT)]),
            ["session=Ref"],
        ),
        (
            table([("Case's no", "Which side", "What was said"), *FLAT]),
            ["speaker=Which side", "text=What was said", "session=Case's no"],
        ),
        (
            table(
                [("uid", "room", "in", "out")]
                + [(n, FLAT[n][0], FLAT[n][2], FLAT[n + 1][2]) for n in range(0, 8, 2)]
            ),
            ["prompt=in", "reply=out", "session=room"],
        ),
        (
            table([("chat_id", "blob"), *((k, json.dumps({"by": w, "x": t})) for k, w, t in FLAT)]),
            ["speaker=blob.by", "text=blob.x"],
        ),
    ],
    ids=range(8),
)
def test_a_refusal_shows_the_fields_and_naming_them_works(content, options, saved, cli):
    status, out, error = cli("convert", path := saved(content))
    assert (status, out) == (2, "")
    for part, _, field in (option.partition("=") for option in options):
        assert repr(field) in error
        assert f"--column {part}=NAME" in error or part == "session"
    typed = [f"--column={option}" for option in options]
    assert said(saved(cli("convert", path, *typed)[1], "out")) == CHATS


def test_a_mistyped_column_is_shown_the_others(saved):
    path = saved(table([("session", "role", "said"), *FLAT]))
    with pytest.raises(StylelibError, match=r"no column 'sayd'.*'said'"):
        read_logs(path, columns={"text": "sayd"})


def test_a_path_may_start_with_an_envelope():
    records = [{"session": k, "role": w, "payload": {"said": t}} for k, w, t in FLAT]
    assert said(records, columns={"text": "payload.said"}) == CHATS


def test_a_refusal_prints_no_values(saved):
    files = [
        {"filename": f"{kind}-000.zip", "export_url": "https://example.com/secret"}
        for kind in ("projects", "conversations")
    ]
    manifest = json.dumps({"instructions": "Download each file.", "data_files": files})
    with pytest.raises(StylelibError, match=r"'data_files' has 'filename', 'export_url'") as caught:
        read_logs(saved(manifest))
    assert "secret" not in str(caught.value)
