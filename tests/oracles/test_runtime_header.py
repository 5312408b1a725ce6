"""Our declarations of ONNX Runtime's C API, against its real header."""

import os
import shutil
import subprocess
from pathlib import Path

import pytest
import support

PACKAGE = "onnxruntime-cpp=1.24.2=*cpu"  # the Python packages hold no header
ASSERTIONS = r"""
#include <stddef.h>
#include <onnxruntime_c_api.h>
#include "onnx/runtime/ort_functions.h"

#define CHECK(place, result, name, ...)                                                                    \
    _Static_assert(offsetof(TABLE, name) == (place) * sizeof(void *), "the place of " #name);              \
    _Static_assert(_Generic(((TABLE *)0)->name, result (*)(__VA_ARGS__): 1, default: 0), "the type of " #name);
#define TABLE OrtApi
ORT_FUNCTIONS(CHECK)
#undef TABLE
#define TABLE OrtAllocator
ORT_ALLOCATOR_FUNCTIONS(CHECK)
#undef TABLE
#define TABLE OrtCustomOp
ORT_OPERATOR_FUNCTIONS(CHECK)

_Static_assert(ORT_LOG_FATAL_ONLY == ORT_LOGGING_LEVEL_FATAL && ORT_FAILURE == ORT_FAIL, "");
_Static_assert(ORT_PLAIN_ALLOCATOR == OrtDeviceAllocator && ORT_PLAIN_MEMORY == OrtMemTypeDefault, "");
_Static_assert(ORT_REQUIRED == INPUT_OUTPUT_REQUIRED, "");
_Static_assert(offsetof(OrtApiBase, GetApi) == 0 && offsetof(OrtApiBase, GetVersionString) == sizeof(void *), "");
"""


def header_in(*folders):
    patterns = [f"{place}onnxruntime_c_api.h" for place in ("", "include/", "include/onnxruntime/**/")]
    found = (path for folder in folders if folder for pattern in patterns for path in Path(folder).glob(pattern))
    return next(found, None)


def fetch_header(folder):
    client = shutil.which("micromamba") or shutil.which("conda")
    if not client:
        pytest.skip("needs onnxruntime_c_api.h: set OCRPREP_ONNXRUNTIME_HEADERS, or install micromamba to fetch it")
    channel = ["--override-channels", "--channel", "conda-forge"]
    subprocess.run([client, "create", "--yes", "--no-deps", "--prefix", folder, *channel, PACKAGE], check=True)
    return header_in(folder)


@pytest.mark.full
def test_our_declarations_are_the_real_headers():
    kept = support.BUILD / "onnxruntime"
    named = map(os.environ.get, ("OCRPREP_ONNXRUNTIME_HEADERS", "CONDA_PREFIX"))
    header = header_in(*named, kept, "/usr/local", "/usr") or fetch_header(kept)
    command = ["cc", "-fsyntax-only", "-isystem", header.parent, "-I", support.ROOT / "lib", "-xc", "-"]
    result = subprocess.run(command, input=ASSERTIONS, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
