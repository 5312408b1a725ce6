"""The shape that the which-way-up network and the verifier share, and how both are trained."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import torch
from torch import Tensor, nn
from torch.nn import functional as F

from . import checkpoints
from .entropy import excess_entropy
from .errors import InputError
from .layers import Conv
from .loop import Loop, Plan
from .upright.windows import HEIGHT, STEPS_PER_UNIT, WIDTH

LAYERS = ((1, 16, 2), (16, 32, 2), (32, 32, 1), (32, 48, 2), (48, 48, 1), (48, 64, 2))  # inputs, outputs, stride
OUTPUTS = {"upright": ("upright", "right to left", "vertical", "mirrored"), "verifier": ("text",)}
# A window is drawn in proportion to its last loss, held between these. Its loss is weighted down by as much: little
# time goes on easy windows, and yet the logits stay true odds, which ocrprep relies on.
LEAST_PRIORITY, MOST_PRIORITY = 0.05, 0.4

# From windows' numbers to the network's input and the right answers. An answer is NaN where there is none.
Lesson = Callable[[Tensor], tuple[Tensor, Tensor]]


@dataclass(frozen=True, kw_only=True)
class ClassifierPlan(Plan):
    labels: list[Path]
    bfloat16: bool


class Classifier(nn.Module):
    """Windows (N x 1 x 32 x 128) in, N x `outputs` logits out."""

    def __init__(self, outputs: int) -> None:
        super().__init__()
        self.layers = nn.Sequential(*(Conv(*layer) for layer in LAYERS))
        self.head = nn.Conv2d(LAYERS[-1][1], outputs, (2, 1))

    def forward(self, windows: Tensor) -> Tensor:
        logits: Tensor = self.head(self.layers(windows))
        return logits.mean((2, 3))


def load_classifier(path: Path) -> Classifier:
    """The checkpoint gives the number of outputs."""
    outputs = len(checkpoints.read(path).get("head.bias", ()))
    if not 0 < outputs <= len(OUTPUTS["upright"]):
        raise InputError(f"{path} is not a checkpoint of a classifier")
    checkpoints.load(classifier := Classifier(outputs), path)
    return classifier


def starting_classifier(outputs: int, start: Path | None) -> Classifier:
    """A checkpoint with other outputs gives those that it has."""
    classifier = Classifier(outputs)
    if start:
        trained = load_classifier(start)
        classifier.layers = trained.layers
        for new, old in zip(classifier.head.parameters(), trained.head.parameters(), strict=True):
            new.data[: len(old)] = old.data[:outputs]
    return classifier


def varied(windows: Tensor) -> Tensor:
    """Half are made light on dark, and all get some noise, a change of contrast and a small shift."""
    y, x = int(torch.randint(3, ())), int(torch.randint(9, ()))
    shifted = F.pad(windows[:, None].float(), (4, 4, 1, 1), "replicate")[..., y : y + HEIGHT, x : x + WIDTH]
    shape = (len(windows), 1, 1, 1)
    gain = torch.randn(shape).sign() * (0.85 + 0.3 * torch.rand(shape)) / STEPS_PER_UNIT
    return shifted * gain + torch.randn(1, 1, HEIGHT, WIDTH) * torch.rand(shape) ** 3 * 0.2


def train_classifier(name: str, plan: ClassifierPlan, prepare: Callable[[], tuple[int, Lesson]]) -> None:
    """`prepare` makes a pool of windows, and gives its size. It is slow, so what can be refused is refused first."""
    torch.manual_seed(plan.seed)
    network = starting_classifier(len(OUTPUTS[name]), plan.start)
    network.to(plan.device, memory_format=torch.channels_last)  # type: ignore[call-overload, unused-ignore]
    priority = torch.empty(0)
    loop = Loop(name, plan, network, (priority,))
    count, lesson = prepare()
    if len(priority) == 0:
        priority.resize_(count).fill_(MOST_PRIORITY)
    for _ in loop.steps():
        chosen = torch.multinomial(priority, plan.batch, replacement=True)
        windows, answers = (part.to(plan.device) for part in lesson(chosen))
        with torch.autocast(plan.device, torch.bfloat16, enabled=plan.bfloat16 or plan.device == "cuda"):
            logits = network(windows)
        losses = (excess_entropy(logits.float(), answers.nan_to_num()) * ~answers.isnan()).sum(1)
        weights = (1 / priority[chosen]).to(plan.device)
        loop.descend((losses * weights).sum() / weights.sum())
        priority[chosen] = losses.detach().cpu().clamp(LEAST_PRIORITY, MOST_PRIORITY)
