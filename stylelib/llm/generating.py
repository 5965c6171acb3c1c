"""A batch of replies from transformers' `generate`. Importing this module imports torch."""

import threading
from functools import partial
from itertools import takewhile
from typing import Any

import torch
from transformers.cache_utils import DynamicCache, DynamicLayer, DynamicSlidingWindowLayer

# `generate` carries a finished row to the end of its batch, so it is called this many tokens at a
# time, on the rows that are left.
_STRIDE = 8
_CHUNK = 32  # Prompts are read this many tokens at a time, which bounds the memory.
# `generate` draws from torch's one random stream, so threads must take turns to keep their seeds.
_RANDOM_STREAM = threading.Lock()


def best_hardware() -> tuple[str, str]:
    """The device, and bfloat16 where it is native. Emulated, it is slower than float32."""
    if torch.cuda.is_available():
        device, native = "cuda", torch.cuda.is_bf16_supported(including_emulation=False)
    elif torch.backends.mps.is_available():
        device, native = "mps", False
    else:
        device, native = "cpu", getattr(torch.cpu, "_is_avx512_bf16_supported", lambda: False)()
    return device, "bfloat16" if native else "float32"


def replies(network: Any, ids: Any, mask: Any, seed: int) -> list[list[int]]:
    """The tokens of the reply to each padded prompt, without the one that ends it."""
    ids, mask = ids.to(network.device), mask.to(network.device)
    with _RANDOM_STREAM, torch.random.fork_rng():
        torch.manual_seed(seed)
        if _can_pause(network.config):
            rows = _in_strides(network, ids, mask)
        else:
            start = 1 if network.config.is_encoder_decoder else ids.shape[1]
            rows = network.generate(ids, attention_mask=mask)[:, start:].tolist()
    stops = network.generation_config.eos_token_id
    return [list(takewhile(lambda token: token not in stops, row)) for row in rows]


def _can_pause(config: Any) -> bool:
    """Whether `generate` can go on from a cache: not with an encoder, or recurrent layers."""
    kinds = {type(layer) for layer in DynamicCache(config=config).layers}
    return not config.is_encoder_decoder and kinds <= {DynamicLayer, DynamicSlidingWindowLayer}


def _in_strides(network: Any, ids: Any, mask: Any) -> list[list[int]]:
    generate = partial(network.generate, return_dict_in_generate=True)
    # Candidates share a prompt, which is read once, up to its last token.
    distinct, kept = torch.stack([ids, mask], dim=1).unique(dim=0, return_inverse=True)
    starts, read = distinct[..., :-1].unbind(1)
    cache = generate(starts, attention_mask=read, max_new_tokens=1, prefill_chunk_size=_CHUNK).cache

    limit, stops = network.generation_config.max_new_tokens, network.generation_config.eos_token_id
    written: list[list[int]] = [[] for _ in ids]
    going = written
    for done in range(0, limit, _STRIDE):
        cache.reorder_cache(torch.as_tensor(kept))
        count = min(_STRIDE, limit - done)
        sequences = generate(ids, attention_mask=mask, cache=cache, max_new_tokens=count).sequences
        for reply, tokens in zip(going, sequences[:, ids.shape[1] :].tolist(), strict=True):
            reply.extend(tokens)
        kept = [row for row, reply in enumerate(going) if set(stops).isdisjoint(reply)]
        if not kept:
            break
        going, ids = [going[row] for row in kept], sequences[kept]
        mask = torch.nn.functional.pad(mask[kept], (0, _STRIDE), value=1)
    return written
