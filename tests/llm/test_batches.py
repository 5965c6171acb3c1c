"""Batches of requests, on tiny networks with random weights."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from stylelib.llm import Request, get_model

pytestmark = pytest.mark.model

PROMPTS = ["w5 w6 w7 w8 w9 w21 w22", "w5 w6 w7 w20", "w30 w31", "w5 w6 w7 w20", "w5 w6"]
STOPS = [1, 2, 3]
LIMIT = 20


def tiny_network(kind):
    import torch
    import transformers as t

    torch.manual_seed(0)
    if kind == "encoder-decoder":
        sizes = {"d_model": 32, "d_kv": 8, "d_ff": 32, "num_layers": 2, "num_heads": 4}
        config = t.T5Config(
            vocab_size=40, decoder_start_token_id=0, initializer_factor=3.0, **sizes
        )
        return t.T5ForConditionalGeneration(config)
    sizes = {"vocab_size": 40, "hidden_size": 32, "intermediate_size": 32, "num_hidden_layers": 2}
    sizes |= {"num_attention_heads": 4, "num_key_value_heads": 2, "initializer_range": 0.3}
    if kind == "recurrent layer":
        return t.Lfm2ForCausalLM(t.Lfm2Config(layer_types=["conv", "full_attention"], **sizes))
    window = 3 if kind == "sliding window" else None
    return t.MistralForCausalLM(t.MistralConfig(sliding_window=window, **sizes))


@pytest.fixture(
    scope="module",
    params=["full attention", "sliding window", "recurrent layer", "encoder-decoder"],
)
def tiny(request, tmp_path_factory):
    """A model's name, its network and its tokenizer, which has no token for padding."""
    import tokenizers
    import transformers

    vocabulary = {"<end>" if n == 1 else f"w{n}": n for n in range(40)}
    words = tokenizers.Tokenizer(tokenizers.models.WordLevel(vocabulary, "w0"))
    words.pre_tokenizer = tokenizers.pre_tokenizers.WhitespaceSplit()
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=words, eos_token="<end>")
    tokenizer.chat_template = "{{ messages[-1].content }}"
    network = tiny_network(request.param).eval()
    # The penalty is a suggestion of the model's own, which must not be taken up.
    network.generation_config.update(eos_token_id=STOPS[1:], repetition_penalty=5.0)
    folder = tmp_path_factory.mktemp("tiny")
    network.save_pretrained(folder)
    tokenizer.save_pretrained(folder)
    return f"local:{folder}", network, tokenizer


def requests(n, seed=0):
    return [Request("", [("user", prompt)], seed, n) for prompt in PROMPTS]


@pytest.mark.parametrize(("n", "batch"), [(1, 3), (2, 3), (2, 16)])
def test_a_greedy_reply_is_the_same_in_a_batch_as_alone(tiny, n, batch, monkeypatch):
    monkeypatch.setattr("stylelib.llm.generating.best_hardware", lambda: ("cpu", "float32"))
    name, network, tokenizer = tiny
    model = get_model(name, max_tokens=LIMIT, temperature=0, concurrency=batch)
    for prompt, result in zip(PROMPTS, model.generate(requests(n)), strict=True):
        ids = tokenizer(prompt, return_tensors="pt")["input_ids"]
        output = network.generate(
            ids, max_new_tokens=LIMIT, eos_token_id=STOPS, repetition_penalty=1.0
        )[0, 1 if network.config.is_encoder_decoder else ids.shape[1] :].tolist()
        cut = output[-1] not in STOPS
        reply = output if cut else output[:-1]
        kept = n if reply else 0
        assert (result.texts, result.cut) == ((tokenizer.decode(reply),) * kept, (cut,) * kept)
        assert (result.prompt_tokens, result.completion_tokens) == (ids.shape[1], n * len(reply))


def test_the_same_call_gives_the_same_replies_and_leaves_torchs_stream_alone(tiny):
    import torch

    model = get_model(tiny[0], max_tokens=LIMIT, temperature=2)
    state = torch.get_rng_state()
    with ThreadPoolExecutor(3) as pool:
        first, again, other = pool.map(model.generate, [requests(4), requests(4), requests(4, 1)])
    assert first == again != other
    assert len(set(first[0].texts)) > 1
    assert {cut for result in first for cut in result.cut} == {True, False}
    assert torch.equal(state, torch.get_rng_state())


@pytest.mark.parametrize("narrow", [{"top_p": 0}, {"temperature": 1e-4}])
def test_sampling_settings_reach_the_model(tiny, narrow):
    greedy = get_model(tiny[0], max_tokens=4, temperature=0).generate(requests(2))
    assert get_model(tiny[0], max_tokens=4, **narrow).generate(requests(2)) == greedy
