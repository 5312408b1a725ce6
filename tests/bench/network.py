"""Time the built-in networks against ONNX Runtime and OpenVINO, which run the same networks in float.

Ours also converts the pixels and rounds the maps, which the peers are spared.
"""

import statistics
import subprocess
import time
from functools import partial

from timing import OURS, Usage, compare, corpus_pages, least_time

# isort: split
import cv2
import numpy as np
import onnx
import onnxruntime
import openvino
from support import BUILD

WIDTH, HEIGHT, WINDOWS = 960, 736, 240


def driver(*arguments, data=b""):
    command = [BUILD / "tests/network_driver", *map(str, arguments)]
    return Usage(float(subprocess.run(command, input=data, capture_output=True, check=True).stdout))


def peers(model, tensor, threads):
    """Each peer's way to run `tensor`, the windows in the groups that suit the peers best."""
    parts = [tensor[first : first + 8] for first in range(0, len(tensor), 8)]
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    session = onnxruntime.InferenceSession(model, options)
    name = session.get_inputs()[0].name

    core = openvino.Core()
    network = core.read_model(model)
    network.reshape(parts[0].shape)
    settings = {"INFERENCE_NUM_THREADS": threads, "INFERENCE_PRECISION_HINT": "f32", "ENABLE_CPU_PINNING": False}
    request = core.compile_model(network, "CPU", settings).create_infer_request()
    return {
        "ONNX Runtime": lambda: [session.run(None, {name: part}) for part in parts],
        "OpenVINO": lambda: [request.infer([part], share_inputs=True, share_outputs=True) for part in parts],
    }


def multiply_adds(model, shape):
    """As the network is defined."""
    network = onnx.load(model)
    for dimension, size in zip(network.graph.input[0].type.tensor_type.shape.dim, shape, strict=True):
        dimension.dim_value = size
    graph = onnx.shape_inference.infer_shapes(network).graph
    shapes = {value.name: [d.dim_value for d in value.type.tensor_type.shape.dim] for value in graph.value_info}
    shapes |= {tensor.name: list(tensor.dims) for tensor in graph.initializer}
    convolutions = (node for node in graph.node if node.op_type == "Conv")
    return sum(np.prod(shapes[node.output[0]]) * np.prod(shapes[node.input[1]][1:]) for node in convolutions)


def compare_network(title, model, tensor, ours, options):
    clock = time.process_time if options.threads == 1 else time.perf_counter  # as the driver chooses
    theirs = {name: partial(least_time, run, clock) for name, run in peers(model, tensor, options.threads).items()}
    results = compare(title, {OURS: ours} | theirs, options.rounds)
    seconds = statistics.median(usage.seconds for usage in results[OURS])
    print(f"  {multiply_adds(model, tensor.shape) * 1e-9 / seconds:.0f} G multiply-adds a second")


def compare_detector(title, image, options):
    tensor = cv2.dnn.blobFromImage(image, 1 / 127.5, mean=(127.5,) * 3)
    ours = partial(driver, "detect", options.threads, WIDTH, HEIGHT, 3, data=image.tobytes())
    compare_network(f"Detector, {WIDTH} x {HEIGHT}, {title}", options.networks / "detector.onnx", tensor, ours, options)


def run(options):
    random = np.random.default_rng(0)
    compare_detector("noise", random.integers(0, 256, (HEIGHT, WIDTH, 3), "u1"), options)
    page = corpus_pages(options.corpus)[0]  # blank paper costs us less than noise does
    compare_detector(
        page.name, cv2.resize(cv2.imread(str(page)), (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA), options
    )
    windows = random.standard_normal((WINDOWS, 1, 32, 128), np.float32)
    ours = partial(driver, "upright", options.threads, WINDOWS, data=windows.tobytes())
    compare_network(f"Classifier, {WINDOWS} windows", options.networks / "flip.onnx", windows, ours, options)
    print(f"Laying out the weights: {min(driver('open').seconds for _ in range(options.rounds)) * 1000:.1f} ms")
