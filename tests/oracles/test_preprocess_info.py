"""`op PreProcessInfo` against PrePostProcessor, its successor in OpenVINO, and OpenCV for the area filter."""

import sys

import cv2
import numpy as np
import pytest

sys.modules["openvino.tools.ovc"] = None  # this optional part of OpenVINO sends telemetry when it is imported
import openvino as ov  # noqa: E402
import openvino.opset13 as ops  # noqa: E402
from openvino.preprocess import ColorFormat, PrePostProcessor, ResizeAlgorithm  # noqa: E402

MEANS, SCALES = [103.5, 116.25, 123.75], [57.4, 57.1, 58.4]
CORE = ov.Core()
COLORS = {
    "RGB": ColorFormat.RGB,
    "BGR": ColorFormat.BGR,
    "RGBX": ColorFormat.RGBX,
    "BGRX": ColorFormat.BGRX,
    "NV12": ColorFormat.NV12_SINGLE_PLANE,
    "I420": ColorFormat.I420_SINGLE_PLANE,
}


def openvino(batch, shape, *, color=None, layout="NHWC", means=None, scales=None):
    """What a network whose NCHW input has this shape would be given."""
    parameter = ops.parameter(shape, np.float32)
    steps = PrePostProcessor(ov.Model([ops.result(parameter)], [parameter]))
    steps.input().model().set_layout(ov.Layout("NCHW"))
    tensor, todo = steps.input().tensor(), steps.input().preprocess()
    tensor.set_element_type(ov.Type(batch.dtype)).set_layout(ov.Layout(layout))
    height, width = batch.shape[1:3] if layout == "NHWC" else batch.shape[2:]
    height = height * 2 // 3 if color in ("NV12", "I420") else height
    tensor.set_spatial_static_shape(height, width)
    if color:
        tensor.set_color_format(COLORS[color])
        todo.convert_color(ColorFormat.BGR)
    todo.convert_element_type(ov.Type.f32)
    if (height, width) != tuple(shape[2:]):
        todo.resize(ResizeAlgorithm.RESIZE_LINEAR)
    if means is not None:
        todo.mean(means)
    if scales is not None:
        todo.scale(scales)
    return CORE.compile_model(steps.build(), "CPU", {"INFERENCE_PRECISION_HINT": "f32", "INFERENCE_NUM_THREADS": 1})(
        batch
    )[0]


@pytest.fixture
def ours(ocrprep, tmp_path):
    def run(image, **values):
        np.save(tmp_path / "image.npy", image)
        words = [f"{key}={','.join(map(str, np.atleast_1d(value)))}" for key, value in values.items()]
        ocrprep("op", "PreProcessInfo", "img=image.npy", *words, "-o", ".")
        return np.load(tmp_path / "output.npy")

    return run


def noise(*shape, dtype=np.uint8):
    return np.random.default_rng(shape).integers(0, 256, shape).astype(dtype)


@pytest.mark.parametrize("color", ["RGB", "BGR", "RGBX", "BGRX"])
def test_colour_mean_and_scale(ours, color):
    batch = noise(2, 21, 37, len(color))
    theirs = openvino(batch, [2, 3, 21, 37], color=color, means=MEANS, scales=SCALES)
    np.testing.assert_allclose(ours(batch, color_format=color, meanValue=MEANS, stdScale=SCALES), theirs, atol=1e-6)


@pytest.mark.parametrize("color", ["NV12", "I420"])
def test_frames(ours, color):
    frame = noise(60, 70)
    got = ours(frame, color_format=color)
    exact = cv2.cvtColor(frame, getattr(cv2, f"COLOR_YUV2BGR_{color}"))
    np.testing.assert_array_equal(got[0], exact.transpose(2, 0, 1))

    # OpenCV, like the old Inference Engine, raises luma below video black to black. Today's OpenVINO does not.
    frame[:40] = np.maximum(frame[:40], 16)
    theirs = openvino(frame[None, :, :, None], [1, 3, 40, 70], color=color)
    np.testing.assert_allclose(ours(frame, color_format=color), theirs, atol=1)


@pytest.mark.parametrize(("dtype", "tolerance"), [(np.uint8, 1), (np.float32, 0.01)])
@pytest.mark.parametrize(("layout", "channels"), [("NHWC", 3), ("NCHW", 3), ("NHWC", 6)])
@pytest.mark.parametrize(("width", "height"), [(24, 17), (90, 75)])
def test_bilinear_resize(ours, width, height, layout, channels, dtype, tolerance):
    batch = noise(2, 40, 55, channels, dtype=dtype) if layout == "NHWC" else noise(2, channels, 40, 55, dtype=dtype)
    got = ours(batch, input_format=layout, resize="RESIZE_BILINEAR", width=width, height=height)
    np.testing.assert_allclose(got, openvino(batch, [2, channels, height, width], layout=layout), atol=tolerance)


@pytest.mark.parametrize("size", [(20, 13), (70, 30)])
def test_area_resize(ours, size):
    image = noise(40, 55, 3)
    got = ours(image, resize="RESIZE_AREA", width=size[0], height=size[1], type="uint8", data_format="NHWC")
    assert np.abs(got[0].astype(int) - cv2.resize(image, size, interpolation=cv2.INTER_AREA)).max() <= 1


@pytest.mark.parametrize("layout", ["NCHW", "NHWC"])
def test_mean_image(ours, layout, tmp_path):
    """Today's OpenVINO has no mean image, so NumPy applies it to what OpenVINO gives without one."""
    batch, mean = noise(2, 21, 37, 3), noise(3, 21, 37, dtype=np.float32) / 3
    np.save(tmp_path / "mean.npy", mean)
    wanted = (openvino(batch, [2, 3, 21, 37], color="RGB") - mean) / np.float32(SCALES)[:, None, None]
    got = ours(batch, color_format="RGB", meanData="mean.npy", stdScale=SCALES, data_format=layout)
    np.testing.assert_array_equal(got, wanted if layout == "NCHW" else wanted.transpose(0, 2, 3, 1))
