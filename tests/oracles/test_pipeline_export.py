"""Every exported step, at every opset: onnx's checker accepts it, and ONNX Runtime gives what `transform` gives."""

import contextlib
import re
from pathlib import Path

import numpy as np
import onnx
import onnxruntime
import pytest
import rapidocr
from onnx import TensorProto, helper, numpy_helper
from pipeline_bridge import BGR, Pipeline, Refused, greatest_difference, noise, pipeline_text

OPSETS = range(7, 24)
NORMALIZE = dict(mean=[0.485, 0.456, 0.406], std=[0.229, 0.224, 0.225])
FACTORS = dict(alpha=[0.5, 2, -1], beta=[1, 0, 3.5])
FILL = [10, 20, 30]
SIZES = [(96, 48), (45, 131), (33, 30)]


def session(path):
    onnx.checker.check_model(path, full_check=True)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.log_severity_level = 4
    return onnxruntime.InferenceSession(path, options)


def run(model, image):
    return model.run(None, {model.get_inputs()[0].name: image})[0]


@pytest.fixture
def export(ocrprep, tmp_path):
    """Exports steps, or a ready pipeline. Returns the loaded graph or, with status=2, the message."""

    def export(steps, *options, status=0, **sections):
        if not isinstance(steps, str):
            (tmp_path / "steps.yaml").write_text(pipeline_text(steps, **sections))
        name = steps if isinstance(steps, str) else "steps.yaml"
        result = ocrprep("export", name, *options, "-o", "out.onnx", status=status)
        return session(tmp_path / "out.onnx") if status == 0 else result.stderr

    return export


def warp(interp, border_mode):
    matrix = [0.9, 0.31, -7.3, -0.23, 1.1, 12.4]
    return "warp_affine", dict(
        matrix=matrix, width=70, height=50, interp=interp, border_mode=border_mode, border_value=FILL
    )


def resizes(interp, tolerance):
    steps = [
        ("resize", dict(width=57, height=83)),
        ("resize", dict(width=57, height=83, use_scale=True)),
        ("resize", dict(scale_w=0.37, scale_h=1.7)),
        ("resize_by_short", dict(target_size=41)),
        ("resize_by_short", dict(target_size=41, use_scale=False, max_hw=[70, 50])),
        ("resize_by_long", dict(target_size=77)),
        ("limit_short", dict(min_short=40, max_short=46)),
        ("limit_long", dict(min_long=50, max_long=100)),
        ("limit_by_stride", dict(stride=20)),
    ]
    return [([(name, values | {"interp": interp})], 11, tolerance) for name, values in steps]


# Steps, their least opset for any size, and the greatest difference from ocrprep's own result.
STEPS = [
    ([], 7, 0),
    *resizes("nearest", 0),
    *resizes("linear", 1),
    *resizes("cubic", 1),
    (["cast", ("resize_by_long", dict(target_size=77))], 11, 0.01),
    ([("resize", dict(width=37, height=61, interp="antialias"))], 18, 1),
    ([("crop", dict(width=30, height=24)), ("resize", dict(width=10, height=12, interp="area"))], 11, 1),
    (["cast", ("crop", dict(width=30, height=24)), ("resize", dict(width=10, height=12, interp="area"))], 7, 1e-4),
    ([("crop", dict(offset_w=3, offset_h=5, width=16, height=9))], 7, 0),
    ([("center_crop", dict(width=19, height=12))], 10, 0),
    ([("pad", dict(top=1, bottom=2, left=3, right=4, value=FILL))], 11, 0),
    (["cast", ("pad", dict(top=1, bottom=2, left=3, right=4, value=FILL))], 7, 0),
    ([("cast", "double"), ("pad", dict(top=1, value=0.1))], 11, 0),
    ([("pad_to_size", dict(width=100, height=140, value=7))], 11, 0),
    (["hwc_to_chw", "batch_axis", ("pad_to_size", dict(width=100, height=140, value=FILL))], 11, 0),
    ([("pad_to_width", dict(width=50))], 11, 0),
    ([("stride_pad", dict(stride=16, value=FILL))], 11, 0),
    *[
        ([warp(interp, border)], 16, tolerance)
        for interp, tolerance in [("nearest", 0), ("linear", 1), ("cubic", 1)]
        for border in ["constant", "replicate", "reflect", "reflect_101"]
    ],
    (["bgr_to_rgb"], 7, 0),
    (["rgb_to_bgr"], 7, 0),
    (["bgr_to_gray"], 11, 1),
    (["rgb_to_gray"], 11, 1),
    (["cast", "rgb_to_gray"], 7, 1e-4),
    ([("normalize", NORMALIZE)], 7, 0),
    ([("normalize_and_permute", NORMALIZE | dict(swap_rb=True))], 7, 0),
    ([("convert", FACTORS)], 7, 0),
    ([("convert_and_permute", FACTORS | dict(swap_rb=True))], 7, 0),
    (["cast"], 7, 0),
    ([("convert", dict(alpha=0.05, beta=-6)), "sigmoid"], 7, 1e-6),
    ([("threshold", 200)], 7, 0),
    ([("convert", FACTORS), "dilate"], 7, 0),
    ([("cast", "double")], 7, 0),
    (["hwc_to_chw"], 7, 0),
    (["batch_axis", "hwc_to_chw"], 7, 0),
    (["argmin"], 7, 0),
    ([("argmax", dict(flatten=True, keepdims=True))], 7, 0),
    ([("argmin", dict(axis=-1, dtype="int32"))], 7, 0),
    (["cast", "hwc_to_chw", ("argmax", dict(axis=1, keepdims=True))], 7, 0),
    ([("cast", "double"), ("argmax", dict(axis=0, narrow=True))], 7, 0),
    ([("argmax", dict(axis=2)), ("argmin", dict(axis=0)), ("argmax", dict(axis=0))], 7, 0),
    ([("det_resize", dict(limit_side_len=100, limit_type="min", max_side_limit=200))], 11, 1),
    ([("det_resize", dict(variant="rapidocr", stepped_limit=True))], 11, 1),
    ([("det_resize", dict(resize_long=200))], 11, 1),
    ([("det_resize", dict(image_shape=[40, 40], keep_ratio=True))], 11, 1),
    ([("rapidocr_page", dict(max_long=100, min_short=32, max_ratio=1.5))], 11, 1),
    (["ascend_square"], 11, 1),
    (["rec_resize"], 11, 1),
    ([("letterbox", dict(width=64, height=60, value=FILL))], 18, 1),
    ([("letterbox", dict(width=64, height=60, interp="linear", center=False))], 11, 1),
]


def compare(model, pipeline, tolerance, sizes=SIZES, channels=3, flags=0):
    random = np.random.default_rng(8)
    for size in sizes:
        image = noise(random, *size, channels)
        assert greatest_difference(run(model, image), pipeline.run(image, flags)) <= tolerance, size


@pytest.mark.parametrize(("steps", "least", "tolerance"), STEPS, ids=lambda value: re.sub(r"\W+", "-", str(value)))
def test_step_at_every_opset(export, steps, least, tolerance):
    pipeline = Pipeline(steps)
    if least > OPSETS[0]:
        assert f"needs opset {least} or later" in export(steps, "--opset", least - 1, status=2)
    for opset in OPSETS[OPSETS.index(least) :]:
        compare(export(steps, "--opset", opset), pipeline, tolerance)
    compare(export(steps, "--input-size", "96x48"), pipeline, tolerance, SIZES[:1])


@pytest.mark.parametrize("opset", OPSETS)
def test_drop_alpha_and_mean_image(export, tmp_path, opset):
    np.save(tmp_path / "mean.npy", np.random.default_rng(1).uniform(0, 255, (3, 9, 20)).astype(np.float32))
    mean = dict(file=str(tmp_path / "mean.npy"), std=[2, 3, 5])
    steps = ["drop_alpha", ("crop", dict(width=20, height=9)), ("mean_image", mean)]
    compare(export(steps, "--opset", opset, input="rgba"), Pipeline(steps, input="rgba"), 0, channels=4)


@pytest.mark.parametrize("dtype", ["float16", "float32", "float64", "uint8", "int8", "int16", "int32", "int64"])
def test_argmin_of_each_type(export, dtype):
    values = np.random.default_rng(2).integers(0, 9, (6, 7, 3)).astype(dtype)
    if dtype in ("float64", "int64"):
        values += 2**40  # a narrower type would lose the differences
    for opset in OPSETS:
        model = export([("argmin", dict(axis=1))], "--opset", opset, input_type=dtype)
        assert np.array_equal(run(model, values), values.argmin(1))


def test_a_fixed_size_lowers_the_opset(export):
    steps = ["cast", ("center_crop", dict(width=19, height=12)), ("stride_pad", dict(stride=16))]
    compare(export(steps, "--input-size", "96x48", "--opset", 7), Pipeline(steps), 0, SIZES[:1])


@pytest.mark.parametrize("name", ["crop", "center_crop", "pad_to_size"])
def test_the_graph_refuses_the_sizes_that_the_step_refuses(export, name):
    steps = [(name, dict(width=60, height=60))]
    model = export(steps)
    for size in [(59, 61), (61, 59), (120, 30)]:
        image = noise(np.random.default_rng(0), *size)
        with pytest.raises(Refused):
            Pipeline(steps).run(image)
        with pytest.raises(Exception, match="Reshape"):
            run(model, image)


@pytest.mark.parametrize(
    ("name", "flags", "std"),
    [("imagenet", 0, 0.224), ("doctr", 0, 0.264), ("ppocr-det", BGR, 0.224), ("ppocr-rec", BGR, 0.5)],
)
def test_ready_pipelines(export, name, flags, std):
    compare(export(name), Pipeline(name), 1.001 / 255 / std, [(1300, 500), (200, 31), (17, 20)], flags=flags)


def test_in_front_of_a_real_detector(export):
    path = Path(rapidocr.__file__).parent / "models/PP-OCRv6_det_small.onnx"
    image = np.full((64, 160, 3), 255, np.uint8)  # of a size that is not resized, so that the tensors are equal
    image[22:42, 20:140] = noise(np.random.default_rng(0), 120, 20)
    theirs = run(session(path), Pipeline("ppocr-det").run(image, BGR))
    assert greatest_difference(run(export("ppocr-det", "--model", path), image), theirs) < 1e-4


def save_host(path, opset, ir_version, shape):
    """Adds a weight and a second input to its first. Its names are the ones that the export would choose."""
    weight = numpy_helper.from_array(np.float32([2]), "pipeline_1_Cast")
    inputs = [("pipeline_1_Cast", [1]), ("image", shape), ("offset", [1])]
    nodes = [
        helper.make_node("Add", ["image", "pipeline_1_Cast"], ["output"]),
        helper.make_node("Add", ["output", "offset"], ["sum"]),
    ]
    *inputs, output = [helper.make_tensor_value_info(n, TensorProto.FLOAT, s) for n, s in [*inputs, ("sum", shape)]]
    graph = helper.make_graph(nodes, "host", inputs, [output], [weight])
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", opset)], ir_version=ir_version)
    helper.set_model_props(model, {"character": "a\nb"})
    onnx.save(model, path)


@pytest.mark.parametrize(("opset", "ir_version"), [(7, 3), (13, 7), (21, 10)])
def test_in_front_of_a_model(export, tmp_path, opset, ir_version):
    save_host(tmp_path / "host.onnx", opset, ir_version, ["n", 3, "h", "w"])
    steps = [("normalize", NORMALIZE), "hwc_to_chw"]
    model = export(steps, "--model", "host.onnx")
    image = noise(np.random.default_rng(0), 9, 5)
    assert [value.name for value in model.get_inputs()] == ["image_2", "offset"]
    assert model.get_modelmeta().custom_metadata_map == {"character": "a\nb"}
    result = model.run(None, {"image_2": image, "offset": np.float32([5])})[0]
    assert greatest_difference(result, Pipeline(steps).run(image)[None] + 2 + 5) < 1e-6


def test_a_model_that_does_not_fit(export, tmp_path):
    save_host(tmp_path / "host.onnx", 10, 5, ["n", 3, 32, 32])
    host = "--model", "host.onnx"
    assert "needs opset 11 or later, but the model has 10" in export("imagenet", *host, status=2)
    assert "has opset 10" in export(["cast"], *host, "--opset", 13, status=2)
    message = export(["cast"], *host, status=2)
    assert "takes float32 [?, 3, 32, 32], but the pipeline gives float32 [1, ?, ?, 3]" in message


def test_random_chains(export):
    """Exact steps in any order, so that each meets the layouts and types that the others leave in the graph."""
    random = np.random.default_rng(9)
    exact = [step for steps, _, tolerance in STEPS if tolerance == 0 for step in steps]
    for _ in range(60):
        steps = []
        for index in random.integers(0, len(exact), 6):
            with contextlib.suppress(Refused):
                Pipeline([*steps, exact[index]]).run(noise(random, *SIZES[0]))
                steps.append(exact[index])
        compare(export(steps), Pipeline(steps), 1e-4, SIZES[:1])
