"""usage: examples.py PAGE.md    Runs its Python examples in order, in a new folder that has the sample pictures."""

import os
import re
import shutil
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]


def examples_in(page):
    return re.findall(r"^```python\n(.*?)^```", Path(page).read_text(encoding="utf-8"), re.S | re.M)


def run(examples):
    assert examples, "there are no examples"
    names = vars(sys.modules["__main__"])  # where pickle looks for an example's classes
    for example in examples:
        exec(example, names)


if __name__ == "__main__":
    found = examples_in(sys.argv[1])
    with tempfile.TemporaryDirectory() as folder:
        shutil.copytree(ROOT / "samples", Path(folder, "samples"))
        os.chdir(folder)
        run(found)
