"""The tagger in PyTorch, for training. Its two halves are exported as two ONNX graphs."""

from collections.abc import Sequence

import torch
from torch import Tensor, nn
from transformers import AutoModel

from ..labels import FIRST_NAMED
from ..ontology import Ontology
from .spec import TaggerSpec
from .windows import CASES, Window, encoder_inputs

STATE_SIZE = 256
LAYERS = 2
FARTHEST = 24
DROPOUT = 0.1
CASE_SCALE = 0.2
"""Keeps the quickly learned case vectors from drowning the pretrained pieces."""
FORBIDDEN = -1e4


class SentenceReader(nn.Module):
    """The one encoder pass: trigger scores for every piece, and the states that the event reader reuses."""

    membership: Tensor

    def __init__(self, encoder: str, spec: TaggerSpec) -> None:
        super().__init__()
        # On sentences, plain attention trains faster than the fused kernel, and traces without guards.
        self.encoder = AutoModel.from_pretrained(encoder, attn_implementation="eager")
        self.encoder.pooler = None
        # Most pieces never occur in a corpus; frozen, the seen ones stay comparable with them.
        self.encoder.get_input_embeddings().requires_grad_(False)
        width = self.encoder.config.hidden_size
        self.case = nn.Embedding(len(CASES), self.encoder.get_input_embeddings().embedding_dim)
        nn.init.zeros_(self.case.weight)
        self.other_labeller = nn.Parameter(torch.zeros(self.case.embedding_dim))
        scheme = spec.trigger_scheme()
        self.register_buffer("membership", torch.from_numpy(scheme.membership))
        self.per_label = nn.Linear(width, len(scheme))
        self.per_type = nn.Linear(width, len(spec.types), bias=False)
        self.project = nn.Linear(width, STATE_SIZE)
        self.dropout = nn.Dropout(DROPOUT)
        nn.init.constant_(self.per_label.bias[1:], -6.0)  # triggers are rare

    @property
    def piece_vectors(self) -> Tensor:
        vectors: Tensor = self.encoder.get_input_embeddings().weight
        return vectors

    def inputs(self, windows: Sequence[Window]) -> dict[str, Tensor]:
        inputs = encoder_inputs(windows, self.piece_vectors.numpy().__getitem__)
        return {name: torch.from_numpy(rows) for name, rows in inputs.items()}

    def forward(
        self, vectors: Tensor, cases: Tensor, mask: Tensor, by_other: Tensor | None = None
    ) -> tuple[Tensor, Tensor]:
        """`by_other` marks rows labelled apart from the corpus: their habits stay with the mark."""
        embedded = vectors + CASE_SCALE * self.case(cases)
        if by_other is not None:
            embedded = embedded + CASE_SCALE * by_other[:, None, None] * self.other_labeller
        hidden = self.dropout(self.encoder(inputs_embeds=embedded, attention_mask=mask).last_hidden_state)
        # A joint label shares the scores of its types.
        shared = nn.functional.pad(self.per_type(hidden) @ self.membership.T, (FIRST_NAMED, 0))
        return (self.per_label(hidden) + shared).float().log_softmax(-1), self.project(hidden)


class EventReader(nn.Module):
    """Scores every piece's role for one trigger, and its realis, at a tenth of an encoder pass."""

    role_mask: Tensor

    def __init__(self, spec: TaggerSpec, ontology: Ontology) -> None:
        super().__init__()
        allowed = [
            [True] * FIRST_NAMED + [role in ontology.roles[t] for role in spec.roles] for t in spec.types
        ]
        self.register_buffer("role_mask", torch.where(torch.tensor(allowed), 0.0, FORBIDDEN))
        self.distance = nn.Embedding(2 * FARTHEST + 1, STATE_SIZE)
        self.event_type = nn.Embedding(len(spec.types), STATE_SIZE)
        nn.init.normal_(self.distance.weight, std=0.3)
        nn.init.normal_(self.event_type.weight, std=0.3)
        self.rightward = nn.ModuleList(nn.LSTM(STATE_SIZE, STATE_SIZE // 2) for _ in range(LAYERS))
        self.leftward = nn.ModuleList(nn.LSTM(STATE_SIZE, STATE_SIZE // 2) for _ in range(LAYERS))
        self.norms = nn.ModuleList(nn.LayerNorm(STATE_SIZE) for _ in range(LAYERS))
        read_size = 2 * STATE_SIZE
        self.as_argument = nn.Linear(read_size, STATE_SIZE)
        self.as_trigger = nn.Linear(read_size, 2 * STATE_SIZE)
        self.role = nn.Linear(STATE_SIZE, FIRST_NAMED + len(spec.roles))
        self.realis = nn.Sequential(
            nn.Linear(read_size, STATE_SIZE), nn.ReLU(), nn.Linear(STATE_SIZE, max(1, len(spec.realis)))
        )
        self.dropout = nn.Dropout(DROPOUT)
        nn.init.constant_(self.role.bias[1:], -4.0)  # arguments are rare

    def forward(
        self, states: Tensor, lengths: Tensor, triggers: Tensor, types: Tensor
    ) -> tuple[Tensor, Tensor]:
        positions = torch.arange(states.shape[1])[None]
        distances = (positions - triggers[:, None]).clamp(-FARTHEST, FARTHEST) + FARTHEST
        marked = states + self.distance(distances) + self.event_type(types)[:, None]
        # Mirroring only the real pieces keeps padding behind them in both directions.
        mirror = torch.where(positions < lengths[:, None], lengths[:, None] - 1 - positions, positions)
        read = marked
        for rightward, leftward, norm in zip(self.rightward, self.leftward, self.norms, strict=True):
            both_ways = [_run(rightward, read), _pick(_run(leftward, _pick(read, mirror)), mirror)]
            read = norm(read + 2 * torch.cat(both_ways, -1))
        read = self.dropout(torch.cat([marked, read], -1))
        trigger = _pick(read, triggers[:, None])
        conditioning = self.as_trigger(trigger)
        gate, shift = conditioning[..., :STATE_SIZE], conditioning[..., STATE_SIZE:]
        pairs = torch.relu(self.as_argument(read) * 2 * gate.sigmoid() + shift)
        roles = self.role(pairs) + self.role_mask[types][:, None]
        return roles.log_softmax(-1), self.realis(trigger[:, 0]).float().log_softmax(-1)


class Network(nn.Module):
    def __init__(self, encoder: str, spec: TaggerSpec, ontology: Ontology) -> None:
        super().__init__()
        self.sentences = SentenceReader(encoder, spec)
        self.events = EventReader(spec, ontology)

    def freeze_lowest(self, share: float) -> None:
        """No gradient then reaches these layers, which saves two thirds of their time."""
        encoder = self.sentences.encoder
        layers = next(module for module in encoder.modules() if isinstance(module, nn.ModuleList))
        for module in (self.sentences.case, encoder.embeddings, layers[: round(share * len(layers))]):
            module.requires_grad_(False)
        self.sentences.other_labeller.requires_grad_(False)


def _run(lstm: nn.Module, inputs: Tensor) -> Tensor:
    outputs: Tensor = lstm(inputs.transpose(0, 1))[0]
    return outputs.transpose(0, 1)


def _pick(rows: Tensor, positions: Tensor) -> Tensor:
    """`rows[i, positions[i, j]]` for every i and j."""
    flat = positions + torch.arange(rows.shape[0])[:, None] * rows.shape[1]
    return nn.functional.embedding(flat, rows.flatten(0, 1))
