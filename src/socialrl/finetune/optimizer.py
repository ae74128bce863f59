"""An AdamW optimizer whose gradients are summed over all processes."""

import torch

from socialrl.finetune.network import Weights
from socialrl.finetune.process_group import ProcessGroup

_MOMENTS = ("step", "exp_avg", "exp_avg_sq")


class Optimizer:
    def __init__(
        self, weights: Weights, rate: float, gradient_norm: float, group: ProcessGroup
    ) -> None:
        self._weights, self._group = weights, group
        self._rate, self._most_norm = rate, gradient_norm
        self._optimizer = torch.optim.AdamW(weights.values(), lr=rate, weight_decay=0)

    def update(self, lr_scale: float = 1.0) -> float:
        """Apply the gradients gathered so far, and return their norm.

        They are summed here, once, because the processes make unequal numbers of passes.
        """
        weights = list(self._weights.values())
        parts = [torch.zeros_like(w) if w.grad is None else w.grad for w in weights]
        summed = self._group.all_reduce(torch.cat([part.flatten() for part in parts]))
        for weight, part in zip(weights, summed.split([w.numel() for w in weights]), strict=True):
            weight.grad = part.view_as(weight)
        norm = torch.nn.utils.clip_grad_norm_(weights, self._most_norm)
        if norm.isfinite():
            self._optimizer.param_groups[0]["lr"] = self._rate * lr_scale
            self._optimizer.step()
        self._optimizer.zero_grad()
        return float(norm)

    def reset(self) -> None:
        self._optimizer.state.clear()

    def state(self) -> Weights:
        state = dict(self._weights)
        for name, weight in self._weights.items():
            moments = self._optimizer.state.get(weight, {})
            state |= {f"{name}:{kind}": moment for kind, moment in moments.items()}
        return state

    def load(self, state: Weights) -> None:
        for name, weight in self._weights.items():
            weight.data.copy_(state[name])
            if f"{name}:step" in state:
                self._optimizer.state[weight] = {
                    kind: state[f"{name}:{kind}"].to("cpu" if kind == "step" else weight.device)
                    for kind in _MOMENTS
                }
