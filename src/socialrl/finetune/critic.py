"""The critic estimates the return before each token that the policy writes."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from socialrl.finetune.network import Network, Weights
from socialrl.finetune.transcripts import Transcript

_WIDTH = 128


class ValueNetwork:
    """A value head on the hidden states of a trainable `body`, or of the frozen reference.

    The KL penalty already computes the reference's states, so a head on those is nearly free.
    """

    def __init__(self, body: Network | None, reference: Network) -> None:
        width = (body or reference).width
        last = nn.Linear(_WIDTH, 1)
        nn.init.zeros_(last.weight)
        nn.init.zeros_(last.bias)
        layers = nn.LayerNorm(width), nn.Linear(width, _WIDTH), nn.Tanh(), last
        self._head, self._body = nn.Sequential(*layers).to(reference.device), body

    @property
    def weights(self) -> Weights:
        return dict(self._head.named_parameters()) | (self._body.adapter if self._body else {})

    def values(self, transcripts: Sequence[Transcript], reference_states: Tensor) -> Tensor:
        states = self._body.read(transcripts).states if self._body else reference_states
        return self._head(states)[:, 0]


def advantages(rewards: Tensor, values: Tensor, gae_lambda: float) -> Tensor:
    """Return generalized advantage estimates over one episode's own tokens, undiscounted."""
    errors = (rewards + torch.cat([values[1:], values.new_zeros(1)]) - values).tolist()
    running, backwards = 0.0, []
    for error in reversed(errors):
        running = error + gae_lambda * running
        backwards.append(running)
    return values.new_tensor(backwards[::-1])
