"""Camera and scanner faults, drawn afresh for each picture of a batch, on the training device."""

import torch
from torch import Tensor
from torch.nn import functional as F

BLUR_REACH = 3


def gaussian(sigmas: Tensor) -> Tensor:
    taps = torch.exp(-(torch.arange(-BLUR_REACH, BLUR_REACH + 1, device=sigmas.device) ** 2) / (2 * sigmas**2))
    return taps / taps.sum(3, keepdim=True)


def blurred(images: Tensor, sigmas: Tensor, sharpening: Tensor) -> Tensor:
    """`sigmas` is N x 2 x 1 x 1: across and down, in pixels. `sharpening` adds the halo of a camera's unsharp mask."""
    count, channels, height, width = images.shape
    taps = torch.lerp(gaussian(sigmas), gaussian(sigmas + 0.8), -sharpening).repeat_interleave(channels, 0)
    planes = F.pad(images.reshape(1, -1, height, width), (BLUR_REACH,) * 4, "replicate")
    planes = F.conv2d(planes, taps[:, :1], groups=count * channels)
    return F.conv2d(planes, taps[:, 1:].mT, groups=count * channels).reshape(images.shape)


def degraded(pixels: Tensor) -> Tensor:
    """N x 3 x H x W bytes in, the network's input out. Channels are shuffled, so that it takes RGB and BGR alike."""

    def draw(channels: int = 1, side: int = 1) -> Tensor:
        return torch.rand(len(pixels), channels, side, side, device=pixels.device)

    # In place, and with one noise for the whole batch: on a CPU, these passes cost as much as the network.
    image = pixels.index_select(1, torch.randperm(3, device=pixels.device)).float().div_(255)
    image.lerp_(image.mean(1, keepdim=True), (draw() * 2 - 0.7).clamp(0, 1))
    image = blurred(image, (0.2 + draw() ** 3 * 1.3) * (0.7 + 0.6 * draw(2)), (draw() * 2.5 - 1.6).clamp(min=0))
    inverted = (draw() < 0.08).float()
    image.mul_(1 - 2 * inverted).add_(inverted)
    shadow = F.interpolate(draw(1, 4), image.shape[2:], mode="bilinear") * draw() ** 4 * 0.75
    gamma = torch.exp((draw() - 0.5) * 0.9)
    image.mul_(1 - shadow).clamp_(1e-4, 1).log_().mul_(gamma).exp_()
    haze = draw() + draw(3) * 0.1
    image.lerp_(haze, draw() ** 7 * 0.65).addcmul_(torch.randn_like(image[:1]), draw() ** 4 * 0.05)
    return image.clamp_(0, 1).mul_(2).sub_(1)
