"""The manual's request handler, run as it is printed."""

import asyncio
import json
import re

import pytest

from stylelib.core.storage import book_sources
from tests.llm.servers import Reply, Server, fault


class Store(dict):
    def lock(self, name, timeout):
        return self.setdefault(name, asyncio.Lock())

    async def get(self, key):
        return super().get(key)

    async def set(self, key, value):
        self[key] = value


def streamed(*deltas, finish="stop"):
    head = {"id": "1", "object": "chat.completion.chunk", "created": 1, "model": "m"}
    choices = [{"delta": {"role": "assistant"}}, *({"delta": delta} for delta in deltas)]
    choices.append({"delta": {}, "finish_reason": finish})
    events = [json.dumps(head | {"choices": [{"index": 0, **choice}]}) for choice in choices]
    return Reply("".join(f"data: {event}\n\n" for event in [*events, "[DONE]"]))


def test_a_failure_a_tool_call_a_stream_and_two_retries():
    openai = pytest.importorskip("openai")
    page = (book_sources() / "book/reference/server.md").read_text("utf-8")
    exec(re.search(r"```python\n(.*?)```", page, re.S)[1], example := {})
    function = {"name": "order_status", "arguments": '{"order": "58"}'}
    call = {"id": "c1", "type": "function", "function": function}
    store = Store()

    async def customer(url):
        async with openai.AsyncOpenAI(base_url=url, api_key="none", max_retries=0) as client:

            async def send(key, text):
                pieces = example["handle"](client, "m", store, "chat", key, text)
                return [piece async for piece in pieces]

            with pytest.raises(openai.InternalServerError):
                await send(1, "yo wheres order 58 lol")
            twice = await asyncio.gather(*(send(1, "yo wheres order 58 lol") for _ in range(2)))
            return [*twice, await send(2, "you are useless")]

    with Server() as server:
        server.script = [
            fault(500),
            streamed({"tool_calls": [{"index": 0, **call}]}, finish="tool_calls"),
            streamed({"content": "It left "}, {"content": "today."}),
            streamed({"content": "Sorry."}),
        ]
        replies = asyncio.run(customer(f"{server.url}/v1"))

    assert replies == [["It left ", "today."], ["It left today."], ["Sorry."]]
    failed, retried, with_result, second = (body["messages"] for body in server.bodies)
    assert failed == retried == with_result[:2]
    assert with_result[2]["tool_calls"] == [call]
    assert with_result[3]["content"] == "Order 58 left the warehouse today."
    assert [message["role"] for message in second] == ["system", "user", "assistant", "user"]
    assert "Be calm" in second[0]["content"]
    assert json.loads(store["chat"])["style"]["turns"] == 2
