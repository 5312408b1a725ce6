"""Resizing, warping and grey conversion against OpenCV and Pillow, on noise, where errors show most."""

import cv2
import numpy as np
import pytest
from imaging_bridge import bridge, pointer, raster, resize, warp
from PIL import Image

ANTIALIAS = 4
RESIZE_TOLERANCES = {cv2.INTER_NEAREST: 0, cv2.INTER_LINEAR: 0, cv2.INTER_CUBIC: 1, cv2.INTER_AREA: 1}


@pytest.fixture(autouse=True)
def opencv_own_code():
    """The x86 wheels hand some sizes to Intel's IPP, which rounds in its own way."""
    before = cv2.ipp.useIPP()
    cv2.ipp.setUseIPP(False)
    yield
    cv2.ipp.setUseIPP(before)


def noise(rng, dtype=np.uint8, longest=150):
    """A view with gaps between its rows."""
    height, width, channels = *rng.integers(1, longest, 2), rng.integers(1, 5)
    return rng.integers(0, 256, (height, width + 3, channels)).astype(dtype)[:, :width]


def difference(ours, theirs):
    return np.abs(ours.astype(float) - np.reshape(theirs, ours.shape))


@pytest.mark.parametrize("dtype", [np.uint8, np.float32])
@pytest.mark.parametrize("interpolation", RESIZE_TOLERANCES)
def test_resize_to_a_size(interpolation, dtype):
    rng = np.random.default_rng(interpolation)
    for case in range(300):
        image = noise(rng, dtype)
        size = rng.integers(1, 200 if case % 2 else 40, 2).tolist()
        theirs = cv2.resize(image, size, interpolation=interpolation)
        tolerance = RESIZE_TOLERANCES[interpolation] if dtype == np.uint8 else 0.01
        assert difference(resize(image, size, interpolation), theirs).max() <= tolerance, (image.shape, size)


@pytest.mark.parametrize("interpolation", RESIZE_TOLERANCES)
def test_resize_by_a_factor(interpolation):
    rng = np.random.default_rng(interpolation)
    for case in range(300):
        image = noise(rng)
        factor = rng.uniform(0.05, 2.5) if case % 3 else rng.choice([0.25, 1 / 3, 0.5, 1.001, 2, 3])
        size = round(image.shape[1] * factor), round(image.shape[0] * factor)
        if min(size) > 0:
            theirs = cv2.resize(image, None, fx=factor, fy=factor, interpolation=interpolation)
            # OpenCV halves by its area code, which rounds a last, odd row or column to even.
            tolerance = 1 if (interpolation, factor) == (cv2.INTER_LINEAR, 0.5) else RESIZE_TOLERANCES[interpolation]
            assert difference(resize(image, size, interpolation, factor), theirs).max() <= tolerance, (
                image.shape,
                factor,
            )


def test_antialiased_resize_is_pillows():
    rng = np.random.default_rng(1)
    for _ in range(200):
        image = rng.integers(0, 256, (*rng.integers(1, 200, 2), 3), np.uint8)
        size = rng.integers(1, 150, 2).tolist()
        theirs = Image.fromarray(image).resize(size, Image.Resampling.BILINEAR)
        assert difference(resize(image, size, ANTIALIAS), theirs).max() <= 1, (image.shape, size)


def near_the_image(matrix, size, image):
    """Which output pixels come from the image or one of its eight neighbouring copies."""
    grid = np.dstack(np.meshgrid(np.arange(size[0]), np.arange(size[1]))).astype(float)
    place = cv2.perspectiveTransform(grid, matrix) / image.shape[1::-1]
    return (np.abs(place - 0.5) < 1.5).all(axis=2, keepdims=True)


@pytest.mark.parametrize("dtype", [np.uint8, np.float32])
@pytest.mark.parametrize("border", range(5))
@pytest.mark.parametrize("interpolation", [cv2.INTER_NEAREST, cv2.INTER_LINEAR, cv2.INTER_CUBIC])
def test_warps(interpolation, border, dtype):
    rng = np.random.default_rng([interpolation, border])
    for case in range(40):
        image = noise(rng, dtype)
        if image.shape[2] == 2:  # OpenCV keeps its older, coarser code for two channels
            continue
        size, fill = rng.integers(30, 90, 2).tolist(), rng.integers(0, 256, 4).tolist()
        matrix = np.eye(3)
        matrix[:2] = cv2.getRotationMatrix2D(rng.uniform(0, 60, 2), rng.uniform(0, 360), rng.uniform(0.3, 2))
        options = dict(flags=interpolation | cv2.WARP_INVERSE_MAP, borderMode=border, borderValue=fill)
        if case % 2:
            matrix[2, :2] = rng.uniform(-0.002, 0.002, 2)
            theirs = cv2.warpPerspective(image, matrix, size, **options)
        else:
            theirs = cv2.warpAffine(image, matrix[:2], size, **options)
        off = difference(warp(image, matrix, size, interpolation, border, fill), theirs)
        if interpolation == cv2.INTER_CUBIC and border >= cv2.BORDER_REFLECT:  # OpenCV stops repeating far out
            off *= near_the_image(matrix, size, image)
        if interpolation == cv2.INTER_NEAREST:  # a position within float rounding of a half may go either way
            assert (off > 0).mean() < 0.002, case
        elif dtype == np.uint8:
            assert off.max() <= 1 and (off > 0).mean() < 0.01, case
        else:
            assert off.max() < 0.05, case


def test_homography_from_four_points():
    rng = np.random.default_rng(2)
    square = np.array([[0, 0], [100, 0], [100, 100], [0, 100]])
    for _ in range(100):
        source, target = (square + rng.uniform(-20, 20, (2, 4, 2))).astype(np.float32)
        ours = np.zeros((3, 3))
        bridge.bridge_homography(pointer(source), pointer(target), pointer(ours))
        np.testing.assert_allclose(ours, cv2.getPerspectiveTransform(source, target), rtol=1e-4, atol=1e-4)


@pytest.mark.parametrize("dtype", [np.uint8, np.float32])
@pytest.mark.parametrize("channels", [3, 4])
@pytest.mark.parametrize(("order", "code"), [(0, cv2.COLOR_RGB2GRAY), (1, cv2.COLOR_BGR2GRAY)])
def test_grey(order, code, channels, dtype):
    image = np.random.default_rng(3).integers(0, 256, (300, 301, channels)).astype(dtype)
    ours = np.empty((300, 301, 1), dtype)
    bridge.bridge_grey(raster(image), raster(ours), order)
    assert difference(ours, cv2.cvtColor(image, code)).max() <= (0 if dtype == np.uint8 else 1e-4)
