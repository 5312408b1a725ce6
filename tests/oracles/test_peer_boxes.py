"""From a score map to boxes and crops: our peers' pipelines against the peers' own code."""

import cv2
import numpy as np
import pytest
import shapely
import support
from rapidocr.ch_ppocr_det.main import TextDetector
from rapidocr.ch_ppocr_det.utils import DBPostProcess
from rapidocr.utils.process_img import get_rotate_crop_image
from score_maps import blobs, clipper_outline, growth, text_map


@pytest.fixture
def detect(ocrprep, tmp_path):
    """The record of a page, which may be just a (height, width), with this score map."""

    def run(page, scores, *options):
        cv2.imwrite(tmp_path / "page.png", np.zeros(page, np.uint8) if isinstance(page, tuple) else page)
        np.save(tmp_path / "map.npy", scores)
        printed = ocrprep("detect", "page.png", "--score-map", "map.npy", "-f", "jsonl", *options).stdout
        return support.json_lines(printed)[0]

    return run


def corners(record):
    return np.array([region["points"] for region in record["regions"]])


def rapidocr_boxes(scores, page_size, **changes):
    defaults = {"thresh": 0.3, "box_thresh": 0.5, "unclip_ratio": 1.6, "use_dilation": True}
    return DBPostProcess(**defaults | changes)(scores[None, None], page_size)


@pytest.mark.parametrize(
    ("tilt", "page_size", "options", "changes"),
    [
        (0, (736, 960), [], {}),
        (3, (368, 480), [], {}),
        (3, (1403, 1777), [], {}),
        (60, (736, 960), [], {}),
        (3, (736, 960), ["--score-mode", "slow"], {"score_mode": "slow"}),
        (3, (736, 960), ["--morphology", "none", "--expand", "2"], {"use_dilation": False, "unclip_ratio": 2}),
        (3, (736, 960), ["--max-candidates", "50"], {"max_candidates": 50}),
    ],
)
def test_boxes_are_rapidocrs(detect, tilt, page_size, options, changes):
    scores = text_map(page_size[0] + tilt, tilt=tilt)
    wanted, wanted_scores = rapidocr_boxes(scores, page_size, **changes)
    record = detect(page_size, scores, "--pipeline", "rapidocr", "--order", "none", *options)
    assert len(wanted) > 20
    assert corners(record).tolist() == wanted.tolist()
    # OpenCV redraws an edge that leaves the map from where it leaves, so a few pixels under such a box differ.
    at_edge = ((wanted == 0) | (wanted == np.array(page_size[::-1]) - 1)).any((1, 2))
    errors = np.abs(np.array([region["score"] for region in record["regions"]]) - wanted_scores)
    assert errors[~at_edge].max() < 0.00051
    assert errors.max() < 0.02
    assert ("warnings" in record) == ("max_candidates" in changes)


def test_order_and_crops_are_rapidocrs(detect, tmp_path):
    scores = text_map(5, 480, 352, tilt=80)
    page = np.random.default_rng(5).integers(0, 256, (400, 500, 3), np.uint8)
    wanted = TextDetector.sorted_boxes(rapidocr_boxes(scores, page.shape[:2])[0])
    record = detect(page, scores, "--pipeline", "rapidocr", "-o", "out")
    assert corners(record).tolist() == wanted.tolist()
    for region, box in zip(record["regions"], wanted, strict=True):
        ours, theirs = cv2.imread(tmp_path / "out" / region["crop"]), get_rotate_crop_image(page, box)
        assert ours.shape == theirs.shape
        assert np.abs(ours.astype(int) - theirs).max() <= 1


def test_polygons_are_opencvs_simplified_and_grown_by_pyclipper(detect):
    scores = np.pad(blobs(7, 500, 7), 60).astype(np.float32)
    wanted = []
    for contour in cv2.findContours(scores.astype(np.uint8), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        simplified = cv2.approxPolyDP(contour, 0.002 * cv2.arcLength(contour, True), True)[:, 0]
        if len(simplified) >= 4 and cv2.contourArea(simplified) > 0:
            wanted.append(simplified)
    options = ["--fit", "polygon", "--min-score", 0, "--min-thickness", 0, "--order", "none", "--upright=false"]
    wanted = [points for points in wanted if min(cv2.minAreaRect(points)[1]) >= 2]
    regions = detect(scores.shape, scores, *options, "--expand", 0)["regions"]
    assert [region["polygon"] for region in regions] == [points.tolist() for points in wanted]
    grown = [shapely.LinearRing(region["polygon"]) for region in detect(scores.shape, scores, *options)["regions"]]
    for points in wanted:
        outline = clipper_outline(points, growth(points, 1.5))
        # Each side rounds a crossing in its own way, so the two can be diagonal neighbours.
        assert shapely.hausdorff_distance(grown, outline).min() <= 2**0.5


@pytest.mark.full
@pytest.mark.parametrize("straight", [True, False])
def test_boxes_are_onnxtrs(detect, straight):
    from onnxtr.models.detection.postprocessor.base import GeneralDetectionPostProcessor

    scores = text_map(6, 1024, 1024, tilt=10)
    postprocess = GeneralDetectionPostProcessor(bin_thresh=0.3, box_thresh=0.1, assume_straight_pages=straight)
    boxes = postprocess(scores[None, :, :, None])[0][0]
    wanted = 1024 * (boxes[:, [0, 1, 2, 1, 2, 3, 0, 3]].reshape(-1, 4, 2) if straight else boxes[:, :4])
    fit = "doctr" if straight else "doctr-rotated"
    got = corners(detect((1024, 1024), scores, "--pipeline", "doctr", "--fit", fit, "--order", "none"))
    assert len(got) == len(wanted) > 100
    distances = np.abs(got[:, :, None] - wanted[:, None]).max(3).min(2).max(1)
    assert distances.max() <= 0.051
