"""ImageProcess against MNN itself; and, where we depart from MNN on purpose, against OpenCV or the definition."""

import ctypes as c
from dataclasses import replace

import _mnncengine
import cv2
import numpy as np
import pytest
from imaging_bridge import BICUBIC, BILINEAR, CLAMP_TO_EDGE, FORMATS, NEAREST, REPEAT, ZERO, Process, library, pointer
from mnn_bridge import MnnProcess

PLAIN = ["RGBA", "RGB", "BGR", "GRAY", "BGRA"]
FRAMES = ["NV21", "NV12", "I420"]
NOT_IN_MNN = [("RGB", "BGRA"), ("BGR", "RGBA")]
SIZE = WIDTH, HEIGHT = 70, 46
MEAN, NORMAL = (123.7, 116.3, 103.5, 20), (1 / 58.4, 1 / 57.1, 1 / 57.4, 0.5)


class Point(c.Structure):
    _fields_ = [("x", c.c_float), ("y", c.c_float)]


class Matrix(c.Structure):
    _fields_ = [("m", c.c_float * 9)]


def channels(name):
    return library.ocrprep_pixel_format_channels(FORMATS.index(name))


def noise(seed=0):
    """Enough bytes for any format, and for MNN's vector code to read past the end."""
    return np.random.default_rng(seed).integers(0, 256, WIDTH * HEIGHT * 6, np.uint8)


def blank(name, dtype=np.uint8, size=SIZE, depth=None):
    return np.zeros((size[1] + 1, size[0], depth or channels(name)), dtype)[:-1]


def both(job, data, *shape, **options):
    ours = job.ours(data, blank(job.dest, *shape, **options))
    return ours.astype(float), MnnProcess(job).convert(data, blank(job.dest, *shape, **options)).astype(float)


def exact_affine(rng):
    """Entries in 64ths, so that MNN's stepping along a row gathers no rounding error."""
    return (*(rng.integers(-90, 90, (2, 3)) * (1, 1, 5) / 64 + [[0, 0, 30], [0, 0, 20]]).ravel(), 0, 0, 1)


def positions(matrix, size=SIZE):
    grid = np.dstack(np.meshgrid(np.arange(size[0]), np.arange(size[1]))).astype(float)
    return cv2.perspectiveTransform(grid, np.reshape(matrix, (3, 3)).astype(float))


@pytest.mark.parametrize("source", PLAIN + FRAMES)
def test_plain_conversions_are_exact(source):
    size = (WIDTH - 6, HEIGHT)  # MNN leaves alpha unset after the last whole vector of an I420 frame
    for dest in (name for name in PLAIN if (source, name) not in NOT_IN_MNN):
        job = Process(source, dest, SIZE, mean=MEAN, normal=NORMAL)
        for depth in (None, 4):
            np.testing.assert_array_equal(*both(job, noise(), np.float32, size, depth), dest)
        if source != dest:  # MNN writes nothing when there is nothing to change
            np.testing.assert_array_equal(*both(job, noise(), np.uint8, size), dest)


@pytest.mark.parametrize("source", ["RGB", "BGR"])
@pytest.mark.parametrize("dest", ["YCrCb", "YUV", "XYZ", "HSV", "HSV_FULL", "BGR555", "BGR565"])
def test_colour_spaces(source, dest):
    ours, theirs = both(Process(source, dest, SIZE), noise())
    wrapped = (dest in ("YCrCb", "YUV")) & ((ours == 0) | (ours == 255))  # MNN wraps round where we saturate
    assert np.abs(ours - theirs)[~wrapped].max() <= (1 if dest.startswith("HSV") else 0)


@pytest.mark.parametrize(
    ("dest", "tolerance"),
    [
        ("YCrCb", 1),
        ("YUV", 1),
        ("XYZ", 0),
        ("HSV", 0),
        ("HSV_FULL", 0),
        ("BGR555", 0),
        ("BGR565", 0),
        ("GRAY", 3),
        ("BGRA", 0),
    ],
)
def test_colour_spaces_against_opencv(dest, tolerance):
    levels = np.r_[0:255:4, 255].astype(np.uint8)
    cube = np.stack(np.meshgrid(levels, levels, levels), -1).reshape(len(levels), -1, 3)
    size = cube.shape[1::-1]
    ours = Process("RGB", dest, size).ours(cube, blank(dest, size=size))
    theirs = cv2.cvtColor(cube, getattr(cv2, f"COLOR_RGB2{dest}")).reshape(ours.shape)
    assert np.abs(ours.astype(int) - theirs).max() <= tolerance


@pytest.mark.parametrize("wrap", [CLAMP_TO_EDGE, ZERO])
@pytest.mark.parametrize("sampling", [NEAREST, BILINEAR])
@pytest.mark.parametrize("name", ["GRAY", "RGB", "RGBA"])
def test_affine_sampling(name, sampling, wrap):
    rng = np.random.default_rng([sampling, wrap])
    tolerance = 1 if (name, sampling) == ("RGBA", BILINEAR) else 0  # MNN's x86 code truncates there
    for case in range(40):
        stride = WIDTH * channels(name) + case % 2 * 12
        job = Process(name, name, SIZE, exact_affine(rng), sampling, wrap, padding=case * 5, stride=stride)
        ours, theirs = both(job, noise(case))
        off = np.abs(ours - theirs).max(axis=2)
        if wrap == ZERO:  # MNN may put the edge a pixel off
            place = positions(job.matrix)
            off *= (np.minimum(np.abs(place), np.abs(place - SIZE + 1)) > 1.5).all(axis=2)
        assert off.max() <= tolerance, case


@pytest.mark.parametrize("source", FRAMES[:2])
def test_warped_frames(source):
    """MNN shares one chroma sample between two outputs, so the colour is flat here."""
    rng = np.random.default_rng(1)
    for case in range(20):
        data, stride = noise(case), WIDTH + case % 2 * 10
        data[stride * HEIGHT :].reshape(-1, 2)[:] = rng.integers(0, 256, 2)
        job = Process(source, "BGR", SIZE, exact_affine(rng), mean=MEAN, normal=NORMAL, stride=stride)
        np.testing.assert_array_equal(*both(job, data, np.float32))


def test_bicubic_is_keys_kernel_with_a_half():
    """This release of MNN takes the nearest pixel when asked for bicubic."""
    image = noise()[: WIDTH * HEIGHT * 3].reshape(HEIGHT, WIDTH, 3)
    matrix = (0.9, 0.3, -6.2, -0.2, 1.1, 2.7, 0.001, -0.002, 1)
    place = np.clip(positions(matrix), 0, (WIDTH - 1, HEIGHT - 1))
    wanted = 0
    for offset in np.ndindex(4, 4):
        tap = np.floor(place) + offset - 1
        u = np.abs(place - tap)
        weights = np.where(u <= 1, 1.5 * u**3 - 2.5 * u**2 + 1, -0.5 * (u**3 - 5 * u**2 + 8 * u - 4))
        x, y = np.moveaxis(np.clip(tap, 0, (WIDTH - 1, HEIGHT - 1)).astype(int), 2, 0)
        wanted = wanted + image[y, x] * weights.prod(axis=2, keepdims=True)
    ours = Process("RGB", "RGB", SIZE, matrix, BICUBIC).ours(image, blank("RGB"))
    assert np.abs(ours - np.clip(wanted, 0, 255)).max() < 0.51


@pytest.mark.parametrize(("wrap", "border"), [(CLAMP_TO_EDGE, cv2.BORDER_REPLICATE), (REPEAT, cv2.BORDER_WRAP)])
def test_perspective_and_repeat_against_opencv(wrap, border):
    """MNN only approximates a perspective, and does not repeat."""
    image = noise()[: WIDTH * HEIGHT * 3].reshape(HEIGHT, WIDTH, 3)
    matrix = (2.1, 0.7, -60.2, -0.5, 2.3, -31.7, 0.004, -0.003, 1)
    ours = Process("RGB", "RGB", SIZE, matrix, BILINEAR, wrap).ours(image, blank("RGB"))
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    theirs = cv2.warpPerspective(image, np.reshape(matrix, (3, 3)), SIZE, flags=flags, borderMode=border)
    assert np.abs(ours.astype(int) - theirs).max() <= 1


@pytest.mark.parametrize("source", FRAMES)
def test_a_filtered_frame_is_mnns_conversion_and_then_its_filter(source):
    job = Process(source, "RGB", SIZE, exact_affine(np.random.default_rng(2)), BILINEAR)
    rgb = MnnProcess(Process(source, "RGB", SIZE)).convert(noise(), blank("RGB"))
    theirs = MnnProcess(replace(job, source="RGB")).convert(rgb, blank("RGB"))
    np.testing.assert_array_equal(job.ours(noise(), blank("RGB")), theirs)


@pytest.mark.parametrize("name", ["GRAY", "RGB", "RGBA"])
def test_draw_mode(name, ocrprep, tmp_path):
    rng = np.random.default_rng(3)
    image = rng.integers(0, 256, (HEIGHT, WIDTH, channels(name)), np.uint8)
    spans = np.c_[rng.integers(0, HEIGHT, 30), np.sort(rng.integers(0, WIDTH, (30, 2)))].astype(np.int32)
    colour = rng.integers(0, 256, channels(name), np.uint8)
    np.save(tmp_path / "image.npy", image)
    np.save(tmp_path / "spans.npy", spans)
    ocrprep("op", "ImageProcess", "img=image.npy", "spans=spans.npy", f"color={','.join(map(str, colour))}", "-o", ".")
    MnnProcess(Process(name, name, SIZE)).draw(image, spans, colour)
    np.testing.assert_array_equal(np.load(tmp_path / "output.npy"), image)


def test_matrix_helpers():
    rng = np.random.default_rng(4)
    library.ocrprep_matrix_rotate.restype = Matrix
    square = np.array([[0, 0], [100, 0], [100, 100], [0, 100]])
    for count in [1, 2, 3, 4] * 10:
        degrees, centre = rng.uniform(-400, 400), rng.uniform(0, 99, 2)
        theirs = _mnncengine.CVMatrix()
        theirs.setRotate(degrees, *centre)
        ours = library.ocrprep_matrix_rotate(c.c_float(degrees), Point(*centre))
        np.testing.assert_allclose(ours.m, theirs.read(), atol=1e-3)

        source, target = (square[:count] + rng.uniform(-20, 20, (2, count, 2))).astype(np.float32)
        theirs.setPolyToPoly(source.ravel().tolist(), target.ravel().tolist())
        assert library.ocrprep_matrix_from_points(pointer(source), pointer(target), count, c.byref(ours), None) == 0
        theirs.invert()
        assert library.ocrprep_matrix_invert(ours, c.byref(ours), None) == 0
        np.testing.assert_allclose(np.divide(ours.m, ours.m[8]), np.divide(theirs.read(), theirs.read()[8]), atol=1e-3)
