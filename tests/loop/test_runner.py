import json
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from stylelib.controller import Controller, Steering, default_space
from stylelib.core.dialogue import Conversation, Message
from stylelib.core.errors import StylelibError, StylelibWarning
from stylelib.llm import Model, Result
from stylelib.llm.base import REFUSED, Settings
from stylelib.loop import Loop, Script, journal, scripts, summarise
from stylelib.loop.talk import whole_sentences
from stylelib.vectorizers import vectorize

FIXTURE = Path(__file__).parents[1] / "fixtures" / "run_v1.jsonl"
REPLIES = [
    "The committee subsequently evaluated numerous administrative considerations.",
    "haha yeah i love it",
    "I think we can do that.",
]
SCRIPTS = [
    Script("a", ("omg so cool lol", "Kindly elaborate on the methodology.", "ok thx"), "Welcome."),
    Script("b", ("Is it far?", "no way lol")),
]


class Scripted(Model):
    """Answers from `REPLIES` by the seed, unless `answer` gives a result for the last message."""

    def __init__(self, answer=lambda message: None, max_tokens=10):
        super().__init__("scripted", Settings(max_tokens, 1000, None, None))
        self.answer, self.requests = answer, []

    def stream(self, requests):
        for position, request in reversed(list(enumerate(requests))):
            self.requests.append(request)
            drafts = [(REPLIES[(request.seed + n) % 3], False) for n in range(request.n)]
            usual = Result.of(drafts, self.count_tokens(request), 5 * request.n)
            yield position, self.answer(request.turns[-1][1]) or usual

    def _length(self, system, turns):
        return len(" ".join([system, *(text for _, text in turns)]).split())

    def calls(self, request):
        return request.n


def make(model=None, *, candidates=1, **options):
    steering = Steering(candidates=candidates, insist=1)
    controllers = {
        key: Controller(default_space(), key, feedback="realised", steering=steering, guards=False)
        for key in ("uncapped", "ema")
    }
    return Loop(SCRIPTS, model or Scripted(), controllers, **options)


@pytest.fixture
def path(tmp_path):
    return tmp_path / "run.jsonl"


def test_scripts_keep_the_greeting_and_the_users_side():
    def chat(key, *pairs):
        return Conversation(key, tuple(Message(*pair) for pair in pairs))

    said = [("bot", "Hi."), ("user", "a"), ("user", "b"), ("bot", "c"), ("user", "d")]
    chats = [chat("silent", ("bot", "Hi.")), chat("one", *said), chat("two", ("user", "e"))]
    assert scripts(chats) == [Script("one", ("a\nb", "d"), "Hi."), Script("two", ("e",))]
    assert scripts(chats, sessions=1, turns=1) == [Script("one", ("a\nb",), "Hi.")]


def test_scores_are_the_cosines_of_what_was_said(path):
    loop = make()
    turns = loop.run(path)
    chat = turns[(turns.policy == "uncapped") & (turns.session == "a")]
    users, replies = map(loop.controllers["ema"].measure, [[*SCRIPTS[0].messages], [*chat.reply]])

    def cosines(these, those):
        return [
            a @ b / np.linalg.norm(a) / np.linalg.norm(b) for a, b in zip(these, those, strict=True)
        ]

    np.testing.assert_allclose(chat.synchrony, cosines(users, replies))
    np.testing.assert_allclose(chat.tracking, chat.synchrony)
    np.testing.assert_allclose(chat.stability, [np.nan, *cosines(replies[1:], replies[:-1])])
    row = summarise(turns).iloc[0]
    other = turns[(turns.policy == "uncapped") & (turns.session == "b")]
    assert row.synchrony == pytest.approx((chat.synchrony.mean() + other.synchrony.mean()) / 2)
    assert (row.policy, row.turns, row.completion_tokens) == ("uncapped", 5, 25)


def test_the_model_sees_its_own_replies_within_the_history(path):
    loop = make(history=2)
    turns = loop.run(path)
    seen = {r.turns for r in loop.model.requests}
    first, second, third = SCRIPTS[0].messages
    assert (("bot", "Welcome."), ("user", first)) in seen
    assert (("user", second), ("bot", turns.reply[1]), ("user", third)) in seen
    assert len({request.seed for request in loop.model.requests}) == 5, "policies share seeds"


def test_more_candidates_track_better(tmp_path):
    one, three = (
        make(candidates=n).run(tmp_path / str(n)).query("policy == 'uncapped'") for n in (1, 3)
    )
    assert (three.tracking >= one.tracking)[one.turn == 1].all()
    assert three.tracking.mean() > one.tracking.mean()


@pytest.mark.parametrize("cap", [0, 7, 13])
def test_a_capped_run_resumes_to_the_same_result(tmp_path, path, cap):
    whole, loop = make(candidates=2), make(candidates=2)
    assert len(summarise(loop.run(path, max_calls=cap))) == min(cap, 2)
    assert len(loop.model.requests) == cap // 2
    assert loop.plan(path).calls.sum() == 20 - 2 * (cap // 2)
    with path.open("a") as file:
        file.write('{"policy": "ema", "sess')
    pd.testing.assert_frame_equal(loop.run(path), whole.run(tmp_path / "whole"))
    assert sorted(map(repr, loop.model.requests)) == sorted(map(repr, whole.model.requests))


def test_a_dry_run_calls_nothing_and_bounds_the_cost(path):
    loop = make()
    plan = loop.plan(path)
    assert (loop.model.requests, list(path.parent.iterdir())) == ([], [])
    assert (plan.calls.tolist(), plan.completion_tokens.tolist()) == ([5, 5], [50, 50])
    assert loop.run(path).prompt_tokens.sum() == pytest.approx(plan.prompt_tokens.sum(), rel=0.1)


@pytest.mark.parametrize(
    ("other", "named"),
    [
        (lambda: make(seed=1), r"seed \(was 0, now 1\)"),
        (lambda: make(Scripted(max_tokens=11)), "max_tokens"),
        (lambda: make(candidates=2), "controllers"),
        (lambda: replace(make(), scripts=SCRIPTS[:1]), "user turns"),
    ],
)
def test_other_settings_are_refused_and_the_file_kept(path, other, named):
    make().run(path, max_calls=3)
    before = path.read_bytes()
    with pytest.raises(StylelibError, match=named):
        other().run(path)
    assert path.read_bytes() == before
    assert other().default_path != make().default_path


@pytest.mark.parametrize("content", [b"my notes", b'{"session": 1}\n', b"\xff\x00\n"])
def test_a_file_that_is_no_run_is_left_alone(path, content):
    path.write_bytes(content)
    with pytest.raises(StylelibError, match="not a saved stylelib run"):
        make().run(path)
    assert path.read_bytes() == content


def test_two_runs_cannot_share_a_file(path):
    with journal.opened(path, {}), pytest.raises(StylelibError, match="Another run"):
        make().run(path)


def test_an_empty_reply_is_counted_and_never_scored_or_paid_for_again(path):
    empty = Scripted(
        lambda message: Result.of([("", False)], 9, 1) if "Kindly" in message else None
    )
    turns = make(empty).run(path)
    assert turns.synchrony.isna().tolist() == [False, True, False, False, False] * 2
    assert turns.stability.notna().tolist() == [False, False, False, False, True] * 2
    assert summarise(turns).failed.tolist() == [1, 1]
    again = make()
    assert (again.run(path).failure.count(), again.model.requests) == (2, [])


def test_turns_lost_to_an_outage_are_tried_again(path):
    down = Scripted(lambda text: None if text.startswith(("omg", "Is")) else Result(failure="503"))
    with pytest.raises(StylelibError, match="5 turns in a row failed: 503"):
        make(down).run(path)
    again = make()
    assert (again.run(path).failure.count(), len(again.model.requests)) == (0, 6)
    assert "Kindly" not in path.read_text()


MANY = [Script(str(n), (f"Is it far to {n}?",)) for n in range(20)]


def test_failures_that_differ_only_in_their_ids_stop_a_run_but_do_not_bar_it(path):
    def answer(text):
        return Result(failure=f"HTTP 400: req_{text.split()[-1]}") if len(text) > 15 else None

    loop = Loop(MANY, Scripted(answer), {"hybrid": Controller(default_space())})
    loop.run(path, max_calls=1)
    for calls in (1 + 5, 6 + 10):
        with pytest.raises(StylelibError, match="5 turns in a row"):
            loop.run(path)
        assert len(loop.model.requests) == calls
    assert loop.run(path).failure.count() == 10


def test_a_run_that_only_thought_can_be_mended_in_the_same_file(path):
    thinking = Scripted(lambda text: Result.of([("<think>Hm", True)], 9, 10))
    with pytest.raises(StylelibError, match="Raise max_tokens"):
        make(thinking).run(path)
    assert make(Scripted(max_tokens=99)).run(path).failure.count() == 0


def test_refusals_and_one_odd_message_stop_nothing(tmp_path):
    refusing = Scripted(lambda text: Result(failure=REFUSED))
    assert make(refusing).run(tmp_path / "a").failure.count() == 10
    odd = Scripted(lambda text: Result(failure="HTTP 400") if "omg" in text else None)
    controllers = dict.fromkeys("abcdef", Controller(default_space()))
    assert Loop(SCRIPTS, odd, controllers).run(tmp_path / "b").failure.count() == 6


def test_half_an_emoji_in_a_kept_reply_or_a_message_resumes(path):
    model = Scripted(lambda text: Result(("so cool \ud83d",), None, 1, 1, (False,)))
    loop = replace(make(model), scripts=[Script("a", ("is it \ude00 far", "and then what"))])
    for _ in range(2):
        assert "is it ? far" in loop.run(path).query("reply == 'so cool ?'").to_csv()


@pytest.mark.parametrize("name", ["run_v1.jsonl", "run_v2.jsonl"])
def test_each_version_of_a_run_opens(name):
    settings = journal.read_header(fixture := FIXTURE.with_name(name))["settings"]
    entries = journal.read(fixture, settings)
    assert list(entries) == [("uncapped", "b", 1), ("uncapped", "b", 2)]
    assert all(entry.reply in entry.candidates for entry in entries.values())


def test_a_run_from_the_release_goes_on_in_the_space_and_wording_that_it_began_with(
    tmp_path, monkeypatch
):
    monkeypatch.setenv("STYLELIB_CACHE", str(tmp_path))
    (path := tmp_path / "runs" / "begun.jsonl").parent.mkdir()
    path.write_bytes(FIXTURE.read_bytes())
    saved = json.loads(FIXTURE.read_text().splitlines()[0])["settings"]["controllers"]["uncapped"]
    begun = Controller.from_dict(saved, guards=False)
    space = replace(begun.space, scale=begun.space.scale * 1.01)
    refitted = replace(begun, space=space, prompt_map="assistant", guards=True)
    loop = Loop(SCRIPTS[1:], Scripted(), {"uncapped": refitted})
    expected = replace(loop, controllers={"uncapped": begun}).run(path)
    for _ in range(2):
        with pytest.warns(StylelibWarning, match="before a correction"):
            pd.testing.assert_frame_equal(loop.run(), expected)
    assert not loop.model.requests
    assert replace(loop, seed=1).default_path != path

    loop.run(today := tmp_path / "today.jsonl")
    with pytest.raises(StylelibError, match="other settings: controllers"):
        replace(loop, controllers={"uncapped": begun}).run(today)


def test_a_run_under_the_first_measure_goes_on_under_it(path):
    path.write_bytes(FIXTURE.with_name("run_v2.jsonl").read_bytes())
    saved = journal.read_header(path)["settings"]["controllers"]["uncapped"]
    today = Controller.from_dict(saved, space=default_space(), prompt_map="assistant")
    loop = Loop(SCRIPTS[1:], Scripted(), {"uncapped": today})
    with pytest.warns(StylelibWarning, match="To refit") as caught:
        turns = loop.run(path)
    assert (len(caught), loop.model.requests) == (1, [])
    raw = turns.user_informality * saved["space"]["scale"][0] + saved["space"]["mean"][0]
    np.testing.assert_allclose(raw, vectorize(turns.message, "default:1")[:, 0])


@pytest.mark.parametrize(
    ("cut", "kept"),
    [
        ('Yes. He said "go!" And then', 'Yes. He said "go!"'),
        ("It costs 3.50 and", "It costs 3.50 and"),
        ("Try this.\n1. Mix the", "Try this."),
    ],
)
def test_an_unfinished_sentence_is_dropped(cut, kept):
    assert whole_sentences(cut) == kept


def test_a_placebo_aims_at_the_next_user_and_is_scored_against_its_own(tmp_path):
    model = Scripted()
    own, placebo = (
        make(model, placebo=flag).run(tmp_path / f"{flag}.jsonl").query("policy == 'uncapped'")
        for flag in (False, True)
    )
    aims, users = (
        placebo.filter(regex=f"^{who}_(informality|sentiment)") for who in ("target", "user")
    )
    first = placebo.session == "a"
    np.testing.assert_allclose(users, own[users.columns])
    np.testing.assert_allclose(aims[first], users[~first].iloc[[0, 1, 0]])
    np.testing.assert_allclose(aims[~first], users[first].iloc[:2])
    for request in model.requests:
        said = {text for who, text in request.turns if who == "user"}
        assert any(said <= set(script.messages) for script in SCRIPTS)
    with pytest.raises(StylelibError, match="two sessions"):
        replace(make(), scripts=SCRIPTS[:1], placebo=True)
    with pytest.raises(StylelibError, match="placebo"):
        make(placebo=True).run(tmp_path / "False.jsonl")
