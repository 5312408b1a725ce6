import json
import os
import subprocess
from pathlib import Path

import pytest
from ocrprep_training.__main__ import main
from ocrprep_training.assets.store import Assets

PROGRAM = Path(os.environ.get("OCRPREP_BUILD", Path(__file__).parents[2] / "build")) / "ocrprep"
PACKAGES = (
    "fonts-dejavu-core fonts-breip fonts-font-awesome fonts-wqy-microhei fonts-noto-core lomiri-wallpapers-20.04 "
    "fonts-noto-color-emoji fonts-bebas-neue iso-codes wamerican wordnet-base xfonts-base"
)


@pytest.fixture(scope="session")
def assets(tmp_path_factory):
    folder = tmp_path_factory.mktemp("assets")
    assert main(["assets", "-o", str(folder), *PACKAGES.split()]) == 0
    return Assets(folder)


@pytest.fixture
def run(capsys):
    """Runs a command of the trainer, and returns what it printed: its complaint if it `fails`."""

    def command(*arguments, fails=False):
        capsys.readouterr()
        status = main(list(map(str, arguments)))
        printed = capsys.readouterr()
        assert status == (2 if fails else 0), printed.err
        return printed.err if fails else printed.out

    return command


@pytest.fixture
def detect():
    """Runs ocrprep on a folder's pages, and returns the file of its results."""

    def command(folder, *options):
        results = folder / "results.jsonl"
        with results.open("w") as file:
            arguments = [PROGRAM, "detect", "--format", "jsonl", *options, *sorted(folder.glob("*.png"))]
            subprocess.run(arguments, stdout=file, check=True)
        return results

    return command


@pytest.fixture
def jsonl(tmp_path):
    def write(name, *records):
        (tmp_path / name).write_text("".join(json.dumps(record) + "\n" for record in records))
        return tmp_path / name

    return write
