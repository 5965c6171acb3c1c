"""Logs as help desks, tracing tools and spreadsheets leave them."""

import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from stylelib import read_logs
from stylelib.core.errors import StylelibError

CHATS = [
    ["hi", "Hello!", "where is it", "On its way.", "thanks", "Any time."],
    ["hi", "Hello!", "cancel it", "Done."],
    ["refund please", "Of course."],
]


def texts(log):
    return [[message.text for message in chat.messages] for chat in log]


def listed(chat):
    return [{"role": ("user", "assistant")[n % 2], "content": text} for n, text in enumerate(chat)]


def requests(chats=CHATS):
    return [
        {"id": f"call-{n}-{end}", "input": listed(chat[:end]), "output": chat[end]}
        for n, chat in enumerate(chats)
        for end in range(1, len(chat), 2)
    ]


def table(rows):
    file = io.StringIO()
    csv.writer(file).writerows(rows)
    return file.getvalue()


@given(st.permutations(requests()))
def test_requests_with_no_key_are_joined_in_any_order(records):
    log = read_logs(records)
    assert sorted(texts(log)) == sorted(CHATS)
    assert len({chat.key for chat in log}) == 3
    assert "joined by the history" in log.account.cautions.pop()


@pytest.mark.parametrize("seed", range(4))
def test_a_sample_of_requests_is_of_whole_chats(seed):
    (chat,) = texts(read_logs(requests(CHATS[::2]), sample=1, seed=seed))
    assert chat in CHATS


def test_two_people_who_open_alike_stay_two():
    chats = zip("ab", (CHATS[0], CHATS[0][:2]), strict=True)
    records = [call | {"user_id": who} for who, chat in chats for call in requests([chat])]
    assert texts(read_logs(records)) == [CHATS[0], CHATS[0][:2]]


@pytest.mark.parametrize("step", [1, -1], ids=["oldest first", "newest first"])
@pytest.mark.parametrize("key", [{}, {"session": "s"}], ids=["no key", "key"])
def test_a_reply_that_was_not_kept_does_not_double_the_history(key, step):
    records = [call | key for call in requests(CHATS[:1])]
    records[1]["output"] = "A first try."
    assert texts(read_logs(records[::step])) == CHATS[:1]


@given(st.lists(st.lists(st.sampled_from("ab"), min_size=1, max_size=6), min_size=1, max_size=6))
def test_however_records_overlap_every_message_is_kept_or_counted(chats):
    log = read_logs([{"session": "s", "messages": listed(chat)} for chat in chats])
    assert len(texts(log)[0]) + log.account.left_out.total() == sum(map(len, chats))


def test_chats_saved_again_as_they_grew_get_a_caution():
    grown = [{"messages": listed(CHATS[0][:end])} for end in (3, 4, 5, 6)]
    assert "start of another" in read_logs(grown).account.cautions.pop()
    assert not read_logs([{"messages": listed(chat)} for chat in CHATS]).account.cautions


@pytest.mark.parametrize(
    "wrap",
    [
        str,
        json.dumps,
        lambda text: json.dumps({"role": "assistant", "content": text}),
        lambda text: json.dumps({"choices": [{"message": {"content": text}}]}),
    ],
    ids=["plain", "string", "message", "completion"],
)
def test_a_table_of_requests_may_hold_the_reply_as_json(saved, wrap):
    rows = [("s", json.dumps(call["input"]), wrap(call["output"])) for call in requests(CHATS[:1])]
    assert texts(read_logs(saved(table([("sessionId", "input", "output"), *rows])))) == CHATS[:1]


def test_a_trace_may_hold_its_input_and_output_as_json_strings(saved):
    rows = [("s", json.dumps("hi\nthere"), json.dumps("Olá!")), ("s", '"Quoted"', "Plain.")]
    log = read_logs(saved(table([("sessionId", "input", "output"), *rows])))
    assert texts(log) == [["hi\nthere", "Olá!", '"Quoted"', "Plain."]]


@pytest.mark.parametrize("key", ["NULL", "undefined", "#N/A"])
def test_a_key_that_stands_for_a_gap_gets_a_caution(key):
    log = read_logs([{"session": key, "role": "user", "text": "hi"}])
    assert "word for a gap" in log.account.cautions.pop()


def test_a_proxy_keeps_the_reply_in_a_response_body():
    answer = {"choices": [{"message": {"content": "Hello!"}, "finish_reason": "stop"}]}
    record = {"request_body": {"messages": listed(["hi"])}, "response_body": answer}
    assert texts(read_logs([record])) == [["hi", "Hello!"]]


def test_intercom_keeps_its_first_message_and_loses_its_notes():
    parts = [
        {"part_type": kind, "body": body, "author": {"type": who}}
        for kind, who, body in [("note", "admin", "A VIP"), ("comment", "bot", "Hello!")]
    ]
    first = {"type": "conversation", "body": "hi", "author": {"type": "lead"}}
    chat = {"id": "7", "source": first, "conversation_parts": {"conversation_parts": parts}}
    assert texts(read_logs([chat])) == [["hi", "Hello!"]]


@pytest.mark.parametrize("public", ["false", None])
def test_an_agent_who_only_leaves_notes_is_not_said_to_answer(public):
    rows = [
        (1, "customer", "hi", public),
        (1, "bot", "Hello!", public),
        (1, "agent", "Watch this one.", "true"),
        (2, "agent", "A ticket with nothing but a note.", "true"),
    ]
    log = read_logs(
        [dict(zip(("ticket", "role", "text", "private"), r, strict=True)) for r in rows]
    )
    assert texts(log) == [["hi", "Hello!"]]
    assert (log.account.left_out, log.account.cautions) == ({"private notes": 2}, set())


@pytest.mark.parametrize(("flag", "said", "note"), [("Public", "TRUE", "FALSE"), ("private", 0, 1)])
def test_a_help_desks_private_notes_are_left_out(saved, flag, said, note):
    rows = [
        ("Ticket ID", "Author role", "Comment", flag),
        (1, "End-user", "hi", said),
        (1, "Agent", "A VIP", note),
        (1, "Agent", "Hello!", said),
        (2, "End-user", "the whole ticket is private", note),
    ]
    log = read_logs(saved(table(rows)))
    assert texts(log) == [["hi", "Hello!"], ["the whole ticket is private"]]
    assert log.account.left_out == {"private notes": 1}


@pytest.mark.parametrize(
    "line", ["(10:02:03) {}: {}", "[2025-03-01 10:02] {}: {}", "{} (9:02 am): {}"]
)
def test_a_transcript_may_give_times(line):
    transcript = f"{line.format('Visitor', 'hi')}\n{line.format('Bot', 'Hello!')}"
    record = {"name": "Al", "comment": "A good chat.", "transcript": transcript}
    assert texts(read_logs([record])) == [["hi", "Hello!"]]


@pytest.mark.parametrize("key", ["2.15468E+14", "2,15E+11", "1E+15"])
def test_keys_that_a_spreadsheet_rounded_are_refused(saved, key):
    with pytest.raises(StylelibError, match="line 2: a spreadsheet has rounded"):
        read_logs(saved(table([("session", "role", "text"), (key, "user", "hi")])))


def test_a_message_that_a_spreadsheet_lost_is_counted(saved):
    log = read_logs(saved("session,role,text\n12E45,user,hi\n12E45,bot,#NAME?\n"))
    assert (texts(log), log.account.left_out.total()) == ([["hi"]], 1)


@pytest.mark.parametrize(
    ("source", "options", "message"),
    [
        (io.StringIO("role,text"), {}, "Pass a path"),
        ("s3://bucket/chats.csv", {}, "not downloaded"),
        ([], {"columns": ["text"]}, "mapping of parts"),
    ],
)
def test_a_wrong_kind_of_argument_is_named(source, options, message):
    with pytest.raises(StylelibError, match=message):
        read_logs(source, **options)
