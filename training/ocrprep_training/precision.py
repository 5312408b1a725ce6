"""Whether to train in 16 bits."""

import torch


def has_bfloat16(device: str) -> bool:
    """Where PyTorch has to emulate it, it takes three times as long as float32."""
    return device == "cuda" or bool(torch.cpu.get_capabilities().get("avx512_bf16"))
