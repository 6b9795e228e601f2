"""A BERT tagger as an int8 ONNX graph of onnxruntime's fused operators, and back again.

The graph reads one unpadded window. Activations are quantised over a whole input, so in a batch
a sentence's scores would depend on the others.
"""

from typing import Any

import numpy as np
import onnx
import torch
import transformers
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper

from sentprune.encoder.pieces import WINDOW, Splitter
from sentprune.encoder.training.tagger import Tagger
from sentprune.errors import SentpruneError

_FUSED = "com.microsoft"
_SCALE = ":scale"
# Seven bits: with eight, the 16-bit sums of processors without VNNI overflow.
_WEIGHT_LEVELS = 63
# Five bits: the table is the largest matrix, and the model file deflates it to about half.
_EMBEDDING_LEVELS = 15
_WORDS = "encoder.embeddings.word_embeddings.weight"
_PLACES = "encoder.embeddings.position_embeddings.weight"
_TYPES = "encoder.embeddings.token_type_embeddings.weight"
_PROJECTIONS = ("query", "key", "value")


def check_exportable(tagger: Tagger, name: str) -> None:
    config = tagger.encoder.config
    if (
        config.model_type != "bert"
        or config.hidden_act != "gelu"
        or config.max_position_embeddings < WINDOW + 2
    ):
        raise SentpruneError(
            f"The encoder {name!r} ({config.model_type}) is not a standard BERT. "
            "Name one that is, such as sentence-transformers/all-MiniLM-L6-v2."
        )


class _GraphBuilder:
    def __init__(self, tagger: Tagger) -> None:
        self.state = {name: value.cpu().numpy() for name, value in tagger.state_dict().items()}
        self.config = tagger.encoder.config
        self.nodes: list[Any] = []
        self.constants: list[Any] = []

    def node(self, kind: str, *inputs: str, **attributes: Any) -> str:
        output = f"value{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, inputs, [output], **attributes))
        return output

    def constant(self, name: str, value: NDArray[Any] | None = None) -> str:
        array = self.state[name] if value is None else value
        self.constants.append(numpy_helper.from_array(np.ascontiguousarray(array), name))
        return name

    def matrix(self, name: str) -> tuple[str, str]:
        """A weight with an output a column, and each column's scale."""
        steps, scales = _quantise(self.state[name], _WEIGHT_LEVELS)
        return self.constant(name, steps.T), self.constant(name + _SCALE, scales[:, 0])

    def dense(self, states: str, name: str) -> str:
        weight, bias = self.matrix(f"{name}.weight"), self.constant(f"{name}.bias")
        return self.node("DynamicQuantizeMatMul", states, *weight, "", bias, domain=_FUSED)

    def add_and_norm(self, states: str, residue: str, name: str) -> str:
        gain, bias = (self.constant(f"{name}.LayerNorm.{part}") for part in ("weight", "bias"))
        # Not SkipLayerNormalization, which is slower on a CPU.
        total, epsilon = self.node("Add", states, residue), self.config.layer_norm_eps
        return self.node("LayerNormalization", total, gain, bias, epsilon=epsilon)

    def embed(self, ids: str, levels: int) -> str:
        steps, scales = _quantise(self.state[_WORDS], levels)
        rows = self.node("Gather", self.constant(_WORDS, steps), ids)
        scale = self.node("Gather", self.constant(_WORDS + _SCALE, scales), ids)
        words = self.node("Mul", self.node("Cast", rows, to=TensorProto.FLOAT), scale)
        # RoBERTa counts places from past its padding id.
        first = self.config.pad_token_id + 1 if self.config.model_type == "roberta" else 0
        by_place = self.state[_PLACES][first : first + WINDOW + 2] + self.state[_TYPES][0]
        table = self.constant(_PLACES, by_place)
        zero, length = self.constant("zero", np.zeros(1, int)), self.node("Shape", ids, start=1)
        places = self.node("Slice", table, zero, length)
        return self.add_and_norm(words, places, "encoder.embeddings")

    def attend(self, states: str, name: str) -> str:
        projections = (self.dense(states, f"{name}.self.{part}") for part in _PROJECTIONS)
        options = {"domain": _FUSED, "num_heads": self.config.num_attention_heads}
        mixed = self.node("MultiHeadAttention", *projections, **options)
        return self.add_and_norm(
            self.dense(mixed, f"{name}.output.dense"), states, f"{name}.output"
        )

    def layer(self, states: str, name: str) -> str:
        states = self.attend(states, f"{name}.attention")
        inner = self.node("Gelu", self.dense(states, f"{name}.intermediate.dense"), domain=_FUSED)
        return self.add_and_norm(
            self.dense(inner, f"{name}.output.dense"), states, f"{name}.output"
        )


def to_graph(tagger: Tagger, *, to_ship: bool = True) -> bytes:
    """A graph from `ids` of shape (1, n) to the head's outputs, of shape (1, n, outputs).

    One that is not `to_ship` spends all eight bits on its word embeddings.
    """
    builder = _GraphBuilder(tagger)
    states = builder.embed("ids", _EMBEDDING_LEVELS if to_ship else np.iinfo(np.int8).max)
    for index in range(builder.config.num_hidden_layers):
        states = builder.layer(states, f"encoder.encoder.layer.{index}")
    head = builder.constant("head.weight", builder.state["head.weight"].T)
    logits = builder.node(
        "Add", builder.node("MatMul", states, head), builder.constant("head.bias")
    )
    graph = helper.make_graph(
        builder.nodes,
        "tagger",
        [helper.make_tensor_value_info("ids", TensorProto.INT32, [1, "pieces"])],
        [
            helper.make_tensor_value_info(
                logits, TensorProto.FLOAT, [1, "pieces", tagger.head.out_features]
            )
        ],
        builder.constants,
    )
    versions = [helper.make_opsetid("", 17), helper.make_opsetid(_FUSED, 1)]
    return bytes(helper.make_model(graph, opset_imports=versions, ir_version=8).SerializeToString())


def from_graph(serialised: bytes, splitter: Splitter) -> Tagger:
    """The tagger whose weights are those of a graph made by `to_graph`."""
    graph = onnx.load_from_string(serialised).graph
    stored = {tensor.name: numpy_helper.to_array(tensor) for tensor in graph.initializer}
    state = {}
    for name, value in stored.items():
        if name.endswith((".weight", ".bias")):
            weight = value * stored.get(name + _SCALE, np.float32(1))
            state[name] = weight if name in (_WORDS, _PLACES) else weight.T
    options = {option.name: option for node in graph.node for option in node.attribute}
    widths = [len(bias) for name, bias in state.items() if name.endswith("intermediate.dense.bias")]
    config = transformers.BertConfig(
        vocab_size=state[_WORDS].shape[0],
        hidden_size=state[_WORDS].shape[1],
        num_hidden_layers=len(widths),
        num_attention_heads=options["num_heads"].i,
        intermediate_size=widths[0],
        max_position_embeddings=len(state[_PLACES]),
        type_vocab_size=1,
        layer_norm_eps=options["epsilon"].f,
    )
    state[_TYPES] = np.zeros((1, config.hidden_size), np.float32)
    tagger = Tagger(
        transformers.BertModel(config, add_pooling_layer=False), splitter, len(state["head.bias"])
    )
    tagger.load_state_dict({name: torch.tensor(value) for name, value in state.items()})
    return tagger


def _quantise(
    matrix: NDArray[np.float32], levels: int
) -> tuple[NDArray[np.int8], NDArray[np.float32]]:
    """Each row as whole steps of its own scale."""
    scales = np.maximum(np.abs(matrix).max(axis=1, keepdims=True), 1e-12) / np.float32(levels)
    return np.rint(matrix / scales).astype(np.int8), scales
