"""Each step against the OpenCV, Pillow or NumPy calls that define it, and the OCR size rules against RapidOCR."""

import math
from types import SimpleNamespace

import cv2
import numpy as np
import pytest
from PIL import Image
from pipeline_bridge import BGR, NO_FUSE, Pipeline, Refused, greatest_difference, noise
from rapidocr.ch_ppocr_det.utils import DetPreProcess
from rapidocr.ch_ppocr_rec.main import TextRecognizer
from rapidocr.utils.process_img import apply_vertical_padding, resize_image_within_bounds

MEAN, STD = [0.485, 0.456, 0.406], [0.229, 0.224, 0.225]
# The greatest difference in 8-bit levels, by OpenCV's number for the filter.
RESIZE_TOLERANCES = {0: 0, 1: 0, 2: 1, 3: 1}


def images(count=12, least=20, most=160):
    random = np.random.default_rng(4)
    return [noise(random, *random.integers(least, most, 2)) for _ in range(count)]


def check(steps, reference, tolerance=0, inputs=None, **sections):
    pipeline = Pipeline(steps, **sections)
    for image in inputs or images():
        ours = pipeline.run(image)
        assert greatest_difference(ours, reference(image)) <= tolerance, image.shape
        assert ours.tobytes() == pipeline.run(image, NO_FUSE).tobytes()


def by(image, x, y, interp):
    return cv2.resize(image, None, fx=x, fy=y, interpolation=interp)


def to(image, width, height, interp=1):
    return cv2.resize(image, (width, height), interpolation=interp)


def evenly(image, factor, interp, use_scale=True):
    height, width = image.shape[:2]
    if use_scale:
        return by(image, factor, factor, interp)
    return to(image, math.floor(width * factor + 0.5), math.floor(height * factor + 0.5), interp)


def limited(image, side, least, most, interp):
    return evenly(image, most / side if side > most else least / side if side < least else 1, interp)


def single(value):
    return float(np.float32(value))


RESIZES = [
    ("resize", dict(width=57, height=83), lambda x, i: to(x, 57, 83, i)),
    (
        "resize",
        dict(width=57, height=83, use_scale=True),
        lambda x, i: by(x, single(57 / x.shape[1]), single(83 / x.shape[0]), i),
    ),
    ("resize", dict(scale_w=0.37, scale_h=1.7), lambda x, i: by(x, 0.37, 1.7, i)),
    ("resize_by_short", dict(target_size=45), lambda x, i: evenly(x, 45 / min(x.shape[:2]), i)),
    (
        "resize_by_short",
        dict(target_size=45, use_scale=False, max_hw=[70, 50]),
        lambda x, i: evenly(x, min(45 / min(x.shape[:2]), 70 / x.shape[0], 50 / x.shape[1]), i, False),
    ),
    ("resize_by_long", dict(target_size=99), lambda x, i: evenly(x, 99 / max(x.shape[:2]), i)),
    ("resize_by_long", dict(max_size=120), lambda x, i: evenly(x, min(1, 120 / max(x.shape[:2])), i)),
    ("limit_short", dict(min_short=50, max_short=90), lambda x, i: limited(x, min(x.shape[:2]), 50, 90, i)),
    ("limit_long", dict(min_long=100, max_long=130), lambda x, i: limited(x, max(x.shape[:2]), 100, 130, i)),
    ("limit_by_stride", {}, lambda x, i: to(x, max(32, x.shape[1] // 32 * 32), max(32, x.shape[0] // 32 * 32), i)),
]


@pytest.mark.parametrize("interp", RESIZE_TOLERANCES)
@pytest.mark.parametrize(("name", "parameters", "reference"), RESIZES)
def test_resizes(name, parameters, reference, interp):
    step = (name, parameters | {"interp": interp})
    check([step], lambda x: reference(x, interp), RESIZE_TOLERANCES[interp])
    check(["cast", step], lambda x: reference(x.astype(np.float32), interp), 0.02)


def test_halving():
    """OpenCV halves by another routine, which rounds the last row or column of an odd side its own way."""
    for image in images():
        ours, theirs = Pipeline([("resize", dict(scale_w=0.5, scale_h=0.5))]).run(image), by(image, 0.5, 0.5, 1)
        assert greatest_difference(ours[:-1, :-1], theirs[:-1, :-1]) == 0
        assert greatest_difference(ours, theirs) <= 1


def border(image, top, bottom, left, right, value):
    return cv2.copyMakeBorder(image, top, bottom, left, right, cv2.BORDER_CONSTANT, value=value)


def centre(image, width, height):
    left, top = (image.shape[1] - width) // 2, (image.shape[0] - height) // 2
    return image[top : top + height, left : left + width]


FILL = [-3, 20.5, 300]
EXACT = [
    (("crop", dict(offset_w=3, offset_h=5, width=16, height=9)), lambda x: x[5:14, 3:19]),
    (("center_crop", dict(width=19, height=12)), lambda x: centre(x, 19, 12)),
    (("pad", dict(top=1, bottom=40, left=3, right=4, value=FILL)), lambda x: border(x, 1, 40, 3, 4, FILL)),
    (
        ("pad_to_size", dict(width=170, height=160, value=FILL)),
        lambda x: border(x, 0, 160 - x.shape[0], 0, 170 - x.shape[1], FILL),
    ),
    (("stride_pad", dict(stride=16, value=FILL)), lambda x: border(x, 0, -x.shape[0] % 16, 0, -x.shape[1] % 16, FILL)),
    ("bgr_to_rgb", lambda x: x[..., ::-1]),
    ("rgb_to_bgr", lambda x: x[..., ::-1]),
    ("hwc_to_chw", lambda x: x.transpose(2, 0, 1)),
    ("batch_axis", lambda x: x[None]),
    (("cast", dict(dtype="double")), lambda x: x.astype(np.float64)),
    (("argmin", dict(axis=-1)), lambda x: x.argmin(-1)),
    (("argmax", dict(axis=0, keepdims=True, dtype="int32")), lambda x: x.argmax(0, keepdims=True).astype(np.int32)),
    (("threshold", 200), lambda x: (x > 200).astype(np.uint8)),
    ("dilate", lambda x: cv2.dilate(x, np.ones((2, 2), np.uint8))),
    ("argmax", lambda x: x.argmax()[None]),
]


@pytest.mark.parametrize(("step", "reference"), EXACT)
def test_exact_steps(step, reference):
    check([step], reference)
    check(["cast", step], lambda x: reference(x.astype(np.float32)))
    check([("cast", "double"), step], lambda x: reference(x.astype(np.float64)))


@pytest.mark.parametrize(("name", "code"), [("bgr_to_gray", cv2.COLOR_BGR2GRAY), ("rgb_to_gray", cv2.COLOR_RGB2GRAY)])
def test_grey(name, code):
    check([name], lambda x: cv2.cvtColor(x, code)[..., None])
    check(["cast", name], lambda x: cv2.cvtColor(x.astype(np.float32), code)[..., None], 1e-4)


def test_inputs():
    grey, rgba = [x[..., :1].copy() for x in images()], [np.dstack([x, x[..., 0] // 2]) for x in images()]
    check([], lambda x: x[..., ::-1], input="bgr")
    check([], lambda x: cv2.cvtColor(x, cv2.COLOR_RGB2GRAY)[..., None], input="grey")
    check([], lambda x: cv2.cvtColor(x, cv2.COLOR_RGB2BGRA), input="bgra")
    check([], lambda x: cv2.cvtColor(x, cv2.COLOR_GRAY2RGB), inputs=grey)
    check(["drop_alpha"], lambda x: cv2.cvtColor(x, cv2.COLOR_RGBA2BGR), inputs=rgba, input="bgra")


@pytest.mark.parametrize("border_mode", range(5))
@pytest.mark.parametrize("interp", [1, 2])
def test_warp_affine(interp, border_mode):
    matrix = [[0.9, 0.31, -7.3], [-0.23, 1.1, 12.4]]
    ours = dict(matrix=matrix, width=120, height=90, interp=interp, border_mode=border_mode, border_value=[10, 20, 30])
    theirs = dict(flags=interp, borderMode=border_mode, borderValue=(10, 20, 30))
    # OpenCV's cubic warp repeats an image only once on each side, so these images reach that far.
    inputs = images(least=70) if interp == cv2.INTER_CUBIC else None
    check([("warp_affine", ours)], lambda x: cv2.warpAffine(x, np.array(matrix), (120, 90), **theirs), 1, inputs)


def scaled(image, alpha, beta):
    return image.astype(np.float32) * np.float32(alpha) + np.float32(beta)


def test_normalize_and_convert():
    mean, std, low, high = np.array(MEAN), np.array(STD), np.array([0, 10, -5]), np.array([255, 200, 300])
    plain = dict(mean=MEAN, std=STD)
    alpha, beta = 1 / 255 / std, -mean / std
    check([("normalize", plain)], lambda x: scaled(x, alpha, beta))
    check([("normalize", plain | dict(is_scale=False))], lambda x: scaled(x, 1 / std, beta))
    ranged = plain | dict(min=low.tolist(), max=high.tolist())
    check([("normalize", ranged)], lambda x: np.float32(((x - low) / (high - low) - mean) / std), 1e-6)

    def swapped_planes(x):
        return scaled(x[..., ::-1], alpha, beta).transpose(2, 0, 1)

    factors = dict(alpha=alpha.tolist(), beta=beta.tolist())
    check([("normalize_and_permute", plain | dict(swap_rb=True))], swapped_planes)
    check([("convert", factors)], lambda x: scaled(x, alpha, beta))
    check([("convert_and_permute", factors | dict(swap_rb=True))], swapped_planes)


def test_sigmoid():
    steps = [("convert", dict(alpha=0.125, beta=-16)), "sigmoid"]
    check(steps, lambda x: np.float32(1 / (1 + np.exp(16 - x / 8))), 1e-7)


def test_mean_image(tmp_path):
    mean = np.random.default_rng(1).uniform(0, 255, (3, 70, 17)).astype(np.float32)
    np.save(tmp_path / "mean.npy", mean)
    steps = [("resize", dict(width=17, height=70)), ("mean_image", dict(file=str(tmp_path / "mean.npy"), std=STD))]
    check(steps, lambda x: (to(x, 17, 70) - mean.transpose(1, 2, 0)) / np.float32(STD))


def test_ascend_square():
    for longest, side in [(720, 480), (721, 960), (1440, 960), (1441, 1920)]:
        image = noise(np.random.default_rng(2), 40, longest)
        assert np.array_equal(Pipeline(["ascend_square"]).run(image), to(image, side, side))


def pillow_letterbox(image):
    ratio = image.shape[0] / image.shape[1]
    width, height = (max(int(1024 / ratio), 1), 1024) if ratio > 1 else (1024, max(int(1024 * ratio), 1))
    canvas = Image.new("RGB", (1024, 1024))
    corner = math.ceil((1024 - width) / 2), math.ceil((1024 - height) / 2)
    canvas.paste(Image.fromarray(image).resize((width, height), Image.Resampling.BILINEAR), corner)
    return np.asarray(canvas)


def test_ready_doctr():
    random = np.random.default_rng(3)
    for size in [(1500, 1100), (301, 707), (2000, 1), (64, 64)]:
        image = noise(random, *size)
        theirs = (pillow_letterbox(image) / 255 - [0.798, 0.785, 0.772]) / [0.264, 0.2749, 0.287]
        difference = Pipeline("doctr").run(image) - theirs.transpose(2, 0, 1)[None]
        assert np.abs(difference).max() <= 1.001 / 255 / 0.264  # one level, as the antialiased resize may differ
        assert np.abs(difference.mean()) < 1e-3


def test_ready_imagenet():
    for image in images(4, 100, 700):
        cropped = centre(evenly(image, 256 / min(image.shape[:2]), 1, False), 224, 224)
        theirs = np.float32(((cropped / 255 - MEAN) / STD).transpose(2, 0, 1)[None])
        assert greatest_difference(Pipeline("imagenet").run(image), theirs) < 1e-6


def test_ready_detection_matches_rapidocr():
    for image in images(6, 300, 1500):
        theirs = DetPreProcess(960, "max", MEAN, STD)(image)
        assert greatest_difference(Pipeline("ppocr-det").run(image, BGR), theirs) < 1e-6


@pytest.mark.parametrize("limit_type", ["min", "max"])
def test_det_resize_matches_rapidocr(limit_type):
    pipeline = Pipeline([("det_resize", dict(limit_side_len=112, limit_type=limit_type, variant="rapidocr"))])
    for image in images(80, 8, 300):
        theirs = DetPreProcess(112, limit_type).resize(image)
        if theirs is None:
            with pytest.raises(Refused, match="no pixels"):
                pipeline.run(image)
        else:
            assert np.array_equal(pipeline.run(image), theirs)


def test_page_matches_rapidocr():
    random = np.random.default_rng(5)
    for size in [(300, 200), (2300, 700), (90, 2001), (400, 20), (200, 30), (900, 112), (900, 113), (12, 300)]:
        image = noise(random, *size)
        theirs = apply_vertical_padding(resize_image_within_bounds(image, 30, 2000)[0], {}, 8, 30)[0]
        assert np.array_equal(Pipeline(["rapidocr_page"]).run(image), theirs), size


def test_ready_recognition_matches_rapidocr():
    random = np.random.default_rng(6)
    recognizer = SimpleNamespace(rec_image_shape=[3, 48, 320])
    for _ in range(60):
        image = noise(random, random.integers(5, 600), random.integers(12, 70))
        ratio = max(320 / 48, image.shape[1] / image.shape[0])
        theirs = TextRecognizer.resize_norm_img(recognizer, image, ratio)[None]
        assert greatest_difference(Pipeline("ppocr-rec").run(image, BGR), theirs) < 1e-6


@pytest.mark.parametrize("dtype", ["f2", "f4", "f8", "i1", "i2", "i4", "i8", "u1", "u2", "u4", "u8"])
def test_argmin_and_argmax_match_numpy(ocrprep, tmp_path, dtype):
    random = np.random.default_rng(7)
    values = random.integers(-4, 5, (3, 4, 5)).astype(dtype)  # many ties; in unsigned types, values near the top
    if dtype[0] == "f":
        values.flat[random.integers(0, 60, 8)] = [np.nan, np.nan, np.inf, -np.inf, -0.0, 6e-8, -6e-8, np.nan]
    np.save(tmp_path / "x.npy", values)
    for name, reference in [("ArgMin", np.argmin), ("ArgMax", np.argmax)]:
        for axis, keepdims in [(0, False), (1, True), (-1, False), (None, False)]:
            words = [f"keepdims={int(keepdims)}", *([] if axis is None else [f"axis={axis}"])]
            ocrprep("op", name, "x=x.npy", *words, "-o", "out")
            theirs = np.atleast_1d(reference(values, axis, keepdims=keepdims))
            assert greatest_difference(np.load(tmp_path / "out/out.npy"), theirs) == 0
