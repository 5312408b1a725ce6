"""The Ascend operators, and through them the geometry, against OpenCV, pyclipper and Shapely."""

import math
from pathlib import Path

import cv2
import numpy as np
import pytest
import shapely
from rapidocr.utils.process_img import get_rotate_crop_image
from score_maps import (
    blobs,
    clipper_outline,
    growth,
    pack_images,
    pack_polygons,
    text_map,
    unpack_images,
    unpack_polygons,
)

FORMATS = pytest.mark.parametrize("data_format", ["NHWC", "NCHW"])


@pytest.fixture
def op(ocrprep, tmp_path):
    """Runs an operator on arrays and words, and returns its outputs by name."""

    def run(name, **values):
        for key, value in values.items():
            if isinstance(value, np.ndarray):
                np.save(tmp_path / key, value)
                values[key] = f"{key}.npy"
        printed = ocrprep("op", name, *(f"{key}={value}" for key, value in values.items()), "-o", "out").stdout
        paths = [Path(line.split("\t")[0]) for line in printed.splitlines()]
        return {path.stem: np.load(tmp_path / path) for path in paths}

    return run


def laid_out(image, data_format):
    return np.ascontiguousarray(image.transpose(2, 0, 1)) if data_format == "NCHW" else image


def random_image(rng, height, width):
    return rng.integers(0, 256, (height, width, 3), np.uint8)


def opencv_contours(mask):
    return [contour[:, 0] for contour in cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0]]


@FORMATS
@pytest.mark.parametrize(("height", "width", "side"), [(720, 33, 480), (50, 721, 960), (1440, 9, 960), (7, 1441, 1920)])
def test_detection_prehandle_is_opencvs_resize(op, data_format, height, width, side):
    image = random_image(np.random.default_rng(height), height, width)
    got = op("OCRDetectionPreHandle", img=laid_out(image, data_format), data_format=data_format)
    assert np.array_equal(got["resized_img"], laid_out(cv2.resize(image, (side, side)), data_format))
    assert (got["h_scale"], got["w_scale"]) == (np.float32(height / side), np.float32(width / side))


def test_contours_are_opencvs_point_for_point(op):
    rng = np.random.default_rng(1)
    masks = [(rng.random(rng.integers(1, 90, 2)) < rng.random()).astype(np.uint8) for _ in range(150)]
    for mask in [*masks, blobs(1), (text_map(1) > 0.3).astype(np.uint8) * 255]:
        got = unpack_polygons(op("OCRFindContours", img=mask))
        assert [points.tolist() for points in got] == [points.tolist() for points in opencv_contours(mask)]


@pytest.mark.parametrize(("smoothness", "expand"), [(1.0, 1.5), (2.0, 0.5), (4.0, 1.5), (4.0, 6.0), (9.0, 2.0)])
def test_concave_offsets_are_clippers_within_a_pixel(op, smoothness, expand):
    polygons = [points for seed in range(3) for points in opencv_contours(blobs(seed, smoothness=smoothness))]
    # With less growth than half a pixel's diagonal, a neck of one pixel stays a single point.
    polygons = [points for points in polygons if len(points) >= 3 and growth(points, expand) > 0.71]
    score = np.ones((200, 200), np.float32)
    got = op("BatchDilatePolys", **pack_polygons(polygons), score=score, min_border=0, expand_scale=expand)
    distances = []
    for ours, polygon in zip(unpack_polygons(got, "dilated_polys"), polygons, strict=True):
        ring = shapely.LinearRing(ours)
        assert ring.is_simple
        distances.append(shapely.hausdorff_distance(ring, clipper_outline(polygon, growth(polygon, expand))))
    assert max(distances) <= 1, sorted(distances)[-20:]


def test_dilation_keeps_what_opencvs_fill_and_rectangle_would(op):
    score = text_map(2, tilt=30)
    rng = np.random.default_rng(2)
    tangles = [rng.integers(0, 60, (rng.integers(3, 9), 2)) + rng.integers(0, 600, 2) for _ in range(400)]
    polygons = opencv_contours((score > 0.3).astype(np.uint8)) + [points.astype(np.int32) for points in tangles]

    def mean(points):
        x, y, width, height = cv2.boundingRect(points)
        mask = cv2.fillPoly(np.zeros((height, width), np.uint8), [points - (x, y)], 1)
        return cv2.mean(score[y : y + height, x : x + width], mask)[0]

    means = [mean(points) for points in polygons]
    sound = [cv2.contourArea(points) >= 20 and min(cv2.minAreaRect(points)[1]) > 3.9999 for points in polygons]
    for least in (0.15, 0.2, 0.25, 0.3, 0.5, 0.75):
        settings = {"min_border": 4, "min_area_thr": 20, "score_thr": least, "expand_scale": 0}
        got = unpack_polygons(
            op("BatchDilatePolys", **pack_polygons(polygons), score=score, **settings), "dilated_polys"
        )
        wanted = [points for points, value, kept in zip(polygons, means, sound, strict=True) if kept and value >= least]
        assert [points.tolist() for points in got] == [points.tolist() for points in wanted]


@FORMATS
def test_crops_are_rapidocrs(op, data_format):
    rng = np.random.default_rng(3)
    image = random_image(rng, 200, 300)
    boxes = [cv2.boxPoints((rng.uniform(0, 200, 2), rng.uniform(9, 90, 2), rng.uniform(0, 180))) for _ in range(100)]
    polygons = pack_polygons([np.round(box) for box in boxes])
    got = op("OCRDetectionPostHandle", img=laid_out(image, data_format), **polygons, data_format=data_format)
    for crop, quad, box in zip(unpack_images(got), got["rect_points"], boxes, strict=True):
        assert sorted(quad.tolist()) == sorted(np.round(box).tolist())
        wanted = laid_out(get_rotate_crop_image(image, quad.astype(np.float32)), data_format)
        assert crop.shape == wanted.shape
        assert np.abs(crop.astype(int) - wanted).max() <= 1


def test_other_polygons_are_cut_from_opencvs_rectangle(op):
    rng = np.random.default_rng(4)
    clouds = [rng.integers(0, 300, (rng.integers(12, 40), 2)).astype(np.int32) for _ in range(100)]
    got = op("OCRDetectionPostHandle", img=random_image(rng, 20, 20), **pack_polygons(clouds))
    for quad, cloud in zip(got["rect_points"], clouds, strict=True):
        wanted = cv2.boxPoints(cv2.minAreaRect(cloud))
        assert np.abs(quad[:, None] - wanted).max(2).min(1).max() <= 0.501


@FORMATS
@pytest.mark.parametrize("keep_ratio", [False, True])
def test_identify_prehandle_is_opencvs_resize(op, data_format, keep_ratio):
    rng = np.random.default_rng(5)
    lines = [random_image(rng, rng.integers(1, 70), rng.integers(1, 300)) for _ in range(30)]
    packed = pack_images([laid_out(line, data_format) for line in lines])
    got = op("OCRIdentifyPreHandle", **packed, size="48,192", keep_ratio=keep_ratio, data_format=data_format)
    for ours, line in zip(got["resized_imgs"], lines, strict=True):
        width = min(192, math.ceil(48 * (line.shape[1] / line.shape[0]))) if keep_ratio else 192
        wanted = np.pad(cv2.resize(line, (width, 48)), ((0, 0), (0, 192 - width), (0, 0)))
        assert np.array_equal(ours, laid_out(wanted, data_format))


@FORMATS
def test_pieces_are_slices_of_opencvs_resize(op, data_format):
    rng = np.random.default_rng(6)
    lines = [random_image(rng, rng.integers(8, 70), rng.integers(1, 500)) for _ in range(20)]
    packed = pack_images([laid_out(line, data_format) for line in lines])
    languages = {"langs": rng.integers(0, 9, 20, np.int32), "langs_score": np.ones(20, np.float16)}
    got = op("OCRRecognitionPreHandle", **packed, **languages, batch_size=3, data_format=data_format)
    for index, line in enumerate(lines):
        scaled = cv2.resize(line, (math.ceil(64 * line.shape[1] / line.shape[0]), 64))
        slots = np.flatnonzero(got["imgs_relation"] == index)
        assert len(slots) == max(1, math.ceil((scaled.shape[1] - 128) / 384))
        for piece, slot in enumerate(slots):
            fillers = got["imgs_piece_fillers"][slot]
            wanted = np.pad(scaled[:, 384 * piece :][:, :512], ((0, 0), (0, fillers), (0, 0)))
            assert np.array_equal(got["imgs"][slot], laid_out(wanted, data_format))
            assert got["imgs_lang"][slot // 3] == languages["langs"][index]
