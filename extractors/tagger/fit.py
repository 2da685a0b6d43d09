"""The tagger's training loop. It checkpoints as it goes, and resumes where it stopped."""

import random
from collections.abc import Sequence
from pathlib import Path

import torch
from safetensors.torch import load_file, save_file
from torch import Tensor
from torch.nn.functional import nll_loss

from ..training.job import TrainingJob
from .network import Network
from .targets import IGNORED, Target
from .windows import batch_by_length, encoder_inputs, pad

ENCODER_RATE = 2e-4
HEAD_RATE = 2e-3
WARM_UP = 0.05
BATCH_PIECES = 640
ROLE_WEIGHT = 0.6
REALIS_WEIGHT = 0.6
EASY_LOSS = 0.05
EASY_SHARE = 0.25
"""Of the eventless sentences that the network already gets right, the share that an epoch revisits."""


def fit(network: Network, targets: Sequence[Target], job: TrainingJob, checkpoint: Path) -> None:
    epochs = job.tagger.epochs
    optimizer = _optimizer(network)
    peaks = [group["lr"] for group in optimizer.param_groups]
    last_loss = torch.ones(len(targets))
    first_epoch = _resume(checkpoint, network, last_loss) if checkpoint.exists() else 0

    network.train()
    for epoch in range(first_epoch, epochs):
        torch.manual_seed(epoch)
        batches = _epoch_batches(targets, last_loss.tolist(), random.Random(epoch))
        for step, batch in enumerate(job.track(batches, f"tagger, epoch {epoch + 1} of {epochs}")):
            done = (epoch + (step + 0.5) / len(batches)) / epochs
            # An optimizer that has just resumed knows nothing of the gradients' scale.
            fresh = min(1.0, (step + 1) / 50) if epoch == first_epoch > 0 else 1.0
            for group, peak in zip(optimizer.param_groups, peaks, strict=True):
                group["lr"] = peak * fresh * min(done / WARM_UP, (1 - done) / (1 - WARM_UP))
            trigger_losses, event_loss = _losses(network, [targets[at] for at in batch])
            last_loss[batch] = trigger_losses.detach()
            torch.autograd.backward((trigger_losses.sum() + event_loss) / BATCH_PIECES)
            torch.nn.utils.clip_grad_norm_(network.parameters(), 1.0)
            optimizer.step()
            optimizer.zero_grad()
        _save(checkpoint, network, last_loss, epoch + 1)
    network.eval()


def _optimizer(network: Network) -> torch.optim.AdamW:
    encoder = set(network.sentences.encoder.parameters())
    learning = [parameter for parameter in network.parameters() if parameter.requires_grad]
    groups = [
        {"params": [parameter for parameter in learning if parameter in encoder], "lr": ENCODER_RATE},
        {"params": [parameter for parameter in learning if parameter not in encoder], "lr": HEAD_RATE},
    ]
    return torch.optim.AdamW(groups, betas=(0.9, 0.98), weight_decay=0.05, fused=True)


def _epoch_batches(targets: Sequence[Target], last_loss: list[float], rng: random.Random) -> list[list[int]]:
    chosen = [
        at
        for at, target in enumerate(targets)
        if target.events or last_loss[at] > EASY_LOSS or rng.random() < EASY_SHARE
    ]
    rng.shuffle(chosen)
    batches = batch_by_length([len(targets[at].window.pieces) for at in chosen], BATCH_PIECES)
    rng.shuffle(batches)
    return [[chosen[at] for at in batch] for batch in batches]


def _losses(network: Network, batch: list[Target]) -> tuple[Tensor, Tensor]:
    """Each window's trigger loss, and the summed loss of the batch's roles and realis."""
    inputs = {
        name: torch.from_numpy(rows) for name, rows in encoder_inputs([t.window for t in batch]).items()
    }
    trigger_scores, states = network.sentences(**inputs)
    triggers = torch.from_numpy(pad([target.triggers for target in batch], IGNORED))
    trigger_losses = nll_loss(trigger_scores.transpose(1, 2), triggers, reduction="none").sum(1)

    rows = [row for row, target in enumerate(batch) for _ in target.events]
    if not rows:
        return trigger_losses, torch.zeros(())
    events = [event for target in batch for event in target.events]
    roles = torch.from_numpy(pad([event.roles for event in events], IGNORED))
    role_scores, realis_scores = network.events(
        states[rows, : roles.shape[1]],
        inputs["mask"].sum(1)[rows],
        torch.tensor([event.trigger_piece for event in events]),
        torch.tensor([event.type for event in events]),
    )
    role_loss = nll_loss(role_scores.transpose(1, 2), roles, reduction="sum")
    realis_loss = nll_loss(realis_scores, torch.tensor([event.realis for event in events]), reduction="sum")
    return trigger_losses, ROLE_WEIGHT * role_loss + REALIS_WEIGHT * realis_loss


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
