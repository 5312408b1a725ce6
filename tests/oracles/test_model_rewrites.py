"""A model as ocrprep rewrites it must give what ONNX Runtime gives for the file itself."""

import ctypes
import os

import cv2
import numpy as np
import onnx
import onnxruntime
import peer_models
import pytest
import support
from onnx import helper, numpy_helper

RECOGNIZER, DETECTOR = 3, 4  # each is the rank of its output
AUTO, FLOAT = 0, 1

bridge = ctypes.CDLL(str(support.BUILD / "tests/models_bridge.so"))
bridge.bridge_has_dense_kernels.restype = ctypes.c_bool


@pytest.fixture(autouse=True)
def runtime(monkeypatch):
    monkeypatch.setenv("OCRPREP_ONNXRUNTIME", str(peer_models.RUNTIME))


@pytest.fixture(params=["avx2", "avx512", "avx512vnni"])
def dense(request, monkeypatch):
    monkeypatch.setenv("OCRPREP_CPU", request.param)
    if not bridge.bridge_has_dense_kernels():
        pytest.skip("this processor runs models in floats")


def ours(path, kind, x, arithmetic=AUTO, threads=1):
    """The output, and the number of dense blocks."""
    shape, values = (ctypes.c_int64 * 4)(*x.shape), np.empty(1 << 22, np.float32)
    given, taken = (ctypes.c_void_p(array.ctypes.data) for array in (x, values))
    blocks = bridge.bridge_run(os.fsencode(path), kind, arithmetic, threads, given, shape, taken)
    assert blocks >= 0
    return values[: np.prod(shape[:kind])].reshape(shape[:kind]), blocks


def theirs(path, x):
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.add_session_config_entry("session.set_denormal_as_zero", "1")
    return onnxruntime.InferenceSession(path, options).run(None, {"x": x})[0]


class Graph:
    """Calling it adds a node. An input is the name of a value, or else a constant."""

    def __init__(self, channels):
        self.nodes, self.constants, self.random = [], [], np.random.default_rng(channels)
        self.x = self.weights(2, channels, 6, 50) * 10

    def weights(self, *shape):
        return (self.random.standard_normal(shape) / 10).astype(np.float32)

    def name(self, value):
        if not isinstance(value, str):
            self.constants.append(numpy_helper.from_array(np.asarray(value, np.float32), f"c{len(self.constants)}"))
        return value if isinstance(value, str) else self.constants[-1].name

    def __call__(self, operator, *inputs, **attributes):
        output = f"v{len(self.nodes)}"
        self.nodes.append(helper.make_node(operator, list(map(self.name, inputs)), [output], **attributes))
        return output

    def conv(self, x, inputs, outputs, **attributes):
        product = self("Identity", self("Conv", x, self.weights(outputs, inputs, 1, 1), **attributes))
        return self("Add", product, self.weights(1, outputs, 1, 1))

    def gelu(self, x, half=0.5):
        return self("Mul", self("Mul", x, self("Add", self("Erf", self("Div", x, 2**0.5)), 1)), half)

    def save(self, path, output, rank):
        takes = helper.make_tensor_value_info("x", onnx.TensorProto.FLOAT, ["n", self.x.shape[1], "h", "w"])
        gives = helper.make_tensor_value_info(output, onnx.TensorProto.FLOAT, [None] * rank)
        graph = helper.make_graph(self.nodes, "test", [takes], [gives], self.constants)
        onnx.save(helper.make_model(graph, ir_version=7, opset_imports=[helper.make_opsetid("", 11)]), path)
        return path


def hidden_is_used_again(g):
    hidden = g.conv("x", 7, 7)
    return g("Add", g.conv(g.gelu(hidden), 7, 7), hidden)


def sum_is_used_again(g):
    wide = g.conv("x", 97, 97)
    return g("Mul", g("Add", wide, "x"), wide)


# The input's channels, the graph, and the blocks that must be found in it.
CONVOLUTIONS = {
    "two layers": (7, lambda g: g.conv(g.gelu(g.conv("x", 7, 25)), 25, 13), 1),
    "and their input": (7, lambda g: g("Add", "x", g.conv(g.gelu(g.conv("x", 7, 25)), 25, 7)), 1),
    "an input that spreads": (1, lambda g: g("Add", "x", g.conv(g.gelu(g.conv("x", 1, 25)), 25, 7)), 1),
    "no GELU": (7, lambda g: g.conv(g.gelu(g.conv("x", 7, 25), half=0.6), 25, 13), 0),
    "a hidden value that is used again": (7, hidden_is_used_again, 0),
    "a result that is used again": (97, sum_is_used_again, 1),
    "a bias of its own, and a factor": (
        97,
        lambda g: g("Mul", g.weights(101, 1, 1), g("Conv", "x", g.weights(101, 97, 1, 1), g.weights(101))),
        1,
    ),
    "a term for each column": (97, lambda g: g("Add", g.conv(g.gelu(g.conv("x", 97, 9)), 9, 50), g.weights(50)), 1),
    "a stride": (97, lambda g: g.conv("x", 97, 97, strides=[1, 2]), 0),
    "a border": (97, lambda g: g.conv("x", 97, 97, pads=[0, 0, 1, 0]), 0),
    "groups": (200, lambda g: g.conv("x", 100, 100, group=2), 0),
}


@pytest.mark.parametrize("case", CONVOLUTIONS)
def test_dense_blocks_give_the_convolutions_result(dense, tmp_path, case):
    channels, build, wanted_blocks = CONVOLUTIONS[case]
    g = Graph(channels)
    path = g.save(tmp_path / "m.onnx", build(g), DETECTOR)
    (got, blocks), wanted = ours(path, DETECTOR, g.x), theirs(path, g.x)
    assert blocks == wanted_blocks
    np.testing.assert_allclose(got, wanted, atol=3e-4 * np.abs(wanted).max())
    assert np.array_equal(ours(path, DETECTOR, g.x, threads=3)[0], got)
    assert ours(path, DETECTOR, g.x, FLOAT)[1] == 0


@pytest.mark.parametrize("axis", [2, -1, 1])
def test_a_softmax_over_the_classes_becomes_the_best_and_its_probability(dense, tmp_path, axis):
    g = Graph(9)
    frames = g("Transpose", g("ReduceMax", "x", axes=[2], keepdims=0), perm=[0, 2, 1])
    logits = g("Add", g("MatMul", frames, g.weights(9, 301) * 10), g.weights(301))
    path = g.save(tmp_path / "m.onnx", g("Identity", g("Softmax", logits, axis=axis)), RECOGNIZER)
    got, wanted = ours(path, RECOGNIZER, g.x)[0], theirs(path, g.x)
    wanted = wanted if axis == 1 else np.stack([wanted.argmax(2), wanted.max(2)], 2)
    np.testing.assert_allclose(got, wanted, atol=1e-3)


@pytest.mark.parametrize(("mode", "reshapes"), [("nearest", 5), ("linear", 0)])
def test_a_slimmed_detector_gives_the_same_map(tmp_path, mode, reshapes):
    g = Graph(3)
    x = g("Conv", g("Concat", g.conv("x", 3, 4), g("Relu", g.conv("x", 3, 5)), axis=1), g.weights(6, 9, 1, 1))
    x = g.conv(x, 6, 6)
    gated = g("Add", x, g("Mul", x, g("HardSigmoid", g("GlobalAveragePool", x))))
    rule = {"mode": mode, "nearest_mode": "floor", "coordinate_transformation_mode": "asymmetric"}
    larger = g("Resize", g.conv("x", 3, 6, strides=[2, 2]), [], [1, 1, 2, 2], **rule)
    path = g.save(tmp_path / "m.onnx", g("Add", gated, larger), DETECTOR)
    np.testing.assert_allclose(ours(path, DETECTOR, g.x, FLOAT)[0], theirs(path, g.x), atol=1e-6)
    assert [bridge.bridge_count_nodes(os.fsencode(path), kind) for kind in (b"Concat", b"Reshape")] == [0, reshapes]


def test_pp_ocrs_models_give_nearly_the_same_numbers(dense, tmp_path):
    page = support.Page(480, 96, 3).text(10, 36, 32, "Total due: 1,204.50 by 7 May").save(tmp_path / "page.png")
    x = np.ascontiguousarray(cv2.imread(page).transpose(2, 0, 1)[None] / 127.5 - 1, np.float32)
    got, blocks = ours(peer_models.DETECTOR, DETECTOR, x)
    assert blocks >= 13
    assert np.abs(got - theirs(peer_models.DETECTOR, x)).max() < 0.02 < 0.9 < got.max()

    x = np.ascontiguousarray(x[:, :, :48])
    (got, blocks), wanted = ours(peer_models.RECOGNIZER, RECOGNIZER, x), theirs(peer_models.RECOGNIZER, x)
    assert blocks >= 14
    np.testing.assert_allclose(got, np.stack([wanted.argmax(2), wanted.max(2)], 2), atol=0.02)
