"""Time contours against OpenCV, and a score map's way to boxes against OpenCV and pyclipper as RapidOCR calls them.

Both sides run in this process, on one thread, in turns. Each turn gives its least CPU time of a few runs.
"""

import ctypes
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any

from timing import compare_calls

# isort: split
import cv2
import numpy as np
import support
from rapidocr.ch_ppocr_det.utils import DBPostProcess
from score_maps import text_map

cv2.setNumThreads(1)

Pointer = ctypes.c_void_p
Work = Callable[[], int]  # returns how many shapes it found
UINT8 = 2

library = ctypes.CDLL(str(support.BUILD / "libocrprep.so"))
library.ocrprep_search_next.restype = library.ocrprep_tensor_data.restype = Pointer


class View(ctypes.Structure):
    _fields_ = [("pixels", Pointer), *((name, ctypes.c_int) for name in "whc"), ("stride", ctypes.c_size_t)]


def call(name: str, *arguments: object) -> None:
    error = ctypes.create_string_buffer(1024)
    if getattr(library, f"ocrprep_{name}")(*arguments, error):
        sys.exit(f"{name}: {error[4:].decode().rstrip(chr(0))}")


def make(name: str, *arguments: object) -> Pointer:
    made = Pointer()
    call(name, *arguments, ctypes.byref(made))
    return made


def our_contours(mask: Any) -> Work:
    tensor = make("tensor_new", UINT8, 2, (ctypes.c_int64 * 2)(*mask.shape))
    ctypes.memmove(library.ocrprep_tensor_data(tensor), mask.ctypes.data, mask.size)

    def run() -> int:
        polys = (Pointer * 3)()
        call("op_find_contours", tensor, 0, polys)
        count = int(library.ocrprep_tensor_count(Pointer(polys[1])))
        library.ocrprep_packed_free(polys)
        return count

    return run


def our_boxes(scores: Any, path: Path) -> Work:
    np.save(path, scores)
    settings = make("settings_new")
    call("settings_set", settings, b"pipeline", b"rapidocr")
    call("settings_set", settings, b"score-map", bytes(path))
    engine, page = make("engine_new", settings), np.zeros(scores.shape, np.uint8)
    view = View(page.ctypes.data, page.shape[1], page.shape[0], 1, page.shape[1])
    look = Pointer(library.ocrprep_search_next(make("search_new", engine, view, make("page_new", None, 1))))
    maps = make("run_detector", engine, make("detection_prehandle", engine, look))

    def run() -> int:
        polygons = make("find_contours", engine, maps)
        call("dilate_polygons", engine, maps, polygons)
        call("resize_and_clip", engine, maps, polygons)
        count = int(library.ocrprep_polygons_count(polygons))
        library.ocrprep_polygons_free(polygons)
        return count

    return run


def compare(title: str, ours: Work, peer: str, theirs: Work, rounds: int) -> None:
    if ours() != theirs():
        sys.exit(f"{title}: we find {ours()} shapes and the peer {theirs()}")
    compare_calls(f"{title}, {ours()} shapes", ours, {peer: theirs}, rounds)


def compare_contours(title: str, mask: Any, rounds: int) -> None:
    def opencv() -> int:
        return len(cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0])

    compare(f"Contours, {title}", our_contours(mask.view(np.uint8)), "OpenCV", opencv, rounds)


def contours(options):
    dense = (text_map(0) > 0.3).astype(np.uint8)
    compare_contours("dense page", dense, options.rounds)
    compare_contours("nearly empty page", np.pad(dense[:66, :300], ((300, 370), (300, 360))), options.rounds)
    compare_contours("noise", np.random.default_rng(0).integers(0, 2, (400, 400), np.uint8), options.rounds)


def polygons(options):
    scores = text_map(0)
    post_process = DBPostProcess(thresh=0.3, box_thresh=0.5, unclip_ratio=1.6, use_dilation=True)
    with tempfile.TemporaryDirectory() as folder:
        ours = our_boxes(scores, Path(folder) / "map.npy")

    def theirs() -> int:
        return len(post_process(scores[None, None], scores.shape)[0])

    compare("Score map to polygons, dense page", ours, "RapidOCR", theirs, options.rounds)
