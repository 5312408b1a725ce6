"""The C library through ctypes, which releases the GIL during every call."""

from __future__ import annotations

import ctypes
import os
import sys
from collections.abc import Iterator
from ctypes import c_bool, c_char_p, c_float, c_int, c_size_t, c_uint, c_uint64, c_void_p
from typing import Any

from ._errors import error_of


class View(ctypes.Structure):
    _fields_ = (("pixels", c_void_p), ("width", c_int), ("height", c_int), ("channels", c_int), ("stride", c_size_t))


class Array(ctypes.Structure):
    _fields_ = (
        ("samples", c_void_p),
        ("type", c_int),
        ("width", c_int),
        ("height", c_int),
        ("channels", c_int),
        ("is_bgr", c_bool),
    )


class SettingInfo(ctypes.Structure):
    """The first field of ocrprep_setting_info."""

    _fields_ = (("name", c_char_p),)


class Failure(ctypes.Structure):
    _fields_ = (("status", c_int), ("message", ctypes.c_char * 1020))


def installed_file(name: str) -> str:
    """A file that the build put in the package. In an editable install, the package has more than one folder."""
    for folder in sys.modules["ocrprep"].__path__:
        if os.path.exists(path := os.path.join(folder, name)):
            return path
    raise ImportError(f"ocrprep has no {name}: install the package with pip, which builds it")


# Each function's result and then its arguments. One whose result is STATUS also takes an ocrprep_error, last.
STATUS, P = object(), c_void_p
PROTOTYPES: dict[str, tuple[Any, ...]] = {
    "version": (c_char_p,),
    "free": (None, P),
    "type_name": (c_char_p, c_int),
    "settings_new": (STATUS, P),
    "settings_set": (STATUS, P, c_char_p, c_char_p),
    "settings_get": (c_char_p, P, c_char_p),
    "setting_at": (ctypes.POINTER(SettingInfo), c_size_t, P),
    "document_open": (STATUS, c_char_p, P, P),
    "document_open_memory": (STATUS, c_char_p, c_size_t, P, P),
    "document_page_count": (c_int, P),
    "document_selects": (c_bool, P, c_int),
    "document_read_page": (STATUS, P, c_int, P, P),
    "image_from_array": (STATUS, P, P, P, P),
    "image_view": (View, P),
    "image_encode": (STATUS, View, c_int, c_int, P, P),
    "tensor_type": (c_int, P),
    "tensor_rank": (c_int, P),
    "tensor_shape": (ctypes.POINTER(ctypes.c_int64), P),
    "tensor_data": (P, P),
    "engine_new": (STATUS, P, P),
    "detect": (STATUS, P, View, P),
    "read": (STATUS, P, View, P),
    "crop": (STATUS, P, View, P),
    "recognize": (STATUS, P, View, P),
    "score_map": (STATUS, P, View, P),
    "order_lines": (None, P, c_size_t, P),
    "recognition_prehandle": (STATUS, P, P, c_size_t, P, P),
    "degrade": (STATUS, View, c_char_p, c_uint64, P),
    "pipeline_load": (STATUS, c_char_p, P),
    "pipeline_run": (STATUS, P, View, c_uint, P),
    "order_corners": (None, P),
    "page_new": (STATUS, c_char_p, c_int, P),
    "page_add": (STATUS, P, P),
    "page_text": (STATUS, P, P),
    "page_draw": (STATUS, P, View, P),
    "page_warning": (c_char_p, P, c_size_t),
    "page_region": (P, P, c_size_t),
    "page_is_right_to_left": (c_bool, P),
    "region_points": (P, P),
    "region_outline": (P, P, P),
    "region_word": (c_char_p, P, c_size_t, P, P),
    "region_image": (P, P),
    "region_flags": (c_uint, P),
    **{f"region_{name}": (c_float, P) for name in ("score", "angle", "text_score")},
    **{f"region_{name}": (c_int, P) for name in ("block", "row", "language")},
    **{f"region_{name}": (c_char_p, P) for name in ("text", "doubt", "skipped")},
    **{f"{kind}_free": (None, P) for kind in ("settings", "document", "image", "tensor", "engine", "pipeline", "page")},
}


def _raising(function: Any) -> Any:
    def call(*arguments: Any, about: str | None = None) -> None:
        """`about` names the input, which the library leaves out of its messages."""
        failure = Failure()
        if status := function(*arguments, ctypes.byref(failure)):
            message = os.fsdecode(failure.message)
            raise error_of(status, f"{about}: {message}" if about else message)

    return call


class Library:
    """`lib.detect` is ocrprep_detect(), and raises an exception where that returns a failure."""

    def __init__(self) -> None:
        self._file = ctypes.CDLL(installed_file("lib/libocrprep.so.0"))

    def __getattr__(self, name: str) -> Any:
        if name not in PROTOTYPES:
            raise AttributeError(name)
        result, *arguments = PROTOTYPES[name]
        function = self._file[f"ocrprep_{name}"]
        function.restype, function.argtypes = (c_int, [*arguments, P]) if result is STATUS else (result, arguments)
        setattr(self, name, _raising(function) if result is STATUS else function)
        return getattr(self, name)


lib = Library()


class Handle(c_void_p):
    """Owns an object of the library's, once a call has filled it through `out`."""

    def __init__(self, free: Any) -> None:
        super().__init__()
        self._free, self._process = free, os.getpid()

    @property
    def out(self) -> Any:
        return ctypes.byref(self)

    def is_inherited(self, process_id: Any = os.getpid) -> bool:
        """Whether it came through fork(), which leaves an object's threads and helper processes with the parent. The
        default argument keeps this working while Python shuts down."""
        return self._process != process_id()

    def __del__(self) -> None:
        if not self.is_inherited():
            self._free(self)


def listed(function: Any, *arguments: Any) -> Iterator[Any]:
    """The results for index 0, 1 and so on, up to the first NULL."""
    index = 0
    while item := function(*arguments, index):
        yield item
        index += 1


def text_of(value: bytes | None) -> str | None:
    return None if value is None else value.decode(errors="replace")


def c_text(value: str | bytes | os.PathLike[str]) -> bytes:
    encoded = os.fsencode(value)
    if b"\0" in encoded:
        raise ValueError(f"{value!r} holds a NUL")
    return encoded
