"""The peer of end_to_end.py: RapidOCR's detection, with its crops written as PNG files. Prints its usage as JSON."""

import argparse
import json
import multiprocessing
import os
import resource
import time
from pathlib import Path

import offline  # noqa: F401

# isort: split
import cv2
from rapidocr import EngineType, RapidOCR
from rapidocr.main import RapidOCRError


def open_engine(options):
    settings = {"Global.log_level": "error"}
    if options.model:
        settings |= {"Det.model_path": options.model, "Det.limit_type": "max", "Det.limit_side_len": 960}
        settings |= {
            "Det.engine_type": EngineType(options.runtime),
            "EngineConfig.onnxruntime.enable_cpu_mem_arena": True,
        }
    if options.processes > 1:
        cv2.setNumThreads(1)
        settings["EngineConfig.onnxruntime.intra_op_num_threads"] = 1
        settings["EngineConfig.openvino.inference_num_threads"] = 1
        settings["EngineConfig.openvino.enable_cpu_pinning"] = False
    return RapidOCR(params=settings)


def cut(engine, page):
    """The steps of RapidOCR's own call, which would drop the crops. It loads no classifier and no recogniser."""
    image = cv2.imread(page)  # RapidOCR's own reader takes a palette's indexes for grey levels
    try:
        return engine.detect_and_crop(*engine.preprocess_img(image))[0]
    except RapidOCRError:  # it found no text
        return []


def work(options, taken, ready):
    engine = open_engine(options)
    if options.warm_up:
        cut(engine, options.pages[0])
    ready.wait()
    start, crops = time.perf_counter(), 0
    while True:
        with taken.get_lock():
            number, taken.value = taken.value, taken.value + 1
        if number >= len(options.pages):
            break
        for index, crop in enumerate(cut(engine, options.pages[number])):
            if not cv2.imwrite(str(options.output / f"{number}-{index}.png"), crop):
                raise OSError(f"cannot write to {options.output}")
            crops += 1
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    usage = dict(seconds=time.perf_counter() - start, megabytes=megabytes, crops=crops)
    os.write(1, json.dumps(usage).encode() + b"\n")  # one write, so that the processes' lines do not mix


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("pages", nargs="+")
    parser.add_argument("--model", help="this detector, at a long side of 960, in place of the defaults")
    parser.add_argument("--runtime", choices=["onnxruntime", "openvino"], default="onnxruntime")
    parser.add_argument("--processes", type=int, default=1, help="if several, each has one thread")
    parser.add_argument("--warm-up", action="store_true", help="load the model and do a page before the clock starts")
    options = parser.parse_args()
    options.output.mkdir()
    shared = options, multiprocessing.Value("i", 0), multiprocessing.Barrier(options.processes, timeout=300)
    others = [multiprocessing.Process(target=work, args=shared, daemon=True) for _ in range(options.processes - 1)]
    for other in others:
        other.start()
    work(*shared)
    for other in others:
        other.join()
        if other.exitcode != 0:
            raise SystemExit("a process failed")


if __name__ == "__main__":
    main()
