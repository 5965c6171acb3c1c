"""A batch of replies from transformers' `generate`. Importing this module imports torch."""

import threading
from itertools import takewhile
from typing import Any

import torch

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
        start = 1 if network.config.is_encoder_decoder else ids.shape[1]
        rows = network.generate(ids, attention_mask=mask)[:, start:].tolist()
    stops = network.generation_config.eos_token_id
    return [list(takewhile(lambda token: token not in stops, row)) for row in rows]
