"""Time resize + colour + normalise + permute from 1080p against OpenCV's blobFromImage and MNN, on one thread.

Ours allocates its result in each run, as blobFromImage does. MNN writes into a buffer that it is given, and leaves the
channels interleaved, which is less work.
"""

from functools import partial

from timing import compare_calls

# isort: split
import cv2
import numpy as np
from imaging import BILINEAR, MnnProcess, Process, noise
from pipeline_bridge import Pipeline, call, library, view_of


def run_ours(pipeline, view):
    library.ocrprep_tensor_free(call(library.ocrprep_pipeline_run, pipeline.handle, view, 0))


def mnn_job(size):
    x_step, y_step = 1920 / size[0], 1080 / size[1]
    matrix = x_step, 0, x_step / 2 - 0.5, 0, y_step, y_step / 2 - 0.5, 0, 0, 1
    return MnnProcess(Process("BGR", "RGB", (1920, 1080), matrix, BILINEAR, mean=(127.5,) * 4, normal=(1 / 127.5,) * 4))


def run(options):
    frame = noise(1920, 1080, 3)
    for width, height in [(960, 544), (224, 224)]:
        resize, normalize = ("resize", dict(width=width, height=height)), ("normalize", dict(mean=0.5, std=0.5))
        pipeline = Pipeline([resize, "bgr_to_rgb", normalize, "hwc_to_chw", "batch_axis"])
        peers = {
            "OpenCV": partial(cv2.dnn.blobFromImage, frame, 1 / 127.5, (width, height), (127.5,) * 3, swapRB=True),
            "MNN": partial(mnn_job((width, height)).convert, frame, np.empty((height, width, 3), np.float32)),
        }
        assert np.abs(pipeline.run(frame) - peers["OpenCV"]()).max() < 1e-6
        ours = partial(run_ours, pipeline, view_of(frame))
        compare_calls(f"1080p to a {width}x{height} tensor", ours, peers, options.rounds)
