"""The trained network becomes two int8 ONNX graphs."""

import logging
import tempfile
import warnings
from collections.abc import Iterator
from pathlib import Path

import onnx
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from onnxruntime.transformers.fusion_options import FusionOptions
from onnxruntime.transformers.optimizer import optimize_by_fusion
from torch import Tensor, nn

from .graphs import EVENT_GRAPH, SENTENCE_GRAPH
from .network import STATE_SIZE, Network

PER_PIECE = {0: "rows", 1: "length"}
PER_ROW = {0: "rows"}


def export(
    network: Network, folder: Path, number: int = 0, *, int8: bool = True, portable: bool = True
) -> None:
    """Graphs that are not `portable` are for this machine alone, and more exact if it has VNNI."""
    all_bits = not portable and bool(torch.cpu.get_capabilities().get("avx512_vnni"))
    network.eval()
    lengths = torch.tensor([7, 5])
    mask = (torch.arange(7) < lengths[:, None]).long()
    sentences = _trace(
        network.sentences,
        {
            "vectors": (network.sentences.piece_vectors[mask], PER_PIECE),
            "cases": (mask.clone(), PER_PIECE),
            "mask": (mask, PER_PIECE),
        },
        {"trigger_scores": PER_PIECE, "states": PER_PIECE},
    )
    events = _trace(
        network.events,
        {
            "states": (torch.zeros(2, 7, STATE_SIZE), PER_PIECE),
            "lengths": (lengths, PER_ROW),
            "triggers": (torch.tensor([1, 2]), PER_ROW),
            "types": (torch.tensor([0, 0]), PER_ROW),
        },
        {"role_scores": PER_PIECE, "realis_scores": PER_ROW},
    )
    config = network.sentences.encoder.config
    fusions = FusionOptions("bert")
    fusions.enable_embed_layer_norm = False  # fused, the embeddings would stay in float
    sentences = optimize_by_fusion(
        sentences, "bert", config.num_attention_heads, config.hidden_size, fusions
    ).model
    sentences.opset_import.append(onnx.helper.make_opsetid("com.microsoft", 1))  # the fused operators
    nodes = [part for node in sentences.graph.node for part in _unfused(node)]
    del sentences.graph.node[:]
    sentences.graph.node.extend(nodes)
    sentence_file, event_file = folder / SENTENCE_GRAPH.format(number), folder / EVENT_GRAPH.format(number)
    if int8:
        _quantize(sentences, sentence_file, ["MatMul", "Gather", "Attention"], all_bits=all_bits)
        _quantize(events, event_file, ["MatMul", "LSTM"], all_bits=all_bits)
    else:
        onnx.save(sentences, sentence_file)
        onnx.save(events, event_file)


def _unfused(node: onnx.NodeProto) -> Iterator[onnx.NodeProto]:
    """Attention fuses only beside SkipLayerNormalization, whose CPU kernel is far slower than its parts."""
    if node.op_type != "SkipLayerNormalization":
        yield node
        return
    total, skipped, scale, shift, *bias = node.input
    for number, term in enumerate([*bias, skipped]):
        yield onnx.helper.make_node("Add", [total, term], [total := f"{node.name}/sum{number}"])
    normalise = onnx.helper.make_node("LayerNormalization", [total, scale, shift], node.output[:1])
    normalise.attribute.extend(attribute for attribute in node.attribute if attribute.name == "epsilon")
    yield normalise


def _trace(
    module: nn.Module, inputs: dict[str, tuple[Tensor, dict[int, str]]], outputs: dict[str, dict[int, str]]
) -> onnx.ModelProto:
    with tempfile.TemporaryDirectory() as scratch, warnings.catch_warnings(), torch.no_grad():
        warnings.simplefilter("ignore")
        path = Path(scratch) / "graph.onnx"
        torch.onnx.export(
            module,
            tuple(sample for sample, _ in inputs.values()),
            path,
            input_names=list(inputs),
            output_names=list(outputs),
            dynamic_axes={name: axes for name, (_, axes) in inputs.items()} | outputs,
            opset_version=17,
            dynamo=False,
        )
        graph = onnx.load(path)
    onnx.helper.strip_doc_string(graph)  # they hold the trainer's file paths
    return graph


def _quantize(graph: onnx.ModelProto, path: Path, operators: list[str], *, all_bits: bool) -> None:
    logging.disable(logging.WARNING)  # it advises, on the root logger, a step that fusion has done
    try:
        quantize_dynamic(
            graph,
            path,
            op_types_to_quantize=operators,
            weight_type=QuantType.QInt8,
            per_channel=True,
            # Without VNNI, products of full-range weights saturate: 7 bits are right on every processor.
            reduce_range=not all_bits,
            extra_options={"DefaultTensorType": onnx.TensorProto.FLOAT},
        )
    finally:
        logging.disable(logging.NOTSET)
