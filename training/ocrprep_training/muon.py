"""Muon (Jordan and others, 2024): momentum whose step, for each layer, is made nearly orthogonal.
Weak directions then move as far as strong ones, so a small network learns more from each batch than with Adam."""

from collections.abc import Iterable

import torch
from torch import Tensor

from .precision import has_bfloat16

MOMENTUM = 0.9
NEWTON_SCHULZ, ROUNDS = (3.4445, -4.775, 2.0315), 5  # a polynomial that drives every singular value towards 1
ADAM_STEP = 0.2  # the root mean square of Adam's usual step; with it, one rate suits both


def orthogonalised(matrix: Tensor) -> Tensor:
    """For a matrix with no more rows than columns."""
    a, b, c = NEWTON_SCHULZ
    x = matrix / (matrix.norm() + 1e-12)
    x = x.bfloat16() if has_bfloat16(x.device.type) else x
    for _ in range(ROUNDS):
        gram = x @ x.T
        x = torch.addmm(x, torch.addmm(gram, gram, gram, beta=b, alpha=c), x, beta=a)
    return x.float()


def suits_muon(parameter: Tensor) -> bool:
    """Filters between hidden maps. A network's first and last layers, and its biases, do better with Adam."""
    return parameter.ndim == 4 and min(parameter.shape[:2]) > 3 and parameter[0, 0].numel() > 1


class Muon(torch.optim.Optimizer):
    def __init__(self, parameters: Iterable[Tensor], rate: float, weight_decay: float) -> None:
        super().__init__([{"params": list(parameters)}], {"lr": rate, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self, closure: None = None) -> None:
        [group] = self.param_groups
        for weight in group["params"]:
            gradient = weight.grad.flatten(1)
            momentum = self.state[weight].setdefault("momentum", torch.zeros_like(gradient))
            momentum.lerp_(gradient, 1 - MOMENTUM)
            change = orthogonalised(gradient.lerp(momentum, MOMENTUM)).view(weight.shape)
            weight.mul_(1 - group["lr"] * group["weight_decay"])
            weight.sub_(change, alpha=group["lr"] * ADAM_STEP * gradient.shape[1] ** 0.5)
