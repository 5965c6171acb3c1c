"""Logs as researchers have them, each read by its shape with no option."""

import csv
import json
import os
from pathlib import Path

import pytest

from stylelib import StylelibError, read_logs
from stylelib.logs import session_columns
from tests.logs.writers import lines, said, table

TEXTS = [
    ["my kiln won't heat", "Is the lid shut?", "yes: and it hums", "Try the other socket."],
    ["Which glaze is safe for cups?", "Any that is sold as food safe."],
]
SIDES = ("user", "bot")
CHATS = [[(SIDES[at % 2], text) for at, text in enumerate(chat)] for chat in TEXTS]


def listed(message, chat):
    return [message(at % 2, text) for at, text in enumerate(chat)]


def roles(*names, who="role", what="text"):
    return lambda side, text: {who: names[side], what: text}


def wide(*names, padding=""):
    header = [name.format(turn) for turn in (1, 2, 10) for name in names]
    rows = [[f"R_{n}", 4, 5, *chat, *[padding] * (6 - len(chat))] for n, chat in enumerate(TEXTS)]
    return table([["ResponseId", "Q1", "Q2", *header], *rows])


def cells(mark, between, names=("User", "Assistant"), column="Q7_TEXT"):
    def written(chat):
        return between.join(listed(lambda side, text: mark.format(names[side]) + text, chat))

    return table([["pid", column], *((n, written(chat)) for n, chat in enumerate(TEXTS))])


def chained(*names, spelt=str):
    rows = [
        (10 * n + at + 1, spelt(10 * n + at) if at else "", SIDES[at % 2], text)
        for n, chat in enumerate(TEXTS)
        for at, text in enumerate(chat)
    ]
    return table([[*names, "author", "body"], *rows[::2], *rows[1::2]])


def keyed(holder):
    return {f"k{n}.json": holder(chat) for n, chat in enumerate(TEXTS)}


def exchanges(record):
    return [
        record(f"s{n}", at // 2, *chat[at : at + 2])
        for n, chat in enumerate(TEXTS)
        for at in range(0, len(chat), 2)
    ]


def flows(session, turn, asked, reply, wrap=dict):
    result = {"text": asked, "responseMessages": [{"text": {"text": [reply]}}]}
    result |= {"parameters": {"text": "kiln"}, "intent": {"displayName": "help"}}
    return {
        "conversation_name": session,
        "turn_position": turn,
        "request": wrap({"queryInput": {"text": {"text": asked}, "languageCode": "en"}}),
        "response": wrap({"queryResult": result}),
    }


def twice(value):
    return json.dumps(json.dumps(value))


def traced(session, _, asked, reply):
    messages = [{"role": "user", "content": asked}], {"role": "assistant", "content": reply}
    return dict(
        zip(("sessionId", "input", "output"), (session, *map(twice, messages)), strict=True)
    )


def as_table(records):
    return table([list(records[0]), *(record.values() for record in records)])


def in_pairs(messages):
    return [messages[at : at + 2] for at in range(0, len(messages), 2)]


PLAIN = roles("user", "assistant")
LAYOUTS = {
    "wide": wide("msg_{}", "response_{}"),
    "wide by side": wide("User {}", "Bot {}"),
    "wide, looped": wide("{}_participant_message", "{}_gpt_reply"),
    "wide, sorted": lines(
        json.loads(json.dumps(row, sort_keys=True))
        for row in csv.DictReader(wide("user_{}", "bot_{}").splitlines())
    ),
    "wide, in rounds": wide("Q5_Round{}_User", "chat.{}.player.llm_response"),
    "wide, one name": table(
        [["id", *(f"message{n}" for n in range(4))], [1, *TEXTS[0]], [2, *TEXTS[1], "", ""]]
    ),
    "wide with speakers": lines(
        {f"{part}_{at}": value for at, said in enumerate(chat) for part, value in pair(said)}
        for pair in [lambda said: zip(("speaker", "text"), said, strict=True)]
        for chat in CHATS
    ),
    "brackets": cells("[{}]: ", "\n"),
    "brackets in a line": cells("[{}] ", " ", ("user", "assistant")),
    "one line": cells("{}: ", " "),
    "bars": cells("{}: ", " || ", ("Human", "AI")),
    "tags": cells("{}: ", "<br>", ("Participant", "Chatbot")),
    "escaped lines": cells("{}: ", "\\n", ("USER", "BOT")),
    "bold": cells("**{}:** ", "\n\n"),
    "times in a line": cells("[10:02] {}: ", " "),
    "two people in a cell": cells("{}: ", "\n", ("Speaker 2", "Speaker 1")),
    "letters in a line": cells("{}: ", " ", "AB"),
    "chains": chained("id", "parent_id"),
    "chains of tweets": chained("tweet_id", "in_response_to_tweet_id", spelt=float),
    "keyed": json.dumps(keyed(lambda chat: listed(PLAIN, chat))),
    "keyed, deep down": json.dumps(
        {"version": 2, "all": keyed(lambda chat: {"topic": "clay", "log": listed(PLAIN, chat)})}
    ),
    "two agents": json.dumps(
        keyed(
            lambda chat: {
                "content": listed(roles("agent_1", "agent_2", who="agent", what="message"), chat)
            }
        )
    ),
    "either opens": json.dumps(
        [
            {"chat_logs": [*listed(roles(*names, who="id"), chat), {"id": names[0], "text": move}]}
            for chat, names, move in zip(
                TEXTS,
                (("w_p2", "w_p1"), ("w_p1", "w_p2")),
                ("Walk-Away", "[DONE]"),
                strict=True,
            )
        ]
    ),
    "pairs": lines(
        {"dialog": in_pairs(listed(roles("localHuman", "Blender90M", who="id"), chat))}
        for chat in TEXTS
    ),
    "pairs of texts": lines({"history": in_pairs(chat)} for chat in TEXTS),
    "speakers and texts": lines({"dialogue": chat} for chat in CHATS),
    "speakers as keys": lines({"turns": [dict([said]) for said in chat]} for chat in CHATS),
    "keyed twice": json.dumps(keyed(lambda chat: dict(enumerate(listed(PLAIN, chat))))),
    "nothing between": cells("[{}]: ", ""),
    "commas": cells("{}: ", ", ", ("User", "AI Assistant")),
    "bare texts": json.dumps([{"dialogue": chat} for chat in TEXTS]),
    "no speakers": json.dumps(
        keyed(lambda chat: {"log": [{"text": text, "metadata": {"area": "n"}} for text in chat]})
    ),
    "the system answers": lines(
        {"turns": listed(roles("USER", "SYSTEM", who="speaker", what="utterance"), chat)}
        for chat in TEXTS
    ),
    "flows": lines(exchanges(flows)),
    "flows in cells": as_table(exchanges(lambda *parts: flows(*parts, wrap=json.dumps))),
    "intents": lines(
        exchanges(
            lambda key, _, asked, reply: {
                "session": key,
                "queryResult": {"queryText": asked, "fulfillmentText": reply},
            }
        )
    ),
    "another platform": lines(
        exchanges(
            lambda key, _, asked, reply: {
                "session_id": key,
                "request": {"userInput": {"utterance": asked}},
                "response": {"input": {"text": asked}, "output": {"generic": [{"text": reply}]}},
            }
        )
    ),
    "encoded twice": lines(exchanges(traced)),
    "encoded twice in cells": as_table(exchanges(traced)),
    "a list encoded twice": lines({"chat": twice(listed(PLAIN, chat))} for chat in TEXTS),
    "each line encoded": lines(json.dumps({"messages": listed(PLAIN, chat)}) for chat in TEXTS),
    "the file encoded": twice([{"messages": listed(PLAIN, chat)} for chat in TEXTS]),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_each_layout_reads_with_no_option_and_converts(layout, saved, cli):
    assert said(path := saved(LAYOUTS[layout])) == CHATS
    assert said(saved(cli("convert", path)[1], "converted")) == CHATS


def test_a_survey_keeps_its_answers_and_lets_the_bot_open(saved):
    first, _ = read_logs(saved(wide("bot_{}", "user_{}")))
    assert (first.key, dict(first.columns)) == ("R_0", {"Q1": "4", "Q2": "5"})
    assert [message.speaker for message in first.messages] == ["bot", "user"] * 2


def test_numbered_columns_about_a_message_are_not_messages():
    row = {"id": 1, "user_1": "hi", "time_user_1": "9:00", "bot_1": "Hello!", "bot_rating_1": 5}
    (chat,) = read_logs([row])
    assert ([text for _, text in chat.messages], len(chat.columns)) == (["hi", "Hello!"], 2)


def test_numbered_columns_with_other_names_can_be_named():
    assert said([{"id": 1, "Q1": "hi", "A1": "Yes?"}], user="Q", bot="A") == [
        [("user", "hi"), ("bot", "Yes?")]
    ]


def test_an_assumed_side_is_told_and_the_partner_is_named(saved):
    log = read_logs(saved(LAYOUTS["either opens"]))
    assert [chat.columns["partner_label"] for chat in log] == ["w_p1", "w_p2"]
    assert "opener was read as the user: 2" in str(log.account)
    assert log.account.left_out.total() == 2
    assert "speak in turn" in read_logs(saved(LAYOUTS["no speakers"])).account.cautions.pop()


@pytest.mark.parametrize(
    "names",
    [("Kit", "Ro"), ("0", "1"), ("u-311", "u-312x"), ("user", "Buzz"), ("customer", "agent_1")],
)
def test_names_that_say_nothing_are_refused(names):
    with pytest.raises(StylelibError, match="--bot NAME"):
        read_logs([{"messages": listed(roles(*names), chat)} for chat in TEXTS])


def test_an_agents_number_is_not_taken_for_a_reply():
    with pytest.raises(StylelibError, match="--bot NAME"):
        read_logs([{"events": listed(roles(0, 1, who="agent", what="message"), TEXTS[0])}])


def test_an_empty_chat_does_not_hide_the_others_under_their_keys():
    chats = {f"k{n}": {"log": listed(PLAIN, TEXTS[0]) * (n > 0)} for n in range(5)}
    log = read_logs([chats])
    assert (len(log), log.account.left_out) == (4, {"empty chats": 1})


def test_two_agents_who_answer_a_customer_are_not_two_people():
    chats = [listed(roles("customer", f"agent_{n}"), chat) for n, chat in enumerate(TEXTS, 1)]
    with pytest.raises(StylelibError, match="--bot NAME"):
        read_logs(chats)


@pytest.mark.parametrize("between", ["\n", " "])
def test_an_unknown_name_in_a_transcript_is_not_the_users_text(saved, between):
    path = saved(cells("{}: ", between, ("User", "Ava"), "transcript"))
    with pytest.raises(StylelibError, match="'Ava'"):
        read_logs(path)
    assert said(path, bot="Ava") == CHATS


def test_a_speakers_name_inside_a_message_is_text():
    text = "which model: the small one? Support: none."
    assert said([{"transcript": f"User: {text} Bot: Yes. User: ok Bot: Bye."}])[0][0][1] == text


def test_messages_with_a_field_that_may_be_the_speaker_are_not_taken_in_turn():
    with pytest.raises(StylelibError, match="'w'"):
        read_logs([{"messages": listed(roles("Kit", "Kit", who="w"), TEXTS[0])}])


def test_a_log_with_hardly_a_reply_is_no_set_of_chains():
    rows = [{"id": n, "reply_to": "", "role": SIDES[n % 2], "text": "hi"} for n in range(1, 9)]
    rows[3]["reply_to"] = 1
    with pytest.raises(StylelibError, match="--column session=NAME"):
        read_logs(rows)


@pytest.mark.parametrize("mark", [{"is_bot": (False, True)}, {"role": ("human", "assistant")}])
def test_convokit_gives_its_speakers_and_conversations_fields(saved, mark):
    ((field, values),) = mark.items()
    people = {"p0": (0, 31), "p1": (0, 58), "m": (1, 2)}
    speakers = {
        key: {"meta": {field: values[side], "age": age}} for key, (side, age) in people.items()
    }
    saved(json.dumps(speakers), "corpus/speakers.json")
    saved(json.dumps({f"c{n}": {"meta": {"arm": n}} for n in (0, 1)}), "corpus/conversations.json")
    utterances = (
        {"conversation_id": f"c{n}", "meta": {}} | message
        for n, chat in enumerate(TEXTS)
        for message in listed(roles(f"p{n}", "m", who="speaker"), chat)
    )
    folder = saved(lines(utterances), "corpus/utterances.jsonl").parent
    assert said(folder) == CHATS
    rows = map(session_columns, read_logs(folder))
    found = [[row[name] for name in ("arm", "participant", "user.age", "bot.age")] for row in rows]
    assert found == [[0, "p0", 31, 2], [1, "p1", 58, 2]]


def test_commentary_and_notes_are_not_speech():
    def node(number, role, text, channel=None):
        message = {"author": {"role": role}, "content": {"parts": [text]}, "channel": channel}
        return {"parent": f"n{number - 1}" if number else None, "message": message}

    steps = [
        ("user", "hi"),
        ("assistant", "Wait.", "commentary"),
        ("assistant", "Hello!", "final"),
    ]
    chatgpt = {"mapping": {f"n{n}": node(n, *step) for n, step in enumerate(steps)}}
    items = [dict(zip(("role", "content", "phase"), step, strict=False)) for step in steps]
    parts = [
        {"type": "conversation_part", "part_type": kind, "body": body, "author": {"type": "admin"}}
        for kind, body in [("note", "A VIP"), ("note_and_reopen", "Again"), ("comment", "Hello!")]
    ]
    first = {"body": "hi", "author": {"type": "user"}}
    intercom = {"source": first, "conversation_parts": {"conversation_parts": parts}}
    for chat in (chatgpt, {"messages": items}, {"conversations": [intercom]}):
        assert said([chat]) == [[("user", "hi"), ("bot", "Hello!")]]


@pytest.mark.data
def test_the_real_corpora_have_the_counts_of_their_files():
    folder = Path(os.environ["STYLELIB_DATA"])

    def files(name):
        return [json.loads(path.read_bytes()) for path in (folder / name).glob("*.json")]

    deals = [chat["chat_logs"] for part in files("casino") for chat in part]
    topics = [chat["content"] for part in files("topical_chat") for chat in part.values()]
    spoken = {
        "casino": [[said for said in chat if not said["task_data"]] for chat in deals],
        "topical_chat": [[said for said in chat if said["message"].strip()] for chat in topics],
    }
    for name, sessions in (("casino", 1030), ("topical_chat", 2156)):
        chats = said(folder / name)
        assert len(chats) == sessions
        assert sorted(map(len, chats)) == sorted(map(len, spoken[name]))
        assert {chat[0][0] for chat in chats} == {"user"}
