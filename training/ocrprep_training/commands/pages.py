from argparse import ArgumentParser, Namespace

from ..assets.store import Assets
from ..generator.labelled import write_pages
from ..generator.pages import KINDS, Generator
from ..page import LEVELS
from . import options


def declare(parser: ArgumentParser) -> None:
    options.add_output(parser)
    options.add_assets(parser)
    parser.add_argument("--count", type=options.count, default=20, help="pages to write")
    parser.add_argument("--kind", choices=KINDS, help="one kind of page, instead of the training mix")
    parser.add_argument("--level", choices=LEVELS, default="line", help="what is labelled")
    parser.add_argument("--side", type=options.side, default=512, help="a page's width and height, in pixels")
    parser.add_argument("--turned", type=options.share, default=0, help="share of sheets and signs at any angle")
    parser.add_argument("--seed", type=options.whole, default=0, help="decides every random draw")


def run(arguments: Namespace) -> None:
    generator = Generator(Assets(arguments.assets), arguments.side, arguments.turned)
    write_pages(generator, arguments.kind, arguments.level, arguments.count, arguments.seed, arguments.out)
