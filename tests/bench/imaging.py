"""Time the image routines against OpenCV and MNN, all on one thread.

Ours is called through ctypes, which costs it some 10 microseconds more than OpenCV's binding.
"""

from functools import partial

from timing import compare_calls

# isort: split
import cv2
import numpy as np
from imaging_bridge import BILINEAR, NEAREST, Process, resize, warp
from mnn_bridge import MnnProcess

cv2.setNumThreads(1)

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


def resizes(options):
    jobs = [(*job, np.uint8) for job in RESIZES] + [(*job, np.float32) for job in FLOAT_RESIZES]
    for shape, size, dtype in jobs:
        image = noise(*shape).astype(dtype)
        for name, code in FILTERS.items():
            title = f"Resize, {name}, {image.dtype} {'x'.join(map(str, shape))} to {size[0]}x{size[1]}"
            peer = partial(cv2.resize, image, size, interpolation=code)
            compare_calls(title, partial(resize, image, size, code), {"OpenCV": peer}, options.rounds)


def warps(options):
    size = (1200, 64)
    rectangle = np.float32([[0, 0], [1200, 0], [1200, 64], [0, 64]])
    quads = {"level": rectangle + (200.3, 300.6), "slanted": [[200, 300], [1390, 420], [1385, 486], [193, 362]]}
    for channels in (1, 3):
        image = noise(1920, 1080, channels)
        for name, quad in quads.items():
            matrix = cv2.getPerspectiveTransform(rectangle, np.float32(quad))
            flags = dict(flags=cv2.INTER_CUBIC | cv2.WARP_INVERSE_MAP, borderMode=cv2.BORDER_REPLICATE)
            ours = partial(warp, image, matrix, size, cv2.INTER_CUBIC, cv2.BORDER_REPLICATE)
            peer = partial(cv2.warpPerspective, image, matrix, size, **flags)
            compare_calls(f"Cubic warp, a {name} line of 1200x64x{channels}", ours, {"OpenCV": peer}, options.rounds)


def opencv_tensor(frame, matrix, size, interpolation):
    rgb = cv2.cvtColor(frame, cv2.COLOR_YUV2RGB_NV21)
    warped = cv2.warpAffine(
        rgb, matrix, size, flags=interpolation | cv2.WARP_INVERSE_MAP, borderMode=cv2.BORDER_REPLICATE
    )
    return cv2.addWeighted(warped, 1 / 127.5, warped, 0, -1, dtype=cv2.CV_32F)  # one pass; faster than blobFromImage


def frames(options):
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
            title = f"NV21 1080p to a turned {side}x{side} tensor, {name}"
            compare_calls(title, partial(job.ours, frame, out), peers, options.rounds)
