from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..errors import InputError
from ..sources.catalogue import read_sources
from ..sources.pages import Labeller, write_source
from . import options


def declare(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("clones", type=Path, help="a folder with a clone of each source, under the repository's own name")
    options.add_output(parser)
    add("--detector", type=Path, required=True, metavar="FILE", help="PP-OCRv6's detector, as ONNX")
    add("--recognizer", type=Path, required=True, metavar="FILE", help="its recogniser")
    add("--sources", type=Path, default=options.TRAINING / "sources.toml", metavar="FILE", help="the list of sources")
    add("--only", nargs="+", default=[], metavar="NAME", help="these sources, instead of all")
    add("--program", type=Path, default=options.PROGRAM, metavar="FILE", help="what runs the models")


def run(arguments: Namespace) -> None:
    sources = {source.name: source for source in read_sources(arguments.sources)}
    if unknown := set(arguments.only) - sources.keys():
        raise InputError(f"{arguments.sources} has no source {min(unknown)}; it has {', '.join(sources)}")
    labeller = Labeller(arguments.program, arguments.detector, arguments.recognizer)
    for name in arguments.only or sources:
        out = arguments.out / ("held-out" if sources[name].held_out else "train") / name
        print(f"{out}: {write_source(sources[name], arguments.clones, labeller, out)} pages", flush=True)
