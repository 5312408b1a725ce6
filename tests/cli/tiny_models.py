"""Tiny ONNX models that read colours, written with the standard library alone."""

import struct
from pathlib import Path

RED, GREEN, BLUE = (255, 0, 0), (0, 255, 0), (0, 0, 255)
GAIN = 8
# Logits of a pixel's samples in BGR order, for each colour. Any grey gives 0.
LIKENESS = {RED: (-0.5, -0.5, 1), GREEN: (-0.5, 1, -0.5), BLUE: (1, -0.5, -0.5)}


def varint(value):
    return bytes([value]) if value < 128 else bytes([value & 127 | 128]) + varint(value >> 7)


def field(number, value):
    """One field of a protocol buffer, or a repeated one for a list."""
    if isinstance(value, list):
        return b"".join(field(number, item) for item in value)
    if isinstance(value, int):
        return varint(number << 3) + varint(value)
    data = value.encode() if isinstance(value, str) else value
    return varint(number << 3 | 2) + varint(len(data)) + data


def node(operator, inputs, output, **attributes):
    written = [
        field(1, name) + (field(8, value) + field(20, 7) if isinstance(value, list) else field(3, value) + field(20, 2))
        for name, value in attributes.items()
    ]
    return field(1, inputs) + field(2, output) + field(4, operator) + field(5, written)


def weights(name, shape, values):
    return field(1, shape) + field(2, 1) + field(8, name) + field(9, struct.pack(f"<{len(values)}f", *values))


def port(name, shape):
    sides = [field(1 if isinstance(side, int) else 2, side) for side in shape]
    return field(1, name) + field(2, field(1, field(1, 1) + field(2, field(1, sides))))


def save(path, nodes, constants, takes, gives, metadata=None):
    graph = field(1, nodes) + field(2, "tiny") + field(5, constants)
    graph += field(11, port("x", takes)) + field(12, port("y", gives))
    entries = [field(1, key) + field(2, value) for key, value in (metadata or {}).items()]
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    Path(path).write_bytes(field(1, 6) + field(7, graph) + field(8, field(2, 11)) + field(14, entries))
    return path


def detector(path, sides=("h", "w"), logits=False, shrink=1, smear=0):
    """Takes what is dark for text, and what lies within `smear` pixels of that."""
    nodes = [
        node("Conv", ["x", "k"], "dots", strides=[shrink, shrink]),
        node("MaxPool", ["dots"], "dark", kernel_shape=[2 * smear + 1] * 2, pads=[smear] * 4),
        node("Identity" if logits else "Sigmoid", ["dark"], "y"),
    ]
    return save(path, nodes, [weights("k", [1, 3, 1, 1], [-2] * 3)], ["n", 3, *sides], ["n", 1, "rows", "columns"])


def glutton(path):
    """A detector whose map is larger than any address space."""
    nodes = [node("Conv", ["x", "k"], "y", pads=[1 << 25] * 4)]
    return save(path, nodes, [weights("k", [1, 3, 1, 1], [1] * 3)], ["n", 3, "h", "w"], ["n", 1, "rows", "columns"])


def recognizer(path, characters="r\ng\nb", *, rows="n", width="w", doctr=False, height=None):
    """Reads bars of red, green and blue as its dictionary's three entries. It never reads a space."""
    height = height or (32 if doctr else 48)
    colours = [[GAIN * share for share in LIKENESS[colour][:: -1 if doctr else 1]] for colour in (RED, GREEN, BLUE)]
    kernel = [*colours, [0] * 3] if doctr else [[0] * 3, *colours, [0] * 3]
    bias = [0, 0, 0, GAIN] if doctr else [GAIN, 0, 0, 0, -GAIN]
    nodes = [
        node("AveragePool", ["x"], "frames", kernel_shape=[height, 4], strides=[height, 4]),
        node("Conv", ["frames", "k", "b"], "logits"),
        node("Squeeze", ["logits"], "flat", axes=[2]),
        node("Transpose", ["flat"], "turned", perm=[0, 2, 1]),
        node("Identity", ["turned"], "y") if doctr else node("Softmax", ["turned"], "y", axis=2),
    ]
    flat = [value for row in kernel for value in row]
    constants = [weights("k", [len(bias), 3, 1, 1], flat), weights("b", [len(bias)], bias)]
    metadata = characters and {"character": characters}
    return save(path, nodes, constants, [rows, 3, height, width], [rows, "t", len(bias)], metadata)


def classifier(path, colours=(RED, BLUE), sides=(48, 192)):
    """Tells which of the colours the first quarter of its input has most of."""
    height, width = sides
    kernel = [4 * GAIN * share for colour in colours for share in LIKENESS[colour]]
    nodes = [
        node("AveragePool", ["x"], "start", kernel_shape=[height, width // 4], strides=[height, width]),
        node("Conv", ["start", "k"], "logits"),
        node("Flatten", ["logits"], "flat"),
        node("Softmax", ["flat"], "y"),
    ]
    constants = [weights("k", [len(colours), 3, 1, 1], kernel)]
    return save(path, nodes, constants, ["n", 3, *sides], ["n", len(colours)])
