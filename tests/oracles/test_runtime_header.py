"""Our declarations of ONNX Runtime's C API, against its real header."""

import os
import subprocess
from pathlib import Path

import pytest
import support

ASSERTIONS = r"""
#include <stddef.h>
#include <onnxruntime_c_api.h>
#include "models/ort_functions.h"

#define CHECK(place, result, name, ...)                                                                    \
    _Static_assert(offsetof(OrtApi, name) == (place) * sizeof(void *), "the place of " #name);             \
    _Static_assert(_Generic(((OrtApi *)0)->name, result (*)(__VA_ARGS__): 1, default: 0), "the type of " #name);
ORT_FUNCTIONS(CHECK)

_Static_assert(ORT_LOG_FATAL_ONLY == ORT_LOGGING_LEVEL_FATAL, "");
_Static_assert(ORT_PLAIN_ALLOCATOR == OrtDeviceAllocator && ORT_PLAIN_MEMORY == OrtMemTypeDefault, "");
_Static_assert(offsetof(OrtApiBase, GetApi) == 0 && offsetof(OrtApiBase, GetVersionString) == sizeof(void *), "");
_Static_assert(offsetof(OrtAllocator, Alloc) == sizeof(void *) && offsetof(OrtAllocator, Free) == 2 * sizeof(void *) &&
               offsetof(OrtAllocator, Info) == 3 * sizeof(void *), "");
"""


def find_header():
    folders = [os.environ.get("OCRPREP_ONNXRUNTIME_HEADERS"), os.environ.get("CONDA_PREFIX"), "/usr/local", "/usr"]
    patterns = [f"{place}onnxruntime_c_api.h" for place in ("", "include/", "include/onnxruntime/**/")]
    found = (path for folder in folders if folder for pattern in patterns for path in Path(folder).glob(pattern))
    return next(found, None) or pytest.skip("needs onnxruntime_c_api.h: set OCRPREP_ONNXRUNTIME_HEADERS")


def test_our_declarations_are_the_real_headers():
    command = ["cc", "-fsyntax-only", "-isystem", find_header().parent, "-I", support.ROOT / "lib", "-xc", "-"]
    result = subprocess.run(command, input=ASSERTIONS, capture_output=True, text=True)
    assert result.returncode == 0, result.stderr
