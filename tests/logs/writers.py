"""Writers of every layout. A chat here is a list of (speaker, text)."""

import csv
import io
import json
from datetime import UTC, datetime, timedelta

import openpyxl
import pandas as pd

from stylelib.logs import read_logs

START = datetime(2025, 3, 14, 9, 0, tzinfo=UTC)
ROLE = {"user": "user", "bot": "assistant"}


def said(source, **options):
    return [[tuple(message) for message in chat.messages] for chat in read_logs(source, **options)]


def lines(records):
    return "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)


def table(rows, delimiter=","):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator="\n").writerows(rows)
    return text.getvalue()


def scattered(chats, random):
    """(session, turn, speaker, text) in any order, but with sessions first appearing in order."""
    rows = [
        (i, turn, *message) for i, chat in enumerate(chats) for turn, message in enumerate(chat)
    ]
    random.shuffle(rows)
    firsts = [next(row for row in rows if row[0] == i) for i in range(len(chats))]
    return firsts + [row for row in rows if row not in firsts]


def openai(chats, random):
    def messages(chat):
        yield {"role": "developer", "content": "Answer briefly."}
        for speaker, text in chat:
            if speaker == "bot" and random.random() < 0.3:
                yield {"role": "assistant", "content": None, "tool_calls": [{"id": "t"}]}
                yield {"role": "tool", "tool_call_id": "t", "content": "14 °C"}
            parts = [{"type": "image_url", "image_url": {}}, {"type": "text", "text": text}]
            yield {"role": ROLE[speaker], "content": random.choice([text, parts])}

    return lines({"messages": list(messages(chat)), "tools": [{"type": "f"}]} for chat in chats)


def anthropic(chats, random):
    def messages(chat):
        for speaker, text in chat:
            if random.random() < 0.3:
                yield {
                    "role": "assistant",
                    "content": [{"type": "tool_use", "input": {"text": "x"}}],
                }
                yield {"role": "user", "content": [{"type": "tool_result", "content": "14 °C"}]}
            thought = [{"type": "thinking", "thinking": "Hm."}] * (speaker == "bot")
            yield {"role": ROLE[speaker], "content": [*thought, {"type": "text", "text": text}]}

    return json.dumps([{"system": "Hi", "messages": list(messages(c))} for c in chats], indent=2)


def gemini(chats, random):
    role = {"user": "user", "bot": "model"}
    return lines(
        {"contents": [{"role": role[speaker], "parts": [{"text": text}]} for speaker, text in chat]}
        for chat in chats
    )


def sharegpt(chats, random):
    role = {"user": "human", "bot": "gpt"}
    return json.dumps(
        [
            {"id": i, "conversations": [{"from": role[s], "value": text} for s, text in chat]}
            for i, chat in enumerate(chats)
        ]
    )


def chatgpt(chats, random):
    def node(parent, role, content, **more):
        return {"parent": parent, "message": {"author": {"role": role}, "content": content, **more}}

    def tree(number, chat):
        about_me = {"content_type": "user_editable_context", "user_profile": "I keep bees."}
        nodes = {"root": {"parent": None, "message": None}, "me": node("root", "user", about_me)}
        last = "me"
        for turn, (speaker, text) in enumerate(chat):
            draft = {"content_type": "text", "parts": ["Something else."]}
            nodes[f"old{turn}"] = node(last, ROLE[speaker], draft)
            nodes[f"call{turn}"] = node(last, "assistant", draft, recipient="web")
            voice = {"content_type": "audio_transcription", "text": text}
            parts = [{"content_type": "image_asset_pointer"}, random.choice([text, voice])]
            content = {"content_type": "multimodal_text", "parts": parts}
            nodes[last := f"n{turn}"] = node(f"call{turn}", ROLE[speaker], content)
        mapping = dict(random.sample(list(nodes.items()), len(nodes)))
        return {"conversation_id": f"g{number}", "current_node": last, "mapping": mapping}

    return json.dumps([tree(number, chat) for number, chat in enumerate(chats)])


def claude(chats, random):
    def messages(chat):
        for turn, (speaker, text) in enumerate(chat):
            for key, words in ((f"old{turn}", "Something else."), (f"m{turn}", text)):
                yield {
                    "uuid": key,
                    "parent_message_uuid": f"m{turn - 1}",
                    "sender": "human" if speaker == "user" else "assistant",
                    "text": f"Hm. {words}",
                    "content": [
                        {"type": "thinking", "thinking": "Hm."},
                        {"type": "text", "text": words},
                    ],
                }

    return json.dumps(
        [{"uuid": f"k{i}", "chat_messages": list(messages(c))} for i, c in enumerate(chats)]
    )


def convokit(chats, random):
    return lines(
        {
            "id": f"{i}.{turn}",
            "conversation_id": f"{i}.0",
            "text": text,
            "speaker": speaker,
            "meta": {"mood": turn % 2},
            "reply-to": f"{i}.{turn - 1}" if turn else None,
            "timestamp": None,
        }
        for i, turn, speaker, text in scattered(chats, random)
    )


def events(chats, random):
    event = {"user": "userMessage", "bot": "bot.reply"}
    opened = [{"event": "widget_opened", "sessionId": i} for i in range(len(chats))]
    return lines(
        opened
        + [
            {
                "event": event[speaker],
                "sessionId": i,
                "ts": int(START.timestamp() + turn) * 1000,
                "payload": {"text": text},
            }
            for i, turn, speaker, text in scattered(chats, random)
        ]
    )


def long_table(chats, random):
    rows = [(text, f"s{i}", who, turn) for i, turn, who, text in scattered(chats, random)]
    return table([("text", "session_id", "speaker", "turn"), *rows], random.choice(",;\t"))


def spreadsheet_csv(chats, random):
    role = {"user": " Customer", "bot": "AI "}
    spelling = random.choice(["%d.%m.%Y %H:%M", "%m/%d/%y %I:%M %p", "%d %b %Y, %H:%M", "%c"])
    rows = [
        (i, role[who], text, (START + timedelta(minutes=50 * turn)).strftime(spelling))
        for i, turn, who, text in scattered(chats, random)
    ]
    header = ("Chat ID", "SENDER", "Message Text", "Sent At")
    return "\ufeffSupport, week 11\n\n" + table([header, *rows, [""] * 4], ";")


def qualtrics(chats, random):
    header = ("ResponseId", "StartDate", "Q7_TEXT")
    ids = [json.dumps({"ImportId": name}) for name in header]
    rows = [
        (f"R_{i}", "2025-03-14", json.dumps([{"role": ROLE[s], "content": t} for s, t in chat]))
        for i, chat in enumerate(chats)
    ]
    labels = ("Response ID", "Start Date", "Your chat,\nas logged")
    return table([header, labels, ids, ("R_early", "", ""), *rows, ("R_late", "", "")])


def workbook(chats, random):
    book = openpyxl.Workbook()
    book.active.append(["Exported on Friday"])
    book.active.append(["Thread", "Author", "Body", "Created"])
    for i, turn, who, text in scattered(chats, random):
        book.active.append([i, who, text, START.replace(tzinfo=None) + timedelta(minutes=turn)])
    content = io.BytesIO()
    book.save(content)
    return content.getvalue()


def parquet(chats, random):
    rows = [[{"content": text, "role": ROLE[who]} for who, text in chat] for chat in chats]
    return pd.DataFrame({"conversation": rows, "timestamp": START}).to_parquet()


def reasoner(chats, random):
    thoughts = [
        "<think>\nHm.\n</think>\n\n",
        "Hm.\n</think>\n",
        '<details type="reasoning">\n<summary>Done</summary>\n> Hm.\n</details>\n',
    ]

    def message(who, text):
        thinks = who == "bot" and text == text.strip()
        return {"role": ROLE[who], "content": random.choice(thoughts) * thinks + text}

    return lines({"messages": [message(*each) for each in chat]} for chat in chats)


def ai_studio(chats, random):
    def chunks(chat):
        for who, text in chat:
            yield {"text": "Hm.", "role": "model", "isThought": True}
            yield {"text": text, "role": "model" if who == "bot" else "user"}

    return lines({"chunkedPrompt": {"chunks": list(chunks(chat))}} for chat in chats)


def nested_tree(chats, random):
    """As OASST and LibreChat write one. Each reply but the last has a rival that led nowhere."""
    below, root = random.choice([("replies", "prompt"), ("children", "messagesTree")])

    def tree(chat):
        replies = []
        for turn, (who, text) in reversed(list(enumerate(chat))):
            node = {"role": ROLE[who], "text": text, below: replies}
            rival = [node | {"text": "Something else.", below: []}] * bool(turn and replies)
            replies = random.sample([node, *rival], 1 + len(rival))
        return replies if below == "children" else replies[0]

    return lines({"message_tree_id": f"t{i}", root: tree(chat)} for i, chat in enumerate(chats))


def open_webui(chats, random):
    def history(chat):
        nodes = {
            f"{kind}{turn}": {"parentId": f"m{turn - 1}", "role": ROLE[who], "content": words}
            for turn, (who, text) in enumerate(chat)
            for kind, words in (("m", text), ("old", "Something else."))
        }
        shuffled = dict(random.sample(list(nodes.items()), len(nodes)))
        return {"currentId": f"m{len(chat) - 1}", "messages": shuffled}

    stale = random.choice([{}, {"messages": [{"role": "user", "content": "Out of date."}]}])
    return json.dumps(
        [{"id": f"w{i}", "chat": stale | {"history": history(c)}} for i, c in enumerate(chats)]
    )


def styled_runs(chats, random):
    def runs(text):
        cut = random.randrange(len(text))
        return [text[:cut], {"type": random.choice(["bold", "code", "link"]), "text": text[cut:]}]

    return lines(
        {"id": i, "messages": [{"from": who, "text": runs(text)} for who, text in chat]}
        for i, chat in enumerate(chats)
    )


def rasa(chats, random):
    def tracked(chat):
        for who, text in chat:
            yield {"event": "action", "name": "action_listen"}
            yield {"event": "slot", "name": "topic", "value": "bees"}
            yield {"event": who, "text": text}

    every = [(f"v{i}", list(tracked(chat))) for i, chat in enumerate(chats)]
    flat = [(sender, event) for sender, events in every for event in events]
    rows = [(sender, event["event"], json.dumps(event)) for sender, event in flat]
    return random.choice(
        [
            json.dumps([{"sender_id": sender, "events": events} for sender, events in every]),
            lines({"sender_id": sender, **event} for sender, event in flat),
            table([("sender_id", "type_name", "data"), *rows]),
        ]
    )


def _calls(chats, random):
    """(session, turn, the messages so far, the reply), with each session's in any order."""
    for i, chat in enumerate(chats):
        for turn in random.sample(range(1, len(chat), 2), len(chat) // 2):
            yield i, turn, chat[:turn], chat[turn][1]


def spans(chats, random):
    def parts(who, text):
        return {"role": ROLE[who], "parts": [{"type": "text", "content": text}]}

    def attributes(session, before, reply):
        return {
            "gen_ai.conversation.id": f"c{session}",
            "gen_ai.input.messages": json.dumps([parts(*message) for message in before]),
            "gen_ai.output.messages": json.dumps([parts("bot", reply) | {"finish_reason": "stop"}]),
        }

    def tagged(pairs):
        return [{"key": key, "value": {"stringValue": value}} for key, value in pairs.items()]

    calls = [(1_700_000_000 + t, attributes(i, *call)) for i, t, *call in _calls(chats, random)]
    calls.insert(0, (1_700_000_000, {"http.method": "GET"}))
    if random.random() < 0.5:
        return lines({"kind": "CLIENT", "start_time": at, "attributes": a} for at, a in calls)
    sent = [
        {"kind": 3, "startTimeUnixNano": f"{at}{0:09}", "attributes": tagged(a)} for at, a in calls
    ]
    return lines([{"resourceSpans": [{"scopeSpans": [{"scope": {"name": "app"}, "spans": sent}]}]}])


def _item(who, text):
    part = {"type": "input_text" if who == "user" else "output_text", "text": text}
    return {"type": "message", "role": ROLE[who], "content": [part]}


def chained_responses(chats, random):
    def call(session, turn, before, reply):
        response = {
            "id": f"resp_{session}_{turn}",
            "text": {"format": {"type": "text"}},
            "output": [{"type": "reasoning", "summary": [{"text": "Hm."}]}, _item("bot", reply)],
        }
        request = {"input": random.choice([before[-1][1], [_item(*before[-1])]])}
        if turn > 1:
            request["previous_response_id"] = f"resp_{session}_{turn - 2}"
        return random.choice([request | response, {"request": request, "response": response}])

    return lines(call(*each) for each in _calls(chats, random))


def listed_items(chats, random):
    step = random.choice([1, -1])
    return lines({"object": "list", "data": [_item(*m) for m in chat[::step]]} for chat in chats)


def gemini_calls(chats, random):
    def content(who, text):
        return {"role": "model" if who == "bot" else "user", "parts": [{"text": text}]}

    def call(session, turn, before, reply):
        tries = [
            {"content": content("bot", text), "finishReason": "STOP"} for text in (reply, "No")
        ]
        answer = random.choice([{"candidates": tries}, {"response": {"candidates": tries}}])
        return {"session": session, "ts": turn, "contents": [content(*m) for m in before], **answer}

    return lines(call(*each) for each in _calls(chats, random))


def chatwoot(chats, random):
    kinds = {"user": "Contact", "bot": random.choice(["User", "AgentBot"])}
    return lines(
        {
            "payload": [
                {"conversation_id": i, "sender_type": kinds[who], "content": t} for who, t in c
            ]
        }
        for i, c in enumerate(chats)
    )


def whatsapp(chat, random):
    """One chat, whose bot is called Bee Shop."""
    start = random.choice(
        ["3/9/25, 4:{:02}\u202fPM - ", "09.03.25, 16:{:02} - ", "[09/03/2025, 16:{:02}:00] "]
    )
    name = {"user": "+44 20 7946 0000", "bot": "Bee Shop"}
    said = [f"{name[who]}: {text}" for who, text in chat]
    aside = ["Bee Shop: \u200eimage omitted", "Bee Shop: <Media omitted>"]
    aside += ["Bee Shop joined"] * start.endswith("- ")
    said.insert(random.randrange(len(said) + 1), random.choice(aside))
    return "".join(f"{start.format(minute)}{line}\n" for minute, line in enumerate(said))


# These hold only chats in which the user starts, and gets one reply to each message.
EXCHANGE_WRITERS = [spans, chained_responses, listed_items, gemini_calls, chatwoot]
WRITERS = [
    openai,
    anthropic,
    gemini,
    sharegpt,
    chatgpt,
    claude,
    convokit,
    events,
    long_table,
    spreadsheet_csv,
    qualtrics,
    workbook,
    parquet,
    reasoner,
    ai_studio,
    nested_tree,
    open_webui,
    styled_runs,
    rasa,
]
