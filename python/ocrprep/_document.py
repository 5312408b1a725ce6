"""From what the caller has to pages."""

from __future__ import annotations

import io
import os
from collections.abc import Iterator
from typing import Any, BinaryIO, Protocol, TypeAlias

from ._arrays import Pixels, pixels_of
from ._errors import ArgumentError
from ._native import Handle, c_text, lib
from ._options import Option, Pairs, pairs_of, settings_of
from ._page import Page, Record


class HasInterface(Protocol):
    """A NumPy array or a PIL image."""

    @property
    def __array_interface__(self) -> dict[str, Any]: ...


class MakesArray(Protocol):
    """Such as a PyTorch tensor."""

    def __array__(self) -> Any: ...


File: TypeAlias = "str | os.PathLike[str] | bytes | bytearray | memoryview | BinaryIO"
Source: TypeAlias = "File | HasInterface | MakesArray | Page"


def _is_file(source: object) -> bool:
    return isinstance(source, str | os.PathLike | bytes | bytearray | memoryview | io.IOBase) or hasattr(source, "read")


class Document:
    """The pages of a file that the option `pages` selects, by index from 0. Each is decoded when it is asked for.

    Threads can share a document. In a forked or spawned process, it opens its file again.
    """

    def __init__(self, file: File, **options: Option) -> None:
        self._start(file, pairs_of(options))

    def _start(self, file: Any, pairs: Pairs) -> None:
        if not _is_file(file):
            raise TypeError(f"a document is a path, a file's bytes or an open file, not {type(file).__name__}")
        is_path = isinstance(file, str | os.PathLike)
        self._path: str | None = os.fsdecode(file) if is_path else None
        self._bytes = b"" if is_path else bytes(file.read() if hasattr(file, "read") else file)
        self._pairs = pairs
        self._handle = self._open()
        count = lib.document_page_count(self._handle)
        self._numbers = [number for number in range(1, count + 1) if lib.document_selects(self._handle, number)]

    def _open(self) -> Handle:
        handle, settings = Handle(lib.document_free), settings_of(self._pairs)
        if self._path is None:
            lib.document_open_memory(self._bytes, len(self._bytes), settings, handle.out)
        else:
            lib.document_open(c_text(self._path), settings, handle.out, about=self._path)
        return handle

    def __len__(self) -> int:
        return len(self._numbers)

    def __getitem__(self, index: int) -> Page:
        """A page with no regions yet, which `detect` and `read` take."""
        number, handle = self._numbers[index], self._handle
        if handle.is_inherited():
            handle = self._handle = self._open()
        image, record = Handle(lib.image_free), Record(self._path, number)
        place = [self._path or "", f"page {number}" if lib.document_page_count(handle) > 1 else ""]
        lib.document_read_page(handle, number, image.out, record.handle, about=", ".join(filter(None, place)))
        return Page(Pixels.of_image(image), record)

    def __iter__(self) -> Iterator[Page]:
        # Unlike a generator, this can go on to the next page after one has raised an exception.
        return map(self.__getitem__, range(len(self)))

    def __reduce__(self) -> tuple[Any, ...]:
        return _document_with, (self._bytes if self._path is None else self._path, self._pairs)


def _document_with(file: object, pairs: Pairs) -> Document:
    document = Document.__new__(Document)
    document._start(file, pairs)
    return document


def pages(file: File, **options: Option) -> Iterator[Page]:
    """Each page of a PDF, a TIFF or any other image file in turn, for `detect` or `read` to take."""
    return iter(Document(file, **options))


def load(source: Source, bgr: bool = False, pairs: Pairs = ()) -> Page:
    """The one page that a source stands for."""
    if isinstance(source, Page):
        return source
    if not _is_file(source):
        record = Record(None, 1)
        return Page(pixels_of(source, bgr, settings_of(pairs), record.handle), record)
    document = _document_with(source, pairs)
    if len(document) != 1:
        raise ArgumentError(
            f"{document._path or 'the file'} gives {len(document)} pages, and this call takes one: "
            "choose it with pages=N, or loop over ocrprep.pages(file)"
        )
    return document[0]
