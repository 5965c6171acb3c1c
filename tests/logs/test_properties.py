"""Random chats in every layout read back, and random damage gives our error or a reading."""

import gzip
import io
import json
import zipfile
from contextlib import suppress
from random import Random

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from stylelib.core.errors import StylelibError
from stylelib.logs import names, read_logs
from tests.logs.writers import EXCHANGE_WRITERS, WRITERS, lines, parquet, said, whatsapp, workbook

AWKWARD = ["NA", "null", "007", "1e5", "=A1 or so", 'a "b", c;\td', "two\n\nlines", " é’😅 ", "[{'"]
LETTERS = st.characters(exclude_categories=("Cc", "Cs", "Co", "Cn"), exclude_characters="\ufeff")
# `st.text` would also draw the library's own constants, such as `<think>`, which is not said.
RANDOM = st.lists(LETTERS, min_size=1, max_size=12).map("".join).filter(str.strip)
TEXTS = st.sampled_from(AWKWARD) | RANDOM
MESSAGES = st.tuples(st.sampled_from(["user", "bot"]), TEXTS)
CHATS = st.lists(st.lists(MESSAGES, min_size=1, max_size=6), min_size=1, max_size=4)
PAIRS = st.lists(st.lists(st.tuples(TEXTS, TEXTS), min_size=1, max_size=4), min_size=1, max_size=3)
SOME = [[("user", "is it “open”?"), ("bot", 'Yes, until 5;\n"sharp".'), ("user", "ta")]] * 3
every_layout = pytest.mark.parametrize("write", WRITERS, ids=lambda write: write.__name__)
quick = settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])


def zipped(content, name="chats.json"):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(name, content)
    return packed.getvalue()


@every_layout
@quick
@given(chats=CHATS, seed=st.integers(0, 999))
def test_chats_read_back_and_so_does_their_conversion(write, chats, seed, saved, cli):
    path = saved(write(chats, Random(seed)))
    assert said(path) == chats
    _, converted, _ = cli("convert", path)
    assert list(read_logs(saved(converted, "converted"))) == list(read_logs(path))


@pytest.mark.parametrize("write", EXCHANGE_WRITERS, ids=lambda write: write.__name__)
@quick
@given(pairs=PAIRS, seed=st.integers(0, 999))
def test_exchanges_read_back_and_so_does_their_conversion(write, pairs, seed, saved, cli):
    chats = [[m for p, r in chat for m in (("user", p), ("bot", r))] for chat in pairs]
    read = said(path := saved(write(chats, Random(seed))))
    # Lone responses name no session and are gathered by their opening, so equal ones come together.
    in_order = sorted if write.__name__ == "chained_responses" else list
    assert in_order(read) == in_order(chats)
    assert said(saved(cli("convert", path)[1], "converted")) == read


@quick
@given(chats=CHATS, seed=st.integers(0, 999))
def test_a_messaging_apps_text_file_reads_back(chats, seed, saved):
    chat = [(who, text.strip()) for who, text in [("bot", "Yours is:\nModel: X2"), *chats[0]]]
    log = read_logs(saved(whatsapp(chat, Random(seed))), bot="Bee Shop")
    assert [list(each.messages) for each in log] == [chat]
    assert log.account.left_out.total() == 1


@pytest.mark.parametrize("write", [write for write in WRITERS if write not in (workbook, parquet)])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_any_encoding_line_end_and_packing(write, end, saved):
    text = write(SOME, Random(1)).lstrip("\ufeff").replace("\n", end)
    for encoding in ("utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"):
        for pack in (bytes, gzip.compress, zipped):
            assert said(saved(pack(text.encode(encoding)))) == SOME, (encoding, pack)


@every_layout
@pytest.mark.parametrize("pack", [bytes, gzip.compress, zipped])
def test_damage_never_gives_a_traceback(write, pack, saved):
    random = Random(2)
    content = write(SOME, random)
    content = pack(content.encode() if isinstance(content, str) else content)
    refused = 0
    for attempt in range(30):
        at = random.randrange(len(content))
        insert = random.choice([b"", b'"', b"\0", b"\xff", b"{", b"]", b"\n", b",", b"7"])
        rest = content[at + random.choice([0, 1, 9, 10**6]) :]
        try:
            read_logs(saved(content[:at] + insert + rest), skip_broken=attempt % 3 == 0)
        except StylelibError:
            refused += 1
    assert refused


def _any_json(random, depth):
    keys = [usual[0] for usual in names.USUAL.values()] + ["mapping", "chat_messages", "sender"]
    keys += ["uuid", "current_node", "message", "data", "columns", "type", "0", "date", "choices"]
    keys += ["children", "candidates", "currentId", "object", "key", "value", "attributes"]
    kind = random.random()
    if not depth or kind < 0.35:
        return random.choice(
            [None, True, 0, 1e308, 10**400, "", "user", "bot", "[{", "1/2/03", "0", "\ud83d"]
        )
    if kind < 0.55:
        return [_any_json(random, depth - 1) for _ in range(random.randrange(3))]
    known = random.choice([{}, {"role": "user", "text": "hi"}, {"session": "a", "role": "bot"}])
    return known | {key: _any_json(random, depth - 1) for key in random.sample(keys, 3)}


def test_json_of_any_shape_never_gives_a_traceback(saved):
    random, read = Random(3), 0
    for _ in range(1000):
        text = "\n".join(json.dumps(_any_json(random, 4)) for _ in range(4))
        with suppress(StylelibError):
            read += bool(str(read_logs(saved(text), skip_broken=True).account).encode())
    assert read > 50


@quick
@given(pairs=PAIRS)
def test_a_prompt_and_its_reply_in_one_row(pairs, saved):
    rows = [
        {"thread_id": i, "seq": turn, "question": prompt, "answer": reply}
        for i, chat in enumerate(pairs)
        for turn, (prompt, reply) in reversed(list(enumerate(chat)))
    ]
    expected = [[m for p, r in chat for m in (("user", p), ("bot", r))] for chat in pairs]
    assert said(saved(lines(rows))) == expected
