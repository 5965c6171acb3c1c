"""Only what was said is read, by the side that said it, and all other text is counted."""

import json
import sys

import pytest

from stylelib.core.errors import StylelibError
from stylelib.logs import read_logs
from tests.logs.writers import lines, parquet, said

ASKED = {"role": "user", "content": "hi"}
PAIR = [("user", "hi"), ("bot", "Hello.")]


def answered(**reply):
    return [{"messages": [ASKED, {"role": "assistant", **reply}]}]


def rows(*messages, **shared):
    return [{"session": "s", "role": role, "text": text, **shared} for role, text in messages]


def cautions(source, **options):
    return " ".join(read_logs(source, **options).account.cautions)


@pytest.mark.parametrize(
    ("reply", "left_out"),
    [
        ({"content": None, "refusal": "Hello."}, 0),
        ({"content": None, "audio": {"transcript": "Hello."}}, 0),
        ({"content": [{"type": "voice_note", "text": "Hello."}, {"type": "token_budget"}]}, 0),
        ({"content": '\ue200entity\ue202["word","Hello","a greeting"]\ue201.'}, 0),
        ({"content": "\ue200url\ue202Hello\ue202turn0\ue201.\ue200cite\ue202turn1\ue201"}, 0),
        ({"content": "Hello.", "entities": [{"type": "bold", "text": "Hello"}]}, 0),
        ({"content": "<think>Hm.</think>Hello."}, 1),
        ({"content": "Hello.", "reasoning_content": "Hm."}, 1),
        ({"parts": [{"text": "Hm.", "thought": True}, {"text": "Hello."}]}, 1),
        ({"content": [{"type": "reasoning_text", "text": "Hm."}, "Hello."]}, 1),
        ({"content": [{"type": "unheard_of", "content": "Data."}, "Hello."]}, 1),
        ({"content": "Hello.", "drafts": [{"text": "Hi."}, {"text": "Hey."}]}, 2),
        ({"content": {"choices": [{"text": "Hello."}, {"text": "Hey."}]}}, 1),
    ],
)
def test_a_reply_is_found_and_the_rest_is_counted(reply, left_out):
    assert said(answered(**reply)) == [PAIR]
    assert read_logs(answered(**reply)).account.left_out.total() == left_out


def test_a_user_who_pastes_thinking_said_it():
    assert said(rows(("user", "<think>a</think> why?"))) == [[("user", "<think>a</think> why?")]]


@pytest.mark.parametrize("kind", ["channel_join", "GuildMemberJoin", "user.left", "reasoning"])
@pytest.mark.parametrize("options", [{}, {"columns": {"speaker": "role"}}])
def test_a_notice_is_not_speech(kind, options):
    log = read_logs(rows(("user", "x"), type="message", subtype=kind) + rows(*PAIR), **options)
    assert [list(chat.messages) for chat in log] == [PAIR]
    assert log.account.left_out.total() == 1


def test_a_reply_after_a_tools_result_is_kept():
    call = {"messages": [ASKED, {"role": "tool", "content": "14 °C"}], "response": "Hello."}
    assert said([call]) == [PAIR]


def test_a_help_desks_user_is_its_staff_unless_it_has_another_word_for_them():
    desk = rows(("Contact", "hi"), ("User", "Hello."))
    assert said(desk) == [PAIR]
    assert "--user user" in cautions(desk)
    assert read_logs(desk).account.speakers == {"user": ["Contact"], "bot": ["User"]}
    assert said(desk, user="user") == [[("user", "hi"), ("user", "Hello.")]]
    assert "Both an agent and a bot" in cautions(desk + rows(("AgentBot", "Bye.")))
    assert [who for who, _ in said(desk + rows(("admin", "Bye.")))[0]] == ["user", "user", "bot"]


def test_two_speakers_who_both_come_out_as_users_get_a_caution():
    named = rows(("user", "hi"), name="Kit") + rows(("user", "Hello."), name="Desk")
    assert "two speakers" in cautions(named)
    assert "two speakers" in cautions(rows(("guest", "hi"), ("member", "Hello.")))
    assert said(named, bot="Desk") == [PAIR]
    assert not cautions(named, bot="Desk")
    assert not cautions(rows(*PAIR, *PAIR, name="Kit"))


def test_a_log_with_no_user_or_no_answer_gets_a_caution():
    assert "No message is a user's" in cautions(rows(("agent", "hi"), ("support", "Hello.")))
    apart = [{"sender_id": who, "event": who + "_message", "text": "x"} for who in ("user", "bot")]
    apart = [row | {"sender_id": f"k{place}"} for place, row in enumerate(apart)]
    assert "In no session do both sides speak" in cautions(apart)


def test_a_nested_tree_may_be_400_messages_deep(saved):
    tree = []
    for turn in reversed(range(400)):
        tree = [{"role": ("user", "bot")[turn % 2], "text": str(turn), "children": tree}]
    (chat,) = said(saved(json.dumps({"messagesTree": tree})))
    assert [text for _, text in chat] == [str(turn) for turn in range(400)]


def test_replies_from_both_sides_are_a_thread_and_from_the_bot_alone_are_tries():
    thread = [{"role": role, "text": "x"} for role in ("agent", "user", "agent")]
    assert len(said([ASKED | {"replies": thread}])[0]) == 4
    tries = [{"role": "bot", "text": text} for text in ("Hey.", "Hi.", "Hello.")]
    flat = [row | {"id": f"r{n}", "parent_id": "q"} for n, row in enumerate(tries)]
    for log in ([ASKED | {"replies": tries}], [[ASKED | {"id": "q", "parent_id": None}, *flat]]):
        assert said(log) == [PAIR]
        assert read_logs(log).account.left_out == {"messages on other branches": 2}


def test_a_thread_below_the_first_message_is_read_whole_however_it_is_stored():
    thread = [("user", "hi", None), ("bot", "Hello.", 0), ("user", "so", 1), ("bot", "Yes?", 1)]
    flat = [{"id": n, "parent_id": to, "role": r, "text": t} for n, (r, t, to) in enumerate(thread)]
    root, reply, *below = ({"role": role, "text": text} for role, text, _ in thread)
    nested = root | {"replies": [reply | {"replies": below}]}
    assert said([flat]) == said([nested]) == [[message[:2] for message in thread]]


def test_an_export_that_lacks_its_current_branch_gives_the_longest_and_says_so():
    def node(parent, role, text):
        return {"parent": parent, "message": {"author": {"role": role}, "content": text}}

    mapping = {"a": node(None, "user", "hi"), "b": node("a", "bot", "Hello.")}
    mapping |= {"c": node("b", "user", "bye"), "d": node("a", "bot", "A second try.")}
    export = [{"mapping": mapping, "current_node": "lost"}]
    assert said(export) == [[*PAIR, ("user", "bye")]]
    assert read_logs(export).account.left_out == {"messages on other branches": 1}
    assert "along the longest" in str(read_logs(export).account)


def test_an_edited_first_message_is_another_branch():
    top = {"role": "user", "parentMessageId": "0" * 32}
    reply = {"messageId": "c", "parentMessageId": "b", "role": "bot", "text": "Hello."}
    roots = [top | {"messageId": "a", "text": "hu"}, top | {"messageId": "b", "text": "hi"}]
    assert said([{"messages": [*roots, reply]}]) == [PAIR]
    assert said([{"messagesTree": [roots[0], roots[1] | {"children": [reply]}]}]) == [PAIR]


def response(own, previous, asked, reply):
    return {"id": own, "previous_response_id": previous, "input": asked, "output": reply}


def test_a_chain_of_responses_passes_through_tool_calls_and_leaves_its_retries():
    result = [{"type": "function_call_output", "output": "14 °C"}]
    calls = [
        response("d", "c", "bye", "Bye."),
        response("a", None, "hi", [{"type": "function_call", "name": "weather"}]),
        response("b", "a", result, [{"type": "function_call", "name": "again"}]),
        response("x", "b", result, "A first try."),
        response("c", "b", result, "Hello."),
        response("e", None, "other", "Chat."),
    ]
    expected = [[*PAIR, ("user", "bye"), ("bot", "Bye.")], [("user", "other"), ("bot", "Chat.")]]
    assert said(calls) == said(calls + calls[:1]) == expected
    assert read_logs(calls).account.left_out["messages on other branches"] == 1
    assert all(said(calls, sample=1, seed=seed)[0] in expected for seed in range(4))


def test_responses_that_continue_each_other_in_a_circle_lose_nothing():
    calls = [response("a", "b", "hi", "Hello."), response("b", "a", "hi", "Hello.")]
    assert said(calls) == [PAIR + PAIR]


def test_responses_that_repeat_the_history_are_still_joined_by_it():
    history = [ASKED, {"role": "assistant", "content": "Hello."}, ASKED]
    calls = [
        response("resp_1", None, history[:1], "Hello."),
        response("resp_2", None, history, "Hello."),
    ]
    assert said(calls) == [PAIR + PAIR]


def test_a_list_of_items_whose_order_cannot_be_seen_says_what_was_assumed(saved):
    items = [{"role": role, "content": text} for role, text in [("user", "bye"), *PAIR[::-1]]]
    path = saved(lines([{"object": "list", "data": items}]))
    assert said(path) == [[*PAIR, ("user", "bye")]]
    assert "--column time=" in cautions(path)
    assert said(path, columns={"time": ""}) == [[("user", "bye"), *PAIR[::-1]]]


def test_parquet_without_its_extra_names_it(saved, monkeypatch):
    path = saved(parquet([PAIR], None))
    monkeypatch.setitem(sys.modules, "pyarrow.parquet", None)
    with pytest.raises(StylelibError, match=r"\.\[parquet\]"):
        read_logs(path)


def test_a_list_of_replies_with_no_text_is_no_tree():
    assert said(rows(*PAIR, replies=[{"user": "U1", "ts": "17"}])) == [PAIR]


def test_responses_that_continue_none_keep_the_session_that_they_had():
    calls = [{"id": f"resp_{n}", "prompt": "hi", "reply": "Hello."} for n in range(2)]
    assert said(calls, columns={"session": ""}) == [PAIR + PAIR]
    assert said([call | {"user_id": "kit"} for call in calls]) == [PAIR + PAIR]
