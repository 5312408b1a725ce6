"""Time the image routines against OpenCV and MNN, all on one thread.

Build `ocrprep` and `imaging_bridge` first. Ours and each peer take turns, several rounds over; a turn gives the best
CPU time of a few runs. Ours is called through ctypes, which costs it some 10 microseconds more than OpenCV's binding.
"""

import argparse
import statistics
import sys
import time
from functools import partial
from pathlib import Path

import cv2
import numpy as np

sys.path[:0] = [str(Path(__file__).resolve().parents[1] / folder) for folder in ("cli", "oracles")]

from imaging_bridge import BILINEAR, NEAREST, Process, resize, warp  # noqa: E402
from mnn_bridge import MnnProcess  # noqa: E402

FILTERS = {"nearest": cv2.INTER_NEAREST, "linear": cv2.INTER_LINEAR, "cubic": cv2.INTER_CUBIC, "area": cv2.INTER_AREA}
RESIZES = [  # source width, height and channels; output size
    ((1920, 1080, 3), (960, 544)),
    ((1920, 1080, 3), (960, 540)),
    ((1920, 1080, 3), (224, 224)),
    ((2480, 3508, 1), (992, 1403)),
    ((640, 480, 3), (1280, 960)),
]
FLOAT_RESIZES = [((1920, 1080, 3), (960, 544)), ((480, 368, 1), (960, 736))]
RANDOM = np.random.default_rng(0)


def noise(width, height, channels):
    return RANDOM.integers(0, 256, (height, width, channels), np.uint8)


def resize_cases():
    jobs = [(*job, np.uint8) for job in RESIZES] + [(*job, np.float32) for job in FLOAT_RESIZES]
    for shape, size, dtype in jobs:
        image = noise(*shape).astype(dtype)
        for name, code in FILTERS.items():
            title = f"Resize, {name}, {image.dtype} {'x'.join(map(str, shape))} to {size[0]}x{size[1]}"
            peer = partial(cv2.resize, image, size, interpolation=code)
            yield title, partial(resize, image, size, code), {"OpenCV": peer}


def crop_cases():
    size = (1200, 64)
    rectangle = np.float32([[0, 0], [1200, 0], [1200, 64], [0, 64]])
    quads = {"level": rectangle + (200.3, 300.6), "slanted": [[200, 300], [1390, 420], [1385, 486], [193, 362]]}
    for channels in (1, 3):
        image = noise(1920, 1080, channels)
        for name, quad in quads.items():
            matrix = cv2.getPerspectiveTransform(rectangle, np.float32(quad))
            options = dict(flags=cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP, borderMode=cv2.BORDER_REPLICATE)
            ours = partial(warp, image, matrix, size, cv2.INTER_CUBIC, cv2.BORDER_REPLICATE)
            peer = partial(cv2.warpPerspective, image, matrix, size, **options)
            yield f"Cubic warp, a {name} line of 1200x64x{channels}", ours, {"OpenCV": peer}


def opencv_tensor(frame, matrix, size, interpolation):
    rgb = cv2.cvtColor(frame, cv2.COLOR_YUV2RGB_NV21)
    warped = cv2.warpAffine(
        rgb, matrix, size, flags=interpolation | cv2.WARP_INVERSE_MAP, borderMode=cv2.BORDER_REPLICATE
    )
    return cv2.addWeighted(warped, 1 / 127.5, warped, 0, -1, dtype=cv2.CV_32F)  # one pass; faster than blobFromImage


def frame_cases():
    """MNN samples a 4:2:0 frame by nearest whatever it is asked, so it has no bilinear time."""
    frame = noise(1920, 1620, 1)
    for side in (224, 640):
        matrix = cv2.getRotationMatrix2D((side / 2, side / 2), 15, 860 / side)
        matrix[:, 2] += (960 - side / 2, 540 - side / 2)
        out = np.empty((side, side, 3), np.float32)
        for name, code in (("nearest", NEAREST), ("bilinear", BILINEAR)):
            job = Process(
                "NV21",
                "RGB",
                (1920, 1080),
                (*matrix.ravel(), 0, 0, 1),
                code,
                mean=(127.5,) * 4,
                normal=(1 / 127.5,) * 4,
            )
            peers = {"OpenCV": partial(opencv_tensor, frame, matrix[:2], (side, side), code)}
            if code == NEAREST:
                peers["MNN"] = partial(MnnProcess(job).convert, frame, out)
            yield f"NV21 1080p to a turned {side}x{side} tensor, {name}", partial(job.ours, frame, out), peers


def best_time(run):
    times = []
    for _ in range(5):
        start = time.thread_time()
        run()
        times.append(time.thread_time() - start)
    return min(times)


def compare(title, ours, peers, rounds):
    turns = [{name: best_time(run) for name, run in ({"ours": ours} | peers).items()} for _ in range(rounds)]
    line = f"{title:54}{statistics.median(turn['ours'] for turn in turns) * 1000:6.2f} ms"
    for name in peers:
        ratios = sorted(turn[name] / turn["ours"] for turn in turns)
        line += f"; {name} {statistics.median(ratios):.2f} times ({ratios[0]:.2f} to {ratios[-1]:.2f})"
    print(line, flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--only", default="", metavar="TEXT", help="just the rows whose title holds this")
    options = parser.parse_args()
    cv2.setNumThreads(1)
    for cases in (resize_cases, crop_cases, frame_cases):
        for title, ours, peers in cases():
            if options.only in title:
                compare(title, ours, peers, options.rounds)


if __name__ == "__main__":
    main()
