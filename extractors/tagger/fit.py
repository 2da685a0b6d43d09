"""The training loop of the tagger and its teacher. It checkpoints each epoch, and resumes there."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from safetensors.torch import load_file, save_file
from torch import Tensor

from ..training.job import TrainingJob
from .network import Network
from .targets import Shares, Target
from .windows import UNKNOWN_CASE, Window, batch_by_length

HEAD_RATE = 2e-3
WARM_UP = 0.05
ROLE_WEIGHT = 0.7
REALIS_WEIGHT = 1.0
CASELESS_SHARE = 0.1
"""Of all sentences, the share that is shown without its capitals, as headlines are."""
EASY_LOSS = 0.05
EASY_SHARE = 0.25
"""Of the eventless sentences that the network already gets right, the share that an epoch revisits."""
FIRST_SHARE = 0.5
"""Of the eventless sentences, the share that the first epoch takes, before any is known to be hard."""


@dataclass(frozen=True)
class Course:
    name: str
    epochs: int
    encoder_rate: float = 2e-4
    batch_pieces: int = 640
    dropout: bool = True
    seed: int = 0

    def seed_of(self, epoch: int) -> int:
        return self.seed * self.epochs + epoch


def fit(
    network: Network,
    course: Course,
    targets: Sequence[Target],
    job: TrainingJob,
    checkpoint: Path,
    taught: Sequence[Sequence[Target]] = (),
) -> None:
    """Every epoch goes over `targets`, and over the next of the `taught` parts, which come round in turn."""
    optimizer = _optimizer(network, course)
    peaks = [group["lr"] for group in optimizer.param_groups]
    last_loss = torch.ones(len(targets))
    first_epoch = _resume(checkpoint, network, last_loss) if checkpoint.exists() else 0

    network.train(course.dropout)
    for epoch in range(first_epoch, course.epochs):
        torch.manual_seed(course.seed_of(epoch))
        pool = [*targets, *(taught[epoch % len(taught)] if taught else ())]
        losses = torch.cat([last_loss, torch.ones(len(pool) - len(targets))])
        batches = _epoch_batches(pool, losses.tolist(), course, epoch, take_all=bool(taught))
        for step, batch in enumerate(
            job.track(batches, f"{course.name}, epoch {epoch + 1} of {course.epochs}")
        ):
            done = (epoch + (step + 0.5) / len(batches)) / course.epochs
            # An optimizer that has just resumed knows nothing of the gradients' scale.
            fresh = min(1.0, (step + 1) / 50) if epoch == first_epoch > 0 else 1.0
            for group, peak in zip(optimizer.param_groups, peaks, strict=True):
                group["lr"] = peak * fresh * min(done / WARM_UP, (1 - done) / (1 - WARM_UP))
            with torch.autocast("cpu", enabled=bool(torch.cpu.get_capabilities().get("avx512_bf16"))):
                trigger_losses, event_loss = _losses(network, [pool[at] for at in batch])
            losses[batch] = trigger_losses.detach()
            torch.autograd.backward((trigger_losses.sum() + event_loss) / course.batch_pieces)
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimizer.step()
            optimizer.zero_grad()
        last_loss = losses[: len(targets)].clone()
        _save(checkpoint, network, last_loss, epoch + 1)
    network.eval()


def _optimizer(network: Network, course: Course) -> torch.optim.AdamW:
    encoder = set(network.sentences.encoder.parameters())
    learning = [parameter for parameter in network.parameters() if parameter.requires_grad]
    groups = [
        {"params": [parameter for parameter in learning if parameter in encoder], "lr": course.encoder_rate},
        {"params": [parameter for parameter in learning if parameter not in encoder], "lr": HEAD_RATE},
    ]
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.05, fused=True)


def _epoch_batches(
    targets: Sequence[Target], last_loss: list[float], course: Course, epoch: int, *, take_all: bool
) -> list[list[int]]:
    rng = random.Random(course.seed_of(epoch))
    hard_share = 1.0 if epoch or take_all else FIRST_SHARE
    chosen = [
        at
        for at, target in enumerate(targets)
        if target.events or rng.random() < (hard_share if last_loss[at] > EASY_LOSS else EASY_SHARE)
    ]
    rng.shuffle(chosen)
    batches = batch_by_length([len(targets[at].window.pieces) for at in chosen], course.batch_pieces)
    rng.shuffle(batches)
    return [[chosen[at] for at in batch] for batch in batches]


def _losses(network: Network, batch: list[Target]) -> tuple[Tensor, Tensor]:
    """Each window's trigger loss, and the summed loss of the batch's roles and realis."""
    windows = [target.window for target in batch]
    inputs = network.sentences.inputs(windows)
    inputs["cases"][torch.rand(len(batch)) < CASELESS_SHARE] = UNKNOWN_CASE
    inputs["by_other"] = torch.tensor([target.by_other for target in batch])
    trigger_scores, states = network.sentences(**inputs)
    trigger_losses = _cross_entropy(trigger_scores, windows, [target.triggers for target in batch])

    rows = [row for row, target in enumerate(batch) for _ in target.events]
    if not rows:
        return trigger_losses, torch.zeros(())
    events = [event for target in batch for event in target.events]
    windows = [windows[row] for row in rows]
    role_scores, realis_scores = network.events(
        states[rows],
        inputs["mask"].sum(1)[rows],
        torch.tensor([w.first_pieces[event.trigger_word] for w, event in zip(windows, events, strict=True)]),
        torch.tensor([event.type for event in events]),
    )
    role_loss = _cross_entropy(role_scores, windows, [event.roles for event in events]).sum()
    realis_loss = -(realis_scores * torch.from_numpy(np.stack([event.realis for event in events]))).sum()
    return trigger_losses, ROLE_WEIGHT * role_loss + REALIS_WEIGHT * realis_loss


def _cross_entropy(scores: Tensor, windows: list[Window], per_word: list[Shares]) -> Tensor:
    """For each window. A word is judged on its first piece."""
    wanted = np.zeros(scores.shape, np.float32)
    for row, (window, shares) in enumerate(zip(windows, per_word, strict=True)):
        wanted[row, window.first_pieces] = shares
    return -(scores * torch.from_numpy(wanted)).sum((1, 2))


def _save(checkpoint: Path, network: Network, last_loss: Tensor, epochs_done: int) -> None:
    tensors = {**network.state_dict(), "last_loss": last_loss, "epochs_done": torch.tensor(epochs_done)}
    checkpoint.parent.mkdir(parents=True, exist_ok=True)
    partial = checkpoint.with_suffix(".partial")
    save_file(tensors, partial)
    partial.replace(checkpoint)


def _resume(checkpoint: Path, network: Network, last_loss: Tensor) -> int:
    tensors = load_file(checkpoint)
    last_loss.copy_(tensors.pop("last_loss"))
    epochs_done = int(tensors.pop("epochs_done"))
    network.load_state_dict(tensors)
    return epochs_done
