"""usage: make_cases.py DETECTOR.onnx UPRIGHT.onnx

Store ONNX Runtime's results for tests/unit/test_network.c. Run it whenever lib/net/builtin.weights changes, with the
two files that those weights were written from. It also makes odd.weights: random networks with awkward widths.

A case is four 32-bit numbers (width, height, channels, windows), the pixels, then as float16 the line logits, the word
logits, the direction pairs, the windows and their logits.
"""

import struct
import sys
import tempfile
from pathlib import Path

import cv2
import numpy as np
import onnx
import onnxruntime
from onnx import helper

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parents[2] / "training"))
from ocrprep_training import weights  # noqa: E402

random = np.random.default_rng(1)


def page(width, height, channels):
    image = np.full((height, width, 3), (236, 224, 205), np.uint8)
    for row, y in enumerate(range(14, height + 8, 19)):
        text = "Quick brown fox 1984 jumps over"[row * 3 :]
        cv2.putText(image, text, (3, y), cv2.FONT_HERSHEY_SIMPLEX, 0.45, (20, 40, 90), 1, cv2.LINE_AA)
    image = (image + random.normal(0, 3, image.shape)).clip(0, 255).astype(np.uint8)
    return image[..., :channels]


def windows(count):
    grey = cv2.resize(page(150, 19 * count, 1), (300, 32 * count)).astype(np.float32)
    pieces = np.array([grey[32 * i : 32 * i + 32, :128][:: (-1) ** i, :: (-1) ** i] for i in range(count)])
    return (pieces - pieces.mean((1, 2), keepdims=True)) / (pieces.std((1, 2), keepdims=True) + 4)


def write_case(name, detector, upright, image, count):
    height, width, channels = image.shape
    padded = np.pad(image, ((0, -height % 32), (0, -width % 32), (0, 0)), "edge").repeat(3 // channels, 2)
    tensor = padded.transpose(2, 0, 1)[None].astype(np.float32) / 127.5 - 1
    logits, direction = onnxruntime.InferenceSession(detector).run(None, {"image": tensor})
    pieces = windows(count).astype(np.float16)
    (answers,) = onnxruntime.InferenceSession(upright).run(None, {"windows": pieces[:, None].astype(np.float32)})
    votes = answers.reshape(count, -1)[:, 0]
    pairs = direction[0, :, : -(-height // 4), : -(-width // 4)].transpose(1, 2, 0)
    reals = b"".join(part.astype("<f2").tobytes() for part in (logits[0, :, :height, :width], pairs, pieces, votes))
    (HERE / f"{name}.case").write_bytes(struct.pack("<4I", width, height, channels, count) + image.tobytes() + reals)


class Graph:
    def __init__(self, picture, channels):
        self.picture, self.nodes, self.constants, self.channels = picture, [], [], {picture: channels}

    def constant(self, value):
        self.constants.append(onnx.numpy_helper.from_array(value, f"constant{len(self.constants)}"))
        return self.constants[-1].name

    def node(self, operation, *inputs, outputs=None, **attributes):
        outputs = outputs or [f"map{len(self.nodes)}"]
        self.nodes.append(helper.make_node(operation, inputs, outputs, **attributes))
        self.channels[outputs[0]] = self.channels[inputs[0]]
        return outputs[0]

    def conv(self, source, channels, stride=1, size=(3, 3), relu=True):
        shape = (channels, self.channels[source], *size)
        taps = self.constant(random.normal(0, np.prod(shape[1:]) ** -0.5, shape).astype(np.float32))
        bias = self.constant(random.normal(0, 0.2, channels).astype(np.float32))
        made = self.node("Conv", source, taps, bias, strides=[stride] * 2, pads=[size[1] // 2] * 4)
        self.channels[made] = channels
        return self.node("Relu", made) if relu else made

    def save(self, path, *outputs):
        ends = [helper.make_tensor_value_info(name, onnx.TensorProto.FLOAT, None) for name in (self.picture, *outputs)]
        graph = helper.make_graph(self.nodes, "odd", ends[:1], ends[1:], self.constants)
        onnx.save(helper.make_model(graph, ir_version=8, opset_imports=[helper.make_opsetid("", 13)]), path)
        return path


def odd_detector(path):
    g = Graph("image", 3)
    skip = g.conv(g.conv("image", 5, 2), 13, 2)
    deep = g.conv(skip, 17, 2, (1, 1))
    deep = g.node("Add", deep, g.conv(deep, 17, 1, (1, 1)))
    doubled = g.node("Resize", g.conv(deep, 13, relu=False), "", g.constant(np.float32([1, 1, 2, 2])), mode="nearest")
    merged = g.node("Add", skip, doubled)
    head = g.conv(g.node("Add", merged, g.conv(merged, 13)), 34, relu=False)
    squares = g.node("Split", head, g.constant(np.int64([32, 2])), outputs=["squares", "direction"], axis=1)
    g.node("DepthToSpace", squares, outputs=["logits"], blocksize=4, mode="CRD")
    return g.save(path, "logits", "direction")


def odd_upright(path):
    g = Graph("windows", 1)
    votes = g.conv(g.conv(g.conv("windows", 3, 2), 9, 2), 1, size=(8, 1), relu=False)
    return g.save(path, g.node("ReduceMean", votes, axes=[1, 2, 3], keepdims=0))


def main(detector, upright):
    write_case("colour", detector, upright, page(131, 70, 3), 4)
    write_case("grey", detector, upright, page(97, 45, 1), 1)
    with tempfile.TemporaryDirectory() as folder:
        odd = odd_detector(Path(folder, "detector.onnx")), odd_upright(Path(folder, "upright.onnx"))
        (HERE / "odd.weights").write_bytes(weights.encode(*odd, doubled_angle=True))
        write_case("odd", *odd, page(61, 42, 3), 1)


if __name__ == "__main__":
    main(*sys.argv[1:])
