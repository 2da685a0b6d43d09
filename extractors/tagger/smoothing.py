"""Evens out a large encoder's activations before int8 (SmoothQuant, Xiao et al. 2023).

A few of roberta's channels are twenty times the rest, which then share a handful of the 256 levels.
"""

from collections.abc import Sequence

import torch
from torch import Tensor, nn

from .network import SentenceReader
from .windows import Window


@torch.no_grad()
def smooth(reader: SentenceReader, samples: Sequence[Window]) -> None:
    """Moves part of each channel's size from a layer's input into its weights. The outputs stay the same."""
    layers = [module for module in reader.modules() if isinstance(module, nn.Linear)]
    peaks: dict[nn.Module, Tensor] = {}

    def note_peaks(layer: nn.Module, inputs: tuple[Tensor]) -> None:
        peaks[layer] = inputs[0].abs().amax((0, 1))

    hooks = [layer.register_forward_pre_hook(note_peaks) for layer in layers]
    reader(**reader.inputs(samples))
    for layer, hook in zip(layers, hooks, strict=True):
        hook.remove()
        sizes = (peaks[layer] / peaks[layer].median()).clamp(min=1) ** 0.6
        layer.weight *= sizes
        layer.register_forward_pre_hook(lambda _, inputs, shrink=1 / sizes: inputs[0] * shrink)
