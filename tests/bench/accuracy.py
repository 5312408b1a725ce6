"""The table of docs/accuracy.md. Each folder of a corpus holds pages and their labels.jsonl."""

import argparse
import csv
import json
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

import cv2
import numpy as np

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "training"))

from ocrprep_training import records, scoring  # noqa: E402

READ_FOLDERS = ["sroie", "funsd", "borndigital", "icdar2015"]  # the others have no text that the recogniser knows


def ocrprep(*arguments):
    command = [ROOT / "build/ocrprep", *arguments, "-f", "jsonl"]
    return subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True, check=True).stdout


def tesseract_page(page):
    """Its text lines, without those in which it read nothing."""
    picture = cv2.imencode(".png", cv2.imread(str(page)))[1].tobytes()
    table = subprocess.run(["tesseract", "-", "-", "tsv"], input=picture, capture_output=True, check=True).stdout
    line, regions = None, []
    for row in csv.DictReader(table.decode().splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE):
        x, y, width, height = (int(row[key]) for key in ("left", "top", "width", "height"))
        if row["level"] == "4":
            line = {"points": [[x, y], [x + width, y], [x + width, y + height], [x, y + height]], "text": ""}
        elif word := row["text"].strip():
            if not line["text"]:
                regions.append(line)
            line["text"] = f"{line['text']} {word}".strip()
    return json.dumps({"source": str(page), "regions": regions}) + "\n"


def find_boxes(finder, pages, options):
    if finder == "tesseract":
        return "".join(map(tesseract_page, pages))
    if finder == "rapidocr":
        return ocrprep("detect", *pages, "--model", options.detector, "--pipeline", "rapidocr")
    return ocrprep("detect", *pages, "--level", finder)


def score(labels, results):
    return scoring.figures(sum(scoring.tally_pages(labels, records.read_records(results)).values(), Counter()))


def measure(finder, folder, options, scratch):
    labels = records.read_records(folder / "labels.jsonl")
    pages = [folder / Path(record.source).name for record in labels]
    results = scratch / "results.jsonl"
    results.write_text(find_boxes(finder, pages, options))
    figures = score(labels, results)
    line = f"cover {figures['cover']:.1f}  iou {figures['iou']:.1f}"
    if options.recognizer and folder.name in READ_FOLDERS:
        profile = ["--pipeline", "rapidocr"] if finder == "rapidocr" else []
        results.write_text(ocrprep("crop", "--labels", results, "--recognizer", options.recognizer, *profile))
        line += f"  read {score(labels, results)['read']:.1f}"
    return line


def measure_text(reader, folder, options, scratch):
    """Each program finds the lines and reads them by itself."""
    labels = records.read_records(folder / "labels.jsonl")
    pages = [folder / Path(record.source).name for record in labels]
    results = scratch / "results.jsonl"
    if reader == "tesseract":
        results.write_text(find_boxes(reader, pages, options))
    else:
        models = "--model", options.detector, "--recognizer", options.recognizer, "--pipeline", "rapidocr"
        results.write_text(ocrprep("read", *pages, *(models if reader == "rapidocr" else ())))
    command = [ROOT / "build/ocrprep", "eval", "--ignore-case", "--labels", folder / "labels.jsonl", results]
    printed = subprocess.run(command, capture_output=True, text=True).stdout.split()  # exits with 1 on an empty label
    return f"words {score(labels, results)['words']:.1f}  CER {100 * float(printed[printed.index('CER') + 1]):.1f}"


def upright_share(folder, turns, scratch):
    """Of the boxes on upright labelled text, the share that come out upright when the page is turned clockwise."""
    upright = count = 0
    for record in records.read_records(folder / "labels.jsonl"):
        image = cv2.imread(str(folder / Path(record.source).name), cv2.IMREAD_GRAYSCALE)
        level = np.zeros_like(image)
        for region in record.regions:
            points = np.int32(region.points)
            width, height = np.ptp(points, axis=0)
            if height < 2.5 * width:  # not a word set sideways
                cv2.fillPoly(level, [points], 1)
        cv2.imwrite(str(scratch / "page.pgm"), np.rot90(image, -turns))
        level = np.rot90(level, -turns)
        for region in json.loads(ocrprep("detect", scratch / "page.pgm"))["regions"]:
            x, y = np.mean(region["points"], axis=0).astype(int).clip(0, np.array(level.shape[::-1]) - 1)
            count += int(level[y, x])
            upright += int(level[y, x]) * (abs((region["angle"] - 90 * turns + 180) % 360 - 180) < 45)
    return f"{100 * upright / count:.2f}% of {count}"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path)
    texts = ["ocrprep-text", "rapidocr-text", "tesseract-text"]
    parser.add_argument("rows", nargs="+", choices=["line", "word", "rapidocr", "tesseract", "upright", *texts])
    parser.add_argument("--detector", help="the ONNX model for the row rapidocr")
    parser.add_argument("--recognizer", help="an ONNX model that reads every row's boxes")
    parser.add_argument("--folders", nargs="+", help="these, instead of all")
    options = parser.parse_args()
    folders = options.folders or sorted(path.parent.name for path in options.corpus.glob("*/labels.jsonl"))
    with tempfile.TemporaryDirectory() as name:
        for row in options.rows:
            for folder in (options.corpus.resolve() / each for each in folders):
                if row == "upright":
                    result = "  ".join(upright_share(folder, turns, Path(name)) for turns in range(4))
                elif row in texts:
                    result = measure_text(row.removesuffix("-text"), folder, options, Path(name))
                else:
                    result = measure(row, folder, options, Path(name))
                print(f"{row:16}{folder.name:13}{result}", flush=True)


if __name__ == "__main__":
    main()
