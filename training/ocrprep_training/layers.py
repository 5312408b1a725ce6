"""The one layer that all the networks are made of: a 3x3 convolution, batch norm and ReLU."""

import torch
from torch import Tensor, nn
from torch.nn import functional as F


def scale_and_shift(norm: nn.BatchNorm2d) -> tuple[Tensor, Tensor]:
    """What the norm does to each channel at inference."""
    assert norm.running_mean is not None and norm.running_var is not None
    scale = norm.weight / (norm.running_var + norm.eps).sqrt()
    return scale, norm.bias - norm.running_mean * scale


def rounded(values: Tensor, step: Tensor) -> Tensor:
    """Values on a grid, through which gradients pass as if they were not."""
    step = step.detach().clamp(min=1e-12)
    return values + ((values / step).round() * step - values).detach()


class Conv(nn.Module):
    """With `branched`, a 1x1 convolution trains beside the 3x3 one; `folded` adds it into the centre tap.

    With `int8`, training sees weights rounded to 8 signed bits per output channel and outputs rounded to 8 unsigned
    bits per tensor.
    """

    def __init__(self, inputs: int, outputs: int, stride: int = 1, branched: bool = False) -> None:
        super().__init__()
        self.stride, self.int8 = stride, False
        self.conv = nn.Conv2d(inputs, outputs, 3, stride, 1, bias=False)
        self.norm = nn.BatchNorm2d(outputs)
        self.branch = nn.Conv2d(inputs, outputs, 1, bias=False) if branched else None
        self.branch_norm = nn.BatchNorm2d(outputs) if branched else None
        if self.branch_norm is not None:  # silent at first, so that a branch can be added to trained weights
            nn.init.zeros_(self.branch_norm.weight)

    def folded(self) -> tuple[Tensor, Tensor]:
        """Weight and bias of the single convolution that does the same at inference."""
        scale, bias = scale_and_shift(self.norm)
        weight = self.conv.weight * scale[:, None, None, None]
        if self.branch is not None and self.branch_norm is not None:
            scale, shift = scale_and_shift(self.branch_norm)
            weight, bias = weight + F.pad(self.branch.weight * scale[:, None, None, None], (1, 1, 1, 1)), bias + shift
        return weight, bias

    def forward(self, x: Tensor) -> Tensor:
        if self.int8:
            weight, bias = self.folded()
            weight = rounded(weight, weight.abs().amax((1, 2, 3), keepdim=True) / 127)
            y = torch.relu(F.conv2d(x, weight, bias, self.stride, 1))
            return rounded(y, y.max() / 255)
        if self.training and not self.norm.training:  # frozen statistics: the same result in fewer passes
            return torch.relu_(F.conv2d(x, *self.folded(), self.stride, 1))
        y = self.norm(self.conv(x))
        if self.branch is not None and self.branch_norm is not None:
            # Not a strided 1x1 convolution: PyTorch crashes on the CPU in its gradient, with channels last.
            y = y + self.branch_norm(self.branch(x[..., :: self.stride, :: self.stride]))
        return torch.relu_(y)
