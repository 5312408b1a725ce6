"""Show what each pass over the boxes is worth: its time, and what real pages and drawn cases lose without it.

`make ablate` builds what this needs and runs it; options go in ABLATE_FLAGS. A cell of the table is the change in
`cover` and in `iou`, in points, when the pass is left out. So a pass that earns its keep has negative numbers.
"""

import argparse
import os
import re
import subprocess
import sys
from collections import Counter, defaultdict
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
sys.path.insert(0, str(ROOT / "training"))

from ocrprep_training import records, scoring  # noqa: E402

BUILD = Path(os.environ.get("OCRPREP_BUILD", ROOT / "build")).resolve()
SAMPLES = sorted((ROOT / "samples").glob("*.png"))
DRAWN_CASES = ["test_lines", "test_tables", "test_directions", "test_scales", "test_verifier", "test_hard_pages"]
NOTHING, EVERY_PASS = "-", "*"


def run_driver(settings, pages):
    """For each page and pass: the pass, its seconds, and the page's record without it."""
    command = [BUILD / "tests/ablate_driver", " ".join(["jobs=1", *settings]), *pages]
    lines = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=True).stdout.splitlines()
    return [line.split("\t") for line in lines]


def ablate_folder(folder, settings, seconds):
    """The figures without each pass. Adds each page's time in a pass to `seconds`."""
    labels = {Path(record.source).name: record.regions for record in records.read_records(folder / "labels.jsonl")}
    tallies, scored = defaultdict(Counter), {}
    for name, spent, line in run_driver(settings, [folder / page for page in labels]):
        if line not in scored:  # most passes leave most pages as they are
            record = records.parse_record(line, folder)
            scored[line] = scoring.tally_page(labels[Path(record.source).name], record.regions)
        tallies[name].update(scored[line])
        seconds[name].append(float(spent))
    return {name: scoring.figures(tally) for name, tally in tallies.items()}


def print_table(folders, settings):
    seconds = defaultdict(list)
    columns = [ablate_folder(folder, settings, seconds) for folder in folders]
    print(f"{'without':13}{'ms/page':>8}" + "".join(f"{folder.name:>13}" for folder in folders) + f"{'mean':>13}")
    for name, spent in seconds.items():
        cells = [
            [each[name][key] - (name != NOTHING) * each[NOTHING][key] for key in ("cover", "iou")] for each in columns
        ]
        cells.append([sum(values) / len(columns) for values in zip(*cells, strict=True)])
        sign = "" if name == NOTHING else "+"
        label = {NOTHING: "(cover iou)", EVERY_PASS: "every pass"}.get(name, name)
        row = "".join(f"{cover:{sign}7.1f}{iou:{sign}6.1f}" for cover, iou in cells)
        print(f"{label:13}{1000 * sum(spent) / len(spent):8.2f}{row}", flush=True)


def failing_cases(settings):
    environment = {**os.environ, "OCRPREP_TEST_OPTIONS": " ".join(f"--{setting}" for setting in settings)}
    command = [sys.executable, "-B", "run.py", *DRAWN_CASES]
    report = subprocess.run(command, cwd=ROOT / "tests/cli", env=environment, capture_output=True, text=True).stderr
    return set(re.findall(r"^(?:FAIL|ERROR): test_(\w+)", report, re.M))


def print_cases(settings):
    rows = [row for level in ("line", "word") for row in run_driver([*settings, f"level={level}"], SAMPLES[:1])]
    anyway = failing_cases(settings)
    print("\nDrawn cases that fail with every pass:", ", ".join(sorted(anyway)) or "none")
    for name in dict.fromkeys(name for name, _, _ in rows if name not in (NOTHING, EVERY_PASS)):
        lost = failing_cases([*settings, f"skip-pass={name}"]) - anyway
        print(f"without {name}:", ", ".join(sorted(lost)) or "none", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", type=Path, nargs="*", help="each holds pages and their labels.jsonl")
    parser.add_argument("--set", action="append", default=[], metavar="NAME=VALUE", help="such as weights=FILE")
    parser.add_argument("--level", nargs="+", choices=["line", "word"], default=["line", "word"])
    parser.add_argument("--no-cases", action="store_true", help="leave out the drawn cases, which take minutes")
    options = parser.parse_args()
    for level in options.level if options.folders else []:
        print(f"\n--level {level}")
        print_table(options.folders, [*options.set, f"level={level}"])
    if not options.no_cases:
        print_cases(options.set)


if __name__ == "__main__":
    main()
