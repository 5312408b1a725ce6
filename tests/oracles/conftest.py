"""What the comparisons with other programs share."""

import ctypes
import os
import subprocess
import sys
from pathlib import Path

import pytest

sys.path.insert(0, str(Path(__file__).resolve().parents[1] / "cli"))  # for `import support`
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
sys.modules["openvino.tools.ovc"] = None  # OpenVINO's converter sends telemetry when it is imported

import support  # noqa: E402


@pytest.fixture
def ocrprep(tmp_path):
    """Runs the program in the test's own folder, checks its exit status, and returns the finished process."""

    def run(*arguments, status=0, **options):
        command = [support.PROGRAM, *map(str, arguments)]
        result = subprocess.run(command, cwd=tmp_path, capture_output=True, encoding="utf-8", **options)
        assert result.returncode == status, result.stderr
        return result

    return run


@pytest.fixture(scope="session")
def library():
    return ctypes.CDLL(str(support.BUILD / "libocrprep.so"))


@pytest.fixture(scope="session")
def shared():
    if not support.SHARED.is_dir():
        pytest.skip("needs ../shared")
    return support.SHARED
