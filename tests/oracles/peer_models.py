"""PP-OCR's models for the tests and the benchmark."""

import importlib.util
import os
from pathlib import Path

os.environ["ORT_DISABLE_TELEMETRY"] = "1"


def package_folder(name):
    return Path(importlib.util.find_spec(name).origin).parent


RUNTIME = package_folder("onnxruntime")
# The files that RapidOCR itself runs by default, so that both sides have the same ones.
DETECTOR, CLASSIFIER, RECOGNIZER = (
    package_folder("rapidocr") / "models" / name
    for name in ("PP-OCRv6_det_small.onnx", "ch_ppocr_mobile_v2.0_cls_mobile.onnx", "PP-OCRv6_rec_small.onnx")
)
AS_RAPIDOCR = ["--pipeline", "rapidocr", "--model", DETECTOR, "--classifier", CLASSIFIER, "--recognizer", RECOGNIZER]


def corpus_pages(corpus, step):
    """Every `step`th page of each of the corpus's sets."""
    folders = [path for path in sorted(corpus.iterdir()) if path.is_dir()]
    return [page for folder in folders for page in sorted(folder.glob("*.[jJpP][pPnN][gG]"))[::step]]
