"""The chapter's message handler, run as it is printed."""

import json

import pytest

from stylelib.core.storage import book_sources
from stylelib.llm import get_model
from tests.llm.servers import Server, openai_reply


def test_the_handler_uses_the_controller_in_a_chat_and_the_profile_across_chats():
    pytest.importorskip("openai")
    cells = json.loads((book_sources() / "notebooks/profiles.ipynb").read_bytes())["cells"]
    (cell,) = [cell for cell in cells if "handler" in cell["metadata"].get("tags", [])]
    example = {}
    exec("".join(cell["source"]), example)
    handle = example["handle_message"]

    with Server() as server:
        model = get_model("openai:m", base_url=f"{server.url}/v1")
        replies = [handle(model, "ada", 1, f"lol ok zebra {n}") for n in range(5)]
        handle(model, "ada", 2, "hi again")
        server.script = [openai_reply(None)]
        assert handle(model, "bob", 1, "hi").startswith("Sorry")

    assert replies == [f"re: lol ok zebra {n}" for n in range(5)]
    systems = [body["messages"][0]["content"] for body in server.bodies]
    assert ["leaves room" in system for system in systems] == [False] * 4 + [True, True, False]
    assert [len(body["messages"]) for body in server.bodies] == [2, 4, 6, 8, 10, 2, 2]
    assert "more casual than you" in systems[4]
    assert systems[4].startswith("You are a help desk.")
    assert example["open_chats"]["ada", 1][0].delta in systems[4]
    assert "zebra" not in " ".join(systems)
