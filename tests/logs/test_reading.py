"""What real files hold beyond their layout, and what must never be guessed."""

import gzip
import json
import tracemalloc
import zipfile
from random import Random

import openpyxl
import pandas as pd
import pytest

from stylelib.core.errors import StylelibError
from stylelib.logs import options, read_logs, session_columns
from tests.logs.writers import chatgpt, lines, said, table

HEADER = "session,speaker,text\n"
PAIR = [("user", "hi"), ("bot", "hello")]
LISTED = [{"role": "user", "content": "hi"}, {"role": "assistant", "content": "hello"}]
ROWS = [{"session": "a", **message} for message in LISTED]


@pytest.mark.parametrize(
    "content",
    [
        json.dumps(LISTED),
        json.dumps([LISTED]),
        json.dumps({"a": LISTED}),
        json.dumps({"conversations": [{"id": "a", "messages": LISTED}]}, indent=1),
        json.dumps({"data": ROWS, "next": None}),
        "```json\n// from staging\n" + json.dumps(ROWS, indent=1) + "\n```\n",
        pd.DataFrame(ROWS).to_json(),
        pd.DataFrame(ROWS).to_json(orient="split"),
        pd.DataFrame(ROWS).to_csv(),
        pd.DataFrame({"id": ["a"], "messages": [LISTED]}).to_csv(),
        lines([{"messages": {"role": ["user", "bot"], "content": ["hi", "hello"]}}]),
        lines(
            [
                {
                    "request": {"messages": LISTED[:1]},
                    "response": {"choices": [{"message": LISTED[1]}]},
                }
            ]
        ),
        lines({"type": m["role"], "sessionId": "a", "message": m} for m in LISTED),
        lines(
            [
                {
                    "messages": [
                        {"type": k, "data": {"content": t}}
                        for k, t in (("human", "hi"), ("ai", "hello"))
                    ]
                }
            ]
        ),
        json.dumps({"id": "a", "messages": dict(zip("xy", LISTED, strict=True))}),
        json.dumps(LISTED[0] | {"replies": LISTED[1:]}),
        "User: hi\n\nAssistant: hello\n",
        "Customer: Acme\nsession,role,text\na,user,hi\na,bot,hello\n",
        "session;role;text;Stars (1,2,3,4,5)\na;user;hi;\na;bot;hello;\n",
        "session,role,text,Took (h;m;s;ms;us)\na,user,hi,\na,bot,hello,\n",
        '"session"|"role"|"text"|"a, b"\n"a"|"user"|"hi"|""\n"a"|"bot"|"hello"|""\n',
        'id,transcript\na,"Customer: hi\nAgent: hello"\n',
        "chat,is_bot,body\na,FALSE,hi\na,TRUE,hello\n",
        "session,source,message,response\na,web,hi,hello\n",
        "index,session,role,text,ts\n0,a,bot,hello,1750000001\n1,a,user,hi,1750000000\n",
        'session,role,text,note\na,user,hi,"see\n[1]\n"\na,bot,hello,\n',
        "session,turn,role,text\na,1,bot,hello\na,0,system,Be kind.\na,0,user,hi\n",
        "session,User,Bot\na,hi,hello\n",
        'sep=,\nsession, role, text\na, user, "hi"\nsession, role, text\na, bot, hello\n',
        "session,sender,role,text\na,Claude,user,hi\na,Ada,assistant,hello\n",
        "session,role,type,text\na,user,message,hi\na,bot,note,VIP\na,bot,message,hello\n",
        'session,role,text,""";"""\na,user,hi,1\na,bot,hello,2\n',
        'session;"a;b";role;text\na;1;user;hi\na;2;bot;hello\n',
        "会话记录\nsession,role,text\na,user,hi\na,bot,hello\n".encode("utf-16-le"),
        "一月\nsession,role,text\na,user,hi\na,bot,hello\n".encode("utf-16-be"),
    ],
)
def test_other_spellings_of_one_chat(content, saved):
    assert said(saved(content)) == [PAIR]


@pytest.mark.parametrize("text", ["caf\xe9", "\x1b[1mso\x1b[0m £5", "a\x01b", "itâ€™s “é” à é"])
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16-le", "utf-16-be", "utf-32"])
def test_text_that_misleads_encoding_detectors(text, encoding, saved):
    assert said(saved(f"{HEADER}a,user,{text}\n".encode(encoding))) == [[("user", text)]]


def test_only_a_byte_order_mark_overrules_the_encoding_that_is_named(saved):
    text = f"一月\n{HEADER}a,user,hi\na,bot,hello\n"  # Its first byte is NUL, as in big-endian.
    assert said(saved(text.encode("utf-16-le")), encoding="utf-16-le") == [PAIR]
    assert said(saved(text.encode("utf-16")), encoding="cp1252") == [PAIR]


def test_tables_in_memory():
    frame = pd.DataFrame({"Session": [7.0, 7.0, 7.0], "role": ["user", "bot", "bot"]})
    frame["text"] = pd.array(["hi", "hello", None], dtype="string")
    log = read_logs(frame.set_index("Session"))
    assert [(chat.key, list(chat.messages)) for chat in log] == [("7", PAIR)]
    assert log.account.left_out == {"messages with no text": 1}


@pytest.mark.model
def test_a_hub_data_set():
    import datasets

    data = datasets.Dataset.from_list([{"messages": LISTED}])
    assert said(data) == said(data.to_pandas()) == [PAIR]
    with pytest.raises(StylelibError, match="one split"):
        read_logs(datasets.DatasetDict(train=data))


def test_an_export_in_shards_is_read_without_its_uploads(tmp_path):
    with zipfile.ZipFile(path := tmp_path / "export.zip", "w") as archive:
        for shard in range(2):
            text = chatgpt([PAIR], Random(0)).replace('"g0"', f'"g{shard}"')
            archive.writestr(f"conversations-00{shard}.json", text)
        archive.writestr("user.json", "{}")
        archive.writestr("file-1-upload.csv", HEADER + "z,user,not a chat\n")
        archive.writestr("__MACOSX/._conversations-000.json", b"\0\5")
    assert said(path) == [PAIR, PAIR]
    assert read_logs(path).account.left_out["other files"] == 2


def test_a_folder_of_overlapping_days(saved):
    head = "session,role,text,time\n"
    saved(head + "a,bot,hello,2025-01-02 00:01\n", "logs/day10.csv")
    saved(head + "a,user,hi,2025-01-01 23:59\na,bot,hello,2025-01-02 00:01\n", "logs/day9.csv")
    folder = saved("Exported by hand.", "logs/notes.txt").parent
    assert said(folder) == [PAIR]
    assert "no chats were recognised" in " ".join(read_logs(folder).account.cautions)


def test_files_that_each_number_their_chats_do_not_mix(saved):
    for name in "ab":
        path = saved(lines([{"id": 1, "messages": LISTED}]), f"logs/{name}.jsonl")
    assert said(path.parent) == [PAIR, PAIR]


def test_requests_that_repeat_the_history_count_it_once(saved):
    chat = [*LISTED, {"role": "user", "content": "bye"}, {"role": "assistant", "content": "ciao"}]
    path = saved(lines({"session_id": "a", "messages": chat[:end]} for end in (1, 3, 4)))
    assert said(path) == [[*PAIR, ("user", "bye"), ("bot", "ciao")]]


def test_sheets(tmp_path):
    book = openpyxl.Workbook()
    book.active.append(["Read me"])
    for title in ("May", "June"):
        sheet = book.create_sheet(title)
        for row in [("session", "role", "text"), (title, "user", 7)]:
            sheet.append(row)
    book.save(path := tmp_path / "book.xlsx")
    assert said(path) == [[("user", "7")]] * 2
    assert [chat.key for chat in read_logs(path, sheet="June")] == ["June"]


@pytest.mark.parametrize(
    ("early", "late"),
    [
        ("2025-03-01T12:00:00+05:00", "2025-03-01T08:00:00Z"),
        ("1/13/2025 11:59 AM", "1/13/2025 12:01 PM"),
        ("31.12.24 23:59", "1.1.25 0:01"),
        ("Mar 9, 2025 9:05 pm", "March 10, 2025 8:00 am"),
        ("Sat Mar 01 2025 12:00:00 GMT+0500 (PKT)", "Sat Mar 01 2025 08:00:00 GMT+0000 (UTC)"),
        ("999999999000", "1000000000"),
        ("45700,25", "45700,5"),
        ("9:59", "10:00"),
        ("23:59:30", "00:00:10"),
    ],
)
def test_times(early, late, saved):
    rows = [
        ("session", "role", "text", "time"),
        ("a", "bot", "hello", late),
        ("a", "user", "hi", early),
    ]
    assert said(saved(table(rows))) == [PAIR]


def test_a_date_beside_a_time_and_newest_first_with_ties(saved):
    rows = "a,user,bye,2025-01-02,08:00\na,bot,hello,2025-01-01,09:00\na,user,hi,2025-01-01,09:00\n"
    assert said(saved("session,role,text,date,time\n" + rows)) == [[*PAIR, ("user", "bye")]]


def test_a_time_that_may_be_a_duration_gets_a_caution(saved):
    log = read_logs(saved("session,role,text,time\na,user,hi,3.1\na,bot,hello,0.8\n"))
    assert "--column time=" in " ".join(log.account.cautions)


def test_dates_either_way_round(saved, cli):
    path = saved("session,role,text,date\na,user,hi,02/01/2025\na,bot,hello,01/02/2025\n")
    with pytest.raises(StylelibError, match=r"line 2.*02/01/2025.*--dates day-first"):
        read_logs(path)
    assert said(path, dates="day-first") == [PAIR]
    assert said(path, dates="month-first") == [PAIR[::-1]]
    assert said(saved(cli("convert", path, "--dates", "day-first")[1], "out")) == [PAIR]
    same_day = saved(
        "session,role,text,date\na,user,hi,02/01/2025 9:00\na,bot,hello,02/01/2025 9:01"
    )
    assert "--dates" in str(read_logs(same_day).account)


def test_speakers_named_by_keys(saved):
    path = saved(HEADER + "a,k17,hi\na,x9,hello\na,system,ping\n")
    with pytest.raises(StylelibError, match=r"'k17', 'x9'.*--bot NAME"):
        read_logs(path)
    assert said(path, bot="X9") == said(path, user=["k17"]) == [PAIR]
    assert said(path, bot="system", ignore="x9") == [[("user", "hi"), ("bot", "ping")]]
    with pytest.raises(StylelibError, match="no speaker is called that"):
        read_logs(path, bot="x8")


@pytest.mark.parametrize(
    ("content", "message", "remedy"),
    [
        ("ref,role,text\n1,user,hi\n1,bot,hello\n", "--column session=NAME", {"session": "ref"}),
        ("session,a,b\n1,user,hi\n1,bot,hello\n", "'a', 'b'", {"speaker": "A", "text": "b"}),
        ("session,q,r\n1,hi,hello\n", "--column prompt=", {"prompt": "q", "reply": "r"}),
        (
            "session,role,text,time\n1,user,hi,soon\n1,bot,hello,later\n",
            "line 2.*'soon'",
            {"time": ""},
        ),
        (
            "session,role,text,date\n1,user,hi,13/1/25\n1,bot,hello,1/14/25\n",
            "both ways",
            {"time": ""},
        ),
    ],
)
def test_what_cannot_be_told_names_the_option_that_settles_it(content, message, remedy, saved, cli):
    with pytest.raises(StylelibError, match=message):
        read_logs(path := saved(content))
    assert said(path, columns=remedy) == [PAIR]
    flags = [f"--column={part}={name}" for part, name in remedy.items()]
    assert said(saved(cli("convert", path, *flags)[1], "out")) == [PAIR]


def test_a_log_of_users_alone(saved):
    path = saved("session,text\na,hi\na,anyone?\n")
    with pytest.raises(StylelibError, match="--column speaker= if users wrote"):
        read_logs(path)
    assert read_logs(path, columns={"speaker": ""}).account.user_turns == 2
    with pytest.raises(StylelibError, match="no column 'who'"):
        read_logs(path, columns={"speaker": "who"})


@pytest.mark.parametrize(
    "content",
    [
        HEADER + "a,user,hi\na,bot,one, two\na,bot,hello\n",
        HEADER + 'a,user,hi\na,bot,"oops\na,bot,hello\n',
        HEADER + "a,user,hi\na,bo\na,bot,hello\n",
        HEADER + "a,user,hi\n,bot,lost\na,bot,hello\n",
        HEADER + "a,user,hi\na,,lost\na,bot,hello\n",
        (HEADER + "a,user,hi\na,bot,éé").encode() + b"\xff\na,bot,hello\n",
        "\n" + lines(ROWS[:1]) + '{"session": "a", "ro\n' + lines(ROWS[1:]),
        "\n" + lines([ROWS[0], 42, ROWS[1]]),
        "\n" + lines([ROWS[0], LISTED[0], ROWS[1]]),
        "\n" + lines(ROWS[:1]) + "[" * 800 + "]" * 800 + "\n" + lines(ROWS[1:]),
        "\n" + lines(ROWS[:1]) + "[" * 100_000 + "\n" + lines(ROWS[1:]),
        HEADER + "a,user,hi\na,bot," + "x" * 1_000_001 + "\na,bot,hello\n",
    ],
    ids=range(12),
)
def test_a_broken_line_is_named_or_counted(content, saved):
    with pytest.raises(StylelibError, match=r"chats, line 3: .*--skip-broken"):
        read_logs(path := saved(content))
    assert said(path, skip_broken=True) == [PAIR]
    assert read_logs(path, skip_broken=True).account.left_out == {"broken lines": 1}


def test_a_long_array_is_read_across_buffers_and_its_damage_is_placed(saved, monkeypatch):
    monkeypatch.setattr("stylelib.logs.json_records.CHUNK", 37)
    text = json.dumps([{"id": i, "messages": LISTED} for i in range(50)], indent=1)
    assert said(saved(text)) == [PAIR] * 50
    damaged = text.replace('"id": 40,', '"id": 40')
    with pytest.raises(json.JSONDecodeError) as reference:
        json.loads(damaged)
    with pytest.raises(StylelibError, match=f"line {reference.value.lineno}:"):
        read_logs(saved(damaged))


def test_limits(saved, monkeypatch):
    assert said(saved(HEADER + "a,user," + "x" * 1_000_000)) == [[("user", "x" * 1_000_000)]]
    monkeypatch.setattr(options, "RATIO_FROM", 10**6)
    with zipfile.ZipFile(path := saved(b"", "bomb.zip"), "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("chats.json", b" " * 10**7)
    for bomb in (path, saved(gzip.compress(b" " * 10**7))):
        with pytest.raises(StylelibError, match="unpacks to over"):
            read_logs(bomb)
    monkeypatch.setattr(options, "MAX_RECORD", 1000)
    for content in (HEADER + 'a,user,"' + "x\n" * 1000, '[{"text": "' + "x" * 10**7):
        with pytest.raises(StylelibError, match="longer than the limit"):
            read_logs(saved(content))


@pytest.mark.parametrize(
    ("content", "message"),
    [(b"", "no messages"), (b"PAR1\0", "Parquet"), (b"\x89PNG\0\0\0" + b"x" * 99, "not text")],
)
def test_what_is_not_a_log(content, message, saved):
    with pytest.raises(StylelibError, match=message):
        read_logs(saved(content))


def test_columns_survive_conversion(saved, cli):
    rows = [
        ("conversation_id", "role", "speaker", "message", "model", "type", "user_id", "zip"),
        ("a", "user", "Ada", "hi", "", "", "u1", "007"),
        ("a", "bot", "Helper", "hello", "small", "text", "b0", "007"),
    ]
    (chat,) = read_logs(path := saved(table(rows)))
    assert (chat.columns["model"], chat.columns["zip"]) == ((None, "small"), "007")
    assert session_columns(chat).items() >= {"model": "small", "participant": "u1"}.items()
    status, out, err = cli("convert", path)
    first = json.loads(out.splitlines()[0])
    assert (status, first["speaker"], first["speaker (column)"]) == (0, "user", "Ada")
    assert list(read_logs(saved(out, "out"))) == [chat]
    assert "Read 1 session and 2 messages" in err
    assert "warning: This log is small" in err
    assert "warning: These sessions are short" in err


def _crowd(sessions):
    for turn in (2, 0, 1):
        for key in range(sessions):
            yield {"session": key, "turn": turn, "role": "user", "text": f"{key}.{turn}"}


def test_a_sample_is_whole_sessions_seeded_and_even():
    def drawn(rows, seed):
        return {chat.key: chat.messages for chat in read_logs(rows, sample=20, seed=seed)}

    first = drawn(_crowd(100), 0)
    assert len(first) == 20
    assert all([m.text for m in first[key]] == [f"{key}.{t}" for t in range(3)] for key in first)
    assert first == drawn(reversed(list(_crowd(100))), 0) != drawn(_crowd(100), 1)
    early = sum(int(key) < 50 for seed in range(20) for key in drawn(_crowd(100), seed))
    assert 160 < early < 240
    assert read_logs(_crowd(100), sample=20).account.left_out["messages outside the sample"] == 240
    assert len(read_logs(_crowd(5), sample=20)) == 5


def test_sampling_takes_no_more_memory_for_a_larger_log():
    def peak(sessions):
        tracemalloc.start()
        read_logs(_crowd(sessions), sample=10)
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    assert peak(4000) < 1.5 * peak(400) + 50_000


@pytest.mark.parametrize("damaged", [b"one", b"two", b"three"])
@pytest.mark.parametrize(
    "content",
    [
        HEADER + 'a,user,hi\na,bot,"éé one\ntwo\nthree"\na,bot,hello\n',
        "\nUser: hi\nBot: éé one\ntwo éé\nthree\nBot: hello\n",
    ],
    ids=["table", "transcript"],
)
def test_a_damaged_byte_takes_its_whole_message_and_no_other(content, damaged, saved):
    path = saved(content.encode().replace(damaged, damaged + b"\xff"))
    with pytest.raises(StylelibError, match=r"chats, line 3: .*--encoding"):
        read_logs(path)
    assert said(path, skip_broken=True) == [PAIR]
    assert read_logs(path, skip_broken=True).account.left_out == {"broken lines": 1}
