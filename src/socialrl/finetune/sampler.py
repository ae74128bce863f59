"""Sample replies for many chats at once, keeping the key-value cache between turns."""

from collections.abc import Sequence
from typing import Any

import torch
from torch import Tensor
from transformers.cache_utils import DynamicLayer

from socialrl.finetune.network import Network, pad
from socialrl.finetune.transcripts import Transcript


class Sampler:
    """A sampler serves one batch of episodes, as its cache is stale once the weights change."""

    _rows: list[Transcript]
    _fed: list[int]
    """How many of each row's tokens the cache holds."""
    _mask: Tensor  # [row, position in the cache]
    _cache: Any

    def __init__(self, network: Network, ends: set[int], temperature: float, seed: int) -> None:
        self._network, self._ends, self._temperature = network, ends, temperature
        self._rng = torch.Generator().manual_seed(seed)
        self._reset([])

    def extend(
        self,
        transcripts: Sequence[Transcript],
        most_tokens: Sequence[int],
        dictated: Sequence[Sequence[int]] | None = None,
    ) -> list[list[int]]:
        """Append a reply to each transcript and return the replies. `dictated` forces them."""
        self._keep(transcripts)
        replies: list[list[int]] = [[] for _ in transcripts]
        writing = list(range(len(transcripts)))
        while writing:
            scores = (self._next_logits(writing) / (self._temperature or 1)).log_softmax(-1)
            chosen = self._choose(scores)
            if dictated is not None:
                chosen = chosen.new_tensor([dictated[row][len(replies[row])] for row in writing])
            # Only the chosen tokens and their scores leave the device.
            columns = chosen.tolist(), scores.gather(-1, chosen[:, None])[:, 0].tolist()
            for row, token, score in zip(writing, *columns, strict=True):
                replies[row].append(token)
                transcripts[row].add([token], own=True)
                transcripts[row].log_probabilities.append(score)
            self._network.token_counts.sampled += len(writing)
            writing = [
                row
                for row in writing
                if replies[row][-1] not in self._ends and len(replies[row]) < most_tokens[row]
            ]
        return replies

    def _choose(self, scores: Tensor) -> Tensor:
        if not self._temperature:
            return scores.argmax(-1)
        draws = torch.rand(len(scores), 1, generator=self._rng, dtype=torch.float64).to(
            scores.device
        )
        totals = scores.double().exp().cumsum(-1)
        return torch.searchsorted(totals, draws * totals[:, -1:], right=True)[:, 0]

    def _next_logits(self, writing: Sequence[int]) -> Tensor:
        """Feed the new tokens. Left padding leaves holes in the cache, which the mask hides."""
        if self._cache is None:
            self._reset(self._rows)
        device, chunks = self._network.device, [[0] for _ in self._rows]
        fresh: list[list[int]] = [[] for _ in self._rows]
        for row in writing:
            chunks[row] = self._rows[row].tokens[self._fed[row] :]
            fresh[row] = [1] * len(chunks[row])
            self._network.token_counts.read += self._rows[row].own[self._fed[row] :].count(False)
            self._fed[row] = len(self._rows[row])
        tokens = pad(chunks, device, left=True)
        self._mask = torch.cat([self._mask, pad(fresh, device, left=True)], dim=1)
        inputs = {"input_ids": tokens, "attention_mask": self._mask, "use_cache": True}
        if self._network.takes_positions:
            inputs["position_ids"] = (self._mask.cumsum(1) - 1).clamp(min=0)[:, -tokens.shape[1] :]
        if self._cache is not None:
            inputs[self._network.cache_name] = self._cache
        wanted = torch.zeros_like(tokens, dtype=torch.bool)
        wanted[list(writing), -1] = True
        with torch.no_grad():
            output, _ = self._network.run(wanted, **inputs)
        self._cache = getattr(output, self._network.cache_name, None)
        return output.logits[0].float()

    def _keep(self, transcripts: Sequence[Transcript]) -> None:
        """Drop the cache rows of finished episodes, or reset the cache if that is unsafe."""
        indices = {transcript: row for row, transcript in enumerate(self._rows)}
        if not (self._allows_padding and all(transcript in indices for transcript in transcripts)):
            self._reset(transcripts)
            return
        rows = [indices[transcript] for transcript in transcripts]
        self._cache.batch_select_indices(torch.tensor(rows, device=self._network.device))
        self._mask = self._mask[rows]
        self._rows, self._fed = list(transcripts), [self._fed[row] for row in rows]

    @property
    def _allows_padding(self) -> bool:
        """Sliding windows, recurrent states and distance biases would count holes as tokens."""
        layers = getattr(self._cache, "layers", [None])
        return self._network.takes_positions and all(type(x) is DynamicLayer for x in layers)

    def _reset(self, transcripts: Sequence[Transcript]) -> None:
        self._rows, self._fed = list(transcripts), [0] * len(transcripts)
        self._mask = torch.zeros(len(transcripts), 0, dtype=torch.long, device=self._network.device)
        self._cache = None
