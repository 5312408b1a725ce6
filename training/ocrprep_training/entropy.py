"""The loss of a yes-or-no answer, where the right one may lie between."""

import torch
from torch import Tensor
from torch.nn import functional as F


def excess_entropy(logits: Tensor, wanted: Tensor) -> Tensor:
    """Cross-entropy less its least possible value, so that a right answer of a half does not look hard."""
    floor = torch.special.entr(wanted) + torch.special.entr(1 - wanted)
    excess: Tensor = F.binary_cross_entropy_with_logits(logits, wanted, reduction="none") - floor
    return excess
