"""From a page to boxes and crops, through one ONNX detector: our peers' pipelines against RapidOCR and OnnxTR."""

from pathlib import Path

import cv2
import numpy as np
import onnx
import onnxruntime
import pytest
import rapidocr
import support
from score_maps import text_map

REAL_DETECTOR = Path(rapidocr.__file__).parent / "models" / "PP-OCRv6_det_small.onnx"


@pytest.fixture
def detect(ocrprep, monkeypatch):
    monkeypatch.setenv("OCRPREP_ONNXRUNTIME", str(Path(onnxruntime.__file__).parent))
    return lambda *arguments: support.json_lines(ocrprep("detect", "-f", "jsonl", *arguments).stdout)


def save_red_detector(path, weights, sides, last):
    """A model that takes red for text. Each channel has its own weight, so a wrong order or mean would show."""
    node, describe = onnx.helper.make_node, onnx.helper.make_tensor_value_info
    kernel = np.broadcast_to(np.float32(weights)[None, :, None, None] / 9, (1, 3, 3, 3))
    graph = onnx.helper.make_graph(
        [node("Conv", ["x", "kernel", "bias"], ["sum"], pads=[1] * 4), node(last, ["sum"], ["y"])],
        "red",
        [describe("x", onnx.TensorProto.FLOAT, ["n", 3, *sides])],
        [describe("y", onnx.TensorProto.FLOAT, ["n", 1, *sides])],
        [onnx.numpy_helper.from_array(kernel, "kernel"), onnx.numpy_helper.from_array(np.float32([-5]), "bias")],
    )
    onnx.save(onnx.helper.make_model(graph, ir_version=8, opset_imports=[onnx.helper.make_opsetid("", 13)]), path)
    return str(path)


def save_red_page(path, height, width):
    """Returns the page, in BGR."""
    ink = cv2.resize(text_map(height, max(width // 3, 40), max(height // 3, 20)), (width, height))
    page = np.dstack([255 - 255 * ink, 255 - 200 * ink, np.full_like(ink, 250)]).astype(np.uint8)
    cv2.imwrite(path, page)
    return page


def rapidocr_detector(model):
    params = {"Det.model_path": str(model), "Global.use_cls": False, "Global.use_rec": False}
    quiet = {"Global.log_level": "error", "EngineConfig.onnxruntime.intra_op_num_threads": 1}
    return rapidocr.RapidOCR(params=params | quiet)


def corners(record):
    return np.array([region["points"] for region in record["regions"]]).reshape(-1, 4, 2)


@pytest.mark.parametrize(
    ("height", "width", "scaled"),
    [(500, 701, False), (2333, 900, True), (150, 1300, False), (25, 120, True), (260, 2500, True)],
    ids=["plain", "large", "flat", "tiny", "large and flat"],
)
def test_boxes_and_crops_are_rapidocrs_on_each_kind_of_page(detect, ocrprep, tmp_path, height, width, scaled):
    model = save_red_detector(tmp_path / "red.onnx", [-4, -1, 5], ["h", "w"], "Sigmoid")
    page = save_red_page(tmp_path / "page.bmp", height, width)
    peer = rapidocr_detector(model)
    wanted = peer(page).boxes
    record = detect("page.bmp", "--model", model, "--pipeline", "rapidocr", "-o", "out")[0]
    assert corners(record) == pytest.approx(wanted, abs=0.0502)
    assert any("scaled to" in warning for warning in record.get("warnings", [])) == scaled

    ocrprep("crop", "--labels", "out/manifest.jsonl", "--pipeline", "rapidocr", "-o", "again")
    for region, theirs in zip(record["regions"], peer.detect_and_crop(*peer.preprocess_img(page))[0], strict=True):
        path = tmp_path / "out" / region["crop"]
        assert path.read_bytes() == (tmp_path / "again" / region["crop"]).read_bytes()
        reaches_padding = width > 8 * height and any(y in (0, height) for _, y in region["points"])
        if not reaches_padding:  # RapidOCR's crop then holds black rows that its printed box leaves out
            ours = cv2.imread(path)
            assert ours.shape == theirs.shape
            assert np.abs(ours.astype(int) - theirs).max() <= 1


@pytest.mark.full
def test_boxes_are_rapidocrs_on_the_corpus(detect, shared):
    folders = [path for path in sorted((shared / "corpus").iterdir()) if path.is_dir()]
    pages = [page for folder in folders for page in sorted(folder.glob("*.[jJpP][pPnN][gG]"))[::8]]
    peer = rapidocr_detector(REAL_DETECTOR)
    matched = total = 0
    for page, record in zip(pages, detect(*pages, "--model", REAL_DETECTOR, "--pipeline", "rapidocr"), strict=True):
        # Given a path, RapidOCR takes a palette PNG's indexes for grey levels, and finds nothing.
        ours, boxes = corners(record), peer(cv2.imread(page)).boxes
        theirs = [] if boxes is None else boxes
        matched += sum((np.abs(ours - box).max((1, 2)) <= 2).any() for box in theirs)
        total += max(len(ours), len(theirs))
    print(f"{matched} of {total} boxes on {len(pages)} pages are within 2 pixels")
    assert matched >= 0.99 * total > 0


@pytest.mark.full
@pytest.mark.parametrize(("height", "width"), [(700, 700), (1403, 991), (333, 1001)])
def test_boxes_are_onnxtrs_from_the_page_on(detect, tmp_path, height, width):
    from onnxtr.models import db_resnet50, detection_predictor

    model = save_red_detector(tmp_path / "red.onnx", [3, -1, -2], [1024, 1024], "Identity")
    page = save_red_page(tmp_path / "page.bmp", height, width)
    boxes = detection_predictor(db_resnet50(model))([np.ascontiguousarray(page[..., ::-1])])[0]
    wanted = boxes[:, [0, 1, 2, 1, 2, 3, 0, 3]].reshape(-1, 4, 2) * (width, height)
    got = corners(detect("page.bmp", "--model", model, "--pipeline", "doctr", "--order", "none")[0])
    # OnnxTR undoes its padding as if the short side had not been truncated; we undo what was done.
    map_pixel = max(height, width) / 1024 * (height != width)
    assert len(got) == len(wanted) > 10
    assert got == pytest.approx(wanted, abs=0.051 + map_pixel)
