from argparse import ArgumentParser, Namespace
from pathlib import Path

from ..assets.store import Assets
from ..upright.measure import generated_sets, judged_upright, labelled_windows
from . import options


def declare(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("checkpoints", type=Path, nargs="*", default=[options.SHIPPED_UPRIGHT], help="a column is printed for each")
    options.add_assets(parser)
    add("--windows", type=options.whole, default=5000, help="held-out windows to generate")
    add("--labels", type=Path, nargs="+", default=[], metavar="FILE", help="upright labelled pages to measure on too")


def run(arguments: Namespace) -> None:
    sets = list(generated_sets(Assets(arguments.assets), arguments.windows)) if arguments.windows else []
    sets += [(str(file), labelled_windows(file)) for file in arguments.labels]
    print("set", "windows", *arguments.checkpoints, sep="\t")
    for name, windows in sets:
        shares = [judged_upright(path, windows).mean() for path in arguments.checkpoints] if len(windows) else []
        print(name, len(windows), *(f"{100 * share:.1f}" for share in shares), sep="\t")
