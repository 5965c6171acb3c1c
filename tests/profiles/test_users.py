"""Many users, threads and tasks at once."""

import asyncio
import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from stylelib import StyleAdaptationEngine, StylelibError
from tests.profiles.examples import answer, feed, profile, quoted


def test_threads_lose_no_message_and_start_one_analysis():
    seen, started, release = [], threading.Event(), threading.Event()

    def invoker(prompt):
        seen.append(quoted(prompt))
        started.set()
        release.wait(30)
        return answer()

    engine = StyleAdaptationEngine(invoker)
    feed(engine, 4)
    with ThreadPoolExecutor(8) as pool:
        fifth = pool.submit(engine.ingest_user_message, "u", "m5")
        assert started.wait(30)
        list(pool.map(lambda n: engine.ingest_user_message("u", f"m{n}"), range(6, 30)))
        assert len(seen) == 1
        release.set()
        assert fifth.result().updated
    assert engine.ingest_user_message("u", "m30").updated
    assert sorted(seen[1]) == sorted(f"m{n}" for n in range(1, 31))


def test_tasks_lose_no_message_and_start_one_analysis():
    seen = []

    async def invoker(prompt):
        seen.append(quoted(prompt))
        await asyncio.sleep(0)
        return answer()

    async def chat():
        await asyncio.gather(*(engine.aingest_user_message("u", f"m{n}") for n in range(20)))
        assert len(seen) == 1
        return await engine.aingest_user_message("u", "m20")

    engine = StyleAdaptationEngine(invoker)
    assert asyncio.run(chat()).updated
    assert seen[1] == [f"m{n}" for n in range(21)]
    with pytest.raises(StylelibError, match="aingest_user_message"):
        engine.ingest_user_message("u", "hi")


def test_a_plain_invoker_runs_off_the_loop_and_may_return_an_awaitable():
    threads = []

    def invoker(prompt):
        threads.append(threading.current_thread())
        return asyncio.sleep(0, answer())

    engine = StyleAdaptationEngine(invoker, 1)
    assert asyncio.run(engine.aingest_user_message("u", "hi")).updated
    assert threads != [threading.current_thread()]
    assert "aingest_user_message" in str(engine.ingest_user_message("v", "hi").error)


@pytest.mark.parametrize(("every", "due"), [(10, [5, 15, 25, 35, 45]), (1, list(range(5, 51, 2)))])
def test_an_analysis_that_times_out_backs_off_like_one_that_fails(every, due):
    calls = []

    async def invoker(prompt):
        calls.append(int(quoted(prompt)[-1][1:]))
        await asyncio.Event().wait()

    async def chat():
        for number in range(1, 51):
            with suppress(TimeoutError):
                async with asyncio.timeout(0):
                    await engine.aingest_user_message("u", f"m{number}")

    engine = StyleAdaptationEngine(invoker, reanalyze_every=every)
    asyncio.run(chat())
    assert calls == due


@pytest.mark.parametrize("loaded", [None, profile(formality=0.9)])
def test_an_analysis_under_way_does_not_undo_a_clear_or_a_load(loaded):
    def invoker(prompt):
        engine.load_profile("u", loaded) if loaded else engine.clear_profile("u")
        return answer()

    engine = StyleAdaptationEngine(invoker, 1)
    assert not engine.ingest_user_message("u", "hi").updated
    assert engine.get_profile("u") == loaded


def test_the_least_recent_user_is_handed_over_first_and_comes_back_whole():
    store, seen = {}, []

    def keep(user_id, record):
        assert user_id in engine
        store[user_id] = json.dumps(record.to_dict())

    def invoker(prompt):
        seen.append(quoted(prompt))
        return answer()

    engine = StyleAdaptationEngine(invoker, max_users=2, on_evict=keep)
    feed(engine, 1, "a")
    before = feed(engine, 13, "b")[-1].profile
    feed(engine, 1, "a")
    assert asyncio.run(engine.aingest_user_message("c", "hi")).error is None
    assert (list(store), [user in engine for user in "abc"]) == (["b"], [True, False, True])
    engine.load_profile("b", json.loads(store["b"]))
    assert (list(store), engine.get_profile("b")) == (["b", "a"], before)
    assert [result.updated for result in feed(engine, 2, "b", start=14)] == [False, True]
    assert seen[-1] == [f"m{n}" for n in range(1, 16)]


def test_a_user_who_could_not_be_stored_stays():
    faults = [OSError("disk full")]

    def keep(user_id, record):
        if faults:
            raise faults.pop()

    engine = StyleAdaptationEngine(max_users=1, on_evict=keep)
    feed(engine, 1, "a")
    assert isinstance(feed(engine, 1, "b")[0].error, OSError)
    assert "a" in engine
    assert feed(engine, 1, "b")[0].error is None
    assert "a" not in engine


def test_a_message_that_arrives_during_the_handover_is_not_lost():
    store = {}

    def keep(user_id, record):
        returning = not store
        store[user_id] = record.messages
        if returning:
            engine.ingest_user_message("a", "back")

    engine = StyleAdaptationEngine(max_users=1, on_evict=keep)
    feed(engine, 1, "a")
    feed(engine, 1, "b")
    assert store == {"a": ("m1", "back")}


def test_a_user_is_not_dropped_during_their_analysis():
    store = {}

    def invoker(prompt):
        feed(engine, 1, "b")
        assert not store
        return answer()

    engine = StyleAdaptationEngine(invoker, max_users=1, on_evict=store.__setitem__)
    assert feed(engine, 5, "a")[-1].updated
    assert list(store) == ["b"]


def test_a_server_that_keeps_nothing_analyses_when_one_that_keeps_all_would():
    stored, updates = None, []
    for number in range(1, 16):
        engine = StyleAdaptationEngine(lambda prompt: answer(formality=len(quoted(prompt)) / 100))
        assert engine.get_record("u") is None
        if stored:
            engine.load_profile("u", json.loads(stored))
        updates += [number] * engine.ingest_user_message("u", f"m{number}").updated
        stored = json.dumps(engine.get_record("u").to_dict())
    assert (updates, engine.get_profile("u").formality) == ([5, 15], 0.15)


def test_a_record_taken_during_an_analysis_has_it_still_due():
    taken = []
    engine = StyleAdaptationEngine(lambda _: taken.append(engine.get_record("u")) or answer())
    feed(engine, 5)
    assert (taken[0].due_in, engine.get_record("u").due_in) == (1, 10)


def test_eviction_under_threads_loses_no_message():
    store = {}

    def fetch(user_id):
        stored = store.get(user_id)
        time.sleep(0)  # Lets another thread in, as real storage would.
        return stored

    engine = StyleAdaptationEngine(
        lambda prompt: answer(),
        max_message_history=60,
        reanalyze_every=30,
        max_users=20,
        on_evict=store.__setitem__,
        on_missing=fetch,
    )

    def send(thread):
        for number in range(1400):
            engine.ingest_user_message(number % 200, f"{thread} {number}")

    with ThreadPoolExecutor(8) as pool:
        list(pool.map(send, range(8)))
    assert [len(set(engine.get_record(user).messages)) for user in range(200)] == [56] * 200


def test_a_store_that_fails_starts_no_blank_user_and_is_read_off_the_loop():
    threads = []

    def fetch(user_id):
        threads.append(threading.current_thread())
        if len(threads) == 1:
            raise OSError("down")
        return profile(formality=0.9).to_dict()

    engine = StyleAdaptationEngine(on_missing=fetch)
    with pytest.raises(OSError, match="down"):
        asyncio.run(engine.aingest_user_message("u", "hi"))
    assert "u" not in engine
    assert asyncio.run(engine.aingest_user_message("u", "hi")).profile.formality == 0.9
    assert threading.current_thread() not in threads
    assert engine.generate_style_instruction("v").startswith("Be formal")
