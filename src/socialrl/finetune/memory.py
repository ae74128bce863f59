"""Estimate a recipe's peak memory on one device, from the models' shapes alone.

The estimate is for episodes of the longest length allowed, so most runs need less.
"""

import os
from dataclasses import dataclass
from typing import Any, NamedTuple

import torch
import transformers

from socialrl.finetune.network import MOST_TOKENS_KEPT
from socialrl.finetune.settings import SELF, Distill, Recipe, Sft, StageSettings
from socialrl.llm.pretrained import load_config

GIB = 2**30
_OWN_SHARE = 0.5
"""The share of an episode's tokens that the policy writes, and so has logits for."""
_OVERHEAD = 1.1


@dataclass(frozen=True)
class Memory:
    peak_bytes: int
    capacity_bytes: int | None
    largest_part: str

    @property
    def warning(self) -> str | None:
        if self.capacity_bytes is None or self.peak_bytes <= self.capacity_bytes:
            return None
        return (
            f"It may need {self.peak_bytes / GIB:,.1f} GiB, and the device has "
            f"{self.capacity_bytes / GIB:,.1f}. Most of that is {self.largest_part}."
        )


class Shape(NamedTuple):
    """Sizes in bytes."""

    weights: int
    adapter: int
    cache: int
    """For each token, as are the rest."""
    layer: int
    """What one layer keeps for the backward pass."""
    state: int
    logits: int
    layers: int

    @classmethod
    def of(cls, config: Any, rank: int, size: int) -> "Shape":
        """`size` is that of one weight. Adapters, and the inputs that they keep, are float32."""
        with torch.device("meta"):
            model = transformers.AutoModelForCausalLM.from_config(config)
        config = config.get_text_config()
        width, layers, heads = (
            config.hidden_size,
            config.num_hidden_layers,
            config.num_attention_heads,
        )
        inner = getattr(config, "intermediate_size", None) or 4 * width
        head = getattr(config, "head_dim", None) or width // heads
        shared = head * (getattr(config, "num_key_value_heads", None) or heads)
        casts = (5 * width + head * heads + inner) * 4 if size < 4 else (2 * width + inner) * 4
        return cls(
            weights=size * model.num_parameters(),
            adapter=4 * rank * layers * (7 * width + 2 * head * heads + 2 * shared + 3 * inner),
            cache=2 * layers * shared * size,
            layer=casts + 8 * width + 28 * rank + size * (3 * inner + 4 * head * heads),
            state=width * size,
            logits=4 * config.vocab_size,
            layers=layers,
        )

    def activations(self, tokens: int) -> int:
        if tokens <= MOST_TOKENS_KEPT:
            return tokens * self.layers * self.layer
        return tokens * (self.layers * self.state + 2 * self.layer)


def estimate_memory(recipe: Recipe, device: torch.device) -> Memory:
    size = 4 if device.type == "cpu" else 2
    parts = max((_parts(recipe, s, size) for s in recipe.stages), key=lambda p: sum(p.values()))
    return Memory(
        int(_OVERHEAD * sum(parts.values())), _capacity(device), max(parts, key=parts.__getitem__)
    )


def _parts(recipe: Recipe, stage: StageSettings, size: int) -> dict[str, float]:
    def shape(name: str) -> Shape:
        return Shape.of(load_config(name), recipe.lora.rank, size)

    policy, longest = shape(recipe.model), recipe.episode_tokens
    stages, others, copies = {"base", *(each.name for each in recipe.stages)}, [], 1
    if isinstance(stage, Distill):
        others = [shape(name) for name in set(stage.teachers.values()) - stages]
        copies = len(set(stage.teachers.values()))
    elif not isinstance(stage, Sft) and stage.critic.model:
        others = [shape(stage.critic.model)]
    # An adapter that learns has a gradient, two moments, a first state and a buffer to sum them in.
    held = (
        sum(each.weights + 6 * each.adapter for each in [policy, *others]) + copies * policy.adapter
    )
    tokens = max(recipe.pass_tokens, longest)
    logits = _OWN_SHARE * tokens * policy.logits * (8 if isinstance(stage, Distill) else 4)
    episodes = min(recipe.played_at_once, stage.batch) * (1 + (SELF in stage.counterparts))
    # The cache is freed before the backward pass.
    busiest = max(
        (
            "for the backward pass: lower pass_tokens and episode_tokens",
            policy.activations(tokens) + logits,
        ),
        (
            "for sampling: lower played_at_once or episode_tokens",
            episodes * longest * policy.cache * (not isinstance(stage, Sft)),
        ),
        key=lambda part: part[1],
    )
    return dict([("weights: choose a smaller model or a lower rank", held), busiest])


def _capacity(device: torch.device) -> int | None:
    if device.type == "cuda":
        return int(torch.cuda.get_device_properties(device).total_memory)
    return os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES") if os.name == "posix" else None
