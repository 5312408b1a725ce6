"""The training loop of every network: the schedule, the log, and stopping and resuming."""

import time
from collections.abc import Iterator
from dataclasses import asdict, dataclass
from pathlib import Path

import torch
from torch import Tensor, nn

from . import checkpoints
from .errors import InputError
from .muon import Muon, suits_muon

SECONDS_BETWEEN_SAVES = 30
WEIGHT_DECAY = 0.03
FREE_TO_CHANGE = ("assets", "out", "steps", "resume", "device", "threads", "workers", "stop_after")


@dataclass(frozen=True, kw_only=True)
class Plan:
    """The options that every training takes."""

    assets: Path
    out: Path
    steps: int
    batch: int
    rate: float
    seed: int = 0
    muon: bool = False
    start: Path | None = None
    resume: bool = False
    stop_after: int | None = None
    device: str = "cpu"
    threads: int = 1
    workers: int = 0


def rate_at(step: int, plan: Plan) -> float:
    """A short warm-up, a plateau, then a straight line down to nearly nothing."""
    warm_up = min(300, plan.steps / 20)
    return plan.rate * min(1, (step + 1) / warm_up, (1 - step / plan.steps) * 1.4 + 0.003)


def optimisers_for(network: nn.Module, plan: Plan) -> list[torch.optim.Optimizer]:
    trained = [each for each in network.parameters() if each.requires_grad]
    filters = [each for each in trained if plan.muon and suits_muon(each)]
    others = [each for each in trained if not (plan.muon and suits_muon(each))]
    adam = torch.optim.AdamW(others, plan.rate, (0.9, 0.98), weight_decay=WEIGHT_DECAY, fused=True)
    return [adam, Muon(filters, plan.rate, WEIGHT_DECAY)] if filters else [adam]


class Loop:
    """Keeps OUT/state.pt, from which a run resumes, and the checkpoint OUT/`name`.pt.

    `extras` are further tensors that belong to the state. The caller changes them in place.
    """

    def __init__(self, name: str, plan: Plan, network: nn.Module, extras: tuple[Tensor, ...] = ()) -> None:
        self.plan, self.network, self.extras = plan, network, extras
        self.checkpoint, self.state = plan.out / f"{name}.pt", plan.out / "state.pt"
        self.settings = {key: str(value) for key, value in asdict(plan).items() if key not in FREE_TO_CHANGE}
        self.optimisers = optimisers_for(network, plan)
        self.step = 0
        self._losses: list[Tensor] = []
        if self.state.exists():
            self._resume()
        plan.out.mkdir(parents=True, exist_ok=True)

    def steps(self) -> Iterator[int]:
        """The steps still to do. The caller calls `descend` once in each."""
        saved_at = time.monotonic()
        while self.step < min(self.plan.steps, self.plan.stop_after or self.plan.steps):
            torch.manual_seed(self.plan.seed << 32 | self.step)
            yield self.step
            self.step += 1
            if time.monotonic() - saved_at > SECONDS_BETWEEN_SAVES:
                self._save()
                saved_at = time.monotonic()
        self._save()

    def descend(self, loss: Tensor) -> None:
        self.network.zero_grad()
        torch.autograd.backward(loss)
        nn.utils.clip_grad_norm_(self.network.parameters(), 2)
        for optimiser in self.optimisers:
            optimiser.param_groups[0]["lr"] = rate_at(self.step, self.plan)
            optimiser.step()
        self._losses.append(loss.detach())

    def _save(self) -> None:
        if self._losses:
            loss = torch.stack(self._losses).mean()
            if not loss.isfinite():
                raise InputError(f"the loss is {loss.item()} by step {self.step}; try a lower --rate")
            print(f"step {self.step} of {self.plan.steps}: loss {loss.item():.4f}", flush=True)
            self._losses.clear()
        optimisers = [optimiser.state_dict() for optimiser in self.optimisers]
        parts = {"network": self.network.state_dict(), "optimisers": optimisers, "extras": self.extras}
        checkpoints.write({"settings": self.settings, "step": self.step, **parts}, self.state)
        checkpoints.save(self.network, self.checkpoint)

    def _resume(self) -> None:
        if not self.plan.resume:
            raise InputError(f"{self.plan.out} holds an earlier run; add --resume or name another folder")
        state = checkpoints.read(self.state)
        for key, value in self.settings.items():
            if (before := state["settings"].get(key)) != value:
                raise InputError(f"{self.plan.out} was begun with --{key.replace('_', '-')} {before}, not {value}")
        self.step = state["step"]
        self.network.load_state_dict(state["network"])
        for optimiser, saved in zip(self.optimisers, state["optimisers"], strict=True):
            optimiser.load_state_dict(saved)
        for tensor, saved in zip(self.extras, state["extras"], strict=True):
            tensor.resize_as_(saved).copy_(saved)
