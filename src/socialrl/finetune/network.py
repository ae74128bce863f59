"""A causal language model that computes logits only for the tokens that the policy wrote."""

import inspect
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from functools import partial
from typing import Any, NamedTuple, Self

import torch
from torch import Tensor
from torch.utils.checkpoint import checkpoint
from transformers.modeling_layers import GradientCheckpointingLayer

from socialrl.finetune.cost import Tokens
from socialrl.finetune.transcripts import Transcript

Weights = dict[str, Tensor]
MOST_TOKENS_KEPT = 2048
"""A longer pass uses gradient checkpointing: it keeps only each layer's input, and runs twice."""


class ForwardOutput(NamedTuple):
    """Each tensor has one row for each token that the policy wrote, in order."""

    logits: Tensor  # [token, vocabulary]
    states: Tensor  # [token, width]: the last hidden state, just before that token
    tokens: Tensor  # [token]

    def log_probabilities(self, temperature: float = 1.0) -> Tensor:
        logits = self.logits / temperature
        return logits.gather(-1, self.tokens[:, None])[:, 0] - logits.logsumexp(-1)


class Network:
    def __init__(self, module: Any, token_counts: Tokens) -> None:
        self.module = module.eval()  # dropout would move it off-policy
        self.token_counts = token_counts
        self.device: torch.device = next(module.parameters()).device
        self.adapter: Weights = {n: p for n, p in module.named_parameters() if p.requires_grad}
        """The trainable weights."""
        bare = module.get_base_model() if hasattr(module, "get_base_model") else module
        arguments = inspect.signature(bare.forward).parameters
        self.takes_positions = "position_ids" in arguments
        self.cache_name = "cache" if "cache" in arguments else "past_key_values"
        """The name of the cache argument depends on the version of transformers."""

    @property
    def width(self) -> int:
        return int(self.module.get_output_embeddings().weight.shape[1])

    def copy(self) -> Self:
        """Copy the adapter and share the base weights, so that a copy costs little."""
        learning = {id(weight) for weight in self.adapter.values()}
        tensors = (*self.module.parameters(), *self.module.buffers())
        shared = {id(tensor): tensor for tensor in tensors if id(tensor) not in learning}
        return type(self)(deepcopy(self.module, shared), self.token_counts)

    def state(self) -> Weights:
        return self.adapter

    def load(self, weights: Weights) -> None:
        with torch.no_grad():
            for name, weight in self.adapter.items():
                weight.copy_(weights[name])

    def read(self, transcripts: Sequence[Transcript]) -> ForwardOutput:
        tokens = pad([transcript.tokens for transcript in transcripts], self.device)
        own = pad([transcript.own for transcript in transcripts], self.device)[:, 1:].bool()
        # Padding is on the right, where no real token attends to it.
        inputs = {"attention_mask": torch.ones_like(tokens[:, :-1]), "use_cache": False}
        with self._checkpointed(torch.is_grad_enabled() and tokens.numel() > MOST_TOKENS_KEPT):
            output, states = self.run(own, input_ids=tokens[:, :-1], **inputs)
        if torch.is_grad_enabled():
            self.token_counts.trained += sum(map(len, transcripts))
        else:
            self.token_counts.read += sum(map(len, transcripts))
        return ForwardOutput(output.logits[0].float(), states.float(), tokens[:, 1:][own])

    @contextmanager
    def _checkpointed(self, wanted: bool) -> Iterator[None]:
        """The switch in transformers works only in training mode, which also turns dropout on."""
        modules = self.module.modules() if wanted else ()
        layers = [each for each in modules if isinstance(each, GradientCheckpointingLayer)]
        for layer in layers:
            vars(layer)["forward"] = partial(checkpoint, layer.forward, use_reentrant=False)
        try:
            yield
        finally:
            for layer in layers:
                del vars(layer)["forward"]

    def run(self, wanted: Tensor, **inputs: Any) -> tuple[Any, Tensor]:
        """Return the output and hidden states at the `wanted` [row, position] only.

        The output layer is a large part of a small model, and its logits most of the memory.
        """
        states: list[Tensor] = []

        def select(layer: Any, arguments: tuple[Tensor, ...]) -> tuple[Tensor]:
            states.append(arguments[0][wanted])
            return (states[0][None],)

        with self.module.get_output_embeddings().register_forward_pre_hook(select):
            return self.module(**inputs), states[0]


def pad(rows: Sequence[Sequence[int]], device: torch.device, *, left: bool = False) -> Tensor:
    width = max(map(len, rows))
    filled = [
        [0] * (width - len(row)) + [*row] if left else [*row] + [0] * (width - len(row))
        for row in rows
    ]
    return torch.tensor(filled, dtype=torch.long, device=device)


def micro_batches(transcripts: Sequence[Transcript], most_tokens: int) -> Iterator[list[int]]:
    """Yield indices into `transcripts`, grouped by length to keep padding small."""
    group: list[int] = []
    written = (index for index, transcript in enumerate(transcripts) if any(transcript.own))
    for index in sorted(written, key=lambda index: len(transcripts[index])):
        padded = (len(group) + 1) * len(transcripts[index])
        filled = sum(len(transcripts[each]) for each in (*group, index))
        if group and (padded > most_tokens or filled < 0.9 * padded):
            yield group
            group = []
        group.append(index)
    if group:
        yield group


def own_counts(transcripts: Sequence[Transcript]) -> list[int]:
    return [sum(transcript.own) for transcript in transcripts]
