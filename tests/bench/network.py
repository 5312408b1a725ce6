"""Time the built-in networks against ONNX Runtime and OpenVINO, which run the same networks in float.

Build the driver first (`cmake --build build --target network_driver`). The three take turns, several rounds over;
each turn gives its best of a few runs. Ours also converts the pixels and rounds the maps, which the peers are spared.
"""

import argparse
import statistics
import subprocess
import sys
import time
from pathlib import Path

import cv2
import numpy as np
import onnx
import onnxruntime

sys.modules["openvino.tools.ovc"] = None  # this optional part of OpenVINO sends telemetry when it is imported
import openvino  # noqa: E402

ROOT = Path(__file__).resolve().parents[2]
WIDTH, HEIGHT, WINDOWS, REPEATS = 960, 736, 240, 4


def ours(driver, *arguments, data=b""):
    return float(subprocess.run([driver, *map(str, arguments)], input=data, capture_output=True, check=True).stdout)


def best_time(run, threads):
    """Like the driver, this takes CPU time for one thread, which other programs disturb less."""
    clock = time.process_time if threads == 1 else time.perf_counter
    times = []
    for _ in range(REPEATS):
        start = clock()
        run()
        times.append(clock() - start)
    return min(times)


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
    """How many the network needs as it is defined, and how many Winograd's method leaves."""
    network = onnx.load(model)
    for dimension, size in zip(network.graph.input[0].type.tensor_type.shape.dim, shape, strict=True):
        dimension.dim_value = size
    graph = onnx.shape_inference.infer_shapes(network).graph
    shapes = {value.name: [d.dim_value for d in value.type.tensor_type.shape.dim] for value in graph.value_info}
    shapes |= {tensor.name: list(tensor.dims) for tensor in graph.initializer}
    defined = done = 0
    for node in (node for node in graph.node if node.op_type == "Conv"):
        taps = shapes[node.input[1]][1:]
        count = np.prod(shapes[node.output[0]]) * np.prod(taps)
        stride = next(entry.ints[0] for entry in node.attribute if entry.name == "strides")
        direct = taps[-1] == 1 or node.input[0] == graph.input[0].name
        defined += count
        done += count * (1 if direct else {1: 36, 2: 81}[stride] / 144)
    return defined, done


def compare(title, model, tensor, run_ours, options):
    runs = peers(model, tensor, options.threads)
    rounds = [
        {"ocrprep": run_ours(), "peak": ours(options.driver, "peak") / options.threads}
        | {name: best_time(run, options.threads) for name, run in runs.items()}
        for _ in range(options.rounds)
    ]
    median = {name: statistics.median(times[name] for times in rounds) for name in rounds[0]}
    print(f"{title}: {median['ocrprep'] * 1000:.1f} ms")
    for name in runs:
        ratios = sorted(times[name] / times["ocrprep"] for times in rounds)
        spread = f"{ratios[0]:.2f} to {ratios[-1]:.2f}"
        print(f"  {name}: {median[name] * 1000:.1f} ms, {statistics.median(ratios):.2f} times ours ({spread})")
    defined, done = (n * 1e-9 * median["peak"] / median["ocrprep"] for n in multiply_adds(model, tensor.shape))
    print(f"  of the peak {1 / median['peak']:.1f} G multiply-adds a second: {done:.0%} done, {defined:.0%} as defined")


def compare_detector(title, image, options):
    tensor = cv2.dnn.blobFromImage(image, 1 / 127.5, mean=(127.5,) * 3)
    arguments = ("detect", options.threads, WIDTH, HEIGHT, 3)
    model = options.networks / "detector.onnx"
    compare(title, model, tensor, lambda: ours(options.driver, *arguments, data=image.tobytes()), options)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--driver", type=Path, default=ROOT / "build/tests/network_driver")
    parser.add_argument("--networks", type=Path, default=ROOT / "../shared/study", help="has detector.onnx, flip.onnx")
    parser.add_argument("--page", type=Path, help="also time this picture, resized; blank paper costs us less")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--rounds", type=int, default=5)
    options = parser.parse_args()

    random = np.random.default_rng(0)
    compare_detector(f"Detector, {WIDTH} x {HEIGHT} noise", random.integers(0, 256, (HEIGHT, WIDTH, 3), "u1"), options)
    if options.page:
        page = cv2.resize(cv2.imread(str(options.page)), (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA)
        compare_detector(f"Detector, {options.page.name}", page, options)
    windows = random.standard_normal((WINDOWS, 1, 32, 128), np.float32)
    compare(
        f"Classifier, {WINDOWS} windows",
        options.networks / "flip.onnx",
        windows,
        lambda: ours(options.driver, "upright", options.threads, WINDOWS, data=windows.tobytes()),
        options,
    )
    print(f"Laying out the weights: {min(ours(options.driver, 'open') for _ in range(options.rounds)) * 1000:.1f} ms")


if __name__ == "__main__":
    main()
