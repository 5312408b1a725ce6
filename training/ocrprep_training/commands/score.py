import json
import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from pathlib import Path

from ..records import read_records
from ..scoring import by_name, figures, tally_pages
from .options import whole


def declare(parser: ArgumentParser) -> None:
    parser.add_argument("labels", type=Path, help="labelled pages, in ocrprep's JSON lines")
    parser.add_argument("results", type=Path, help="what `ocrprep detect --format jsonl` printed")
    parser.add_argument("--worst", type=whole, default=0, metavar="N", help="list the N pages with the most errors")
    parser.add_argument("--json", action="store_true", help="print the figures as JSON, unrounded")


def run(arguments: Namespace) -> None:
    results = read_records(arguments.results)
    pages = tally_pages(read_records(arguments.labels), results)
    if absent := sorted(pages.keys() - by_name(results).keys()):
        print(f"labelled pages without a result, scored as empty: {len(absent)}, such as {absent[0]}", file=sys.stderr)
    ranked = sorted(pages.items(), key=lambda page: page[1]["missed"] + page[1]["wrong"], reverse=True)
    for name, tally in ranked[: arguments.worst]:
        print(f"{name}: {tally['missed']} missed, {tally['wrong']} wrong")
    total = figures(sum(pages.values(), Counter()))
    print(json.dumps(total) if arguments.json else "  ".join(f"{name} {value:.1f}" for name, value in total.items()))
