"""Time contours against OpenCV, and a score map's way to boxes against OpenCV and pyclipper as RapidOCR calls them.

Both sides run in this process, on one thread, in turns. Each turn gives its least CPU time of a few runs.
"""

import argparse
import ctypes
import statistics
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import cv2
import numpy as np
from rapidocr.ch_ppocr_det.utils import DBPostProcess

TESTS = Path(__file__).resolve().parents[1]
sys.path[:0] = [str(TESTS / "cli"), str(TESTS / "oracles")]

import support  # noqa: E402
from score_maps import text_map  # noqa: E402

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


def least_time(work: Work) -> float:
    times = []
    for _ in range(5):
        start = time.thread_time()
        work()
        times.append(time.thread_time() - start)
    return min(times)


def compare(title: str, ours: Work, theirs: Work, rounds: int) -> None:
    if ours() != theirs():
        sys.exit(f"{title}: we find {ours()} shapes and the peer {theirs()}")
    turns = [(least_time(ours), least_time(theirs)) for _ in range(rounds)]
    ratios = [peer / own for own, peer in turns]
    own, peer = (1000 * statistics.median(times) for times in zip(*turns, strict=True))
    print(
        f"{title:<38} {ours():>6} shapes  ours {own:6.2f} ms  peer {peer:6.2f} ms  "
        f"{statistics.median(ratios):5.1f} times ({min(ratios):.1f} to {max(ratios):.1f})"
    )


def compare_contours(title: str, mask: Any, rounds: int) -> None:
    def opencv() -> int:
        return len(cv2.findContours(mask, cv2.RETR_LIST, cv2.CHAIN_APPROX_SIMPLE)[0])

    compare(f"contours, {title}", our_contours(mask.view(np.uint8)), opencv, rounds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=7)
    rounds = parser.parse_args().rounds
    cv2.setNumThreads(1)
    scores = text_map(0)
    dense = (scores > 0.3).astype(np.uint8)
    compare_contours("dense page", dense, rounds)
    compare_contours("nearly empty page", np.pad(dense[:66, :300], ((300, 370), (300, 360))), rounds)
    compare_contours("noise", np.random.default_rng(0).integers(0, 2, (400, 400), np.uint8), rounds)

    rapidocr = DBPostProcess(thresh=0.3, box_thresh=0.5, unclip_ratio=1.6, use_dilation=True)
    with tempfile.TemporaryDirectory() as folder:
        ours = our_boxes(scores, Path(folder) / "map.npy")
    compare(
        "score map to polygons, dense page", ours, lambda: len(rapidocr(scores[None, None], scores.shape)[0]), rounds
    )


if __name__ == "__main__":
    main()
