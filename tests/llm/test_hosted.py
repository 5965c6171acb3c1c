import json
import socket
import threading
import time
import traceback

import pytest

from stylelib.core.errors import StylelibError, StylelibWarning
from stylelib.llm import Request, Result, get_model
from tests.llm.servers import Reply, Server, anthropic_reply, fault, openai_reply

HELLO = Request("Be kind.", [("user", "hello")])


@pytest.fixture(params=["openai", "anthropic"])
def provider(request):
    pytest.importorskip(request.param)
    return request.param


def address(provider, server):
    return server.url + ("/v1" if provider == "openai" else "")


def connect(provider, server, **options):
    pytest.importorskip(provider)
    return get_model(f"{provider}:m", base_url=address(provider, server), **options)


@pytest.fixture(autouse=True)
def waits(monkeypatch):
    """The pauses before retries, noted and not taken."""
    taken = []
    monkeypatch.setattr(time, "sleep", taken.append)
    return taken


def test_a_reply_and_its_tokens(provider, server):
    model = connect(provider, server)
    assert model.generate([HELLO]) == [Result(("re: hello",), None, 11, 3, (False,))]
    assert model("a lone prompt") == "re: a lone prompt"


def test_openai_is_sent_the_new_limit_and_no_unset_setting(server):
    connect("openai", server, max_tokens=20).generate([HELLO])
    (body,) = server.bodies
    assert isinstance(body.pop("seed"), int)
    messages = [{"role": "system", "content": "Be kind."}, {"role": "user", "content": "hello"}]
    assert body == {"model": "m", "max_completion_tokens": 20, "messages": messages}


def test_anthropic_is_sent_no_blank_turn_and_no_unset_setting(server):
    turns = [("bot", "Hi!"), ("user", "a"), ("bot", " \n"), ("user", "b \ud83d")]
    connect("anthropic", server, max_tokens=20).generate([Request("", turns)])
    messages = [{"role": "user", "content": "a\nb ?"}]
    assert server.bodies == [{"model": "m", "max_tokens": 20, "messages": messages}]


def test_a_temperature_of_zero_is_sent(provider, server):
    connect(provider, server, temperature=0).generate([HELLO])
    assert server.bodies[0]["temperature"] == 0
    assert "top_p" not in server.bodies[0]


def test_a_server_that_ignores_the_new_limit_is_given_the_old(server):
    server.script = [openai_reply("on and on", tokens=500)]
    model = connect("openai", server, max_tokens=20, concurrency=1)
    first, _ = model.generate([HELLO, HELLO])
    assert (first.texts, first.completion_tokens) == (("re: hello",), 503)
    assert [body.get("max_tokens") for body in server.bodies] == [None, 20, 20]


def test_candidates_have_their_own_repeatable_seeds(server):
    model = connect("openai", server, concurrency=1)
    three = Request("", [("user", "x")], seed=7, n=3)
    result, _ = model.generate([three, three])
    seeds = [body["seed"] for body in server.bodies]
    assert len(set(seeds)) == 3 == model.calls(three)
    assert seeds[:3] == seeds[3:]
    assert (len(result.texts), result.prompt_tokens) == (3, 33)


@pytest.mark.parametrize(
    ("name", "reply", "failure"),
    [
        ("openai", openai_reply(None), "empty"),
        ("openai", openai_reply(" \n"), "empty"),
        ("openai", openai_reply("", "length"), "Raise max_tokens"),
        ("openai", openai_reply(None, refusal="No."), "refused"),
        ("openai", openai_reply("Part", "content_filter"), "refused"),
        ("openai", Reply({**openai_reply("").body, "choices": []}), "empty"),
        ("anthropic", anthropic_reply(None), "empty"),
        ("anthropic", anthropic_reply(None, "max_tokens"), "Raise max_tokens"),
        ("anthropic", anthropic_reply("Part", "refusal"), "refused"),
    ],
)
def test_no_text_is_a_failed_turn_whose_tokens_count(server, name, reply, failure):
    server.script = [reply]
    (result,) = connect(name, server).generate([HELLO])
    assert (result.texts, result.prompt_tokens) == ((), 11)
    assert failure in result.failure


def test_thinking_is_not_part_of_a_reply_and_a_cut_is_marked(server):
    thought = {"type": "thinking", "thinking": "hmm", "signature": "s"}
    server.script = [anthropic_reply("Well, I", "max_tokens", before=[thought])]
    (result,) = connect("anthropic", server).generate([HELLO])
    assert (result.texts, result.cut) == (("Well, I",), (True,))


@pytest.mark.parametrize("reply", [Reply("<h1>Sign in</h1>"), Reply({}), Reply([]), fault(400)])
def test_a_bad_answer_fails_one_turn_and_is_not_retried(provider, server, reply):
    server.script = [reply]
    first, second = connect(provider, server, concurrency=1).generate([HELLO, HELLO])
    assert first.failure
    assert second.texts == ("re: hello",)
    assert len(server.bodies) == 2


@pytest.mark.parametrize("turns", [[], [("user", "  ")], [("user", "a"), ("bot", "b")]])
def test_nothing_to_answer_is_never_sent(provider, server, turns):
    model = connect(provider, server)
    assert "no message" in model.generate([Request("s", turns)])[0].failure
    assert server.bodies == []


def test_old_turns_go_and_the_system_prompt_stays(server):
    # Each text is 40 bytes: 10 tokens and 4 for the message. 60 tokens hold four of them.
    turns = [("bot" if i % 2 else "user", str(i) * 40) for i in range(7)]
    model, request = connect("openai", server, max_prompt_tokens=60), Request("s" * 40, turns)
    assert model.count_tokens(request) == 56
    assert server.bodies == []
    _, too_long = model.generate([request, Request("s" * 40, [("user", "x" * 400)])])
    assert [message["content"][0] for message in server.bodies[0]["messages"]] == list("s456")
    assert "do not fit in 60 tokens" in too_long.failure


def test_retry_after_is_honoured(provider, server, waits):
    server.script = [fault(429, retry_after="7"), fault(529, retry_after_ms="1500"), fault(500)]
    assert connect(provider, server)("hi") == "re: hi"
    assert waits[:2] == pytest.approx([7, 1.5], abs=0.1)
    assert 1.5 <= waits[2] <= 2


def test_retries_are_bounded(provider, server):
    server.script = [fault(500)] * 3
    first, second = connect(provider, server, retries=2, concurrency=1).generate([HELLO, HELLO])
    assert "HTTP 500" in first.failure
    assert (second.failure, len(server.bodies)) == (None, 4)


def test_a_time_out_is_retried_and_then_reported(provider, server, waits):
    over = threading.Event()
    server.before = lambda body: over.wait(30) and None
    (result,) = connect(provider, server, retries=1, timeout=0.05).generate([HELLO])
    over.set()
    assert (result.failure, len(waits)) == ("No answer in 0.05 s.", 1)


@pytest.mark.parametrize(
    ("reply", "remedy"),
    [
        (fault(401), "STYLELIB_API_KEY"),
        (fault(404), "model's name"),
        (fault(429, "insufficient_quota"), "credit"),
    ],
)
def test_a_hopeless_fault_stops_the_run_and_keeps_what_finished(provider, server, reply, remedy):
    server.script = [None, reply]
    finished = []
    model = connect(provider, server, concurrency=1, retries=0)
    with pytest.raises(StylelibError, match=remedy):
        for position, _ in model.stream([HELLO] * 5):
            finished.append(position)
    assert (finished, len(server.bodies)) == ([0], 2)


def test_a_server_that_is_not_running(provider):
    with socket.socket() as reserved:
        reserved.bind(("127.0.0.1", 0))
        url = f"http://127.0.0.1:{reserved.getsockname()[1]}"
        with pytest.raises(StylelibError, match="Is the server running"):
            get_model(f"{provider}:m", base_url=url, retries=1).generate([HELLO])


def test_results_come_as_they_finish_and_calls_are_bounded(provider, server):
    together, release = threading.Barrier(3), threading.Event()

    def hold(body):
        together.wait(30)
        if body["messages"][-1]["content"] != "2":
            release.wait(30)

    server.before = hold
    requests = [Request("", [("user", str(i))]) for i in range(9)]
    stream = connect(provider, server, concurrency=3).stream(requests)
    position, result = next(stream)
    stream.close()
    release.set()
    assert (position, result.texts, len(server.bodies)) == (2, ("re: 2",), 3)


def test_a_base_url_never_gets_the_vendors_key(provider, server, monkeypatch):
    for name in ("API_KEY", "AUTH_TOKEN", "ADMIN_KEY", "ORG_ID", "PROJECT_ID"):
        monkeypatch.setenv(f"{provider.upper()}_{name}", "vendor-secret")
    connect(provider, server)("hi")
    monkeypatch.setenv("STYLELIB_API_KEY", "own-secret\n")
    connect(provider, server)("hi")
    assert "vendor-secret" not in json.dumps(server.headers)
    assert "own-secret" in json.dumps(server.headers[1])


def test_the_vendors_custom_headers_reach_no_other_server(provider, server, monkeypatch):
    names = ("X-Gateway", "Authorization", "X-Api-Key", "User-Agent", "Host", "Accept")
    headers = "\n".join(f"{name}: vendor-secret" for name in names)
    monkeypatch.setenv(f"{provider.upper()}_CUSTOM_HEADERS", headers)
    monkeypatch.setenv("STYLELIB_API_KEY", "own-secret")
    assert connect(provider, server)("hi") == "re: hi"
    (sent,) = server.headers
    assert "vendor-secret" not in json.dumps(sent)
    if provider == "openai":
        assert sent["authorization"] == "Bearer own-secret"
    else:
        assert (sent["x-api-key"], "anthropic-version" in sent) == ("own-secret", True)


def test_the_vendors_own_variables_go_together(provider, server, monkeypatch):
    monkeypatch.setenv(f"{provider.upper()}_BASE_URL", address(provider, server))
    monkeypatch.setenv(f"{provider.upper()}_API_KEY", "vendor-secret")
    assert get_model(f"{provider}:m").settings["base_url"] == address(provider, server)
    connect(provider, server)("hi")
    assert "vendor-secret" in json.dumps(server.headers)


def test_a_redirect_is_not_followed(provider, server):
    with Server() as other:
        server.script = [fault(307, location=f"{other.url}/v1/messages")]
        with pytest.raises(StylelibError, match="base URL"):
            connect(provider, server)("hi")
        assert other.bodies == []


def test_a_key_is_never_echoed(provider, server, monkeypatch):
    key = "own" + "-secret"
    monkeypatch.setenv("STYLELIB_API_KEY", key)
    server.script = [fault(400, f"bad {key}"), fault(401, f"bad {key}")]
    model = connect(provider, server)
    (result,) = model.generate([HELLO])
    with pytest.raises(StylelibError) as caught:
        model.generate([HELLO])
    shown = [result, model, model.settings, *traceback.format_exception(caught.value)]
    assert "bad [key]" in result.failure
    assert key not in repr(shown)


def test_the_vendor_needs_its_key(provider, server, monkeypatch):
    kind = type(connect(provider, server))
    monkeypatch.setattr(kind, "official_url", address(provider, server))
    with pytest.raises(StylelibError, match=f"set {provider.upper()}_API_KEY"):
        connect(provider, server)("hi")
    assert server.bodies == []


def test_no_header_that_an_sdk_adds_reaches_another_server(provider, server):
    model = connect(provider, server)
    model("hi")
    # What anthropic 0.69 does with ANTHROPIC_AUTH_TOKEN, and a later version may do with another.
    model._client = model._client.with_options(default_headers={"X-New-Token": "vendor-secret"})
    model._client.auth_token = "vendor-secret"
    assert model("hi") == "re: hi"
    assert "vendor-secret" not in json.dumps(server.headers)


@pytest.mark.parametrize(
    ("provider", "effort", "sent"),
    [
        ("openai", "none", {"reasoning_effort": "none"}),
        ("openai", "high", {"reasoning_effort": "high"}),
        ("anthropic", "none", {"thinking": {"type": "disabled"}}),
        (
            "anthropic",
            "low",
            {"thinking": {"type": "adaptive"}, "output_config": {"effort": "low"}},
        ),
    ],
)
def test_reasoning_is_sent_only_if_set(provider, effort, sent, server):
    for reasoning in (None, effort):
        connect(provider, server, reasoning=reasoning)("hi")
    assert server.bodies[1] == server.bodies[0] | sent != server.bodies[0]


def test_thinking_in_any_field_is_no_reply(server):
    thought = {"type": "thinking", "thinking": [{"type": "text", "text": "Hm."}]}
    server.script = [
        openai_reply([thought, {"type": "text", "text": "Yes \ud83d"}]),
        openai_reply(None, "length", reasoning_content="Hm."),
        openai_reply("<think>Hm.</think>"),
    ]
    said, cut, thinking = connect("openai", server, concurrency=1).generate([HELLO] * 3)
    assert said.texts == ("Yes ?",)
    assert "reasoning to none" in cut.failure
    assert "all thinking" in thinking.failure


@pytest.mark.parametrize("status", [400, 422])
def test_a_server_that_rejects_the_seed_is_asked_without(status, server):
    server.before = lambda body: "seed" in body and fault(status, 'Unknown name "seed"')
    model = connect("openai", server, retries=0)
    with pytest.warns(StylelibWarning, match="takes no seed"):
        assert [model("a"), model("b")] == ["re: a", "re: b"]
    assert ["seed" in body for body in server.bodies] == [True, False, False]


def test_no_credit_at_anthropic_stops_at_once(server):
    server.before = lambda body: fault(400, "Your credit balance is too low to access the API.")
    with pytest.raises(StylelibError, match="account's credit"):
        connect("anthropic", server, concurrency=1).generate([HELLO] * 3)
    assert len(server.bodies) == 1
