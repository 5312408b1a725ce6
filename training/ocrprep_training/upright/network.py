"""Windows (N x 1 x 32 x 128) in, N logits out: positive where the text is upright."""

from torch import Tensor, nn

from ..layers import Conv

LAYERS = ((1, 16, 2), (16, 32, 2), (32, 32, 1), (32, 48, 2), (48, 48, 1), (48, 64, 2))  # inputs, outputs, stride


class Upright(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.layers = nn.Sequential(*(Conv(*layer) for layer in LAYERS))
        self.head = nn.Conv2d(LAYERS[-1][1], 1, (2, 1))

    def forward(self, windows: Tensor) -> Tensor:
        logits: Tensor = self.head(self.layers(windows))
        return logits.mean((1, 2, 3))
